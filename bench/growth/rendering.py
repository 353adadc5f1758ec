"""How the command's processor time and peak memory grow from a usual job to one of ten times its size.

Every run starts with a copy of one shader cache, which a small job of the same kind has filled. So the renderer's own
shaders are compiled already, and what the driver compiles for each new size of texture is counted.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import models

Arguments = list[str | Path]
Workload = Callable[[Path, int], Arguments]  # writes its files into a folder, and returns the command's arguments
TINY = ["--size", "16x16", "--samples", "1"]


def maps(side: int, bits: int, folder: Path, count: int) -> Arguments:
    model = models.textured_parts(folder / "model.glb", [models.png(side, side, i, bits) for i in range(count)])
    return ["render", model, "-o", folder / "out.png", *TINY]


def parts(write: Callable[[Path, int], Path], folder: Path, count: int) -> Arguments:
    return ["render", write(folder / "model.glb", count), "-o", folder / "out.png"]


def map_sizes(least_width: int, folder: Path, count: int) -> Arguments:
    (folder / "models").mkdir()
    for i in range(count):
        models.textured_parts(folder / f"models/{i}.glb", [models.png(least_width + i % 20, 90 + i // 20, i)])
    return ["batch", folder / "models", "--out-dir", folder / "out", "--size", "32x32"]


def picture_sizes(folder: Path, count: int) -> Arguments:
    views = folder / "views.json"
    camera = {"eye": [3, 3, 4], "target": [1, 1, 0]}
    views.write_text(json.dumps([camera | {"width": 40 + i % 20, "height": 40 + i // 20} for i in range(count)]))
    return ["render", models.instances(folder / "model.glb", 4), "--views", views, "-o", folder / "out.png"]


WORKLOADS: dict[str, tuple[Workload, list[int]]] = {
    "maps": (partial(maps, 64, 8), [500, 5000]),
    "maps-16-bit": (partial(maps, 64, 16), [200, 2000]),
    "instances": (partial(parts, models.instances), [4200, 10000, 100000]),
    "parts": (partial(parts, models.distinct_parts), [4200, 10000, 100000]),
    "map-sizes": (partial(map_sizes, 100), [40, 400]),
    "wide-map-sizes": (partial(map_sizes, 1100), [40, 400]),
    "picture-sizes": (picture_sizes, [40, 400]),
}


def measure(program: Path, workload: Workload, count: int, cache: Path) -> tuple[float, float]:
    """The processor seconds of the command and its children, and the peak resident MiB of the largest of them."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        # A child's peak starts at its parent's size, so another process writes the files.
        with ProcessPoolExecutor(1) as writer:
            command = [program, *writer.submit(workload, Path(folder), count).result()]
        environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
        with subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read().decode(errors='replace')}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report(program: Path, name: str, counts: list[int] | None) -> None:
    workload, usual_counts = WORKLOADS[name]
    with tempfile.TemporaryDirectory() as caches:
        warm = Path(caches, "warm")
        warm.mkdir()
        measure(program, workload, 4, warm)
        for run, count in enumerate(counts or usual_counts):
            seconds, mebibytes = measure(program, workload, count, shutil.copytree(warm, Path(caches, str(run))))
            print(f"{name}\t{count}\t{seconds:.2f}\t{mebibytes:.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the diorama command")
    parser.add_argument("--only", nargs="+", choices=list(WORKLOADS), default=list(WORKLOADS))
    parser.add_argument("--counts", nargs="+", type=int, help="in place of each workload's own")
    options = parser.parse_args()
    print("workload\tn\tseconds\tpeak MiB")
    for name in options.only:
        report(options.program, name, options.counts)


if __name__ == "__main__":
    main()
