"""scene.json, its labels, flow, distortion and --fast: all that goes through the call for many views."""

import json
import math
import unittest

from harness import FRONT, PLAIN, CommandTest
from models import BLUE, RED, save, square
from pictures import read_npy, read_png
from test_datasets import apply

# From 4 away, a unit is 4 pixels, and the origin is at (16, 16).
CAMERA = f"{PLAIN} --eye 0,0,4 --target 0,0,0 --fov 90"
OBJECTS = [
    {"model": "parts/a.glb", "class": "tile", "name": 'back "one"'},
    {
        "model": "parts/a.glb",
        "class": 7,
        "variant": "night",
        "position": [0.5, 0, 2],
        "rotation": [0, 0, 90],
        "scale": 0.5,
    },
    {"model": "parts/a.glb", "position": [0, -3, 0]},
    {"model": "parts/a.glb", "class": "tile", "pose": [[1, 0, 0, -4], [0, 1, 0, 3], [0, 0, 1, 0]]},
]


def run_lengths(text):
    """COCO's compressed form, as its mask API documents it."""
    runs, number, shift = [], 0, 0
    for bits in (ord(letter) - 48 for letter in text):
        number, shift = number | (bits & 31) << shift, shift + 5
        if not bits & 32:
            runs.append(number - (bits >> 4 & 1) * 2**shift + (runs[-2] if len(runs) > 2 else 0))
            number = shift = 0
    return runs


class SceneTest(CommandTest):
    def setUp(self):
        super().setUp()
        save(self.folder / "in/parts/a.glb", square())

    def scene(self, *objects, **keys):
        self.write_json("in/scene.json", {"objects": [{"model": "parts/a.glb"} | one for one in objects]} | keys)


class Labels(SceneTest):
    def mask_box(self, name):
        return read_png(self.folder / "out/scene.json" / name).box(bool)

    def assert_coco(self):
        coco = self.read_json("out/scene.json/annotations.json")
        self.assertEqual({one["name"]: one["id"] for one in coco["categories"]}, {"7": 7, "tile": 8})
        found = [(one["category_id"], one["bbox"], one["area"]) for one in coco["annotations"]]
        self.assertEqual(found, [(8, [12, 12, 4, 8], 32), (7, [16, 12, 8, 8], 64), (8, [0, 0, 4, 8], 32)])
        self.assertEqual(run_lengths(coco["annotations"][2]["segmentation"]["counts"]), [0, *[8, 24] * 3, 8, 920])

    def assert_bop(self):
        camera, poses, seen = (
            self.read_json(f"out/scene.json/scene_{name}.json")["0"] for name in ("camera", "gt", "gt_info")
        )
        self.assert_near(camera["cam_K"], [16, 0, 15.5, 0, 16, 15.5, 0, 0, 1])
        self.assertEqual([pose["obj_id"] for pose in poses], [8, 7, 8])
        self.assert_near(poses[1]["cam_R_m2c"], [0, -1, 0, -1, 0, 0, 0, 0, -1])
        self.assert_near(poses[1]["cam_t_m2c"] + poses[1]["obj_scale"], [500, 0, 2000, 500, 500, 500])
        self.assertEqual(
            read_png(self.folder / "out/scene.json/depth/000000.png").at(20, 16) * camera["depth_scale"], 2000
        )
        counts = [
            [one[f"px_count_{kind}"] for kind in ("all", "valid", "visib")] + [one["visib_fract"]] for one in seen
        ]
        self.assertEqual(counts, [[64, 64, 32, 0.5], [64, 64, 64, 1], [64, 32, 32, 0.5]])
        self.assertEqual([one["bbox_obj"] for one in seen], [[12, 12, 8, 8], [16, 12, 8, 8], [-4, 0, 8, 8]])
        self.assertEqual(self.mask_box("mask/000000_000000.png"), (12, 12, 20, 20))
        self.assertEqual(self.mask_box("mask_visib/000000_000000.png"), (12, 12, 16, 20))
        self.assertEqual(self.mask_box("mask/000000_000002.png"), (0, 0, 4, 8))

    def test_coco_and_bop_from_a_batch_that_resumes(self):
        self.scene(*OBJECTS, version=1)
        line = f"batch in/scene.json --out-dir out {CAMERA} --labels coco,bop --output color,id"
        self.run_diorama(line)
        picture = read_png(self.folder / "out/scene.json/rgb/000000.png")
        self.assertEqual((picture.at(13, 16), picture.at(17, 16), picture.at(16, 28)), (RED, BLUE, RED))
        sidecar = self.read_json("out/scene.json/views/000000.json")
        self.assertEqual(sidecar["ids"]["1"], {"name": 'back "one"', "class": "tile"})
        self.assert_near(apply(sidecar["objects"][1]["object_to_camera"], [1, 0, 0]), [0.5, 0.5, -2])
        x, y, _, w = (apply([row], [1, 2, -4])[0] for row in sidecar["projection"])
        self.assert_near([x / w, y / w], [0.25, 0.5])
        self.assert_coco()
        self.assert_bop()
        self.assertIn("1 done before", self.run_diorama(line).stderr)
        mask = self.folder / "out/scene.json/mask/000000_000002.png"
        mask.write_bytes(mask.read_bytes().replace(b"Diorama", b"Painter"))
        self.assertIn("did not write", self.run_diorama(line, 1).stderr)
        (self.folder / "in/parts/a.glb").write_text("broken")
        self.assertIn("objects[0]", self.run_diorama(line, 1).stderr)


class Scenes(SceneTest):
    def test_a_light_and_a_model_that_is_normalised(self):
        matte = {
            "pbrMetallicRoughness": {"metallicFactor": 0},
            "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
        }
        far = [{"mesh": 0, "translation": [50, 0, 0], "scale": [10, 5, 1]}]
        save(self.folder / "in/parts/a.glb", square(materials=[matte] * 3, nodes=far))
        light = {"Type": "Directional", "position": [0, math.sqrt(3), 1], "intensity": math.pi, "color": [1, 0.5, 0]}
        self.scene({"normalize": True, "scale": 2, "rotation": [0, 0, 0.7071, 0.7071], "price": 3}, lights=[light])
        self.assertIn('"price"', self.run_diorama(f"render in/scene.json -o o.npy {FRONT} --fast").stderr)
        picture = read_npy(self.folder / "o.npy")
        self.assertEqual(picture.box(lambda pixel: pixel[3]), (12, 8, 20, 24))
        self.assert_near(picture.at(16, 16), [0.5, 0.25, 0, 1], 0.01)  # Lambert's cosine of 60 degrees

    def test_the_camera_frames_what_has_a_class(self):
        self.scene({"class": "tile"}, {"position": [0, 0, -1], "scale": 3})
        self.run_diorama(f"render in/scene.json -o o.npy {PLAIN} --size 40x40 --azimuth 0 --elevation 0 --output id")
        ids = read_npy(self.folder / "o.npy")
        self.assertEqual((ids.box(lambda pixel: pixel == 1), ids.at(0, 0)), ((2, 2, 38, 38), 2))

    def test_bad_scenes(self):
        save(self.folder / "outside.glb", square())
        (self.folder / "in/link.glb").symlink_to("../outside.glb")
        cases = [
            ({"model": "../outside.glb"}, {}, "--root"),
            ({"model": "link.glb"}, {}, "--root"),
            ({"model": "scene.json"}, {}, "objects[0]"),
            ({"model": "gone\x1b.glb"}, {}, "gone?.glb"),
            ({"rotation": [0, 1, 0, 90]}, {}, '"rotation"'),
            ({"scale": 0}, {}, "objects[0]"),
            ({"translation": [1, 2, 3]}, {}, '"position"'),
            ({"animation": "run"}, {}, "slide"),
            ({"class": "tiel"}, {"classes": ["tile"]}, "tiel"),
            ({}, {"version": 2}, '"version"'),
            ({}, {"lights": [{"type": "area"}]}, "lights[0]"),
        ]
        for keys, scene, cause in cases:
            self.scene(keys, **scene)
            self.assert_refused(f"render in/scene.json -o o.png {PLAIN}", 1, "in/scene.json", cause)
        self.scene({})
        self.assert_refused(f"render in/scene.json -o in/scene.png {PLAIN} --sidecar", 1, "replace the input")
        self.assert_refused("render in/scene.json -o o.png --labels bop", 2, "folder")
        self.assert_refused("render in/scene.json -o o.png --output flow", 2, "--frames")


class ManyViews(SceneTest):
    def test_flow_follows_an_animation_in_every_shard(self):
        self.scene({"animation": "slide"})
        # The square moves by half a unit, which is 4 pixels, from one frame to the next.
        for model, shard in [("in/parts/a.glb", "0/1"), ("in/scene.json", "1/2")]:
            self.run_diorama(
                f"render {model} -o {shard[0]}.npy {FRONT} --frames 8 --output flow,backward-flow --shard {shard}"
            )
            flow, backward = (read_npy(self.folder / f"{shard[0]}-0001{name}.npy") for name in ("", ".backward-flow"))
            self.assert_near(flow.at(26, 16) + backward.at(26, 16) + flow.at(10, 16), [4, 0, -4, 0, 0, 0], 0.01)

    def test_distortion_and_its_sidecar(self):
        self.write_json("v.json", {"eye": [0, 0, 2], "target": [0, 0, 0], "fx": 16, "k1": 1})
        line = f"render in/parts/a.glb {PLAIN} --fast --output mask"
        self.run_diorama(f"{line} -o o.png --views v.json")
        # The middle of an edge is 0.5 from the axis, so it lands 16 x 0.5 x (1 + 0.5 x 0.5) pixels from the centre.
        mask = read_png(self.folder / "o-0000.png")
        self.assertEqual([x for x in range(32) if mask.at(x, 16)], list(range(6, 26)))
        self.run_diorama(f"{line} -o again.png --views o-0000.json")
        self.assertEqual(read_png(self.folder / "again-0000.png"), mask)

    def test_fast_views_agree_with_single_ones(self):
        views = [{"azimuth": 20 + 15 * index, "width": 32 + 8 * (index > 2)} for index in range(5)]
        (self.folder / "v.json").write_text("\n".join(map(json.dumps, views)))
        for name, flag in [("slow", ""), ("fast", "--fast")]:
            self.run_diorama(f"render in/parts/a.glb -o {name}.png {PLAIN} --views v.json {flag}")
        for index in range(5):
            slow, fast = (read_png(self.folder / f"{name}-000{index}.png") for name in ("slow", "fast"))
            self.assertLessEqual(sum(a != b for a, b in zip(slow.pixels, fast.pixels, strict=True)), 2)


if __name__ == "__main__":
    unittest.main()
