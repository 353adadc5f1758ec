"""The zip, unpacked where a user might put it and run under Wine, beside the build for Linux."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from harness import ROOT
from models import save, square
from pictures import read_png

LINUX = ROOT / "build/bin"
FIXTURES = ROOT / "tests/formats/fixtures"
MODEL = FIXTURES / "kiosk.glb"
# What every Windows 10 has.
SYSTEM = re.compile(
    r"api-ms-win-.*|(kernel32|ntdll|advapi32|user32|gdi32|shell32|oleaut32|opengl32|bcryptprimitives)\.dll"
)
ALONE = {key: value for key, value in os.environ.items() if key != "WINEPATH"}


def setUpModule():
    global PACKAGE
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    with zipfile.ZipFile(os.environ["DIORAMA_ZIP"]) as archive:
        archive.extractall(Path(scratch.name, "Мои программы"))
    (PACKAGE,) = Path(scratch.name, "Мои программы").iterdir()


class PackageTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        shutil.copy(MODEL, self.folder / "a.glb")

    def run_here(self, *command, status=0):
        direct3d = {"WINEDLLOVERRIDES": "d3dcompiler_47=n"} if "d3d12" in command else {}
        result = subprocess.run(command, cwd=self.folder, env=ALONE | direct3d, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, f"{command}\n{result.stdout}{result.stderr}")
        return result

    def on_windows(self, program, *words, status=0):
        return self.run_here("wine", PACKAGE / f"bin/{program}.exe", *words, status=status)

    def assert_alike(self, one, other, share=0.002):
        """The two C libraries round their sines differently, which may move a ray or an edge."""
        a, b = read_png(self.folder / one), read_png(self.folder / other)
        self.assertGreater(len(set(a.pixels)), 1)
        gaps = [max(abs(x - y) for x, y in zip(p, q, strict=True)) for p, q in zip(a.pixels, b.pixels, strict=True)]
        self.assertLessEqual(sum(gap > 8 for gap in gaps), share * len(gaps), f"{one} is not {other}")

    def assert_as_on_linux(self, model, *flags, backend="vulkan", preload=""):
        flags = ["--size", "96x96", *flags]
        self.run_here("env", f"LD_PRELOAD={preload}", LINUX / "diorama", "render", model, "-o", "linux.png", *flags)
        self.on_windows("diorama", "render", model, "-o", "windows.png", "--backend", backend, *flags)
        self.assert_alike("windows.png", "linux.png")

    def test_it_needs_only_what_windows_has(self):
        for program in (PACKAGE / "bin").iterdir():
            table = self.run_here("x86_64-w64-mingw32-objdump", "-p", program).stdout
            for name in re.findall(r"DLL Name: (.*)", table.lower().replace("dll name", "DLL Name")):
                self.assertTrue(SYSTEM.fullmatch(name) or (PACKAGE / "bin" / name).exists(), f"{program} needs {name}")

    def test_each_renderer_gives_the_picture_of_linux(self):
        for renderer in ("forward", "deferred", "trace"):
            with self.subTest(renderer):
                self.assert_as_on_linux("a.glb", "--renderer", renderer, "--samples", "4")

    def test_direct3d_gives_it_too(self):
        source, headers = ROOT / "tests/windows/wine/integrated_gpu.c", ROOT / ".deps/env/include"
        self.run_here("cc", "-shared", "-fPIC", f"-I{headers}", source, "-o", "gpu.so")
        # Faces with one side take other code in the rays' kernels. The small square shades the large one.
        nodes = [{"mesh": 0}, {"mesh": 1, "translation": [0, 0, 0.3], "scale": [0.5, 0.5, 0.5]}]
        save(self.folder / "sheets.glb", square(nodes=nodes, materials=[{}, {}, {}]))
        for model in ("a.glb", "sheets.glb"):
            with self.subTest(model):
                self.assert_as_on_linux(model, backend="d3d12", preload=self.folder / "gpu.so")

    def test_each_format_is_read_as_on_linux(self):
        for model in [FIXTURES / f"kiosk.{kind}" for kind in ("glb", "obj", "fbx", "stl", "ply", "3mf", "usdz", "zip")]:
            with self.subTest(model.name):
                ours = self.on_windows("diorama", "info", model, "--json").stdout
                theirs = self.run_here(LINUX / "diorama", "info", model, "--json").stdout
                self.assertEqual(ours.replace('"Z:/', '"/'), theirs)

    def test_a_batch_takes_wildcards_backslashes_and_long_paths(self):
        deep = Path("模型", "a" * 150, "b" * 150)
        (self.folder / deep).mkdir(parents=True)
        shutil.copy(MODEL, self.folder / deep / "стул.glb")
        flags = ["--size", "16x16", "--samples", "1", "--backend", "vulkan"]
        self.on_windows("diorama", "batch", "?*.GLB", ".\\模型\\", "--out-dir", "out\\all", *flags)
        made = {path.relative_to(self.folder / "out/all") for path in (self.folder / "out").rglob("*.*")}
        self.assertEqual(made, {Path("a.glb.png"), deep / "стул.glb.png", Path("report.jsonl"), Path(".claims")})

    def test_no_output_goes_to_a_device_or_a_hidden_stream(self):
        for name in ("nul.png", "a.glb:b.png"):
            self.assertIn(
                "Windows reserves", self.on_windows("diorama", "render", "a.glb", "-o", name, status=1).stderr
            )

    def test_examples_draw_as_on_linux(self):
        for name in ("crate", "nine_cubes", "particles"):
            with self.subTest(name):
                flags = ["--size", "96x96", "--frames", "2", "--backend", "vulkan"]
                self.run_here(LINUX / name, *flags, "--out", "linux.png")
                self.on_windows(f"example-{name}", *flags, "--out", "windows.png")
                self.assert_alike("windows.png", "linux.png")

    def test_a_window_opens(self):
        result = self.on_windows("example-crate", "--size", "200x150", "--frames", "5", "--backend", "vulkan")
        self.assertIn("5 frames at 200x150", result.stdout)

    def put_libraries_here(self):
        for library in (PACKAGE / "bin").glob("*.dll"):
            shutil.copy(library, self.folder)

    def test_cmake_finds_it(self):
        toolchain = ["--toolchain", ROOT / "cmake/MinGW.cmake", f"-DCMAKE_PREFIX_PATH={PACKAGE}"]
        self.run_here("cmake", "-G", "Ninja", "-S", ROOT / "examples/standalone", "-B", ".", *toolchain)
        self.run_here("cmake", "--build", ".")
        self.put_libraries_here()
        self.run_here("wine", "thumbnails.exe", "a.glb")
        self.assertEqual(read_png(self.folder / "a.glb.png").width, 256)

    def test_visual_studio_s_tools_link_it(self):
        source = ROOT / "tests/windows/consumer/for_msvc.c"
        flags = ["/c", "/W4", "/WX", "/GS-", "/Zl", f"/I{PACKAGE}/include", f"/I{source.parent}", "/Foa.obj"]
        self.run_here("clang-cl", "--no-default-config", *flags, "--", source)
        libraries = [PACKAGE / "lib/diorama.lib", ROOT / ".deps/mingw/x86_64-w64-mingw32/sysroot/usr/lib/libkernel32.a"]
        self.run_here("lld-link", "/entry:start", "/subsystem:console", "/out:a.exe", "a.obj", *libraries)
        self.put_libraries_here()
        self.run_here("wine", "a.exe")
        self.run_here(LINUX / "diorama", "render", "a.glb", "-o", "linux.png", "--size", "64x64")
        self.assert_alike("msvc.png", "linux.png")


if __name__ == "__main__":
    unittest.main()
