"""The ground truth, held to geometry and to OpenCV."""

import pickle
import unittest

import cv2
import diorama
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import (
    CAMERA,
    RENDERER,
    SIZE,
    SQUARE,
    K,
    apply,
    pixel_centres,
    pose,
    project,
    skinned_square,
    square,
    unproject,
    waves,
)

DISTORTION = [-0.25, 0.08, 0.004, -0.006, 0.01, 0.02, -0.01, 0.003, 0.004, -0.002, 0.003, 0.001]


def painted_scene(place):
    scene = diorama.Scene()
    return scene, scene.add(square(material=diorama.Material({"base_color": waves()}, unlit=True)), place)


def sample(picture, pixels):
    """OpenCV has a pixel's centre at whole numbers."""
    return cv2.remap(np.float32(picture), np.float32(pixels - 0.5), None, cv2.INTER_LINEAR)


def inside(mask):
    return cv2.erode(np.uint8(mask), np.ones((5, 5), np.uint8), borderValue=0) > 0


class Geometry(unittest.TestCase):
    def test_depth_unprojects_onto_the_mesh_far_from_the_origin(self):
        rig, in_camera = pose(5e6, 20, -3e6, turn=1), pose(0.2, 0.1, 4, turn=0.6)
        scene = diorama.Scene()
        scene.add(square(), rig @ in_camera)
        out = RENDERER.render(scene, diorama.Camera(K, rig, SIZE), ["depth", "normal", "camera_normal", "objects"])
        seen = out["depth"][0] > 0
        on_mesh = apply(np.linalg.inv(in_camera), unproject(out["depth"][0])[seen])
        assert_allclose(on_mesh[:, 2], 0, atol=1e-5)
        assert_allclose(np.abs(on_mesh[:, :2]).max(0), 0.975, atol=0.025)
        assert_allclose(out["camera_normal"][0][seen] + in_camera[:3, 2], 0, atol=1e-5)
        assert_allclose(out["normal"][0][seen] + (rig @ in_camera)[:3, 2], 0, atol=1e-5)
        assert_allclose(out["objects"]["object_to_camera"][0, 0], in_camera, atol=1e-8)
        assert_array_equal(out["objects"]["visible_box"][0, 0], cv2.boundingRect(np.uint8(seen)))

    def test_a_survey_keeps_its_precision_also_in_another_process(self):
        far = np.array([4000000.1, 500000.02, 300.3])
        scene = diorama.Scene()
        scene.add(diorama.Mesh(apply(pose(0, 0, 4, turn=0.5), SQUARE) + far, [[0, 1, 2, 3]]), np.eye(4)[:3])
        pickled = pickle.dumps(scene)
        del scene  # or else the copy would share its model
        out = RENDERER.render(pickle.loads(pickled), diorama.Camera(K, pose(*far), SIZE), ["depth", "mask"])
        assert_array_equal(out["mask"], out["depth"] > 0)
        on_square = apply(np.linalg.inv(pose(0, 0, 4, turn=0.5)), unproject(out["depth"][0])[out["mask"][0]])
        assert_allclose(np.abs(on_square).max(axis=0), [1, 1, 0], atol=0.04)
        assert_allclose(on_square[:, 2], 0, atol=1e-5)

    def test_opengl_differs_only_in_its_axes(self):
        scene, _ = painted_scene(pose(0.3, 0.2, 4, turn=0.5))
        flip, outputs = np.diag([1, -1, -1, 1]), ["depth", "camera_normal", "objects"]
        ours = RENDERER.render(scene, diorama.Camera(K, flip, SIZE, "opengl"), outputs)
        theirs = RENDERER.render(scene, CAMERA, outputs)
        assert_array_equal(ours["depth"], theirs["depth"])
        assert_array_equal(ours["camera_normal"], theirs["camera_normal"] * [1, -1, -1])
        assert_allclose(ours["objects"]["object_to_camera"], flip @ theirs["objects"]["object_to_camera"])

    def test_a_picture_that_takes_several_pieces_is_whole(self):
        scene, _ = painted_scene(pose(0, 0, 2))
        camera = diorama.Camera([[200, 0, 200], [0, 300, 200], [0, 0, 1]], np.eye(4), (400, 400))
        out = RENDERER.render(scene, [camera] * 2, ["id", "part", "objects"])
        expected = np.zeros((2, 400, 400))
        expected[:, 50:350, 100:300] = 1
        assert_array_equal(out["id"], expected)
        assert_array_equal(out["part"], expected)
        assert_array_equal(out["objects"]["whole_pixels"], 60000)
        assert_array_equal(out["objects"]["visible_box"][1, 0], [100, 50, 200, 300])


class Distortion(unittest.TestCase):
    camera = diorama.Camera(K, np.eye(4), SIZE, distortion=DISTORTION, pixel_center=0)

    def test_each_pixel_shows_the_point_that_opencv_projects_to_it(self):
        """The albedo is a gradient, and so says which point of the square was met."""
        corners = np.array([[-4, -4, 3], [-4, 4, 3], [4, 4, 3], [4, -4, 3]], float)
        scene = diorama.Scene()
        scene.add(diorama.Mesh(corners, [[0, 1, 2, 3]], colors=corners / 8 + 0.5))
        out = RENDERER.render(scene, self.camera, ["albedo", "depth"])
        points = np.dstack([(out["albedo"][0, ..., :2] - 0.5) * 8, out["depth"][0]]).reshape(-1, 3)
        pixels, _ = cv2.projectPoints(np.float64(points), np.zeros(3), np.zeros(3), K, np.array(DISTORTION))
        assert_allclose(pixels.reshape(SIZE[1], SIZE[0], 2), pixel_centres() - 0.5, atol=0.002)

    def test_nothing_shows_beyond_where_the_model_folds_back(self):
        """r (1 - 0.35 r^2 + 0.05 r^4) rises to 0.7196, falls, and then rises again."""
        scene, _ = painted_scene(pose(0, 0, 1, scale=9))
        camera = diorama.Camera([[30, 0, 32], [0, 30, 24], [0, 0, 1]], np.eye(4), SIZE, distortion=[-0.35, 0.05, 0, 0])
        radius = np.linalg.norm(pixel_centres() - (32, 24), axis=-1) / 30
        clear = np.abs(radius - 0.7196) > 0.002
        out = RENDERER.render(scene, camera, ["color", "id"], quality="still", samples=1, ambient_occlusion=False)
        assert_array_equal(out["id"][0][clear], radius[clear] < 0.7196)
        assert_array_equal(out["color"][0][clear, 3] > 0, radius[clear] < 0.7196)

    def test_rasterised_colour_is_distorted_as_cast_colour_is(self):
        scene, _ = painted_scene(pose(0, 0, 3, scale=3))
        cast, drawn = (
            RENDERER.render(scene, self.camera, quality=quality, samples=1, ambient_occlusion=False)["color"]
            for quality in ("fast", "still")
        )
        pinhole = RENDERER.render(scene, diorama.Camera(K, np.eye(4), SIZE, pixel_center=0), samples=1)["color"]
        self.assertLess(np.abs(np.int32(cast) - drawn).max(), 4)
        self.assertGreater(np.abs(np.int32(cast) - pinhole).max(), 30)


class Flow(unittest.TestCase):
    def test_it_warps_one_frame_onto_the_next(self):
        scene, painting = painted_scene(None)
        cameras = [diorama.Camera(K, rig, SIZE, distortion=DISTORTION) for rig in (pose(), pose(0.1, 0.1, turn=-0.05))]
        poses = {painting: [pose(0, 0, 4, turn=0.2), pose(0.2, 0, 3.6, turn=-0.2)]}
        out = RENDERER.render(scene, cameras, ["color", "id", "flow", "backward_flow"], poses=poses)
        for here, there, flow in [(0, 1, "flow"), (1, 0, "backward_flow")]:
            seen, color = inside(out["id"][here]), np.float32(out["color"])
            warped = sample(color[there], pixel_centres() + out[flow][here])
            self.assertLess(np.abs(warped - color[here])[seen].mean(), 2)
            self.assertGreater(np.abs(color[there] - color[here])[seen].mean(), 30)

    def test_it_follows_a_skin_even_if_that_is_faint(self):
        scene = diorama.Scene()
        scene.add(diorama.load(skinned_square(alpha=0.1)), pose(0, 0, 4), animation="pull")
        out = RENDERER.render(scene, CAMERA, ["depth", "flow"], times=[0, 0.5])
        seen = out["depth"][0] > 0
        points = unproject(out["depth"][0])[seen]
        moved = points + np.outer((points[:, 0] + 1) / 2, [0.2, 0.1, 0])
        self.assertGreater(seen.sum(), 900)
        assert_allclose(out["flow"][0][seen], project(moved) - project(points), atol=1e-3)

    def test_the_environment_flows_too(self):
        scene = diorama.Scene()
        scene.environment = diorama.Environment(np.tile(waves(), (1, 2, 1)))
        cameras = [CAMERA, diorama.Camera(K, pose(turn=0.05), SIZE, environment_rotation=0.12)]
        out = RENDERER.render(scene, cameras, ["color", "flow"], background="environment")
        color = np.float32(out["color"])
        warped = sample(color[1], pixel_centres() + out["flow"][0])
        self.assertLess(np.abs(warped - color[0])[8:-8, 8:-8].mean(), 0.5)
        self.assertGreater(np.abs(color[1] - color[0]).mean(), 5)
