"""Formats other than glTF, point clouds and clay, as the command draws them."""

import json
import math
import random
import shutil
import unittest

from harness import PLAIN, ROOT, CommandTest
from pictures import read_png

SMALL = "--size 48x48 --samples 1 --ao off"


def write_cloud(path, points, color=""):
    columns = [f"float {axis}" for axis in "xyz"] + [f"uchar {name}" for name in ("red", "green", "blue") if color]
    header = f"ply\nformat ascii 1.0\nelement vertex {len(points)}\n" + "".join(f"property {c}\n" for c in columns)
    path.write_text(header + "end_header\n" + "".join(f"{x} {y} {z} {color}\n" for x, y, z in points))


def mean_difference(first, second):
    pairs = zip(first.pixels, second.pixels, strict=True)
    return sum(abs(a - b) for one, other in pairs for a, b in zip(one, other, strict=True)) / 4 / len(first.pixels)


class Formats(CommandTest):
    def render(self, line):
        self.run_diorama(f"render -o out.png {line}")
        return read_png(self.folder / "out.png")

    def test_one_model_gives_one_picture_in_every_format(self):
        (self.folder / "in").mkdir()
        for path in (ROOT / "tests/formats/fixtures").glob("kiosk.*"):
            shutil.copy(path, self.folder / "in")
        self.run_diorama(f"batch in --out-dir clay {SMALL} --material clay --jobs 1")
        self.run_diorama(f"batch in --out-dir own {SMALL} --jobs 1")
        with_materials = ["fbx", "obj", "usdz", "zip"]
        for look, endings in (("own", with_materials), ("clay", [*with_materials, "ply", "stl", "3mf"])):
            original = read_png(self.folder / look / "kiosk.glb.png")
            for ending in endings:
                with self.subTest(look, ending=ending):
                    self.assertLess(
                        mean_difference(original, read_png(self.folder / look / f"kiosk.{ending}.png")), 0.1
                    )
        self.assertGreater(mean_difference(original, read_png(self.folder / "own/kiosk.glb.png")), 5)

    def test_info_names_the_format_and_turns_the_model(self):
        kiosk = ROOT / "tests/formats/fixtures/kiosk.stl"
        for flags, size in (("", [3, 3, 2]), ("--model-up y", [3, 2, 3]), ("--model-up -x", [2, 3, 3])):
            facts = json.loads(self.run_diorama(f"info --json {kiosk} {flags}").stdout)
            self.assertEqual((facts["format"], facts["bounds"]["size"]), ("STL", size))

    def test_a_cloud_has_no_gaps_and_is_shaded_like_its_surface(self):
        chance = random.Random(1)
        directions = [[chance.gauss(0, 1) for _ in range(3)] for _ in range(1500)]
        write_cloud(self.folder / "cloud.ply", [[part / math.hypot(*way) for part in way] for way in directions])
        (self.folder / "ball.usda").write_text('#usda 1.0\n(metersPerUnit = 1)\ndef Sphere "ball" {}\n')
        camera = f"{SMALL} --eye 0,0,5 --target 0,0,0 --ortho 2.4"
        cloud, ball = self.render(f"cloud.ply {camera}"), self.render(f"ball.usda {camera}")
        inside = [(x, y) for x in range(48) for y in range(48) if math.hypot(x - 23.5, y - 23.5) < 18]
        self.assertEqual({cloud.at(*place)[3] for place in inside}, {255})
        self.assertLess(sum(abs(cloud.at(*place)[0] - ball.at(*place)[0]) for place in inside) / len(inside), 4)
        self.assertGreater(len({cloud.at(*place)[0] for place in inside}), 30)

    def test_points_are_as_wide_as_asked_and_keep_their_colours(self):
        write_cloud(self.folder / "two.ply", [(-1, 0, 0), (1, 0, 0)], "255 128 0")
        for lens in ("--ortho 4", "--fov 22.62"):  # each shows 8 pixels for a unit
            picture = self.render(f"two.ply {PLAIN} --eye 0,0,10 --target 0,0,0 {lens} --point-size 8")
            self.assertEqual(picture.box(), (4, 12, 28, 20))
            self.assertEqual(tuple(picture.at(8, 16)), (255, 128, 0, 255))
        red, green, blue, _ = self.render(f"two.ply {SMALL} --point-size 60 --material clay").at(24, 24)
        self.assertLess(max(red, green, blue) - min(red, green, blue), 8)


if __name__ == "__main__":
    unittest.main()
