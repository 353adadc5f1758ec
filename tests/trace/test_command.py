"""The path tracer through the command. `bench/trace/beside_mitsuba.py --record` wrote cornell.json."""

import json
import unittest
from pathlib import Path

import rooms
from harness import FRONT, CommandTest, lacks, posix_only
from models import RED, save, square
from x11 import Display


class Tracing(CommandTest):
    def test_the_cornell_box_is_mitsubas_within_two_percent_in_every_region(self):
        rooms.write_gltf(rooms.cornell(), self.folder / "room.gltf")
        self.run_diorama(["render", "room.gltf", "-o", "room.pfm", *rooms.diorama_flags(32, 512)])
        expected = json.loads(Path(__file__).with_name("cornell.json").read_text())["means"]
        self.assertLess(rooms.worst_gap(rooms.region_means(rooms.read_pfm(self.folder / "room.pfm")), expected), 0.02)

    def test_the_seed_alone_decides_the_noise_and_batch_gives_the_same_file(self):
        rooms.write_gltf(rooms.cornell(), self.folder / "room.gltf")
        flags = " ".join(rooms.diorama_flags(16, 9))
        stats = json.loads(self.run_diorama(f"render room.gltf -o a.png {flags} --seed 1 --stats").stdout)
        self.assertEqual((stats["renderer"], stats["samples"]), ("trace", 9))
        self.run_diorama(f"render room.gltf -o b.png {flags} --seed 2")
        self.run_diorama(f"batch room.gltf --out-dir out {flags} --seed 1")
        first = (self.folder / "a.png").read_bytes()
        self.assertNotEqual((self.folder / "b.png").read_bytes(), first)
        self.assertEqual([path.read_bytes() for path in self.folder.glob("out/*.png")], [first])

    @posix_only("the build for Windows reaches no OpenGL ES 3.0")
    def test_a_back_end_with_no_compute_is_refused(self):
        if "gl" not in [adapter["backend"] for adapter in json.loads(self.run_diorama("adapters --json").stdout)]:
            self.skipTest("no OpenGL")
        save(self.folder / "a.glb", square())
        gles = {"MESA_GL_VERSION_OVERRIDE": "3.2", "MESA_GLES_VERSION_OVERRIDE": "3.0"}
        self.assert_refused(f"render a.glb -o a.png {FRONT} --renderer trace --backend gl", 1, "compute", env=gles)

    @unittest.skipIf(lacks("Xvfb", "xdotool"), "no Xvfb")
    def test_the_viewer_traces_and_follows_the_camera(self):
        display = Display(self.folder, 320, 240)
        self.addCleanup(display.close)
        save(self.folder / "a.glb", square())
        flags = "--size 320x240 --eye 0,0,4 --target 0,0,0 --fov 90 --env none --tone-map none --samples 4"
        environment = {"DISPLAY": display.name, "WAYLAND_DISPLAY": "/nonexistent"}
        self.start_diorama(f"view a.glb {flags} --renderer trace", environment)
        window = int(self.wait_until(lambda: display.xdotool("search --onlyvisible --name Diorama"), "it opens"))
        display.xdotool(f"windowmove {window} 0 0 windowfocus --sync {window} mousemove 250 120 key h")
        for actions, box in [
            ("", (130, 90, 190, 150)),
            ("mousedown 3 mousemove 220 150 mouseup 3", (100, 120, 160, 180)),
        ]:
            if actions:
                display.xdotool(actions)
            self.wait_until(lambda box=box: display.capture().box(RED.__eq__) == box, f"the square is at {box}")


if __name__ == "__main__":
    unittest.main()
