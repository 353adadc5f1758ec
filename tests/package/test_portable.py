"""What `make package` and `make wheel` give, on the oldest C library that they promise to run on."""

import platform
import re
import shutil
import sys
import unittest

import test_consumers
import test_installation
from installed import BARE, ROOT, SCRATCH, long, make, run

PORTABLE = (ROOT / ".deps/portable").resolve()
OLDEST_GLIBC = (2, 28)


def newest(pattern):
    return max((ROOT / "build").glob(pattern), key=lambda path: path.stat().st_mtime)


def glibc_versions(path):
    """The versions of glibc that a file asks for. A need with no number, such as GLIBC_ABI_DT_RELR, is a recent one."""
    needs = run("readelf", "--wide", "--version-info", path).partition("Version needs")[2]
    names = re.findall(r"Name: GLIBC_(\S+)", needs)
    return [tuple(map(int, name.split("."))) if name[0].isdigit() else (sys.maxsize,) for name in names]


def is_elf(path):
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


class OldSystemTest(test_installation.RenderingTest):
    def assert_needs_no_newer_glibc(self, top):
        files = [path for path in top.rglob("*") if path.is_file() and is_elf(path)]
        needs = [(version, path.name) for path in files for version in glibc_versions(path)]
        self.assertGreater(len(needs), 20)
        self.assertEqual([(version, name) for version, name in needs if version > OLDEST_GLIBC], [])

    def assert_renders_on_the_oldest_glibc(self, top, env):
        """The compiler's sysroot holds that glibc. Its loader runs the command, with no library of this system."""
        (glibc,) = PORTABLE.glob("*/sysroot/lib64")
        (loader,) = glibc.glob("ld-linux*")
        self.assertEqual(loader.resolve().name, "ld-{}.{}.so".format(*OLDEST_GLIBC))
        trace = {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(self.folder / "loaded")}
        command = [loader, "--inhibit-cache", "--library-path", glibc, top / "bin/diorama"]
        self.assert_draws_a_square(*command, env=env | trace)
        loaded = "".join(path.read_text() for path in self.folder.glob("loaded.*"))
        self.assertIn(f"calling init: {glibc}/libc.so.6", loaded)
        self.assertNotRegex(loaded, r"calling init: /(usr/)?lib")


@long
class Archive(OldSystemTest, test_installation.Archive):
    environment = PORTABLE

    @classmethod
    def setUpClass(cls):
        make("package")
        cls.archive = newest("diorama-*.tar.gz")

    def test_no_file_needs_a_newer_glibc(self):
        self.assert_needs_no_newer_glibc(self.top)

    def test_it_renders_on_the_oldest_glibc(self):
        (manifest,) = PORTABLE.glob("share/vulkan/icd.d/lvp_icd*.json")
        self.assert_renders_on_the_oldest_glibc(self.top, BARE | {"VK_DRIVER_FILES": str(manifest)})

    def test_the_compiler_of_this_system_links_it(self):
        for components in ("", "static"):
            with self.subTest(components):
                options = {"CMAKE_PREFIX_PATH": self.top, "COMPONENTS": components}
                folder = test_consumers.build(test_consumers.project(), self.folder / f"user-{components}", **options)
                self.assertEqual(run(folder / "scene"), "")


@long
class Wheel(OldSystemTest):
    @classmethod
    def setUpClass(cls):
        make("wheel")
        cls.wheel = newest("diorama-*.whl")
        shutil.unpack_archive(cls.wheel, SCRATCH / "wheel", "zip")
        cls.top = SCRATCH / "wheel/diorama_native"
        (cls.top / "bin/diorama").chmod(0o755)  # as pip would

    def test_no_file_needs_a_newer_glibc_than_the_tag_says(self):
        self.assertRegex(self.wheel.name, r"-manylinux_{}_{}_{}\.whl$".format(*OLDEST_GLIBC, platform.machine()))
        self.assert_needs_no_newer_glibc(self.top)

    def test_it_renders_on_the_oldest_glibc(self):
        self.assert_renders_on_the_oldest_glibc(self.top, BARE)

    def test_the_bundled_libraries_are_stripped_and_without_icu(self):
        self.assert_is_slim(self.top / "lib/diorama/lib")


if __name__ == "__main__":
    unittest.main()
