"""The programs of examples/standalone, whose pictures are held to a pinhole camera's geometry."""

import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from models import save, square, unlit
from pictures import read_png

BIN = Path(os.environ["DIORAMA_BIN_DIR"])
SCRIPT = Path(__file__).resolve().parents[2] / "examples/standalone/picture.py"


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


def on_the_ring(degrees, height):
    """The pixel of a point over the game's ring, for an eye at (0, 5, 8) that faces the origin."""
    x, y, z = 3 * math.sin(math.radians(degrees)), height - 5, 3 * math.cos(math.radians(degrees)) - 8
    up, ahead = (8 * y - 5 * z) / math.sqrt(89), (-5 * y - 8 * z) / math.sqrt(89)
    scale = 160 / math.tan(math.radians(45 / 2)) / ahead
    return int(240 + x * scale), int(160 - up * scale)


def strongest(pixel):
    """The name of the channel that is more than twice each other, if there is one."""
    ordered = sorted(pixel[:3])
    return "rgb"[pixel.index(ordered[2])] if ordered[2] > 2 * ordered[1] + 20 else None


class Standalone(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def assert_framed(self, picture, is_shown):
        """A margin of 1.1: its farthest edge is that much nearer the centre than the picture's."""
        left, top, right, bottom = picture.box(is_shown)
        across, down = picture.width / 2, picture.height / 2
        reach = max(1 - left / across, right / across - 1, 1 - top / down, bottom / down - 1)
        self.assertAlmostEqual(reach, 1 / 1.1, delta=0.02)

    def test_the_ball_takes_the_coins_that_it_passes_and_their_halos(self):
        result = run(BIN / "game", self.folder / "game.png")
        # It rolls 2 radians round a ring with a coin at 15 degrees and at every 30 more.
        self.assertEqual((result.returncode, result.stdout), (0, "8 coins left\n"), result.stderr)
        picture = read_png(self.folder / "game.png")
        self.assertEqual(strongest(picture.at(*on_the_ring(math.degrees(2), 0.5))), "r")
        for degrees in (15, 45, 75, *range(165, 360, 30)):
            x, y = on_the_ring(degrees, 0.6)
            glow = max(blue - red for red, _, blue, _ in (picture.at(x + step, y) for step in range(-12, 13)))
            self.assertEqual(glow > 40, degrees > 90, degrees)
        self.assertIsNotNone(picture.box(lambda pixel: pixel[0] > pixel[1] > 120 and pixel[2] < 60), "no gold")

    def test_two_threads_answer_every_request_but_a_broken_one(self):
        colors = {"r": (1, 0, 0), "g": (0, 1, 0), "b": (0, 0, 1)}
        names = "rgbrgb"
        paths = [
            save(self.folder / f"{i}.glb", square(materials=[unlit(*colors[name])] * 3)) for i, name in enumerate(names)
        ]
        broken = self.folder / "broken.glb"
        broken.write_bytes(paths[0].read_bytes()[:100])
        result = run(BIN / "thumbnails", broken, *paths)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"\A.*broken\.glb: .+\n\Z")
        self.assertFalse(Path(f"{broken}.png").exists())
        for path, name in zip(paths, names, strict=True):
            picture = read_png(Path(f"{path}.png"))
            self.assertEqual((strongest(picture.at(128, 128)), picture.at(0, 0)[3]), (name, 0))
        self.assert_framed(picture, lambda pixel: pixel[3] > 127)
        run(BIN / "diorama", "render", paths[-1], "-o", self.folder / "command.png", "--size", "256x256")
        self.assertEqual(read_png(self.folder / "command.png").pixels, picture.pixels)

    @unittest.skipUnless("DIORAMA_LIBRARY" in os.environ, "this build has no shared library")
    def test_python_lights_a_model_and_hears_of_a_missing_one(self):
        matte = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0.5, 0, 1], "metallicFactor": 0}}
        model = save(self.folder / "é.gltf", square(materials=[matte] * 3))
        result = run(sys.executable, SCRIPT, model, self.folder / "out.png")
        self.assertEqual(result.returncode, 0, result.stderr)
        picture = read_png(self.folder / "out.png")
        self.assertEqual(strongest(picture.at(240, 180)), "g")
        self.assert_framed(picture, lambda pixel: pixel[1] > 0)

        result = run(sys.executable, SCRIPT, self.folder / "none.glb", self.folder / "out.png")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"\A.*none\.glb: .+\n\Z")


if __name__ == "__main__":
    unittest.main()
