"""What the tests of packaging share: one installation, away from the checkout, and a bare environment to use it in."""

import atexit
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ENV = (ROOT / ".deps/env").resolve()
HERE = Path(__file__).resolve().parent
sys.path += [str(ROOT / "tests/cli"), str(ROOT / "scripts/interface")]

SCRATCH = Path(tempfile.mkdtemp(prefix="diorama-package-")).resolve()
atexit.register(shutil.rmtree, SCRATCH)

# No display, and no path to the checkout or to its dependencies.
BARE = {"PATH": "/usr/bin:/bin", "HOME": str(SCRATCH), "LC_ALL": "C.UTF-8"}
GLIBC = re.compile(r"(linux-vdso|ld-linux.*|lib(c|m|dl|rt|pthread))\.so")

long = unittest.skipUnless(os.environ.get("DIORAMA_TEST_FULL"), "it is long: set DIORAMA_TEST_FULL=1")


def run(*command, status=0, env=BARE, **options):
    """Returns standard output, or standard error if it is meant to fail."""
    result = subprocess.run(command, env=env, capture_output=True, text=True, **options)
    if result.returncode != status:
        raise AssertionError(f"{command} gave {result.returncode}\n{result.stdout[-4000:]}{result.stderr[-4000:]}")
    return result.stderr if status else result.stdout


def make(*arguments):
    run("make", "-C", ROOT, *arguments, env=os.environ)


@functools.cache
def prefix():
    """Installed for one place, staged in another and moved to a third, so no path in it can be absolute."""
    make("install", "PREFIX=/opt/diorama", f"DESTDIR={SCRATCH}/staging area")
    return (SCRATCH / "staging area/opt/diorama").rename(SCRATCH / "installed")


def libdir(top):
    (library,) = top.glob("lib*/libdiorama-scene.a")
    return library.parent


def libraries_of(program):
    """The files that it loads, but for the C library's."""
    lines = [line.strip() for line in run("ldd", program).splitlines() if not GLIBC.search(line)]
    return {Path(re.sub(r".* => | \(0x.*", "", line)).resolve() for line in lines}


class PackageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))

    def assert_loads_only_from(self, top, program):
        self.assertEqual([path for path in libraries_of(program) if not path.is_relative_to(top)], [])
