"""Files of views as other tools write them, and sidecars as views."""

import json
import math
import shutil
import unittest

from harness import PLAIN, ROOT, CommandTest
from models import save, square
from pictures import read_pfm, read_png, write_pfm

POSE = {"transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 2], [0, 0, 0, 1]]}
LENS = {"fl_x": 16, "fl_y": 8, "cx": 20, "cy": 10, "w": 40.0, "h": 24.0}
# From 2 away, a corner at (x, y) lands on (cx + fx x / 2, cy - fy y / 2).
THROUGH_LENS = (40, 24, (12, 6, 28, 14))


class ViewsTest(CommandTest):
    def setUp(self):
        super().setUp()
        save(self.folder / "a.glb", square())


class Formats(ViewsTest):
    def shots(self, content):
        """The size of each picture, and where the square is in it."""
        for old in self.folder.glob("o-*"):
            old.unlink()
        (self.folder / "v.json").write_text(json.dumps(content, indent=2))
        self.assertEqual(self.run_diorama(f"render a.glb -o o.png {PLAIN} --views v.json").stderr, "")
        pictures = [read_png(path) for path in sorted(self.folder.glob("o-*.png"))]
        return [(picture.width, picture.height, picture.box()) for picture in pictures]

    def test_nerf(self):
        frame = POSE | {"file_path": "./train/r_0", "rotation": 0.0125}
        content = {"camera_angle_x": 2 * math.atan(16 / 12), "frames": [frame] * 2}
        self.assertEqual(self.shots(content), [(32, 32, (10, 10, 22, 22))] * 2)

    def test_nerfstudio_with_a_frame_of_its_own_lens(self):
        shared = LENS | {"camera_model": "OPENCV", "k1": 0.0, "p2": 0, "camera_angle_x": 1, "aabb_scale": 16}
        frames = [POSE, POSE | {"fl_x": 8, "w": 30}, POSE | {"fov": 90}]
        expected = [THROUGH_LENS, (30, 24, (16, 6, 24, 14)), (40, 24, (14, 4, 26, 16))]
        self.assertEqual(self.shots(shared | {"frames": frames}), expected)

    def test_an_array_in_any_letter_case(self):
        flipped = {"Camera_To_World": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 2]], "CONVENTION": "OpenCV"}
        self.assertEqual(self.shots([LENS | POSE, LENS | flipped]), [THROUGH_LENS] * 2)

    def test_a_camera_that_cannot_be_drawn_is_refused(self):
        cases = [
            ({"k4": -0.05}, '"k4"'),
            ({"skew": 0.1}, '"skew"'),
            ({"distortion": [0.1, 0, 0]}, '"distortion"'),
            ({"distortion_params": [0, 0, 0.1]}, '"distortion_params"'),
            ({"camera_model": "OPENCV_FISHEYE"}, '"camera_model"'),
            ({"is_fisheye": True}, '"is_fisheye"'),
            ({"K": [[16, 0, 20], [0, 8, 10], [0, 0, 1]]}, '"K"'),
            ({"roll": 5}, '"roll"'),
            ({"fx": 16, "fl_x": 17}, '"fx"'),
            ({"projection": []}, '"projection"'),
            ({"animation": 1}, '"animation"'),
        ]
        for keys, cause in cases:
            for content in [keys | {"frames": [POSE]}, [POSE | keys]]:
                (self.folder / "v.json").write_text(json.dumps(content))
                self.assert_refused(f"render a.glb -o o.png {PLAIN} --views v.json", 1, "v.json", cause)

    def test_other_forms_beside_those_that_are_read_are_only_notes(self):
        notes = {"azimuth": 70, "elevation": 10, "distance": 9, "position": [1, 2, 3], "K": [[1, 0, 0], [0, 1, 0]]}
        views = [LENS | POSE | notes, LENS | {"eye": [0, 0, 2], "target": [0, 0, 0]} | notes]
        (self.folder / "v.json").write_text(json.dumps(views))
        warnings = self.run_diorama(f"render a.glb -o o.png {PLAIN} --views v.json").stderr
        self.assertIn('"position" is ignored', warnings)
        self.assertEqual([read_png(self.folder / f"o-000{i}.png").box() for i in (0, 1)], [THROUGH_LENS[2]] * 2)
        (self.folder / "v.json").write_text(json.dumps({"azimuth": 70, "look_at": [1, 2, 3]}))
        self.assert_refused(f"render a.glb -o p.png {PLAIN} --views v.json", 1, "v.json", '"look_at"')

    def test_choices_in_any_case_and_paths_with_trailing_spaces(self):
        (self.folder / "v.json").write_text(json.dumps(LENS | POSE))
        flags = "--env None --tone-map NONE --output Color,Depth --background Transparent --samples 1"
        self.run_diorama(f"render 'a.glb ' -o 'o.png ' --views 'v.json  ' {flags}")
        self.assertEqual(read_png(self.folder / "o-0000.png").box(), THROUGH_LENS[2])

    def test_files_of_version_1(self):
        """The release f2788ce wrote the picture and the sidecar from the file of views."""
        shutil.copytree(ROOT / "tests/cli/fixtures/views-1", self.folder, dirs_exist_ok=True)
        old = read_png(self.folder / "old-0000.png")
        for name, out in [("old-0000.json", "new"), ("views.jsonl", "old")]:
            self.assertEqual(self.run_diorama(f"render a.glb -o {out}.png {PLAIN} --views {name}").stderr, "")
            self.assertEqual(read_png(self.folder / f"{out}-0000.png"), old)


class Sidecars(ViewsTest):
    def assert_replays(self, model, sequence, shared):
        save(self.folder / "a.glb", model)
        self.run_diorama(f"render a.glb -o first.png --sidecar {sequence} {shared}")
        sidecars = b"".join(path.read_bytes() for path in sorted(self.folder.glob("first*.json")))
        self.run_diorama(f"render a.glb -o again.png --views - {shared}", stdin=sidecars)
        first, again = ([read_png(p) for p in sorted(self.folder.glob(f"{name}*.png"))] for name in ("first", "again"))
        for one, other in zip(first, again, strict=True):
            channels = zip(sum(one.pixels, ()), sum(other.pixels, ()), strict=True)
            self.assertLessEqual(max(abs(a - b) for a, b in channels), 1)
        return first

    def test_a_turntable_with_its_light(self):
        write_pfm(self.folder / "sky.pfm", 16, 8, lambda x, y: (x / 16, 1 - x / 16, x % 4 / 4))
        mirror = {"pbrMetallicRoughness": {"roughnessFactor": 0.3}, "doubleSided": True}
        model = square(materials=[mirror] * 3, nodes=[{"mesh": 0, "translation": [7, 0, 3]}])
        shared = "--size 32x32 --samples 1 --env sky.pfm --background env"
        frames = self.assert_replays(model, "--turntable --frames 5 --env-rotation 40", shared)
        # The model turns and the sky stays.
        self.assertEqual(len({frame.at(16, 16) for frame in frames}), 5)
        for channel in zip(*(frame.at(0, 0) for frame in frames), strict=True):
            self.assertLessEqual(max(channel) - min(channel), 2)

    def test_an_animation_whose_first_pose_is_not_the_rest_pose(self):
        model = square(nodes=[{"mesh": 0, "translation": [0, 3, 0]}])
        model["animations"].insert(0, {"samplers": [{"input": 1, "output": 2}], "channels": []})
        model["animations"][0]["channels"] = [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]
        frames = self.assert_replays(model, "--animation slide --frames 3", PLAIN)
        self.assertEqual(len({frame.box() for frame in frames} - {None}), 3)

    def test_a_near_plane_that_cuts_the_model(self):
        camera = "--eye 3,0,3 --target 0,0,0 --ortho 4 --near 4.2426"
        (frame,) = self.assert_replays(square(), camera, PLAIN)
        self.assertEqual(frame.box(), (10, 8, 16, 24))  # the far half, 8 cos(45 degrees) pixels wide

    def test_a_turntables_normals_agree_with_its_cameras(self):
        self.run_diorama(f"render a.glb -o n.pfm {PLAIN} --output normal --sidecar --turntable --frames 8 --azimuth 0")
        pose = json.loads((self.folder / "n-0001.json").read_text())["camera_to_world"]
        self.assertAlmostEqual(math.degrees(math.atan2(pose[0][2], pose[2][2])), -45, places=3)
        self.assertEqual([round(value, 3) for value in read_pfm(self.folder / "n-0001.pfm").at(16, 16)], [0, 0, 1])


if __name__ == "__main__":
    unittest.main()
