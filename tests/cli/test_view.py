"""Drives `diorama view` under Xvfb, and looks at the screen."""

import sys
import unittest

from harness import SKIPPED, CommandTest, lacks, posix_only
from models import BLUE, GREEN, RED, save, square
from pictures import read_png, write_pfm
from x11 import Display

WIDTH, HEIGHT = 320, 240
# A unit is 30 pixels, so the square covers these.
VIEW = f"--size {WIDTH}x{HEIGHT} --eye 0,0,4 --target 0,0,0 --fov 90 --env none --tone-map none --samples 4"
SQUARE = (130, 90, 190, 150)


class View(CommandTest):
    def setUp(self):
        super().setUp()
        self.display = Display(self.folder, WIDTH, HEIGHT)
        self.addCleanup(self.display.close)
        self.model = save(self.folder / "a b.glb", square())

    def open(self, arguments):
        self.viewer = self.start_diorama(
            f"view {arguments}", {"DISPLAY": self.display.name, "WAYLAND_DISPLAY": "/nonexistent"}
        )
        search = "search --onlyvisible --name Diorama"
        found = self.wait_until(lambda: self.display.xdotool(search) or self.viewer.poll(), "the window opens")
        self.assertIsNone(self.viewer.poll())
        self.window = int(found)
        self.display.xdotool(f"windowmove {self.window} 0 0 windowfocus --sync {self.window} mousemove 250 120")

    def box(self, color):
        return self.display.capture().box(lambda pixel: pixel == color)

    def expect(self, actions, color, box):
        self.display.xdotool(actions)
        self.wait_until(lambda: self.box(color) == box, f"'{actions}' puts {color} at {box}")

    def expect_pixel(self, actions, place, color):
        def is_there():
            return all(abs(a - b) <= 2 for a, b in zip(self.display.capture().at(*place), color, strict=False))

        self.display.xdotool(actions)
        self.wait_until(is_there, f"'{actions}' puts {color} at {place}")

    def words_shown(self):
        """How many pixels of light lettering are where the keys are listed."""
        screen = self.display.capture()
        return sum(min(screen.at(x, y)) > 140 for x in range(16, 125) for y in range(90, 224))

    def quit(self, key):
        self.display.xdotool(f"key {key}")
        errors = self.viewer.communicate(timeout=120)[1].decode()
        self.assertEqual(self.viewer.returncode, 0, errors)
        return errors

    def test_pointer_and_keys(self):
        self.open(f"'a b.glb' {VIEW}")
        listed = self.wait_until(self.words_shown, "the keys are listed")
        self.expect("key h", RED, SQUARE)
        self.assertLess(self.words_shown(), listed / 3)
        self.expect("key v", BLUE, SQUARE)
        self.expect("key v" + " key period" * 15, RED, (160, 90, 220, 150))  # half a second of the animation
        self.expect("mousedown 3 mousemove 220 150 mouseup 3", RED, (130, 120, 190, 180))

        self.display.xdotool("key s")
        self.wait_until((self.folder / "a b-1.png").exists, "the screenshot is saved")
        self.assertEqual(read_png(self.folder / "a b-1.png").box(), (130, 120, 190, 180))

        self.expect_pixel("key d key d", (160, 150), (128, 128, 255))  # depth, and then normals
        self.expect("key d", RED, (130, 120, 190, 180))  # albedo
        self.display.xdotool("key d")  # ids, in colours of the viewer's choice
        self.wait_until(
            lambda: self.box(self.display.capture().at(160, 150)) == (130, 120, 190, 180) != self.box(RED), "ids show"
        )
        self.expect("key d click 4 click 4 click 4", RED, (116, 120, 204, 208))  # 0.88 cubed of the distance
        self.expect("mousedown 1 mousemove 100 150 mouseup 1", RED, None)  # a quarter turn: the square is edge on
        self.expect_pixel("mousedown 1 mousemove 220 150 mouseup 1 key f", (160 - 100, 120), RED)
        self.display.xdotool("key space")
        self.wait_until(lambda: self.display.capture().at(60, 120) != RED, "the animation plays")
        self.assertEqual(self.quit("q"), "")

    def test_files_are_dropped_and_reloaded(self):
        self.open(VIEW)
        self.display.xdotool("key h")
        self.display.drop(self.window, self.model)
        self.expect("key r", RED, SQUARE)
        self.model.write_text("glTF, half saved")
        self.wait_until(lambda: self.display.capture().at(160, 91)[1] > 0, "a notice covers the square's top")
        self.assertEqual(self.display.capture().at(160, 140), RED)
        save(self.model, square(nodes=[{"mesh": 1}]))
        self.expect_pixel("", (160, 140), GREEN)
        self.display.drop(self.window, write_pfm(self.folder / "sky.pfm", 16, 8, lambda x, y: (0, 0, 1)))
        self.expect_pixel("key b", (300, 200), BLUE)
        self.assertIn("a b.glb", self.quit("Escape"))

    @posix_only("Windows always has one")
    def test_no_display(self):
        self.assert_refused("view --env none", 1, "display", env={"DISPLAY": "", "WAYLAND_DISPLAY": "/nonexistent"})


if __name__ == "__main__":
    if lacks("Xvfb", "xdotool"):
        sys.exit(SKIPPED)
    unittest.main()
