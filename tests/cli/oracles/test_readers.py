"""The formats' own libraries read what the command writes."""

import json
import subprocess
import unittest

import numpy as np
import OpenEXR
import pycolmap
from harness import FRONT, PLAIN, CommandTest
from models import save, square
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

# Small squares, whose centres are known points. Their ids are 1, 2 and 3.
CENTRES = [[0.5, 0.2, 0], [-0.4, 0.5, 0.3], [0.1, -0.6, -0.4]]
LENSES = [{}, {"fx": 300, "fy": 280, "cx": 120, "cy": 135}, {"k1": -0.3, "k2": 0.1, "p1": 0.01, "p2": -0.02}]
LENSES += [{"distortion": [0.4, 0.1, 0, 0, 0.05, 0.1, 0.02, 0.01]}]


class Readers(CommandTest):
    def setUp(self):
        super().setUp()
        save(self.folder / "a.glb", square())

    def test_pycolmap_projects_known_points_onto_their_pixels(self):
        nodes = [{"mesh": 0, "translation": centre, "scale": [0.05] * 3} for centre in CENTRES]
        save(self.folder / "marks.glb", square(nodes=nodes))
        angles = [(10, 20), (170, -30), (-40, 5), (200, 35)]
        views = [
            {"azimuth": a, "elevation": e, "distance": 3} | lens for (a, e), lens in zip(angles, LENSES, strict=True)
        ]
        self.write_json("v.json", views)
        self.run_diorama(
            f"render marks.glb -o out {PLAIN} --size 256x256 --views v.json --output color,id --cameras colmap"
        )
        model = pycolmap.Reconstruction(self.folder / "out/sparse/0")
        self.assertEqual(
            [model.cameras[i + 1].model.name for i in range(4)], ["PINHOLE"] * 2 + ["OPENCV", "FULL_OPENCV"]
        )
        for image in model.images.values():
            self.assertTrue((self.folder / "out/images" / image.name).exists())
            ids = np.array(Image.open(self.folder / "out/id" / image.name))[..., 0]
            for index, centre in enumerate(CENTRES):
                seen = np.argwhere(ids == index + 1).mean(axis=0)[::-1] + 0.5
                np.testing.assert_allclose(image.project_point(np.array(centre)), seen, atol=0.35)
        model.update_point_3d_errors()
        self.assertGreater(model.num_points3D(), 20)
        self.assertLess(model.compute_mean_reprojection_error(), 1e-4)
        for point in model.points3D.values():
            self.assertTrue(any(np.all(np.abs(point.xyz - centre) < [0.052, 0.052, 0.002]) for centre in CENTRES))

    def test_pycocotools_finds_the_ids_in_the_masks(self):
        places = [[0, 0, 0], [1.2, 0.7, 0.5], [-3, -2, 0], [40, 0, 0]]
        objects = [{"model": "a.glb", "class": name, "position": at} for name, at in zip("xyxy", places, strict=True)]
        self.write_json("scene.json", {"objects": objects})
        camera = "--size 200x150 --views ring:3 --target 0,0,0 --distance 5"
        self.run_diorama(f"render scene.json -o out {PLAIN} {camera} --output color,id --labels coco")
        coco = COCO(self.folder / "out/annotations.json")
        self.assertEqual([category["name"] for category in coco.loadCats([1, 2])], ["x", "y"])
        for image in coco.imgs.values():
            ids = np.array(Image.open(self.folder / "out" / image["file_name"].replace("images", "id")))[..., 0]
            annotations = coco.loadAnns(coco.getAnnIds(imgIds=[image["id"]]))
            self.assertEqual([one["object_id"] for one in annotations], np.unique(ids)[1:].tolist())
            for one in annotations:
                np.testing.assert_array_equal(coco.annToMask(one), ids == one["object_id"])
        # Given masks alone, pycocotools works out the boxes and the areas.
        keys = ["image_id", "category_id", "segmentation"]
        found = coco.loadRes([{key: one[key] for key in keys} | {"score": 1} for one in coco.anns.values()])
        for ours, theirs in zip(coco.anns.values(), found.anns.values(), strict=True):
            self.assertEqual((ours["bbox"], ours["area"]), (theirs["bbox"].tolist(), theirs["area"]))
        evaluation = COCOeval(coco, found, "segm")
        evaluation.evaluate(), evaluation.accumulate(), evaluation.summarize()
        self.assertAlmostEqual(evaluation.stats[0], 1)

    def test_depth_in_each_format(self):
        expected = np.zeros((32, 48), np.float32)
        expected[8:24, 16:32] = 5
        for flags in ["-o d.npy", "-o d.exr", "-o d.png --depth-format png"]:
            self.run_diorama(f"render a.glb {flags} {FRONT} --size 48x32 --output depth")
        np.testing.assert_allclose(np.load(self.folder / "d.npy"), expected, rtol=1e-6, strict=True)
        ((name, channel),) = OpenEXR.File(str(self.folder / "d.exr")).channels().items()
        self.assertEqual(name, "Y")
        np.testing.assert_allclose(channel.pixels, expected, rtol=1e-6, strict=True)
        np.testing.assert_array_equal(
            Image.open(self.folder / "d.png"), (1000 * expected).astype(np.uint16), strict=True
        )

    def test_ffmpeg_plays_the_mp4(self):
        for _ in range(2):  # a batch knows its own file
            self.run_diorama(f"batch a.glb --out-dir . --format mp4 {FRONT} --frames 8 --background 3070c0 --force")
        movie = self.folder / "a.glb.mp4"
        facts = json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", movie]))
        self.assertEqual((facts["streams"][0]["nb_frames"], float(facts["streams"][0]["duration"])), ("8", 2))
        decode = ["ffmpeg", "-v", "error", "-xerror", "-i", movie, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        frames = np.frombuffer(subprocess.check_output(decode), np.uint8).reshape(8, 32, 32, 3)
        np.testing.assert_allclose([frames[0, 16, 16], frames[7, 16, 16]], [[255, 0, 0], [0x30, 0x70, 0xC0]], atol=6)


if __name__ == "__main__":
    unittest.main()
