"""The published schema and the loader accept and reject the same scenes."""

import copy
import json
import re
import shutil
import subprocess
import unittest

from jsonschema import Draft202012Validator

from support import ANIMATE, DATA, SOURCE, TemporaryDirectoryTestCase, find_files, find_matches

SCHEMA = json.loads(subprocess.check_output([ANIMATE, "schema"]))
VALIDATOR = Draft202012Validator(SCHEMA)
ALL_KEY_SCENES = find_files(SOURCE / "tests/scenes", "all_*_keys.json")


def read_json(file):
    return json.loads(re.sub(r"(?m)^\s*//.*$", "", file.read_text()))


def iterate_schema_keys(value, schema, path=()):
    """Yields the kind of object, the key and the path of everything that the schema describes."""
    for option in [schema, *schema.get("anyOf", [])]:
        if isinstance(value, list) and "items" in option:
            for index, item in enumerate(value):
                yield from iterate_schema_keys(item, option["items"], (*path, index))
        kind = option.get("$ref", "").rpartition("/")[2]
        if isinstance(value, dict) and kind:
            for key, rule in SCHEMA["$defs"][kind].get("properties", {}).items():
                if key in value:
                    yield kind, key, (*path, key)
                    yield from iterate_schema_keys(value[key], rule, (*path, key))


def copy_with_value(scene, path, value):
    scene = parent = copy.deepcopy(scene)
    for step in path[:-1]:
        parent = parent[step]
    parent[path[-1]] = value
    return scene


class SchemaTest(TemporaryDirectoryTestCase):
    def test_the_program_prints_a_valid_schema(self):
        Draft202012Validator.check_schema(SCHEMA)

    def test_the_published_schema_is_up_to_date(self):
        self.assertEqual(read_json(SOURCE / "docs/scene.schema.json"), SCHEMA,
                         "run: animate schema > docs/scene.schema.json")

    def test_our_scenes_satisfy_both(self):
        for file in [*ALL_KEY_SCENES, *find_files(SOURCE / "scenes", "*.json")]:
            with self.subTest(file.name):
                VALIDATOR.validate(read_json(file))
                self.assertEqual(self.run_animate("info", file).stderr, "")

    @unittest.skipUnless(DATA.is_dir(), "the test data is absent")
    def test_real_scenes_satisfy_the_schema(self):
        for file in [*find_files(DATA, "course/*_render.json"), *find_files(DATA, "modeling/*.json")]:
            with self.subTest(file.name):
                VALIDATOR.validate(read_json(file))

    def test_both_reject_a_wrong_value_for_every_key(self):
        shutil.copytree(SOURCE / "tests/scenes", self.directory, dirs_exist_ok=True)
        untested_keys = {(kind, key) for kind, rule in SCHEMA["$defs"].items() if kind != "ignored"
                         for key in rule.get("properties", {})}
        # A top-level key needs no fixture, so a new scene option is covered by its table row alone.
        top_level_scenes = [{key: None} for key in SCHEMA["$defs"]["scene"]["properties"]]
        for scene in [*map(read_json, ALL_KEY_SCENES), *top_level_scenes]:
            for kind, key, path in iterate_schema_keys(scene, SCHEMA):
                if (kind, key) not in untested_keys:
                    continue
                broken = copy_with_value(scene, path, [[[["wrong"]]]])
                (self.directory / "broken.json").write_text(json.dumps(broken))
                process = subprocess.run([ANIMATE, "info", "broken.json"], cwd=self.directory,
                                         capture_output=True, text=True)
                pointer = "".join(f"/{step}" for step in path)
                if process.returncode == 2 and pointer in process.stderr and not VALIDATOR.is_valid(broken):
                    untested_keys.remove((kind, key))
        self.assertEqual(untested_keys, set())

    def test_the_loader_reads_no_key_that_the_schema_lacks(self):
        known = {key for rule in SCHEMA["$defs"].values() for key in rule.get("properties", {})}
        directory = SOURCE / "core/io/scene_json"
        files = [*find_files(directory, "*_json.cpp"), directory / "load_scene.cpp"]
        keys = find_matches(r'(?:\[|get_required_member\()"(\w+)"', "".join(file.read_text() for file in files))
        self.assertEqual(set(keys) - known, set())


unittest.main()
