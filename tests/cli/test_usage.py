"""Help, bad usage, and failures that must each give one line."""

import json
import re
import unittest

from harness import FAULTS, ON_WINDOWS, PLAIN, ROOT, CommandTest
from models import as_glb, save, square

NO_DRIVER = {"VK_DRIVER_FILES": "none.json", "VK_ICD_FILENAMES": "none.json", "__EGL_VENDOR_LIBRARY_FILENAMES": "none"}
if ON_WINDOWS:
    NO_DRIVER["DISPLAY"] = ""  # without which Wine has no OpenGL either


class Usage(CommandTest):
    def test_opengl_never_stands_in_silently(self):
        save(self.folder / "a.glb", square())
        no_vulkan = {"VK_DRIVER_FILES": "none.json", "VK_ICD_FILENAMES": "none.json"}
        if '"gl"' not in self.run_diorama("adapters --json").stdout:
            self.skipTest("there is no OpenGL")
        for line in ("render a.glb -o a.png", "batch a.glb --out-dir out"):
            self.assertEqual(self.run_diorama(f"{line} {PLAIN}", env=no_vulkan).stderr.count("using OpenGL"), 1)

    def test_bad_usage_names_its_cause(self):
        render = "render a.glb -o a.png"
        cases = {
            "": "name a command",
            "paint": "no command 'paint'",
            "render -o a.png": "needs a model",
            "render a.glb": "needs -o FILE",
            "render a.glb b.glb -o a.png": "b.glb",
            "render a.glb -o a.gif": ".png, .jpg, .webp, .exr, .pfm, .npy or .mp4",
            "render a.glb -o": "-o needs a value",
            "render a.glb -o a.webp --turntable --shard 0/2": "numbered",
            "batch a.glb": "needs --out-dir",
            "batch a.glb --out-dir out --format gif": "not 'gif'",
            "info a.glb --size 8x8": "info has no flag --size",
            f"{render} --shiny": "no flag --shiny",
            f"{render} --stats=yes": "takes no value",
            f"{render} --tone-map filmic": "none|reinhard|neutral|aces|agx",
            f"{render} --fov 30 --ortho 2": "--fov and --ortho",
            f"{render} --camera 0 --eye 1,2,3": "--camera and --eye",
            f"{render} --eye 1,2,3 --target 1,2,3": "must differ",
            f"{render} --up 0,0,0": "--up",
            f"{render} --near 2 --far 1": "less than --far",
            f"{render} --near 0": "--near",
            f"{render} --shard 0/2": "--frames",
        }
        bad_values = {
            "size": ["0x8", "8", "8x", "-8x8", "8.5x8", "8x8x8", "99999999999x1"],
            "samples": ["0", "1.5", "5000", "many", ""],
            "eye": ["1,2", "1,2,3,4", "nan,0,0", "1e999,0,0", "1;2;3"],
            "exposure": ["-1", "inf", "1,5"],
            "fov": ["0", "180"],
            "ortho": ["0"],
            "background": ["#12345", "#12345g", "red"],
            "shard": ["2/2", "0/0", "1"],
        }
        cases |= {f"{render} --{flag} '{v}'": f"--{flag} takes" for flag, values in bad_values.items() for v in values}
        for line, cause in cases.items():
            with self.subTest(line):
                self.assert_refused(line, 2, cause)

    def test_the_manual_has_the_flags_that_help_has(self):
        commands = re.findall(r"^  diorama (\w+)", self.run_diorama("--help").stdout, re.MULTILINE)
        self.assertIn("render", commands)
        helps = "".join(self.run_diorama(f"{command} --help").stdout for command in commands)
        flags = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", helps, re.MULTILINE))
        rows = re.findall(r"^\| (`-.*?[^\\])\|", (ROOT / "docs/command.md").read_text(), re.MULTILINE)
        self.assertEqual(flags, set(re.findall(r"--[\w-]+", " ".join(rows))))

    def test_bad_files(self):
        save(self.folder / "a.glb", square())
        (self.folder / "cut.glb").write_bytes(as_glb(square())[:200])
        (self.folder / "folder.png").mkdir()
        self.assert_refused(f"render gone.glb -o a.png {PLAIN}", 1, "gone.glb", "No such file")
        self.assert_refused(f"render cut.glb -o a.png {PLAIN}", 1, "cut.glb", "200")
        self.assert_refused("render a.glb -o a.png --env gone.hdr", 1, "gone.hdr", "No such file")
        self.assert_refused(f"render a.glb -o a.png {PLAIN} --size 1000000x8", 1, "1000000x8", "limit")
        self.assert_refused(["info", "\x1b[2J\n.glb"], 1, "?[2J?.glb")
        # With no driver the cause would be another, had the command got that far.
        self.assert_refused("render a.glb -o gone/a.png", 1, "gone/a.png", "No such file", env=NO_DRIVER)
        self.assert_refused("render a.glb -o folder.png", 1, "folder.png", "not a regular file", env=NO_DRIVER)

    def test_a_write_that_fails_half_way_keeps_the_old_file(self):
        save(self.folder / "a.glb", square())
        (self.folder / "full").mkdir()
        (self.folder / "full/a.pfm").write_text("old")
        self.assert_refused(f"render a.glb -o full/a.pfm {PLAIN}", 1, "full/a.pfm", "No space", env=FAULTS)
        self.assertEqual((self.folder / "full/a.pfm").read_text(), "old")

    def test_what_the_model_lacks_is_named(self):
        save(self.folder / "a.glb", square())
        for flags, cause in {"--animation run": "slide", "--camera 0": "has 0", "--scene 1": "has 1"}.items():
            self.assert_refused(f"render a.glb -o a.png {PLAIN} {flags}", 1, "a.glb", flags.split()[0], cause)

    def test_no_driver(self):
        save(self.folder / "a.glb", square())
        self.assert_refused("render a.glb -o a.png", 1, "driver", env=NO_DRIVER)
        self.assert_refused("adapters", 1, "driver", env=NO_DRIVER)
        self.assertEqual(self.run_diorama("batch a.glb --out-dir out", 1, NO_DRIVER).stderr.count("\n"), 1)

    def test_an_adapter_is_chosen_by_its_row(self):
        save(self.folder / "a.glb", square())
        adapters = json.loads(self.run_diorama("adapters --json").stdout)
        self.assertEqual([row["index"] for row in adapters], list(range(len(adapters))))
        stats = json.loads(self.run_diorama(f"render a.glb -o a.png {PLAIN} --adapter 0 --stats").stdout)
        self.assertEqual((stats["adapter"], stats["backend"]), (adapters[0]["name"], adapters[0]["backend"]))
        self.assert_refused(f"render a.glb -o b.png --adapter {len(adapters)}", 1, "adapter")
        absent = next(name for name in ("metal", "d3d12") if all(row["backend"] != name for row in adapters))
        self.assert_refused(f"render a.glb -o b.png --backend {absent}", 1, absent)

    def test_desktop_opengl_draws_or_is_refused(self):
        if all(row["backend"] != "gl" for row in json.loads(self.run_diorama("adapters --json").stdout)):
            self.skipTest("no OpenGL")
        save(self.folder / "a.glb", square())
        line = f"render a.glb {PLAIN} --backend gl -o"
        old = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
        self.assert_refused(f"{line} old.png", 1, "OpenGL 3.3", env=old)
        self.run_diorama(f"{line} gl.png")
        self.run_diorama(f"render a.glb {PLAIN} -o vulkan.png")
        self.assertEqual((self.folder / "gl.png").read_bytes(), (self.folder / "vulkan.png").read_bytes())


if __name__ == "__main__":
    unittest.main()
