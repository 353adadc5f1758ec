"""--realtime, whose pictures are frames that build on one another."""

import json
import unittest

from harness import CommandTest
from models import save, square
from pictures import read_png

MATTE = {"pbrMetallicRoughness": {"metallicFactor": 0}}
VIEW = {"eye": [0.3, 0.2, 3], "target": [0, 0, 0]}
SMALL = "render a.glb --size 24x24 --realtime"


class RealTime(CommandTest):
    def setUp(self):
        super().setUp()
        save(self.folder / "a.glb", square(materials=[MATTE] * 3))

    def test_a_single_picture_is_the_sixtieth_frame_of_a_standing_camera(self):
        (self.folder / "v.jsonl").write_text(f"{json.dumps(VIEW)}\n" * 60)
        self.run_diorama(f"{SMALL} --exposure 1 --views v.jsonl -o ##.png")
        self.run_diorama(f"{SMALL} --exposure 1 --eye 0.3,0.2,3 --target 0,0,0 -o single.png")
        single, first, last = (read_png(self.folder / f"{name}.png").pixels for name in ("single", "00", "59"))
        self.assertEqual(single, last)
        self.assertNotEqual(single, first)

    def test_the_exposure_adapts_unless_it_is_given(self):
        def exposure(flags):
            return json.loads(self.run_diorama(f"{SMALL} -o a.png --stats {flags}").stdout)["exposure"]

        self.assertAlmostEqual(exposure("--env-intensity 0.01") / exposure(""), 100, delta=5)
        self.assertEqual(exposure("--env-intensity 0.01 --exposure 2"), 2)

    def test_what_cannot_be_frames_is_refused(self):
        self.assert_refused(f"{SMALL} -o a.png --samples 4", 2, "--realtime", "--samples")
        self.assert_refused(f"{SMALL} -o a.png --renderer trace", 2, "--realtime", "trace")
        self.assert_refused(f"{SMALL} -o a.png --turntable --shard 0/2", 2, "--realtime", "--shard")


if __name__ == "__main__":
    unittest.main()
