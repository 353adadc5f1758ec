import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from models import save, square
from pictures import read_png


class Programs(unittest.TestCase):
    def test_the_readmes_saves_the_commands_picture(self):
        with tempfile.TemporaryDirectory() as folder:
            save(Path(folder, "chair.glb"), square())
            subprocess.run([os.environ["README_PROGRAM"]], cwd=folder, check=True)
            subprocess.run([os.environ["DIORAMA"], "render", "chair.glb", "-o", "command.png"], cwd=folder, check=True)
            ours, commands = (read_png(Path(folder, name)).pixels for name in ("chair.png", "command.png"))
        self.assertEqual(ours, commands)
        self.assertGreater(len(set(ours)), 2)

    def test_the_renderers_saves_a_red_ring(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([os.environ["RENDERER_PROGRAM"]], cwd=folder, check=True)
            picture = read_png(Path(folder, "torus.png"))
        left, top, right, bottom = picture.box(lambda pixel: pixel[0] > 60 + pixel[1])
        self.assertGreater(min(right - left, bottom - top), 150)
        self.assertTrue(left > 0 and right < 512)
        self.assertEqual(picture.at(256, 256), (0, 0, 0, 255), "the background shows through the hole")


if __name__ == "__main__":
    unittest.main()
