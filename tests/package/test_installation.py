"""What `make install` and the archive give, used with nothing of the checkout."""

import json
import re
import shutil
import sys
import unittest

from installed import BARE, ENV, ROOT, SCRATCH, PackageTest, libdir, libraries_of, prefix, run
from models import RED, save, square
from pictures import read_png

# Turning (1, 0, 0) a quarter about Z, after a scale of 2, gives the first column (0, 2, 0).
WITH_CTYPES = """
import ctypes, sys
diorama = ctypes.CDLL(sys.argv[1])
matrix, half = (ctypes.c_float * 16)(), 0.5 ** 0.5
assert diorama.dio_compose_matrix((ctypes.c_float * 10)(7, 8, 9, 0, 0, half, half, 2, 2, 2), matrix) == 0
assert [round(x, 5) for x in matrix[:3] + matrix[12:]] == [0, 2, 0, 7, 8, 9, 1], matrix[:]
gpu = ctypes.c_uint64()
assert diorama.dio_gpu_create(None, ctypes.byref(gpu)) == 0
diorama.dio_gpu_destroy(gpu)
diorama.dio_version.restype = ctypes.c_char_p
print(diorama.dio_version().decode())
"""


class RenderingTest(PackageTest):
    def assert_draws_a_square(self, *command, env):
        """32 pixels stand for 4 units, so the square covers pixels 8 to 24."""
        save(self.folder / "square.glb", square())
        line = "render square.glb -o square.png --size 32x32 --samples 1 --env none --tone-map none --backend vulkan"
        line += " --eye 0,0,5 --target 0,0,0 --ortho 4 --adapter 0"
        run(*command, *line.split(), cwd=self.folder, env=env)
        picture = read_png(self.folder / "square.png")
        self.assertEqual((picture.box(), picture.at(16, 16)), ((8, 8, 24, 24), RED))

    def assert_renders(self, top, driver_folder, env):
        trace = {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(self.folder / "loaded")}
        self.assert_draws_a_square(top / "bin/diorama", env=env | trace)
        self.assert_loads_only_from(top, top / "bin/diorama")
        loaded = "".join(path.read_text() for path in self.folder.glob("loaded.*"))
        self.assertRegex(loaded, rf"calling init: {re.escape(str(top))}/.*libvulkan\.so")
        self.assertRegex(loaded, rf"calling init: {re.escape(str(driver_folder))}/.*libvulkan_lvp\.so")

    def assert_is_slim(self, folder):
        libraries = [path for path in folder.iterdir() if not path.is_symlink()]
        self.assertGreater(len(libraries), 10)
        for library in libraries:
            self.assertNotIn("libicu", library.name)
            self.assertNotRegex(run("readelf", "--wide", "--sections", library), r"\.symtab|\.debug_", library)


class Installation(RenderingTest):
    def test_the_command_renders_with_the_installed_driver(self):
        self.assert_renders(prefix(), prefix(), BARE)
        self.assert_loads_only_from(prefix(), libdir(prefix()) / "diorama/lib/libvulkan_lvp.so")

    def test_the_bundled_libraries_are_stripped_and_without_icu(self):
        self.assert_is_slim(libdir(prefix()) / "diorama/lib")

    def test_it_never_looks_for_a_driver_in_the_checkout(self):
        save(self.folder / "square.glb", square())
        trace = {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(self.folder / "loaded")}
        run(
            prefix() / "bin/diorama",
            "render",
            *["square.glb", "-o", "a.png", "--size", "8x8"],
            cwd=self.folder,
            env=BARE | trace,
        )
        loaded = "".join(path.read_text() for path in self.folder.glob("loaded.*"))
        self.assertIn("libvulkan_lvp.so", loaded)
        self.assertNotIn(str(ENV), loaded)

    def test_python_loads_the_library_and_every_version_agrees(self):
        library = libdir(prefix()) / "libdiorama.so"
        version = run(sys.executable, "-c", WITH_CTYPES, library).strip()
        self.assertEqual(library.resolve().name, f"libdiorama.so.{version}")
        self.assertEqual(run(prefix() / "bin/diorama", "--version"), f"diorama {version}\n")
        self.assertIn(f"Version: {version}\n", (libdir(prefix()) / "pkgconfig/diorama.pc").read_text())
        self.assertIn("soname: [libdiorama.so.0]", run("readelf", "--dynamic", library))

    def test_static_libraries_define_only_prefixed_symbols(self):
        listing = run("nm", "--extern-only", "--defined-only", "--portability", *libdir(prefix()).glob("*.a"))
        strong = re.findall(r"^(\S+) [BCDRT] ", listing, re.MULTILINE)
        self.assertIn("dio_version", strong)
        self.assertEqual([name for name in strong if not name.startswith("dio_")], [])


class Archive(RenderingTest):
    """Packed from the build that is at hand. test_portable.py repeats these on what `make package` builds."""

    environment = ENV

    @classmethod
    def setUpClass(cls):
        run(ENV / "bin/cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", SCRATCH / "packed")
        (cls.archive,) = SCRATCH.glob("packed/*.tar.gz")

    def setUp(self):
        super().setUp()
        shutil.unpack_archive(self.archive, self.folder / "some where")
        (self.top,) = (self.folder / "some where").iterdir()

    def test_it_renders_given_only_a_driver(self):
        (manifest,) = self.environment.glob("share/vulkan/icd.d/lvp_icd*.json")
        self.assertEqual(list(self.top.rglob("*lvp*")), [])
        self.assert_renders(self.top, self.environment, BARE | {"VK_DRIVER_FILES": str(manifest)})

    def test_no_file_names_the_checkout(self):
        places = (ROOT / "src", self.environment)
        for path in self.top.rglob("*"):
            self.assertTrue(path.resolve().is_relative_to(self.top), path)
            if path.is_file():
                self.assertFalse(any(bytes(place) in path.read_bytes() for place in places), path)

    def test_the_bundled_libraries_are_stripped(self):
        self.assert_is_slim(libdir(self.top) / "diorama/lib")

    def test_each_library_has_its_licence(self):
        records = [json.loads(path.read_text()) for path in self.environment.glob("conda-meta/*.json")]
        owners = {file: record["name"] for record in records for file in record["files"]}
        bundle, licences = libdir(self.top) / "diorama", self.top / "share/licenses/diorama"
        self.assertGreater(len(libraries_of(self.top / "bin/diorama")), 10)
        for library in (bundle / "lib").iterdir():
            if library.name == "libufbx.so":  # which is built here, and is in the public domain
                self.assertIn("Unlicense", (licences / "ufbx/LICENSE").read_text())
                continue
            package = owners[f"lib/{library.name}"]
            self.assertIn(f"\n{package} ", (licences / "BUNDLED").read_text())
            self.assertGreater(sum(path.stat().st_size for path in (licences / package).iterdir()), 500)
        self.assertEqual((licences / "LICENSE").read_text(), (ROOT / "LICENSE").read_text())


if __name__ == "__main__":
    unittest.main()
