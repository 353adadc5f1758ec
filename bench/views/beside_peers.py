"""Milliseconds for each of many small views, from an array of poses in Python to pictures in the host's memory. Each
subject runs in a process of its own. No time includes loading or compiling. A sheet of each one's views is saved too.
"""

import argparse
import concurrent.futures
import multiprocessing
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import diorama
import numpy as np
from view_peers import MujocoWarp, Pyrender
from view_workloads import WORKLOADS, Array, Subject, Workload

ROUNDS = 5
CPU_VIEWS = 16
MOST_SINGLE_VIEWS = 256  # for subjects that draw one at a time
CHECKED_VIEWS = 8


class Diorama:
    """The cameras are made within the time, and the arrays are used again, as the peers' are."""

    def __init__(self, workload: Workload, corpus: Path, count: int) -> None:
        self.workload, self.renderer, self.scene = workload, diorama.Renderer(), diorama.Scene()
        self.device = self.renderer.adapter.name
        self.scene.add(diorama.load(corpus / workload.model))
        if workload.panorama != "studio":
            self.scene.environment = diorama.Environment(corpus / workload.panorama) if workload.panorama else None
        self.arrays: diorama.Pictures | None = None

    def render(self, poses: Array, out: diorama.Pictures | None) -> diorama.Pictures:
        work = self.workload
        cameras = diorama.Camera.many(work.intrinsics(), poses, (work.side, work.side), "opengl")
        return self.renderer.render(
            self.scene,
            cameras,
            ("color", "depth") if work.has_depth else ("color",),
            out=out,
            samples=1,
            exposure=work.exposure,
        )

    def draw(self, poses: Array) -> tuple[Array, Array | None]:
        self.arrays = self.render(poses, self.arrays)
        return self.arrays["color"], self.arrays.get("depth")


class DioramaOneByOne(Diorama):
    def draw(self, poses: Array) -> tuple[Array, Array | None]:
        views = [self.render(pose[None], None) for pose in poses]
        depth = np.concatenate([view["depth"] for view in views]) if self.workload.has_depth else None
        return np.concatenate([view["color"] for view in views]), depth


SUBJECTS: dict[str, Callable[[Workload, Path, int], Subject]] = {
    "diorama": Diorama,
    "diorama-one-by-one": DioramaOneByOne,
    "mujoco-warp": MujocoWarp,
    "pyrender": Pyrender,
}


class Result(NamedTuple):
    device: str
    ms: float  # for a view: the median
    processor_ms: float  # of all threads, which other work on the machine disturbs less
    color: Array  # of some views that are the same for every subject
    depth: Array | None


def measure(name: str, workload: Workload, corpus: Path, count: int) -> Result:
    subject, poses = SUBJECTS[name](workload, corpus, count), workload.cameras(count)
    seconds = []
    for _ in range(1 + ROUNDS):
        start = time.perf_counter(), time.process_time()
        color, depth = subject.draw(poses)
        seconds.append(np.subtract((time.perf_counter(), time.process_time()), start))
    some = slice(None, None, count // CHECKED_VIEWS)
    ms, processor_ms = np.median(seconds[1:], axis=0) * 1e3 / count
    return Result(subject.device, ms, processor_ms, color[some], None if depth is None else depth[some])


def agreement(name: str, ours: Result, theirs: Result) -> float | None:
    """The share of pixels with the batch's colour, or for a peer with its depth."""
    if name.startswith("diorama"):
        return float((np.abs(ours.color.astype(int) - theirs.color).max(axis=-1) <= 1).mean())
    if ours.depth is None or theirs.depth is None:
        return None
    return float(np.isclose(theirs.depth, ours.depth, rtol=0.01)[ours.depth > 0].mean())


def run_workload(title: str, subjects: list[str], corpus: Path, views: int, folder: Path) -> list[str]:
    rows, ours = [], None
    for name in subjects:
        count = views if name in ("diorama", "mujoco-warp") else min(views, MOST_SINGLE_VIEWS)
        with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            try:
                result = process.submit(measure, name, WORKLOADS[title], corpus, count).result()
            except Exception as error:
                if name.startswith("diorama"):
                    raise
                print(f"{title}: {name} does not run here: {error!r}", file=sys.stderr)
                continue
        ours = ours or result
        share = agreement(name, ours, result)
        agrees = "" if share is None else f", {share:.1%} of pixels agree"
        times = f"{result.ms:.4g} ms ({result.processor_ms:.4g} of the CPU), {1e3 / result.ms:,.0f} views a second"
        print(f"{title}: {name} on {result.device}: {times}{agrees}", flush=True)
        if name.startswith("diorama") and share is not None and share < 0.999:
            sys.exit("Single pictures differ from the batch's.")
        diorama.Pictures(color=result.color).sheet().save(folder / f"views-{title}-{name}.png")
        rows.append(f"{title}\t{count}\t{name}\t{result.ms:.5g}\tms\n")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--beside", nargs="*", choices=list(SUBJECTS)[1:], default=list(SUBJECTS)[1:])
    given = parser.parse_args()
    is_cpu = diorama.adapters()[0].type == "cpu"
    given.table.parent.mkdir(parents=True, exist_ok=True)
    rows = ["workload\tn\tsubject\tmedian\tunit\n"]
    for title in given.only:
        views = CPU_VIEWS if is_cpu else WORKLOADS[title].views
        rows += run_workload(title, ["diorama", *given.beside], given.corpus, views, given.table.parent)
    given.table.write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
