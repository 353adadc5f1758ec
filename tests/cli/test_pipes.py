"""Standard input and output, and what goes to ffmpeg. oracles/ has a real one."""

import json
import os
import subprocess
import sys
import unittest

from harness import DIORAMA, FRONT, ON_WINDOWS, PLAIN, CommandTest
from models import GREEN, as_glb, save, square
from pictures import read_png
from test_batch import BATCH, BatchTest

# Its file is its arguments and the size of its input.
FFMPEG = """
import json, os, sys
if "BREAK" in os.environ:
    sys.exit("Unknown encoder")
size = len(sys.stdin.buffer.read())
open(sys.argv[-1], "w").write(json.dumps([size, *sys.argv[1:]]) + "\\n")
"""


class Render(CommandTest):
    def test_a_model_in_and_a_picture_out(self):
        save(self.folder / "a.glb", square())
        self.run_diorama(f"render a.glb -o a.pfm {FRONT}")
        command = [DIORAMA, "render", "-", "-o", "-", "--format", "pfm", *FRONT.split()]
        piped = subprocess.run(command, input=as_glb(square()), cwd=self.folder, capture_output=True, check=True)
        self.assertEqual((piped.stdout, piped.stderr), ((self.folder / "a.pfm").read_bytes(), b""))
        self.assertEqual(self.files_in("."), {"a.glb", "a.pfm"})
        for flags in ["--output color,depth", "--sidecar", "--turntable", "--stats"]:
            self.assert_refused(f"render a.glb -o - {flags}", 2, "-o -")
        self.assert_refused("render a.glb -o a.png --format jpg", 2, "contradict")

    def test_a_piped_model_names_files_only_with_a_root(self):
        (self.folder / "a.bin").write_bytes(bytes(80))
        model = json.dumps(square(buffers=[{"byteLength": 80, "uri": "a.bin"}])).encode()
        self.assertIn("a.bin", self.run_diorama("info -", 1, stdin=model).stderr)
        self.run_diorama("info - --root .", stdin=model)


class Views(CommandTest):
    def test_standard_input_holds_only_one_thing(self):
        for line in ["render - -o a.png", "batch --out-dir out", "batch a.glb - --out-dir out"]:
            self.assert_refused(f"{line} --views -", 2, "--views -", "standard input")

    def test_the_file_behind_standard_input_is_not_replaced(self):
        save(self.folder / "a.glb", square())
        self.run_diorama(f"render a.glb -o a.png {PLAIN} --views ring:1")
        line = f"render a.glb -o a.png {PLAIN} --views - < a-0000.json"
        command = ["sh", "-c", f'"$0" {line}', DIORAMA]
        if ON_WINDOWS:
            command = ["wine", "cmd", "/c", f"Z:{DIORAMA}.exe ".replace("/", "\\") + line]
        result = subprocess.run(command, cwd=self.folder, capture_output=True)
        self.assertIn(b"would replace the input on standard input", result.stderr)


class Mp4(CommandTest):
    def install_ffmpeg(self):
        if ON_WINDOWS:
            self.build_for_wine("mock_ffmpeg.c", "ffmpeg.exe")
        else:
            (self.folder / "ffmpeg").write_text(f"#!{sys.executable}{FFMPEG}")
            (self.folder / "ffmpeg").chmod(0o755)

    def test_ffmpeg_gets_the_frames_and_none_of_the_users_text(self):
        save(self.folder / "a.glb", square())
        line, path = f"render a.glb -o '$(x) -y.mp4' {FRONT} --frames 3", {"PATH": str(self.folder)}
        if ON_WINDOWS:
            path = {"WINEPATH": f"{os.environ['WINEPATH']};{self.folder}"}
        self.assert_refused(line, 1, "needs ffmpeg", env=path)
        self.install_ffmpeg()
        self.assert_refused(line, 1, "Unknown encoder", env=path | {"BREAK": "1"})
        self.run_diorama(line, env=path)
        size, *arguments = json.loads((self.folder / "$(x) -y.mp4").read_bytes().split(b"\n")[0])
        self.assertEqual((size, arguments[arguments.index("-framerate") + 1]), (3 * 32 * 32 * 4, "1.5"))
        self.assertNotIn("$", "".join(arguments))
        for flags, cause in {"": "sequence", "--frames 2 --size 9x8": "even", "--frames 2 --sidecar": "one"}.items():
            self.assert_refused(f"render a.glb -o a.mp4 {flags}", 2, cause)


class Batch(BatchTest):
    def feed(self, process, path, picture):
        process.stdin.write(path + b"\n")
        process.stdin.flush()
        self.wait_until((self.folder / picture).exists, f"there is {picture}")

    def test_it_starts_on_the_first_path_and_ends_as_if_it_had_all(self):
        self.add("in/cars/a.glb", "in/cars/b.glb")
        save(self.folder / "in/a.glb", square(nodes=[{"mesh": 1}]))
        process = self.start_diorama(f"{BATCH} -", stdin=subprocess.PIPE)
        self.feed(process, b"in/cars/a.glb", "out/a.glb.png")
        self.feed(process, b"in/cars/b.glb\nin/cars/a.glb", "out/b.glb.png")
        self.assertIn(b"3 rendered, 0 done before, 0 failed", process.communicate(b"in/a.glb", timeout=60)[1])
        self.assertEqual(set(self.pictures()), {"a.glb.png", "cars/a.glb.png", "cars/b.glb.png"})
        self.assertEqual(read_png(self.folder / "out/a.glb.png").at(16, 16), GREEN)
        self.assertEqual(self.statuses(), [(f"in/{name}.glb", "ok") for name in ("a", "cars/a", "cars/b")])
        self.assertIn("0 rendered, 3 done before", self.run_diorama(f"{BATCH} in").stderr)


if __name__ == "__main__":
    unittest.main()
