"""The installed package as a program meets it."""

import concurrent.futures
import contextlib
import json
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import types
import unittest
import warnings
from pathlib import Path

import cv2
import diorama
import numpy as np
from numpy.testing import assert_array_equal
from support import CAMERA, RENDERER, ROOT, SIZE, SQUARE, K, pose, skinned_square, square, waves


def two_squares():
    scene = diorama.Scene(lights=[diorama.Light("ambient")])
    scene.add(square(material=diorama.Material({"base_color": waves()})), pose(-1, 0, 5))
    return scene, scene.add(diorama.load(skinned_square()), pose(1, 0, 4), id=7, animation=0, time=0.5)


def draw(job):
    moved, scene, x = job
    return RENDERER.render(scene, CAMERA, ["albedo", "objects"], poses={moved: [pose(x, 0, 4)]})


def samples_of(*pages):
    texts = [(ROOT / page).read_text(encoding="utf-8") for page in pages]
    return [sample for text in texts for sample in re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)]


class Installation(unittest.TestCase):
    def test_it_is_outside_the_checkout_and_has_the_command(self):
        self.assertNotIn(ROOT, Path(diorama.__file__).parents)
        self.assertIn(diorama.__version__, subprocess.check_output(["diorama", "--version"], text=True))
        self.assertIn("cpu", [adapter.type for adapter in diorama.adapters()])

    def test_the_binding_is_that_of_the_headers(self):
        written = subprocess.check_output(
            [sys.executable, "-B", ROOT / "scripts/interface/python_binding.py"], text=True
        )
        self.assertEqual(Path(diorama._c.__file__).read_text(), written, "run `make python-binding`")

    def test_the_manual_runs(self):
        samples = samples_of("README.md", "docs/python.md")
        self.assertGreater(len(samples), 5)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(None):
            for name in ["chair.glb", "fox.glb"]:
                Path(name).write_bytes(skinned_square())
            Path("sky.hdr").write_bytes(cv2.imencode(".hdr", np.ones((8, 16, 3), np.float32))[1])
            exec("\n".join(samples), {})
            self.assertEqual(tuple(cv2.imread("chair.png")[60, 80] > 128), (False, False, True))

    def test_the_guide_writes_a_dataset_whose_boxes_fit_its_masks(self):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.redirect_stdout(None):
            exec("\n".join(samples_of("docs/guide-dataset.md")), {})
            labels = json.loads(Path("data/labels.json").read_text())
            self.assertEqual(len(labels), 32)
            for label in labels:
                self.assertGreater(cv2.imread(f"data/{label['name']}.png").std(), 10)
                with np.load(f"data/{label['name']}.npz") as arrays:
                    ids = arrays["id"]
                masks = {id: np.uint8(ids == id) for id in np.unique(ids) if id > 1}  # 1 is the table
                self.assertGreater(len(masks), 2)
                boxes = {each["id"]: tuple(each["box"]) for each in label["objects"]}
                self.assertEqual(boxes, {id: cv2.boundingRect(mask) for id, mask in masks.items()})


class Interface(unittest.TestCase):
    def test_anything_with_vertices_and_faces_is_a_mesh(self):
        scene = diorama.Scene()
        thing = types.SimpleNamespace(vertices=np.asfortranarray(SQUARE), faces=np.int64([[0, 1, 2], [0, 2, 3]]))
        added = [scene.add(thing, pose(-1, 0, 4)), scene.add(diorama.Mesh(thing), pose(1, 0, 4))]
        assert_array_equal(RENDERER.render(scene, CAMERA, "id")["id"][0, 24, [20, 40]], [each.id for each in added])
        assert_array_equal(scene.bounds(), [[-2, -1, 4], [2, 1, 4]])

    def test_the_callers_array_is_filled(self):
        depth = np.full((1, SIZE[1], SIZE[0]), -1, np.float32)
        self.assertIs(RENDERER.render(two_squares()[0], CAMERA, "depth", out={"depth": depth})["depth"], depth)
        assert_array_equal(np.unique(depth.round(3)), [0, 4, 5])

    def test_a_notebook_is_given_a_png(self):
        out = RENDERER.render(two_squares()[0], [CAMERA] * 5, ["depth", "id", "flow"])
        shown = cv2.imdecode(np.frombuffer(out._repr_png_(), np.uint8), cv2.IMREAD_GRAYSCALE)
        assert_array_equal(shown[SIZE[1] :, : SIZE[0]] > 0, out["id"][4] > 0)
        self.assertEqual(out.sheet("flow").pixels.shape, (2 * SIZE[1], 4 * SIZE[0], 4))

    def test_bad_input_names_its_cause_and_changes_nothing(self):
        scene, fox = two_squares()
        cases = {
            "last row": lambda: setattr(fox, "pose", pose(1, 2, 3).T),
            "pull": lambda: setattr(fox, "animation", "walk"),
            "as is another's": lambda: scene.add(fox.model, id=7),
            "out of range": lambda: scene.add(fox.model, id=-1),
            "from 0 to 3": lambda: diorama.Mesh(SQUARE, [[0, 1, -1]]),
            "4 or 3 rows": lambda: setattr(fox, "pose", np.eye(4)[:2]),
            "finite": lambda: diorama.Mesh(SQUARE * np.nan, [[0, 1, 2]]),
            "mirrors": lambda: diorama.Camera(K, np.diag([1, 1, -1, 1]), SIZE),
            "fx, 0, cx": lambda: diorama.Camera(K.T, np.eye(4), SIZE),
            "as the first is": lambda: RENDERER.render(scene, [CAMERA, diorama.Camera(K, np.eye(4), (8, 8))]),
            "none of color": lambda: RENDERER.render(scene, CAMERA, ["rgb"]),
            "contiguous array of uint8": lambda: RENDERER.render(scene, CAMERA, out={"color": np.zeros(3)}),
            "object 7 in view 1": lambda: RENDERER.render(scene, CAMERA, poses={fox: [pose(), pose(scale=0)]}),
            "not in this scene": lambda: RENDERER.render(diorama.Scene(), CAMERA, poses={fox: [pose()]}),
            "fast batch": lambda: RENDERER.render(scene, CAMERA, ground=True),
        }
        for message, case in cases.items():
            with self.subTest(message), self.assertRaisesRegex(diorama.InputError, message):
                case()
        self.assertRaisesRegex(OSError, "absent.glb", diorama.load, "absent.glb")
        self.assertRaisesRegex(TypeError, "sample", RENDERER.render, scene, CAMERA, sample=4)
        assert_array_equal(fox.pose, pose(1, 0, 4))
        assert_array_equal(np.unique(RENDERER.render(scene, CAMERA, "id")["id"]), [0, 1, 7])


class Concurrency(unittest.TestCase):
    def check_workers(self, pool):
        scene, moved = two_squares()
        jobs = [(moved, scene, x) for x in (0, 0.5, 1)]
        expected = [draw(job) for job in jobs]  # so a device is open at a fork
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning), pool:
            for ours, theirs in zip(pool.map(draw, jobs), expected, strict=True):
                assert_array_equal(ours["albedo"], theirs["albedo"])
                assert_array_equal(ours["objects"], theirs["objects"])

    def test_threads(self):
        self.check_workers(concurrent.futures.ThreadPoolExecutor(3))

    def test_forked_workers(self):
        self.check_workers(concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("fork")))

    def test_spawned_workers(self):
        self.check_workers(concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))

    def test_an_error_crosses_processes(self):
        error = pickle.loads(pickle.dumps(diorama.FileError("is absent", "IO", "a.glb", "Look.")))
        self.assertEqual((type(error), str(error), error.fix), (diorama.FileError, "a.glb: is absent", "Look."))

    def test_ctrl_c_stops_a_render_while_another_thread_runs(self):
        scene, _ = two_squares()
        ids = np.full((20000, SIZE[1], SIZE[0]), 99, np.uint32)

        def interrupt_once_it_has_begun():
            while ids[0, 0, 0] == 99:
                threading.Event().wait(0.001)
            os.kill(os.getpid(), signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        threading.Thread(target=interrupt_once_it_has_begun, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            RENDERER.render(scene, [CAMERA] * len(ids), "id", out={"id": ids})
        self.assertEqual(ids[-1, 0, 0], 99)
        assert_array_equal(RENDERER.render(scene, CAMERA, "id")["id"][0], ids[0])
