"""A run of ever new sizes replaces its device on lavapipe, which keeps code for each size, and draws the same."""

import json
import unittest

from harness import CommandTest
from models import save, square
from pictures import read_png

CAMERA = {"eye": [1, 1, 4], "target": [0, 0, 0]}
SIZES = [(20 + i % 10, 20 + i // 10) for i in range(60)]


class ManySizes(CommandTest):
    def setUp(self):
        super().setUp()
        lit = square(materials=[{}] * 3)
        for name in "abc":
            save(self.folder / f"{name}.glb", lit)

    def write_views(self, sizes):
        """The first and last views are equal."""
        views = [CAMERA | {"width": width, "height": height} for width, height in [*sizes, sizes[0]]]
        (self.folder / "v.json").write_text(json.dumps(views))

    def assert_renewed(self, stats):
        if stats[0]["backend"] != "vulkan" or "llvmpipe" not in stats[0]["adapter"]:
            self.skipTest("only lavapipe needs it")
        self.assertIn(sum(each["device_renewals"] for each in stats), range(1, 4))

    def assert_ends_are_equal(self, pattern):
        pictures = sorted(self.folder.glob(pattern))
        self.assertEqual(len(pictures), len(SIZES) + 1)
        self.assertEqual(read_png(pictures[0]), read_png(pictures[-1]))

    def test_one_size_keeps_its_device(self):
        self.write_views(SIZES[:1] * len(SIZES))
        stats = json.loads(self.run_diorama("render a.glb -o o.png --views v.json --samples 1 --stats").stdout)
        self.assertEqual(stats["device_renewals"], 0)

    def test_render(self):
        self.write_views(SIZES)
        stats = json.loads(self.run_diorama("render a.glb -o o.png --views v.json --samples 1 --stats").stdout)
        self.assert_ends_are_equal("o-*.png")
        self.assert_renewed([stats])
        self.assertTrue(stats["passes"])

    def test_threads_of_a_batch_finish_their_pictures_first(self):
        self.write_views(SIZES)
        self.run_diorama("batch a.glb b.glb c.glb --out-dir out --views v.json --samples 1 --jobs 3")
        for name in "abc":
            self.assert_ends_are_equal(f"out/{name}*.png")
        self.assert_renewed([json.loads(line) for line in (self.folder / "out/report.jsonl").read_text().splitlines()])


if __name__ == "__main__":
    unittest.main()
