"""Pictures whose pixels follow from the flags by arithmetic."""

import json
import struct
import unittest

from harness import FRONT, PLAIN, CommandTest
from models import BLUE, GREEN, RED, save, square, unlit
from pictures import read_pfm, read_png, write_pfm

FAR = 10_000_000


class RenderTest(CommandTest):
    def render(self, flags, model=None, out="a.png"):
        save(self.folder / "a.gltf", model or square())
        self.result = self.run_diorama(f"render a.gltf -o {out} {flags}")
        reader = {"png": read_png, "pfm": read_pfm}.get(out[-3:], lambda path: path.read_bytes())
        return reader(self.folder / out)

    def assert_close(self, actual, expected, tolerance):
        self.assertTrue(all(abs(a - b) <= tolerance for a, b in zip(actual, expected, strict=True)), (actual, expected))


class Cameras(RenderTest):
    def test_perspective_far_from_the_origin(self):
        # At 90 degrees and a distance of 2, a unit is a quarter of the height. The eye is half a unit to the right.
        model = square(nodes=[{"mesh": 0, "translation": [FAR, 0, 0]}])
        picture = self.render(f"{PLAIN} --size 48x32 --fov 90 --eye {FAR}.5,0,2 --target {FAR}.5,0,0 --stats", model)
        self.assertEqual((picture.box(), picture.at(20, 16), picture.at(0, 0)[3]), ((12, 8, 28, 24), RED, 0))
        stats = json.loads(self.result.stdout)
        expected = {"renderer": "forward", "surfaces": 1, "instances": 1, "draws": 1, "triangles": 2}
        self.assertEqual({key: stats[key] for key in expected}, expected)

    def test_up_and_planes(self):
        model = square(nodes=[{"mesh": 0, "translation": [1, 0, 0]}, {"mesh": 1, "translation": [1, 0, 1]}])
        picture = self.render(f"{FRONT} --up 1,0,0 --near 4.5", model)
        self.assertEqual((picture.box(), picture.at(16, 8)), ((8, 0, 24, 16), RED))
        self.assertIsNone(self.render(f"{FRONT} --far 3.5", model).box())

    def test_planes_fit_from_inside_the_scene(self):
        near = {"mesh": 1, "translation": [0, 0, -0.05], "scale": [0.025] * 3}
        walls = [{"mesh": 0, "translation": [0, 0, z], "scale": [1000] * 3} for z in (-500, 500)]
        picture = self.render(f"{PLAIN} --fov 90 --eye 0,0,0 --target 0,0,-1", square(nodes=[near, *walls]))
        self.assertEqual((picture.box(lambda pixel: pixel == GREEN), picture.at(0, 0)), ((8, 8, 24, 24), RED))

    def test_framing_is_tight_and_centred_at_any_scale_and_shape(self):
        floor = {"rotation": [0.7071068, 0, 0, 0.7071068]}
        nodes = {
            "tall.glb": {"scale": [1e-4, 4e-4, 1e-4]},
            "wide.glb": {"scale": [4e4, 1e4, 1e4], "translation": [FAR, 0, -FAR]},
            "floor.glb": floor,
        }
        for name, node in nodes.items():
            save(self.folder / "in" / name, square(nodes=[node | {"mesh": 0}]))
        self.run_diorama(f"batch in --out-dir . {PLAIN} --size 120x100")
        for name in nodes:
            left, top, right, bottom = read_png(self.folder / f"{name}.png").box()
            self.assert_close((left, top), (120 - right, 100 - bottom), 2)
            self.assertAlmostEqual(max((right - left) / 120, (bottom - top) / 100), 0.9, delta=0.03, msg=name)

    def test_the_models_camera_scene_variant_and_animation(self):
        camera = {"name": "plan", "type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 1, "zfar": 9}}
        nodes = [{"mesh": 0}, {"camera": 0, "translation": [0, 1, 5]}, {"mesh": 1}]
        model = square(nodes=nodes, cameras=[camera], scenes=[{"nodes": [2]}, {"nodes": [0, 1]}])
        picture = self.render(f"{PLAIN} --camera plan --scene 1 --variant night --animation slide --time 0.25", model)
        self.assertEqual((picture.box(), picture.at(20, 24)), ((12, 16, 28, 32), BLUE))


class Colors(RenderTest):
    def test_a_background_comes_out_as_typed(self):
        for flags in ("--tone-map aces --exposure 3", "--encoding gamma2.2", "--encoding linear"):
            self.assertEqual(self.render(f"{FRONT} {flags} --background '#0a80f3'").at(0, 0), (10, 128, 243, 255))

    def test_alpha_is_straight_and_edges_are_smooth_by_default(self):
        model = square(materials=[unlit(1, 0, 0)] * 3, nodes=[{"mesh": 0, "translation": [1 / 16, 0, 0]}])
        picture = self.render(FRONT.replace("--samples 1", ""), model)
        self.assert_close(picture.at(8, 16), (255, 0, 0, 128), 26)  # half, to the nearest fifth

    def test_blended_instances_are_sorted_between_surfaces(self):
        nodes = [{"mesh": mesh, "translation": [0, 0, z]} for mesh, z in [(0, 1), (1, 0), (0, -2)]]
        model = square(materials=[unlit(1, 0, 0, 0.5), unlit(0, 1, 0, 0.5), unlit(0, 0, 1)], nodes=nodes)
        self.assert_close(self.render(FRONT, model, "a.pfm").at(16, 16), (0.5 + 0.125, 0.25, 0), 0.002)

    def test_float_files_hold_light_and_eight_bits_are_tone_mapped(self):
        flags = FRONT.replace("--tone-map none", "--exposure 4")
        picture = self.render(flags, out="a.pfm")
        self.assert_close(picture.at(16, 16) + picture.at(0, 0), (4, 0, 0, 0, 0, 0), 0.01)
        self.assert_close(self.render(f"{flags} --tone-map reinhard --encoding linear").at(16, 16), (204, 0, 0, 255), 1)
        # Khronos PBR Neutral, of a peak of 4: 1 - 0.24^2 / 3.48 = 0.9834, and 0.3115 of that in the other channels.
        flags += " --encoding linear"
        self.assert_close(self.render(f"{flags} --tone-map neutral").at(16, 16), (251, 78, 78, 255), 1)
        glowing = {"emissiveFactor": [1, 0, 0], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}
        self.assert_close(self.render(flags, square(materials=[glowing] * 3)).at(16, 16), (251, 78, 78, 255), 1)
        self.assertEqual(self.render(flags).at(16, 16), RED)  # by default an unlit colour stays as it is

    def test_the_environment_lights_turns_and_shows(self):
        # The left half of a panorama is the -Z side, which this camera faces until the sky is turned round.
        write_pfm(self.folder / "sky.pfm", 32, 16, lambda x, _: (0.25, 0, 0) if x < 16 else (0, 0.25, 0))
        matte = {"pbrMetallicRoughness": {"metallicFactor": 0}}
        flags = "--size 32x32 --samples 1 --eye 0,0,5 --env sky.pfm --env-intensity 2 --env-rotation 180"
        picture = self.render(f"{flags} --background env", square(materials=[matte] * 3), "a.pfm")
        self.assert_close(picture.at(0, 0), (0, 0.5, 0), 0.01)
        self.assert_close(picture.at(16, 16), (0.5, 0, 0), 0.04)

    def test_each_ending_gives_its_format(self):
        self.assertEqual(self.render(FRONT, out="a.JPG")[:3], b"\xff\xd8\xff")
        self.assertEqual(self.render(FRONT, out="a.webp")[8:16], b"WEBPVP8L")
        self.assertEqual(self.render(FRONT, out="a.exr")[:4], b"\x76\x2f\x31\x01")


class Outputs(RenderTest):
    def test_one_render_gives_every_output(self):
        nodes = [{"name": "left", "mesh": 0, "translation": [-1, 0, 2.5]}] + [{}] * 299
        nodes += [{"name": "right", "mesh": 1, "translation": [1, 0, 0], "rotation": [0, 0.3826834, 0, 0.9238795]}]
        model, flags = square(nodes=nodes), FRONT.replace("--samples 1", "")
        self.render(f"{flags} --output id,albedo,normal,depth,color", model, "a.pfm")
        depth, normal, albedo, ids = (read_pfm(self.folder / f"a.{n}.pfm") for n in ("depth", "normal", "albedo", "id"))
        # Pixel 24's centre is 1/16 right of the middle of a square that leans away by 45 degrees.
        self.assert_close([depth.at(x, y)[0] for x, y in [(8, 16), (24, 16), (0, 0)]], (2.5, 5.0625, 0), 1e-3)
        self.assert_close(normal.at(24, 16) + albedo.at(24, 16), (0.7071, 0, 0.7071, 0, 1, 0), 1e-2)
        self.assertEqual({pixel[0] for pixel in ids.pixels}, {0, 1, 301})
        named = json.loads((self.folder / "a.json").read_text())["ids"]
        self.assertEqual({key: entry["name"] for key, entry in named.items()}, {"1": "left", "301": "right"})

        normal = self.render(f"{flags} --output normal,id", model, "b.png")
        self.assert_close(normal.at(24, 16) + normal.at(0, 0), (218, 128, 218, 255, 0, 0, 0, 0), 1)
        self.assertEqual(read_png(self.folder / "b.id.png").at(24, 16), (301 - 256, 1, 0, 255))
        self.assert_refused("render a.gltf -o c.jpg --output id", 2, "JPEG")

    def test_gpu_instances_have_ids_of_their_own(self):
        # Accessor 2 holds the translations (0, 0, 0) and (4, 0, 0).
        twice = {
            "name": "twice",
            "mesh": 0,
            "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}},
        }
        flags = f"{FRONT} --eye 2,0,5 --target 2,0,0 --output id"
        ids = self.render(flags, square(nodes=[{}, twice, {}], animations=[]))
        self.assertEqual([ids.at(x, 16)[0] for x in (4, 16, 28)], [2, 0, 5])
        named = json.loads((self.folder / "a.json").read_text())["ids"]
        self.assertEqual(named["5"], {"name": "twice", "node": 1, "instance": 1})


class Light(RenderTest):
    def test_shadows_fall_on_a_ground_and_end_inside_a_framed_picture(self):
        # The sun shines down at 45 degrees towards -Z, so the square's shadow reaches 2 behind it.
        sun = {"extensions": {"KHR_lights_punctual": {"light": 0}}, "rotation": [-0.3826834, 0, 0, 0.9238795]}
        model = square(nodes=[{"mesh": 0}, sun])
        model["extensions"] |= {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
        model["extensionsUsed"].append("KHR_lights_punctual")
        above = f"{PLAIN} --eye 0,5,0 --target 0,0,0 --ortho 4 --ground"
        picture = self.render(above, model)
        self.assertGreater(picture.at(16, 11)[3], 200)
        self.assertEqual([picture.at(x, y)[3] for x, y in [(16, 22), (3, 11)]], [0, 0])
        self.assertIsNone(self.render(f"{above} --shadows off", model).box(lambda pixel: pixel[3] > 0))
        # From the side the shadow would run on past the border.
        picture = self.render(f"{PLAIN} --size 64x64 --ground --azimuth 80", model)
        self.assertIn(picture.box(lambda pixel: pixel[3] > 2)[2], range(56, 64))

    def test_occlusion_darkens_a_corner(self):
        floor = {"mesh": 0, "rotation": [-0.7071068, 0, 0, 0.7071068], "translation": [0, -1, 1]}
        dark = {"metallicFactor": 0, "baseColorFactor": [0.1, 0.1, 0.1, 1]}
        model = square(materials=[{"pbrMetallicRoughness": dark}] * 3, nodes=[{"mesh": 0}, floor])
        write_pfm(self.folder / "sky.pfm", 8, 4, lambda x, y: (1, 1, 1))
        flags = "--size 32x32 --eye 0,0,5 --target 0,0,0 --ortho 4 --env sky.pfm"
        off, on = (self.render(f"{flags} --ao {ao}", model, "a.pfm").at(16, 22)[0] for ao in ("off", "on"))
        self.assertAlmostEqual(on / off, 0.65, delta=0.15)  # the floor hides a little under half of the sky there

    def test_deferred_runs_and_bloom_spreads(self):
        picture = self.render(f"{FRONT} --renderer deferred --bloom 0.5 --background 000000 --stats")
        self.assertEqual(json.loads(self.result.stdout)["renderer"], "deferred")
        self.assertTrue(0 < picture.at(6, 16)[0] < picture.at(16, 16)[0])


class Choices(RenderTest):
    def sunlit(self):
        """A matte square of albedo 0.5 that faces 683 lux has a radiance of 108.7."""
        matte = {"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1]}}
        model = square(
            materials=[matte] * 3, nodes=[{"mesh": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}]
        )
        model["extensions"] |= {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 683}]}}
        model["extensionsUsed"].append("KHR_lights_punctual")
        return model

    def test_an_automatic_exposure_is_told_and_replayed_and_a_given_one_obeyed(self):
        flags = f"{PLAIN} --ground --encoding linear"
        first = self.render(f"{flags} --sidecar --stats", self.sunlit())
        exposure = json.loads(self.result.stdout)["exposure"]
        self.assertEqual(json.loads((self.folder / "a.json").read_text())["exposure"], exposure)
        self.assertAlmostEqual(exposure * 108.7, 0.9, delta=0.15)
        self.run_diorama(f"render a.gltf -o b#.png {flags} --views a.json")
        self.assertEqual(read_png(self.folder / "b0.png").pixels, first.pixels)
        self.run_diorama(f"render a.gltf -o c#.png {flags} --views a.json --exposure 0.002")
        self.assertAlmostEqual(read_png(self.folder / "c0.png").at(16, 16)[0], 255 * 0.002 * 108.7, delta=3)

    def test_useless_pictures_are_warned_of(self):
        self.render(f"{FRONT} --lights off --stats", self.sunlit())
        self.assertIn("all black", self.result.stderr)
        self.assertEqual(json.loads(self.result.stdout)["coverage"], 0.25)
        behind = f"{FRONT} --eye 0,0,-5"
        save(self.folder / "in" / "a.gltf", self.sunlit())
        self.run_diorama(f"batch in --out-dir out {behind}")
        record = json.loads((self.folder / "out" / "report.jsonl").read_text().splitlines()[-1])
        self.assertEqual((record["status"], record["coverage"]), ("ok", 0))
        self.assertIn("--double-sided", record["warnings"][0])
        self.assertEqual(self.render(f"{behind} --double-sided", self.sunlit()).box(), (8, 8, 24, 24))

    def test_frame_all_keeps_a_speck(self):
        model = square(nodes=[{"mesh": 0}, {"mesh": 1, "translation": [40, 0, 0], "scale": [0.01] * 3}])
        flags = f"{PLAIN} --azimuth 0 --elevation 0"
        self.assertEqual(self.render(flags, model).box(), (2, 2, 30, 30))
        self.assertLess(self.render(f"{flags} --frame all", model).box()[2], 4)


class Sequences(RenderTest):
    def boxes(self, pattern):
        return {path.name: read_png(path).box() for path in self.folder.glob(pattern)}

    def test_frames_cover_the_animation_and_shards_share_them_out(self):
        save(self.folder / "a.glb", square())
        flags = f"{FRONT} --size 64x16 --ortho 2 --eye 2,0,5 --target 2,0,0 --frames 4"
        self.run_diorama(f"render a.glb -o f.png {flags} --shard 1/2")
        self.run_diorama(f"render a.glb -o g%02d.png {flags} --shard 0/2")
        lefts = {name: box[0] for name, box in self.boxes("*.png").items()}
        self.assertEqual(lefts, {"g00.png": 8, "f-0001.png": 16, "g02.png": 24, "f-0003.png": 32})

    def test_a_turntable_turns_about_the_centre_and_stays_in_frame(self):
        save(self.folder / "a.glb", square(nodes=[{"mesh": 0, "translation": [7, 0, 3]}]))
        flags = f"{PLAIN} --turntable --frames 6 --azimuth 0 --elevation 0"
        self.run_diorama(f"render a.glb -o 'o#.png' {flags} --ortho 4")
        self.assertEqual([box[::2] for _, box in sorted(self.boxes("o*").items())], [(8, 24), (12, 20), (12, 20)] * 2)
        self.run_diorama(f"render a.glb -o 'p#.png' {flags}")
        self.assertEqual(min(min(box[1], 32 - box[3]) for box in self.boxes("p*").values()), 2)

    def test_an_animated_webp_keeps_the_animations_pace(self):
        data, at, milliseconds = self.render(f"{PLAIN} --frames 4", out="a.webp"), 12, []
        while at < len(data):
            name, size = struct.unpack("<4sI", data[at : at + 8])
            milliseconds += [int.from_bytes(data[at + 20 : at + 23], "little")] if name == b"ANMF" else []
            at += 8 + size + size % 2
        self.assertEqual(milliseconds, [500] * 4)


class Views(RenderTest):
    def test_intrinsics_poses_and_times(self):
        # From 2 away, a corner at (x, y) lands on (cx + fx x / 2, cy - fy y / 2).
        pinhole = {"fx": 16, "fy": 8, "cx": 20, "cy": 10}
        views = [
            pinhole | {"eye": [0, 0, 2], "target": [0, 0, 0]},
            pinhole | {"camera_to_world": [[1, 0, 0, 0], [0, -1, 0, 1], [0, 0, -1, 2]], "convention": "opencv"},
            {"transform_matrix": [[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 2], [0, 0, 0, 1]], "ortho": 4, "time": 0.5},
            {"eye": [0, 0, 2], "target": [0, 0, 0], "fov": 90, "width": 20, "height": 8, "label": "small"},
        ]
        expected = [(12, 6, 28, 14), (12, 10, 28, 18), (8, 16, 24, 32), (8, 2, 12, 6)]
        save(self.folder / "a.glb", square())
        (self.folder / "v.jsonl").write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, views)), encoding="utf-8")
        self.assertIn('"label" is ignored', self.run_diorama(f"render a.glb -o a#.png {PLAIN} --views v.jsonl").stderr)
        self.assertEqual([read_png(self.folder / f"a{i}.png").box() for i in range(4)], expected)

        sidecars = [(self.folder / f"a{i}.json").read_text() for i in range(4)]
        second = json.loads(sidecars[1])
        self.assert_close([second[key] for key in pinhole], pinhole.values(), 1e-9)
        self.assertEqual(second["world_to_camera"], [[1, 0, 0, 0], [0, 1, 0, -1], [0, 0, 1, -2], [0, 0, 0, 1]])
        self.assert_close(second["projection"][0] + second["projection"][3], (1, 0, -0.25, 0, 0, 0, -1, 0), 1e-6)
        result = self.run_diorama(f"render a.glb -o b#.png {PLAIN} --views -", stdin="".join(sidecars).encode())
        self.assertEqual(([read_png(self.folder / f"b{i}.png").box() for i in range(4)], result.stderr), (expected, ""))

    def test_a_bad_line_is_named(self):
        good = '{"eye": [0, 0, 2], "target": [0, 0, 0]'
        cases = {
            good: "JSON",
            good + ', "fx": "16"}': '"fx" must be a number',
            good + ', "fx": 16, "fov": 30}': "contradict",
            good + ', "width": 7.5}': "whole",
            '{"eye": [0, 0], "target": [0, 0, 0]}': '"eye"',
            '{"camera_to_world": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}': "rows",
            '{"camera_to_world": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 2, 1]]}': "rows",
            '{"camera_to_world": [[-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 2]]}': "mirror",
        }
        for line, cause in cases.items():
            (self.folder / "v.jsonl").write_text(f"{good}}}\n{line}\n")
            self.assert_refused("render a.glb -o a.png --views v.jsonl", 1, "v.jsonl: line 2", cause)


if __name__ == "__main__":
    unittest.main()
