"""Runs every command and scene in the documentation, and keeps its lists complete.

A page's blocks run in order, in one directory that has the example scenes:
    ```sh            is run, and must succeed
    ```json NAME     is saved as NAME and, unless it is a suite, must render without a warning
    ```console       needs root, a cluster or minutes; other tests or the release checks cover it
"""

import json
import re
import shutil
import unittest

from support import SOURCE, TemporaryDirectoryTestCase, find_files, find_matches

PAGES = [SOURCE / "README.md", *find_files(SOURCE / "docs", "*.md")]


def read_source_file(name):
    return (SOURCE / name).read_text()


class DocsTest(TemporaryDirectoryTestCase):
    def run_page(self, page):
        shutil.rmtree(self.directory)
        shutil.copytree(SOURCE / "scenes", self.directory / "scenes")
        shutil.copy(SOURCE / "tests/scenes/assets/model.gltf", self.directory)
        for language, name, block in re.findall(r"(?ms)^```(\w*) ?(\S*)\n(.*?)^```", page.read_text()):
            self.assertIn(language, ("sh", "json", "console", "text", "yaml"))
            if language == "sh":
                self.run_command("bash", "-euo", "pipefail", "-c", block)
            elif language == "json":
                (self.directory / name).write_text(block)
                if '"cases"' not in block:
                    process = self.run_animate(name, "--frames", "0,last", "-r", "64", "--out", "shown")
                    self.assertEqual(process.stderr, "")

    def test_commands_and_scenes_run(self):
        for language in ("sh", "json"):
            find_matches(f"(?m)^```{language}", "".join(page.read_text() for page in PAGES))
        for page in PAGES:
            with self.subTest(page.name):
                self.run_page(page)

    def test_link_targets_exist(self):
        links = [(page, target) for page in PAGES
                 for target in re.findall(r'(?:\]\(|src=")([^)"#:]+)[)"#]', page.read_text())]
        self.assertTrue(links)
        for page, target in links:
            self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_every_option_is_documented(self):
        pattern = r"--[a-z][a-z-]*"
        commands = [[], ["compare"], ["test"], ["grade"], ["info"], ["devices"]]
        options = {option for command in commands
                   for option in find_matches(pattern, self.run_animate(*command, "--help").stdout)}
        self.assertEqual(set(find_matches(pattern, read_source_file("docs/command-line.md"))), options)
        man_page = self.run_animate("--print-man-page").stdout.replace("\\-", "-")
        self.assertEqual(set(find_matches(pattern, man_page)), options)

    def test_every_scene_key_is_documented(self):
        text = read_source_file("docs/scenes.md") + read_source_file("docs/assets.md")
        definitions = json.loads(self.run_animate("schema").stdout)["$defs"]
        keys = {key for name, rule in definitions.items() if name != "ignored" for key in rule.get("properties", {})}
        self.assertTrue(keys)
        self.assertEqual(keys - set(find_matches(r"`(\w+)`", text)), set())

    def test_every_limit_is_documented(self):
        for unit in find_matches(r'Limit \w+\{"([^"]+)"', read_source_file("core/base/limits.hpp")):
            self.assertIn(unit.lower(), read_source_file("docs/scenes.md").lower())

    def test_completion_offers_options_and_their_values(self):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))'
        script += '; _animate_render animate "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"'
        for words, offer in (("s.json --wi", "--wireframe"), ("test --upd", "--update"), ("--integrator r", "rk4"),
                             ("--device s", "software"), ("gra", "grade")):
            process = self.run_command("bash", "-c", script, SOURCE / "tools/packaging/completion.bash", "animate",
                                       *words.split())
            self.assertEqual(process.stdout.strip(), offer)


unittest.main()
