"""The command's own threads, for ThreadSanitizer, which ends a process that races."""

import shutil
import unittest

from harness import PLAIN, ROOT, CommandTest
from models import save, square

# Each has several meshes and pictures, which are decoded in parallel.
MODELS = [ROOT / "tests/fuzz/seeds/gltf/everything-1.glb"] * 4


class Threads(CommandTest):
    def assert_no_race(self, line):
        self.assertNotIn("ThreadSanitizer", self.run_diorama(line).stderr)

    def test_a_batch_on_four_lanes(self):
        for number, model in enumerate(MODELS):
            shutil.copy(model, self.folder / f"{number}.glb")
            save(self.folder / f"square{number}.glb", square())
        self.assert_no_race(f"batch . --out-dir out --jobs 4 {PLAIN} --env studio --shadows off --ao off")
        self.assertEqual(len(list(self.folder.glob("out/*.png"))), 2 * len(MODELS))

    def test_frames_are_written_while_the_next_is_drawn(self):
        save(self.folder / "a.glb", square())
        self.assert_no_race(f"render a.glb -o turn.png --turntable --frames 6 {PLAIN}")
        self.assertEqual(len(list(self.folder.glob("*.png"))), 6)


if __name__ == "__main__":
    unittest.main()
