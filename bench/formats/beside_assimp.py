"""Loads one large mesh as STL, PLY and OBJ, with Diorama and with assimp. `make bench-formats` runs this.

Diorama's time is the whole of `diorama info`, which also welds the vertices, makes smooth normals with creases, and
finds the bounds. assimp is timed inside its one call: once only reading, and once also doing the like.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# aiProcess_JoinIdenticalVertices, aiProcess_GenSmoothNormals and aiProcess_ForceGenNormals.
WELD_AND_SMOOTH = 0x2 | 0x40 | 0x20000000
ASSIMP = """
import ctypes, os, sys, time
library = ctypes.CDLL(sys.argv[1])
library.aiImportFile.restype = ctypes.c_void_p
start = time.perf_counter()
scene = library.aiImportFile(sys.argv[2].encode(), int(sys.argv[3]))
print(time.perf_counter() - start, flush=True)
os._exit(0 if scene else 1)
"""


def make_ring(triangles: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """A rippled torus, which is closed, as a scan or a print is."""
    around = int((triangles / 2) ** 0.5)
    along = -(-triangles // (2 * around))
    row, column = np.divmod(np.arange(along * around), around)
    u, v = row * 2 * np.pi / along, column * 2 * np.pi / around
    tube = 30 + np.sin(40 * u) * np.cos(25 * v)
    points = np.stack([(100 + tube * np.cos(v)) * np.cos(u), (100 + tube * np.cos(v)) * np.sin(u), tube * np.sin(v)], 1)
    a, b, c, d = ((row + i) % along * around + (column + k) % around for i, k in ((0, 0), (1, 0), (1, 1), (0, 1)))
    return points.astype(np.float32), np.stack([a, b, c, a, c, d], 1).reshape(-1, 3).astype(np.int32)


def write_models(folder: Path, triangles: int) -> None:
    points, faces = make_ring(triangles)
    facets = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = points[faces]
    (folder / "ring.stl").write_bytes(bytes(80) + len(faces).to_bytes(4, "little") + facets.tobytes())

    rows = np.zeros(len(faces), [("count", "u1"), ("corners", "<i4", 3)])
    rows["count"], rows["corners"] = 3, faces
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    (folder / "ring.ply").write_bytes(header.encode() + points.tobytes() + rows.tobytes())

    with (folder / "ring.obj").open("w") as file:
        for line, table in (("v %.6f %.6f %.6f\n", points), ("f %d %d %d\n", faces + 1)):
            for part in np.array_split(table, 100):
                file.write(line * len(part) % tuple(part.ravel().tolist()))


def measure(command: list[str], times_itself: bool) -> tuple[float, float]:
    """Seconds, and the peak of memory in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed on {command[-2]}")
    return float(output) if times_itself else time.perf_counter() - start, usage.ru_maxrss / 1024


def compare(path: Path, options: argparse.Namespace) -> Iterator[tuple[float, float]]:
    """The best of the rounds, for Diorama and for assimp's two ways. They take turns."""
    commands = [[options.diorama, "info", str(path), "--json"]]
    commands += [
        [sys.executable, "-c", ASSIMP, options.assimp, str(path), str(flags)] for flags in (0, WELD_AND_SMOOTH)
    ]
    rounds = [[measure(command, index > 0) for index, command in enumerate(commands)] for _ in range(options.rounds)]
    return (min(results) for results in zip(*rounds, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--diorama", default="build/bin/diorama")
    parser.add_argument("--assimp", default=".deps/assimp/lib/libassimp.so")
    parser.add_argument("--triangles", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--write", type=Path, help="only write the first size's files into this folder")
    options = parser.parse_args()
    if options.write:
        return write_models(options.write, options.triangles[0])
    print(
        "| Triangles | File | Diorama | assimp, only reading | assimp, welding and smoothing |\n|---|---|---|---|---|"
    )
    for triangles in options.triangles:
        with tempfile.TemporaryDirectory() as folder:
            # In a process of its own, since a child's peak of memory starts from its parent's.
            subprocess.run([sys.executable, __file__, "--write", folder, "--triangles", str(triangles)], check=True)
            for kind in ("STL", "PLY", "OBJ"):
                results = compare(Path(folder, f"ring.{kind.lower()}"), options)
                cells = " | ".join(f"{seconds:.2f} s, {memory:,.0f} MiB" for seconds, memory in results)
                print(f"| {triangles:,} | {kind} | {cells} |", flush=True)
    return None


if __name__ == "__main__":
    main()
