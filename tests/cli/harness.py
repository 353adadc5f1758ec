"""Runs the command as its users do, in an empty folder."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIORAMA = Path(os.environ.get("DIORAMA_BIN_DIR", ROOT / "build/bin"), "diorama")
SKIPPED = 77
ON_WINDOWS = DIORAMA.with_suffix(".exe").exists()  # under Wine, behind a script
# The environment that loads faults.c into the command.
FAULTS = {
    "LD_PRELOAD": os.environ.get("DIORAMA_FAULTS", str(ROOT / "build/tests/cli/libcli_faults.so")),
    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
}

# An unlit model from the front: 32 pixels for 4 units, so the square covers pixels 8 to 24.
PLAIN = "--size 32x32 --samples 1 --env none --tone-map none"
FRONT = f"{PLAIN} --eye 0,0,5 --target 0,0,0 --ortho 4"


def posix_only(reason):
    """Skips a test of the build for Windows."""
    return unittest.skipIf(ON_WINDOWS, reason)


def lacks(*tools):
    """Whether a test that needs these must be skipped. In CI it may not be."""
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing and os.environ.get("CI"):
        sys.exit(f"CI must install {', '.join(missing)}")
    return bool(missing)


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_diorama(self, line, status=0, env=None, stdin=b""):
        words = shlex.split(line) if isinstance(line, str) else line
        result = subprocess.run(
            [DIORAMA, *words], cwd=self.folder, env=os.environ | (env or {}), input=stdin, capture_output=True
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        self.assertEqual(result.returncode, status, f"diorama {line}\n{result.stderr}")
        return result

    def start_diorama(self, line, env=None, **streams):
        command = [DIORAMA, *shlex.split(line)]
        process = subprocess.Popen(
            command, cwd=self.folder, env=os.environ | (env or {}), stderr=subprocess.PIPE, **streams
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def build_for_wine(self, source, program):
        source = ROOT / "tests/windows/wine" / source
        subprocess.run(["x86_64-w64-mingw32-gcc", source, "-o", self.folder / program], check=True)

    def run_without_streams(self, line):
        """Returns the exit status. Wine itself would take closed descriptors for its own use."""
        command = ["sh", "-c", f'"$0" {line} <&- >&- 2>&-', DIORAMA]
        if ON_WINDOWS:
            self.build_for_wine("no_streams.c", "no_streams.exe")
            command = ["wine", "no_streams.exe", f'"Z:{DIORAMA}.exe" {line}']
        return subprocess.run(command, cwd=self.folder).returncode

    def assert_refused(self, line, status, *causes, env=None):
        """One line on standard error names the causes, and nothing is written."""
        before = sorted(self.folder.rglob("*"))
        result = self.run_diorama(line, status, env)
        self.assertEqual((result.stdout, result.stderr.count("\n")), ("", 1), result.stderr)
        for cause in causes:
            self.assertIn(cause, result.stderr)
        self.assertEqual(sorted(self.folder.rglob("*")), before)

    def read_json(self, name):
        return json.loads((self.folder / name).read_text())

    def write_json(self, name, value):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(json.dumps(value))

    def files_in(self, name):
        folder = self.folder / name
        return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}

    def assert_near(self, found, expected, tolerance=1e-4):
        for one, other in zip(found, expected, strict=True):
            self.assertAlmostEqual(one, other, delta=tolerance, msg=f"{found} is not {expected}")

    def wait_until(self, condition, what):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline, f"gave up waiting until {what}")
            time.sleep(0.05)
        return result
