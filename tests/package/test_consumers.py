"""Builds and runs the frozen programs outside the checkout, in each way that a user can get the libraries."""

import functools
import os
import shlex
import shutil
import unittest

from installed import BARE, ENV, HERE, ROOT, SCRATCH, PackageTest, libdir, libraries_of, long, prefix, run

COMPILERS = {"gcc": "g++", "clang": "clang++"}
PROGRAMS = {"scene": "diorama-scene", "shaders": "diorama", "model": "diorama", "window": "diorama-window"}
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
CMAKE = ENV / "bin/cmake"


@functools.cache
def project():
    folder = shutil.copytree(HERE / "consumer", SCRATCH / "consumer")
    shutil.copytree(HERE / "frozen", folder / "frozen")
    return folder


@functools.cache
def repository():
    """The working tree as one commit, so that what is not committed yet is tested too."""
    folder = SCRATCH / "diorama.git"
    git = ["git", f"--git-dir={folder}", f"--work-tree={ROOT}", "-c", "user.name=test", "-c", "user.email="]
    run("git", "init", "--bare", "--initial-branch=main", folder)
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "commit", "--message=Snapshot")
    return folder.as_uri()


def configure(source, build, compiler="gcc", status=0, **options):
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    generator = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={ENV}/bin/ninja"]
    compilers = {"CC": compiler, "CXX": COMPILERS[compiler]}
    return run(CMAKE, "-S", source, "-B", build, *generator, *definitions, status=status, env=BARE | compilers)


def build(source, folder, compiler="gcc", **options):
    configure(source, folder, compiler, **options)
    run(CMAKE, "--build", folder, "--parallel", os.environ.get("JOBS", "2"))
    return folder


class ConsumerTest(PackageTest):
    def run_programs(self, folder, names=PROGRAMS):
        for name in names:
            self.assertEqual(run(folder / name), "")

    def uses_shared_library(self, program):
        return any(path.name.startswith("libdiorama.so") for path in libraries_of(program))


class FindPackage(ConsumerTest):
    def test_shared_and_static(self):
        for compiler in COMPILERS:
            for components in ("", "static"):
                with self.subTest(compiler=compiler, components=components):
                    folder = self.folder / f"{compiler}-{components}"
                    build(project(), folder, compiler, CMAKE_PREFIX_PATH=prefix(), COMPONENTS=components)
                    self.run_programs(folder)
                    self.assertEqual(self.uses_shared_library(folder / "window"), components == "")
                    self.assert_loads_only_from(prefix(), folder / "window")

    def test_the_scene_component_has_no_dependency(self):
        build(project(), self.folder, CMAKE_PREFIX_PATH=prefix(), COMPONENTS="scene")
        self.run_programs(self.folder, ["scene"])
        self.assertEqual(libraries_of(self.folder / "scene"), set())

    def refusal(self, text, **files):
        heading = "cmake_minimum_required(VERSION 3.25)\nproject(Mistaken C)\n"
        (self.folder / "CMakeLists.txt").write_text(heading + text)
        for name, content in files.items():
            (self.folder / name).mkdir()
            (self.folder / name / "CMakeLists.txt").write_text(content)
        return " ".join(configure(self.folder, self.folder / "build", status=1, CMAKE_PREFIX_PATH=prefix()).split())

    def test_what_is_not_there_is_refused(self):
        self.assertIn("no component 'sound'", self.refusal("find_package(Diorama REQUIRED sound)"))
        self.assertIn("do not mix", self.refusal("find_package(diorama)\nfind_package(diorama REQUIRED static)"))
        self.assertIn('requested version "999"', self.refusal("find_package(diorama 999 REQUIRED)"))

    def test_two_copies_in_one_program_are_refused(self):
        source = project() / "frozen/scene.c"
        part = f"find_package(diorama REQUIRED scene)\nadd_library(part {source})\n"
        part += "target_link_libraries(part PUBLIC diorama::scene)"
        whole = f"add_subdirectory(part)\nfind_package(diorama REQUIRED)\nadd_executable(whole {source})\n"
        whole += "target_link_libraries(whole part diorama::diorama)"
        self.assertIn("DIORAMA_LINKAGE", self.refusal(whole, part=part))


class PkgConfig(ConsumerTest):
    def flags(self, *arguments):
        only_ours = {"PKG_CONFIG_LIBDIR": str(libdir(prefix()) / "pkgconfig")}
        return shlex.split(run(ENV / "bin/pkg-config", *arguments, env=BARE | only_ours))

    def compile(self, compiler, name, flags):
        source = project() / f"frozen/{name}.c"
        run(compiler, "-std=c99", *STRICT, source, "-o", self.folder / name, *flags)

    def test_shared(self):
        for compiler in COMPILERS:
            with self.subTest(compiler):
                for name, package in PROGRAMS.items():
                    self.compile(compiler, name, self.flags("--cflags", "--libs", package))
                self.run_programs(self.folder)
                self.assertTrue(self.uses_shared_library(self.folder / "window"))
                self.assertEqual(libraries_of(self.folder / "scene"), set())

    def test_static(self):
        flags = self.flags("--static", "--cflags", "--libs", "diorama-window")
        flags[flags.index("-ldiorama")] = "-l:libdiorama.a"
        for compiler in COMPILERS:
            with self.subTest(compiler):
                for name in ("model", "window"):
                    self.compile(compiler, name, flags)
                    self.run_programs(self.folder, [name])
                    self.assertFalse(self.uses_shared_library(self.folder / name))

    def test_naming_the_scene_first_still_gives_one_copy(self):
        flags = self.flags("--cflags", "--libs", "diorama-scene", "diorama", "diorama-window")
        self.compile("gcc", "window", flags)
        self.run_programs(self.folder, ["window"])

    def test_each_header_stands_alone_in_c99_and_cxx17(self):
        sources = []
        for header in (prefix() / "include/diorama").iterdir():
            sources.append(self.folder / header.stem)
            sources[-1].write_text(f"#include <diorama/{header.name}>\ntypedef int not_empty;\n")
        flags = [*self.flags("--cflags", "diorama"), "-isystem", ENV / "include", "-fsyntax-only", *STRICT]
        for compiler in COMPILERS:
            run(compiler, *flags, "-std=c99", "-xc", *sources)
            run(compiler, *flags, "-std=c++17", "-xc++", *sources)


class FromSource(ConsumerTest):
    """With no build type there is no optimisation, which keeps these short."""

    @long
    def test_fetch_content(self):
        for compiler in COMPILERS:
            with self.subTest(compiler):
                folder = self.folder / compiler
                build(project(), folder, compiler, URL=repository(), CMAKE_PREFIX_PATH=ENV)
                self.run_programs(folder)
                run(CMAKE, "--install", folder, "--prefix", self.folder / "theirs")
                self.assertFalse((self.folder / "theirs").exists(), "a subproject installs nothing")

    @long
    def test_plain_cmake_installs_against_the_dependencies_where_they_are(self):
        options = {"DIORAMA_BUILD_TESTS": "OFF", "DIORAMA_BUILD_PROGRAMS": "OFF", "CMAKE_BUILD_TYPE": "None"}
        options["DIORAMA_FORMATS"] = "ply"  # which also shows that the others can be left out
        library = build(ROOT, self.folder / "library", "clang", CMAKE_PREFIX_PATH=ROOT / ".deps/env", **options)
        top = self.folder / "prefix"
        run(CMAKE, "--install", library, "--prefix", top)
        self.assertEqual(list(top.rglob("libwgpu*")), [])
        self.assertNotIn("rpath", (libdir(top) / "pkgconfig/diorama.pc").read_text())
        for components in ("", "static"):
            user = build(project(), self.folder / f"user-{components}", CMAKE_PREFIX_PATH=top, COMPONENTS=components)
            self.run_programs(user, ["model", "window"])

    # These fail any search for a package, and a C++ compiler too.
    NOTHING_INSTALLED = {
        "DIORAMA_SCENE_ONLY": "ON",
        "CMAKE_CXX_COMPILER": "/bin/false",
        "CMAKE_DISABLE_FIND_PACKAGE_PkgConfig": "ON",
        "CMAKE_FIND_ROOT_PATH": "/nonexistent",
        **{f"CMAKE_FIND_ROOT_PATH_MODE_{kind}": "ONLY" for kind in ("LIBRARY", "INCLUDE", "PACKAGE")},
    }

    @long
    def test_fetch_content_of_the_scene_alone(self):
        for compiler in COMPILERS:
            with self.subTest(compiler):
                folder = build(project(), self.folder / compiler, compiler, URL=repository(), **self.NOTHING_INSTALLED)
                self.run_programs(folder, ["scene"])
                self.assertEqual(libraries_of(folder / "scene"), set())

    def test_installing_the_scene_alone(self):
        options = self.NOTHING_INSTALLED | {"DIORAMA_BUILD_TESTS": "OFF", "CMAKE_BUILD_TYPE": "None"}
        run(CMAKE, "--install", build(ROOT, self.folder / "library", **options), "--prefix", self.folder / "prefix")
        self.run_programs(build(project(), self.folder / "user", CMAKE_PREFIX_PATH=self.folder / "prefix"), ["scene"])


if __name__ == "__main__":
    unittest.main()
