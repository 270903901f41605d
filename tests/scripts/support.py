"""What the script tests share."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
ANIMATE = Path(os.environ.get("ANIMATE", SOURCE / "build/animate"))
DATA = Path(os.environ.get("ANIMATE_TEST_DATA", "/nonexistent"))


def find_files(directory, pattern):
    """Globs, and fails on no match, so that moving files cannot disable a check."""
    paths = sorted(directory.glob(pattern))
    assert paths, f"no file in {directory} matches {pattern}"
    return paths


def find_matches(pattern, text):
    """Calls re.findall, and fails on no match."""
    matches = re.findall(pattern, text)
    assert matches, f"no text matches {pattern}"
    return matches


class TemporaryDirectoryTestCase(unittest.TestCase):
    """Each test gets an empty directory, in which `animate` is the program under test."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.directory = Path(temporary.name)

    def run_command(self, *command, exit_code=0, **environment):
        path = f"{ANIMATE.parent}:{os.environ['PATH']}"
        process = subprocess.run(list(map(str, command)), cwd=self.directory,
                                 env={**os.environ, "PATH": path, **environment},
                                 capture_output=True, text=True, errors="replace", timeout=240)
        self.assertEqual(process.returncode, exit_code, f"{command}\n{process.stdout}{process.stderr}")
        return process

    def run_animate(self, *arguments, exit_code=0):
        return self.run_command(ANIMATE, *arguments, exit_code=exit_code)

    def read_directory_files(self, name):
        """The visible files of a directory."""
        return {file.name: file.read_bytes() for file in (self.directory / name).glob("[!.]*")}
