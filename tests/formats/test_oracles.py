"""Every public model's geometry, against trimesh's or usd-core's. `make test-full` installs those and runs it."""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import trimesh
from scipy.spatial import KDTree
from usd_oracle import triangles_of

DUMP = sys.argv.pop(1)
CORPUS = Path(os.environ["DIORAMA_SHARED_DIR"], "corpus/formats")
FIXTURES = Path(__file__).parent / "fixtures"
# trimesh reads neither the lines and points of an OBJ, nor a binary PLY with faces of several sizes.
# The last file is broken.
BEYOND_TRIMESH = {"testline.obj", "testmixed.obj", "testpoints.obj", "kiosk.ply", "number_formats.obj"}


def drawn(path, *moment):
    output = subprocess.run([DUMP, path, *map(str, moment)], check=True, capture_output=True).stdout
    return np.concatenate([np.reshape(instance["corners"], (-1, 3)) for instance in json.loads(output)])


def files(*endings):
    return sorted(path for top in (CORPUS, FIXTURES) for path in top.rglob("*") if path.suffix.lower() in endings)


class Oracles(unittest.TestCase):
    def assert_same_corners(self, ours, theirs):
        size = np.linalg.norm(np.ptp(theirs, axis=0))
        self.assertEqual(len(ours), len(theirs))
        self.assertLess(max(KDTree(ours).query(theirs)[0].max(), KDTree(theirs).query(ours)[0].max()), 1e-4 * size)

    def test_trimesh(self):
        for path in files(".obj", ".ply", ".stl", ".3mf"):
            if path.name in BEYOND_TRIMESH:
                continue
            with self.subTest(path.name):
                scene = trimesh.load_scene(path, process=False, skip_materials=True)
                parts = [
                    part.vertices[part.faces] if hasattr(part, "faces") else part.vertices for part in scene.dump()
                ]
                corners = np.concatenate([part.reshape(-1, 3) for part in parts])
                if path.suffix == ".3mf":
                    corners *= trimesh.units.unit_conversion(scene.units, "meters")
                if path.suffix.lower() in (".stl", ".3mf") or (
                    path.suffix == ".ply" and b"Blender" in path.read_bytes()
                ):
                    corners = corners[:, [0, 2, 1]] * (1, 1, -1)
                self.assert_same_corners(drawn(path), corners)

    def test_usd_core(self):
        for path in files(".usdz", ".usdc", ".usda"):
            if path.name == "weaker.usda":  # a part of another
                continue
            is_still = path.stem == "kiosk"
            for seconds in [0] if is_still else [0.25, 0.5, 1]:
                with self.subTest(path.name, seconds=seconds):
                    ours = drawn(path) if is_still else drawn(path, 0, seconds)
                    self.assert_same_corners(ours, triangles_of(path, seconds).reshape(-1, 3))


if __name__ == "__main__":
    unittest.main()
