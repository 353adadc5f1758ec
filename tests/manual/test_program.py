import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from pictures import read_png


class FirstProgram(unittest.TestCase):
    def test_it_saves_a_red_ring(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([os.environ["PROGRAM"]], cwd=folder, check=True)
            picture = read_png(Path(folder, "torus.png"))
        left, top, right, bottom = picture.box(lambda pixel: pixel[0] > 60 + pixel[1])
        self.assertGreater(min(right - left, bottom - top), 150)
        self.assertTrue(left > 0 and right < 512)
        self.assertEqual(picture.at(256, 256), (0, 0, 0, 255), "the background shows through the hole")


if __name__ == "__main__":
    unittest.main()
