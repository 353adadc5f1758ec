"""Views by angles, --normalize, ground truth, and the files of --cameras. oracles/ has their real readers."""

import itertools
import math
import struct
import unittest

from harness import FRONT, PLAIN, CommandTest
from models import save, square
from pictures import read_npy, read_png, write_pfm

# A rectangle of 8 by 4 round (100, 20, 5), which --normalize makes 1 by 0.5 round the origin.
FAR_AWAY = square(nodes=[{"mesh": 0, "translation": [100, 20, 5], "scale": [4, 2, 1]}])
DATASET = f"{PLAIN} --normalize --views sphere:6 --seed 1 --cameras nerf,colmap"


def apply(rows, point):
    return [sum(a * b for a, b in zip(row, [*point, 1], strict=True)) for row in rows[:3]]


def eye_of(rows):
    return [row[3] for row in rows[:3]]


def rotate(quaternion, point):
    def cross(a, b):
        return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]

    w, *axis = quaternion
    first = cross(axis, point)
    return [p + 2 * (w * a + b) for p, a, b in zip(point, first, cross(axis, first), strict=True)]


class DatasetTest(CommandTest):
    def setUp(self):
        super().setUp()
        save(self.folder / "a.glb", square())
        save(self.folder / "in/far.glb", FAR_AWAY)


class Views(DatasetTest):
    def test_angles_and_names(self):
        views = [
            {"azimuth": 90, "elevation": 30, "distance": 10, "name": "../Side view.1"},
            {"azimuth": 0, "elevation": 0, "distance": 8, "fov": 90},
        ]
        self.write_json("v.json", views)
        self.run_diorama(f"render in/far.glb -o o.png {PLAIN} --views v.json")
        side = self.read_json("o-___Side_view_1.json")
        self.assert_near(eye_of(side["camera_to_world"]), [100 + 5 * math.sqrt(3), 25, 5])
        self.assertEqual(read_png(self.folder / "o-0001.png").box(), (8, 12, 24, 20))
        self.write_json("v.json", [view | {"name": name} for view, name in zip(views, "aA", strict=True)])
        self.assertIn("numbered", self.run_diorama(f"render a.glb -o n.png {PLAIN} --views v.json").stderr)
        self.assertLess({"n-0000.png", "n-0001.png"}, self.files_in("."))

    def test_each_view_has_its_light(self):
        write_pfm(self.folder / "blue.pfm", 8, 4, lambda x, y: (0, 0, 1))
        write_pfm(self.folder / "in/red.pfm", 8, 4, lambda x, y: (1, 0, 0))
        lights = [{}, {"env_intensity": 3}, {"env": "red.pfm", "env_intensity": 2}, {"env": "None"}]
        self.write_json("in/v.json", [{"azimuth": 0} | light for light in lights])
        line = f"render a.glb -o o.npy {PLAIN} --env blue.pfm --background env --views in/v.json"
        self.run_diorama(line)
        for index, color in enumerate([(0, 0, 1), (0, 0, 3), (2, 0, 0), (0, 0, 0)]):
            self.assert_near(read_npy(self.folder / f"o-000{index}.npy").at(0, 0)[:3], color, 0.01)
        (self.folder / "in/link.pfm").symlink_to("../blue.pfm")
        for name in ["../blue.pfm", "link.pfm"]:
            self.write_json("in/v.json", {"azimuth": 0, "env": name})
            self.assert_refused(line, 1, name, "--root")

    def test_bad_usage(self):
        cases = {
            "--views sphere:0": "from 1",
            "--views ring:3x": "from 1",
            "--views sphere:3 --elevation 10": "ring:3",
            "--distance 2": "--views",
            "--cameras nerf --ortho 2": "orthographic",
            "--cameras nerf --turntable --shard 0/2": "--shard",
            "--depth-format npy": "--output",
            "--output depth --depth-format npy": "contradict",
            "--output color,depth --depth-scale 10": "--depth-format png",
        }
        for flags, cause in cases.items():
            self.assert_refused(f"render a.glb -o o.png {flags}", 2, cause)


class Normalize(DatasetTest):
    def test_cameras_depth_and_sidecars_are_in_the_new_space(self):
        shared = f"{PLAIN} --normalize --output color,depth --depth-format npy"
        self.run_diorama(
            f"render in/far.glb -o o.png {shared} --eye 0,0,1 --target 0,0,0 --fov 90 --near 0.5 --sidecar"
        )
        self.assertEqual(read_png(self.folder / "o.png").box(), (8, 12, 24, 20))
        self.assertAlmostEqual(read_npy(self.folder / "o.depth.npy").at(16, 16), 1, places=5)
        sidecar = self.read_json("o.json")
        self.assertEqual(sidecar["normalized"], {"center": [100, 20, 5], "scale": 0.125})
        *_, z, w = (row[2] * -0.5 + row[3] for row in sidecar["projection"])
        self.assert_near([z, w], [-0.5, 0.5])  # the near plane
        self.assertEqual(self.run_diorama(f"render in/far.glb -o again.png {shared} --views o.json").stderr, "")
        self.assertEqual(read_png(self.folder / "again-0000.png"), read_png(self.folder / "o.png"))


class GroundTruth(DatasetTest):
    def test_depth_has_one_channel(self):
        self.run_diorama(f"render a.glb -o o.png {FRONT} --output depth --depth-format png --sidecar")
        self.assertEqual(set(read_png(self.folder / "o.png").pixels), {0, 5000})
        self.assertEqual(self.read_json("o.json")["depth_scale"], 1000)
        line = f"render a.glb -o far.png {FRONT} --output depth --depth-format png --depth-scale 20000"
        self.assert_refused(line, 1, "--depth-scale", "13107")
        self.run_diorama(f"render a.glb -o o.exr {FRONT} --output depth")
        self.assertIn(b"chlist\0" + struct.pack("<I", 19) + b"Y\0", (self.folder / "o.exr").read_bytes())

    def test_masks_ids_and_normals_in_the_cameras_axes(self):
        flags = f"{PLAIN} --azimuth 30 --elevation 0 --output"
        for _ in range(2):  # it knows its own arrays
            self.run_diorama(f"render a.glb -o o.npy {flags} color,id,mask,camera-normal")
        self.assert_near(read_npy(self.folder / "o.camera-normal.npy").at(16, 16), [-0.5, 0, math.sqrt(0.75)], 0.01)
        covered = [pixel[3] == 1 for pixel in read_npy(self.folder / "o.npy").pixels]
        self.assertEqual(set(covered), {False, True})
        self.assertEqual(read_npy(self.folder / "o.mask.npy").pixels, covered)
        self.assertEqual(read_npy(self.folder / "o.id.npy").pixels, covered)
        self.run_diorama(f"render a.glb -o m.png {flags} mask")
        self.assertEqual(read_png(self.folder / "m.png").pixels, [255 * hit for hit in covered])


class Cameras(DatasetTest):
    def rows_of(self, name):
        lines = (self.folder / "out/far.glb/sparse/0" / name).read_text().splitlines()
        return [line.split() for line in lines if not line.startswith("#")]

    def assert_nerf_unprojects_onto_the_model(self):
        nerf = self.read_json("out/far.glb/transforms.json")
        for frame in nerf["frames"]:
            depths = read_npy(self.folder / "out/far.glb" / frame["depth_file_path"])
            self.assertEqual(depths.box(bool), read_png(self.folder / "out/far.glb" / frame["file_path"]).box())
            for x, y in itertools.product(range(32), repeat=2):
                if depth := depths.at(x, y):
                    ray = [(x + 0.5 - nerf["cx"]) / nerf["fl_x"], (nerf["cy"] - y - 0.5) / nerf["fl_y"], -1]
                    point = apply(frame["transform_matrix"], [depth * part for part in ray])
                    self.assertTrue(abs(point[0]) < 0.502 and abs(point[1]) < 0.252 and abs(point[2]) < 0.002, point)
        eyes = [eye_of(frame["transform_matrix"]) for frame in nerf["frames"]]
        distance = math.sqrt(3) / 2 / math.sin(math.radians(22.5))
        self.assert_near([math.hypot(*eye) for eye in eyes], [distance] * 6)
        self.assertGreater(min(itertools.starmap(math.dist, itertools.combinations(eyes, 2))), distance)

    def assert_colmap_reprojects_its_points(self):
        ((_, model, _, _, fx, fy, cx, cy),) = self.rows_of("cameras.txt")
        images, points = self.rows_of("images.txt"), self.rows_of("points3D.txt")
        self.assertEqual((model, len(images), images[0][-1]), ("PINHOLE", 12, "0000.png"))
        self.assertGreater(len(points), 50)
        for point in points:
            at, index = 2 * (int(point[8]) - 1), 3 * int(point[9])
            pose = [float(word) for word in images[at][1:8]]
            x, y, z = map(sum, zip(rotate(pose[:4], [float(word) for word in point[1:4]]), pose[4:], strict=True))
            seen = [float(word) for word in images[at + 1][index : index + 3]]
            self.assert_near([float(fx) * x / z + float(cx), float(fy) * y / z + float(cy), int(point[0])], seen)
            self.assert_near([float(word) for word in point[3:7]], [0, 255, 0, 0], 0.002)

    def test_a_batch_makes_a_folder_for_each_model_and_resumes(self):
        line = f"batch in --out-dir out {DATASET} --output color,depth --depth-format npy"
        self.run_diorama(line)
        self.assert_nerf_unprojects_onto_the_model()
        self.assert_colmap_reprojects_its_points()
        self.assertIn("1 done before", self.run_diorama(line).stderr)
        before = self.read_json("out/far.glb/transforms.json")
        (self.folder / "out/far.glb/sparse/0/images.txt").unlink()
        self.assertIn("1 rendered", self.run_diorama(line).stderr)
        self.assertEqual(self.read_json("out/far.glb/transforms.json"), before)
        self.run_diorama(f"{line} --seed 2")
        self.assertNotEqual(self.read_json("out/far.glb/transforms.json"), before)
        self.write_json("out/far.glb/transforms.json", before)  # as a script of the user's would
        self.assertIn("did not write", self.run_diorama(line, 1).stderr)

    def test_the_cameras_of_other_pictures_are_kept(self):
        for form, name in {"nerf": "transforms.json", "colmap": "images.txt"}.items():
            for _ in range(2):
                self.run_diorama(f"render a.glb -o é.png {PLAIN} --views ring:1 --cameras {form}")
            self.assert_refused(f"render a.glb -o b.png {PLAIN} --cameras {form}", 1, name, "other pictures")

    def test_its_own_transforms_are_views_and_are_never_replaced_as_such(self):
        self.write_json("v.json", [{"azimuth": 20, "fov": 30}, {"azimuth": 0, "fx": 20, "cx": 10, "width": 24}])
        self.run_diorama(f"render a.glb -o set {PLAIN} --views v.json --cameras nerf")
        self.assertNotIn("fl_x", self.read_json("set/transforms.json"))
        self.assertEqual(self.run_diorama(f"render a.glb -o o.png {PLAIN} --views set/transforms.json").stderr, "")
        for name in ["0000.png", "0001.png"]:
            self.assertEqual(read_png(self.folder / f"o-{name}"), read_png(self.folder / f"set/images/{name}"))
        self.assert_refused(f"render a.glb -o set/ {PLAIN} --views set/transforms.json --cameras nerf", 1, "input")


if __name__ == "__main__":
    unittest.main()
