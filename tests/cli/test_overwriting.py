"""No run may cost the user a file."""

import os
import struct
import subprocess
import unittest
import zlib

from harness import DIORAMA, FRONT, ON_WINDOWS, PLAIN, CommandTest, posix_only
from models import RED, save, square, unlit
from pictures import read_pfm, read_png, write_pfm


class Overwriting(CommandTest):
    def setUp(self):
        super().setUp()
        save(self.folder / "a.glb", square())

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_kept(self, line, *causes):
        before = self.contents()
        self.assert_refused(line, 1, *causes)
        self.assertEqual(self.contents(), before)

    def add_textured_model(self, uri):
        mapped = unlit(1, 1, 1) | {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
        model = square(materials=[mapped] * 3, textures=[{"source": 0}], images=[{"uri": uri}])
        save(self.folder / "in/chair.gltf", model)

    def test_a_texture_is_kept_by_any_path(self):
        self.add_textured_model("wood.pfm")
        self.assert_kept(f"render in/chair.gltf -o in/wood.pfm {PLAIN}", "input")  # even while it is missing
        texture = write_pfm(self.folder / "in/wood.pfm", 1, 1, lambda x, y: (0, 1, 0))
        (self.folder / "alias").symlink_to("in")
        (self.folder / "soft.pfm").symlink_to(texture)
        os.link(texture, self.folder / "hard.pfm")
        for path in ["in/wood.pfm", "./in/../in//wood.pfm", texture, "alias/wood.pfm", "soft.pfm", "hard.pfm"]:
            self.assert_kept(f"render in/chair.gltf -o {path} {PLAIN}", "input", "wood.pfm")

    def test_inputs_that_the_command_once_wrote_are_kept(self):
        self.run_diorama(f"render a.glb -o v.png {FRONT} --turntable --frames 2 --sidecar")
        self.assert_kept(f"render a.glb -o v-0001.png {PLAIN} --env v-0001.png", "input v-0001.png")
        self.assert_kept(f"render a.glb -o v.png {PLAIN} --turntable --env v-0001.png", "input v-0001.png")
        self.assert_kept(f"render a.glb -o v.png {PLAIN} --views v-0000.json", "input v-0000.json")
        save(self.folder / "model.json", square())
        self.assert_kept(f"render model.json -o model.png {PLAIN} --sidecar", "input model.json")

    def test_files_that_the_user_did_not_name_are_kept(self):
        cases = {
            "o.json": "-o o.png --output color,id",
            "o.depth.exr": "-o o.png --output color,depth",
            "o-0002.png": "-o o.png --turntable --frames 3",
            "2.webp": "-o '#.webp' --turntable --frames 3",
        }
        for name, flags in cases.items():
            (self.folder / name).write_text('{"price": 12}')
            self.assert_kept(f"render a.glb {flags} {PLAIN}", name, "did not write")
            (self.folder / name).unlink()
        write_pfm(self.folder / "o.depth.pfm", 1, 1, lambda x, y: (0, 1, 0))
        self.assert_kept(f"render a.glb -o o.pfm --output color,depth {PLAIN}", "o.depth.pfm")
        (self.folder / "o.json").mkdir()
        self.assert_kept(f"render a.glb -o o.png --sidecar {PLAIN}", "o.json", "not a regular file")

    def test_its_own_files_are_replaced_and_keep_their_mode(self):
        bits = 0o666 if ON_WINDOWS else 0o777  # Wine lets whoever may read a file run it
        for ending in [
            "png",
            "jpg",
            "webp",
            "exr",
            "pfm",
            "webp --quality 80",
        ]:
            line = f"render a.glb {FRONT} --turntable --frames 1 --sidecar -o o.{ending}"
            self.run_diorama(line)
            paths = [self.folder / f"o-0000.{ending.split()[0]}", self.folder / "o-0000.json"]
            before = [path.read_bytes() for path in paths]
            for path in paths:
                path.chmod(0o640)
            self.run_diorama(f"{line} --size 20x12")
            for path, old in zip(paths, before, strict=True):
                self.assertEqual((path.read_bytes() == old, path.stat().st_mode & bits), (False, 0o640), path)
            if ending != "jpg":  # the signed file must still decode
                self.run_diorama(f"render a.glb -o lit.png {PLAIN} --env {paths[0]}")
        self.assertEqual(read_pfm(self.folder / "o-0000.pfm").at(10, 6), (1, 0, 0))

    def test_the_signature_is_a_valid_png_chunk(self):
        (self.folder / "o.png").write_text("the user named this file")
        self.run_diorama(f"render a.glb -o o.png {FRONT}")
        chunk = b"tEXtSoftware\0Diorama"
        self.assertIn(struct.pack(">I20sI", 16, chunk, zlib.crc32(chunk)), (self.folder / "o.png").read_bytes())

    @unittest.skipIf(b"san_init" in DIORAMA.read_bytes(), "a sanitizer cannot start under a limit")
    @posix_only("Windows has no ulimit")
    def test_too_little_memory_is_named(self):
        for mebibytes in (400, 600):
            line = f'ulimit -v {mebibytes << 10}; exec "$0" render a.glb -o o.png {FRONT} --size 8192x8192'
            result = subprocess.run(["sh", "-c", line, DIORAMA], cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(result.returncode, 1, result.stderr)
            self.assertRegex(result.stderr.splitlines()[-1], f"memory|limited to {mebibytes} MiB")

    def test_closed_streams_do_not_become_files(self):
        def run(line):
            return subprocess.run(["sh", "-c", f'"$0" {line}', DIORAMA], cwd=self.folder, capture_output=True)

        self.assertEqual(self.run_without_streams(f"render a.glb -o o.png {FRONT}"), 0)
        self.assertEqual(read_png(self.folder / "o.png").at(16, 16), RED)
        self.assertIn(b"cannot write to standard output", run("info a.glb >&-").stderr)


if __name__ == "__main__":
    unittest.main()
