"""scripts/fidelity.py, on plain pictures whose scores follow from the definition of PSNR."""

import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
# It stands in for `diorama render`, and notes its arguments.
PROGRAM = """#!/bin/sh
echo "$@" > "$0.arguments"
for output; do :; done
cp "$0.png" "$output"
"""


def decibels(steps):
    return f"{20 * math.log10(255 / steps):.2f}"


class Fidelity(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        goldens = self.folder / "corpus/fidelity/goldens/Fox"
        goldens.mkdir(parents=True)
        for name, grey in {
            "blender-cycles": 100,
            "filament": 110,
            "model-viewer": 95,
            "gltf-sample-viewer": 80,
        }.items():
            Image.new("RGB", (4, 4), (grey,) * 3).save(goldens / f"{name}.webp", lossless=True)
        (self.folder / "corpus/environments").mkdir()
        (self.folder / "corpus/environments/lightroom_14b.hdr").touch()
        (self.folder / "program").write_text(PROGRAM)
        (self.folder / "program").chmod(0o755)

    def score(self, rgba, *flags):
        if rgba:
            Image.new("RGBA", (4, 4), rgba).save(self.folder / "program.png")
        command = [sys.executable, "-B", ROOT / "scripts/fidelity.py", "Fox", "--data", self.folder]
        return subprocess.run([*command, "--diorama", self.folder / "program", *flags], capture_output=True, text=True)

    def test_scores_are_those_of_the_pictures_over_grey(self):
        for rgba, steps in [((102, 102, 102, 255), 2), ((9, 9, 9, 0), 28), ((3, 3, 3, 51), 3)]:
            with self.subTest(rgba):
                row = self.score(rgba).stdout.splitlines()[1].split()
                self.assertEqual(row, ["Fox", *map(decibels, [steps, 10, 5, 20, 5])])

    def test_the_camera_orbits_its_target(self):
        self.score((0, 0, 0, 0))
        words = (self.folder / "program.arguments").read_text().split()
        eye = map(float, words[words.index("--eye") + 1].split(","))
        for found, expected in zip(
            eye, (-35 - 62 * math.sqrt(3), 37, 25 + 62), strict=True
        ):  # 124 away, 60 degrees left
            self.assertAlmostEqual(found, expected, places=6)

    def test_a_low_score_or_a_failed_render_fails(self):
        self.assertIn("Fox did not render", self.score(None).stderr)
        self.assertEqual(self.score((104, 104, 104, 255), "--beat-peers", "--at-least", "36").returncode, 0)
        self.assertEqual(self.score((104, 104, 104, 255), "--at-least", "36.2").returncode, 1)
        self.assertEqual(self.score((106, 106, 106, 255), "--beat-peers").returncode, 1)


unittest.main()
