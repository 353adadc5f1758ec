"""Compiles the library, the command and the examples for Windows and macOS, and the public headers as MSVC would.

Nothing is linked, so the dependencies' headers for Linux will do, and all of it takes about a minute.
`make check-ports` installs the compilers and runs this.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MINGW = ROOT / ".deps/mingw"
WINDOWS = ["-D_WIN32_WINNT=0x0A00", "-DDIO_BUILDING_LIBRARY", "-Wno-float-conversion"]
CLANG = [str(MINGW / "bin/clang"), "--no-default-config"]
ALLOWED = ["-Wno-enum-float-conversion", "-Wno-enum-enum-conversion"]  # as in cmake/CompilerOptions.cmake
MACOS_HEADERS = ROOT / ".deps/zig/lib/zig/libc/include/any-macos-any"  # Zig ships them
SYSROOT = MINGW / "x86_64-w64-mingw32/sysroot/usr"

# Each compiler's command, and the folder of src/base/platform that is not its own.
PORTS = {
    "MinGW": ([str(MINGW / "bin/x86_64-w64-mingw32-gcc"), *WINDOWS], "posix"),
    # Microsoft's headers cannot be fetched, so MinGW's stand in, less what only POSIX has.
    "Clang for Windows": (
        [
            *CLANG,
            "--target=x86_64-w64-mingw32",
            f"-isystem{SYSROOT}/include",
            "-fms-extensions",
            "-DNO_OLDNAMES",
            *WINDOWS,
        ],
        "posix",
    ),
    "macOS": (
        [*CLANG, "--target=arm64-apple-macos13", "-nostdlibinc", "-D_XOPEN_SOURCE=700", "-D_DARWIN_C_SOURCE"]
        + [f"-isystem{MACOS_HEADERS}"],
        "windows",
    ),
}

Job = tuple[str, list[str]]


def sources() -> Iterator[tuple[Path, list[str]]]:
    """Each C file of the product, with the flags that the build for Linux gives it or its neighbours."""
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text(encoding="utf-8")):
        path, words = Path(entry["file"]), shlex.split(entry["command"])
        if path.suffix != ".c" or not any(path.is_relative_to(ROOT / top) for top in ("src", "cli", "examples")):
            continue
        flags = [word for word in words[1 : words.index("-o")] if word not in ("-fPIC", "-D_XOPEN_SOURCE=700")]
        yield path, flags
        if path == ROOT / "src/base/platform/paths.c":
            yield from ((own, flags) for own in sorted(path.parent.glob("windows/*.c")))


def source_jobs() -> Iterator[Job]:
    for path, flags in sources():
        for name, (compiler, foreign) in PORTS.items():
            if path.parent != ROOT / "src/base/platform" / foreign:
                yield name, [*compiler, *flags, *ALLOWED, "-Werror", "-fsyntax-only", str(path)]


def header_jobs(folder: Path) -> Iterator[Job]:
    """As C and as C++: with MSVC's dialect and no GNU extensions, and again after <windows.h> and all of its macros."""
    names = sorted(path.name for path in (ROOT / "include/diorama").glob("*.h") if path.name != "interop.h")
    source = folder / "headers.c"
    source.write_text("".join(f"#include <diorama/{name}>\n" for name in names), encoding="utf-8")
    common = [f"-I{ROOT}/include", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    msvc = [*CLANG, "--target=x86_64-pc-windows-msvc", "-fms-compatibility", "-ffreestanding"]
    msvc += [f"-isystem{ROOT}/tests/windows/consumer"]
    for language in (["-xc", "-std=c11"], ["-xc++", "-std=c++17"]):
        yield "MSVC's dialect", [*msvc, *common, *language, str(source)]
        yield "after windows.h", [PORTS["MinGW"][0][0], "-include", "windows.h", *common, *language, str(source)]


def passes(job: Job) -> bool:
    name, command = job
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        print(f"{name}: {result.stderr}", file=sys.stderr)
    return result.returncode == 0


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, [*header_jobs(Path(folder)), *source_jobs()]))
    print(f"{sum(results)} of {len(results)} compilations passed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
