"""Compares posed glTF vertices with Blender's."""

import json
import sys
import unittest

import numpy

from support import DATA, SOURCE, TemporaryDirectoryTestCase

MODELS = ["AnimatedMorphCube", "BoxAnimated", "CesiumMan", "Fox", "MorphStressTest", "RiggedSimple", "SimpleSkin"]
# A half turn between two keys. Blender blends the quaternions linearly; the specification asks for slerp.
EXCLUDED_FRAMES = {"BoxAnimated": range(38, 75)}


def compute_directed_hausdorff_distance(points, others):
    """The greatest distance from one of `points` to the nearest of `others`: Blender reorders vertices."""
    return max(numpy.linalg.norm(others - point, axis=1).min() for point in points)


@unittest.skipUnless(DATA.is_dir(), "the test data is absent")
class BlenderTest(TemporaryDirectoryTestCase):
    def compare(self, model):
        count = json.loads(self.run_animate("info", model, "--json").stdout)["frames"]
        frames = [count * index // 7 for index in range(7)]
        frames = [frame for frame in frames if frame not in EXCLUDED_FRAMES.get(model.stem, ())]
        self.run_animate(model, "--no-images", "--dump", "npy", "--frames", ",".join(map(str, frames)),
                         "--out", ".")
        self.run_command("blender", "-b", "--python-exit-code", "1", "--python",
                         SOURCE / "tests/scripts/blender_poses.py", "--", model, self.directory, *frames)
        max_error = 0
        for frame in frames:
            actual = numpy.load(self.directory / f"{model.stem}_{frame:04}.mesh0.npy")
            expected = numpy.load(self.directory / f"blender_{frame}.npy")
            size = numpy.linalg.norm(numpy.ptp(actual, axis=0))
            max_error = max(max_error, compute_directed_hausdorff_distance(actual, expected) / size,
                            compute_directed_hausdorff_distance(expected, actual) / size)
        print(f"{model.stem}: {max_error:.5%} of its size", file=sys.stderr)
        self.assertLess(max_error, 0.001)

    def test_poses_agree(self):
        for name in MODELS:
            with self.subTest(name):
                self.compare(next((DATA / "gltf").glob(f"{name}.gl*")))


unittest.main()
