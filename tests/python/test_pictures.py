"""The colour, held to formulas and to the rasteriser."""

import json
import unittest

import diorama
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import CAMERA, RENDERER, SIZE, K, pose, skinned_square, square, waves

MATTE = diorama.Material(base_color=(0.5, 0.5, 0.5), specular=0, roughness=1, double_sided=True)


def still_life():
    scene = diorama.Scene(lights=[diorama.Light("point", position=(1, -1, 1), intensity=6)])
    scene.add(square(material=diorama.Material({"base_color": waves()}, roughness=0.4)), pose(0, 0, 4, turn=0.4))
    glass = diorama.Material(base_color=(1, 0.6, 0.6), transmission=1, roughness=0)
    scene.add(square(material=glass), pose(-0.8, 0.3, 3, scale=0.5))
    veil = scene.add(square(material=diorama.Material(base_color=(0, 0, 1, 0.4))), pose(0.8, -0.31, 3, scale=0.5))
    return scene, veil


class Color(unittest.TestCase):
    def test_a_matte_wall_has_lamberts_radiance_and_a_shadow_that_follows_its_caster(self):
        scene = diorama.Scene(lights=[diorama.Light("directional", direction=(0.6, 0, 0.8), intensity=2)])
        scene.environment = None
        scene.add(square(material=MATTE), pose(0, 0, 4, scale=9))
        caster = scene.add(square(material=MATTE))
        poses = {caster: [pose(-3, 0, 0, scale=0.3), pose(-3, 5, 0, scale=0.3)]}
        red = RENDERER.render(scene, CAMERA, poses=poses, float_color=True)["color"][..., 0]
        assert_allclose(red[1], 0.5 * 2 * 0.8 / np.pi, rtol=0.005)
        self.assertEqual(red[0, 25, 30], 0)
        self.assertEqual(red[0, 25, 40], red[1, 25, 40])

    def test_fast_colour_is_the_rasterisers(self):
        scene, _ = still_life()
        for background in ["transparent", "#4080c0", "environment"]:
            options = {"samples": 1, "ambient_occlusion": False, "shadows": False, "exposure": 0.8}
            cast, drawn = (
                RENDERER.render(scene, CAMERA, quality=quality, background=background, **options)["color"]
                for quality in ("fast", "still")
            )
            self.assertLess(np.percentile(np.abs(np.int32(cast) - drawn), 99.5), 3, background)

    def test_a_view_is_the_same_alone_and_in_a_batch(self):
        scene, veil = still_life()
        cameras = diorama.Camera.many(K, [pose(x, turn=-x / 4) for x in np.linspace(-1, 1, 40)], SIZE)
        places = [pose(x, 0, 2.5, turn=x, scale=0.4) for x in np.linspace(1, -1, 40)]
        batch = RENDERER.render(scene, cameras, ["color", "id"], poses={veil: places}, exposure=1)
        some = RENDERER.render(scene, cameras[::13], "id", poses={veil: places[::13]})
        assert_array_equal(some["id"], batch["id"][::13])
        for i in (0, 17, 39):
            veil.pose = places[i]
            alone = RENDERER.render(scene, cameras[i], ["color", "id"], exposure=1)
            assert_array_equal(batch["id"][i], alone["id"][0])
            assert_allclose(batch["color"][i], alone["color"][0], atol=1)

    def test_lines_show_though_rays_cannot_meet_them(self):
        document = json.loads(skinned_square())
        document["meshes"][0]["primitives"][0]["mode"] = 3
        scene = diorama.Scene()
        scene.add(diorama.load(json.dumps(document).encode()), pose(0, 0, 4))
        alpha = RENDERER.render(scene, CAMERA, samples=1)["color"][0, 15, :, 3]
        assert_array_equal(np.flatnonzero(alpha), [15, 21, 45])

    def test_bright_lights_get_one_exposure_for_any_cameras(self):
        scene = diorama.Scene(lights=[diorama.Light("directional", direction=(0, 0, -1), intensity=683)])
        scene.add(square(material=MATTE), pose(0, 0, 4))
        exposure = RENDERER.render(scene, CAMERA, ["color", "exposure"])["exposure"][0]
        self.assertAlmostEqual(exposure * 0.5 * 683 / np.pi, 0.9, delta=0.12)
