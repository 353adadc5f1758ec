"""The two programs of docs/guide-game.md. The game is played under Xvfb."""

import os
import subprocess
import unittest

from harness import CommandTest, lacks
from pictures import read_png
from x11 import Display

WIDTH, HEIGHT = 800, 450


def is_red(pixel):
    return pixel[0] > 100 + pixel[1]


def is_gold(pixel):
    return pixel[0] > pixel[1] > 60 + pixel[2]


def white_of_the_score(picture):
    return {(x, y) for x in range(16, 196) for y in range(16, 62) if min(picture.at(x, y)) > 240}


class GameGuide(CommandTest):
    def test_the_picture_has_the_ball_between_the_rings(self):
        subprocess.run([os.environ["GUIDE_PICTURE"]], cwd=self.folder, check=True)
        picture = read_png(self.folder / "level.png")
        self.assertTrue(is_red(picture.at(WIDTH // 2, HEIGHT // 2)))
        left, _, right, _ = picture.box(is_gold)
        self.assertTrue(left < WIDTH / 3 and right > 2 * WIDTH / 3)

    @unittest.skipIf(lacks("Xvfb", "xdotool"), "it needs Xvfb and xdotool")
    def test_rolling_ahead_scores_and_escape_quits(self):
        display = Display(self.folder, WIDTH, HEIGHT)
        self.addCleanup(display.close)
        env = os.environ | {"DISPLAY": display.name, "WAYLAND_DISPLAY": "/nonexistent", "MESA_VK_WSI_DEBUG": "sw"}
        game = subprocess.Popen([os.environ["GUIDE_GAME"]], env=env)
        self.addCleanup(game.wait)
        self.addCleanup(game.kill)
        window = int(self.wait_until(lambda: display.xdotool("search --onlyvisible --name Diorama"), "a window opens"))
        display.xdotool(f"windowmove {window} 0 0 windowfocus --sync {window}")
        self.wait_until(lambda: is_red(display.capture().at(WIDTH // 2, HEIGHT // 2)), "the ball shows")

        first_score = white_of_the_score(display.capture())
        self.assertTrue(first_score)
        display.xdotool("keydown w")
        self.wait_until(lambda: len(white_of_the_score(display.capture()) ^ first_score) > 20, "the score changes")
        display.xdotool("keyup w key Escape")
        self.assertEqual(game.wait(60), 0)


if __name__ == "__main__":
    unittest.main()
