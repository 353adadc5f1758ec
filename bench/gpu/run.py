"""Runs every subject on every workload, checks that they drew alike, and writes a table of milliseconds a frame.

A subject is a process: COMMAND WORKLOAD FOLDER MOVED. It answers each line of its input with a line of one number.
"draw FIRST COUNT" draws those frames, two in flight, and waits for the last: the seconds in all. "cpu FIRST COUNT"
waits after each frame: the seconds outside those waits. "save 0 0" writes FOLDER/picture.rgba. "memory 0 0" gives the
bytes that it has asked for, here and on the device, and "uploads 0 0" those that it has sent there. "cameras 0 COUNT"
has each later frame drawn from that many. "passes FIRST COUNT" draws, and writes FOLDER/passes.tsv. Only Diorama is
asked more than "draw" and "save".
"""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import workloads
from numpy.typing import NDArray
from PIL import Image

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT = 1920, 1080
CASES = [("swarm", 100_000), ("swarm", 1_000_000), ("sparse", 1_000_000), ("objects", 10_000)]
CASES += [("city", 100_000), ("city", 1_000_000), ("crowd", 1_000), ("parts", 50_000), ("scan", 30_000_000)]
SMALL_CASES = [("swarm", 10_000), ("sparse", 10_000), ("objects", 500), ("city", 2_500), ("crowd", 25)]
SMALL_CASES += [("parts", 5_000), ("scan", 3_000_000)]
# The others take part in every workload.
ONLY_IN = {
    "floor": {"swarm", "sparse"},
    "meshlets": {"parts", "scan"},  # Bevy's. They take minutes to make, so --subjects must name them.
    "vgpu": {"swarm", "sparse"},
    "diorama-own-shader": {"swarm", "sparse"},
    "diorama-full-detail": {"city", "scan"},
    "diorama-real-time": {"city", "crowd"},
    "diorama-forward": {"objects", "city", "crowd", "parts", "scan"},
}
LOAD_FILES = {"diorama", "three"}  # Bevy is given `parts` as arrays
LEAST_AGREEMENT = 0.9
LEAST_DETAIL_DB = {"city": 35, "scan": 40}
CITY_FRAMES = 600
LEAD_IN_MILLISECONDS = 300  # an idle H200 takes 250 to raise its clock

Picture = NDArray[np.int16]
Row = tuple[str, int, str, float, str]


class Subject:
    def __init__(self, name: str, process: "subprocess.Popen[bytes]", folder: Path) -> None:
        self.name, self.process, self.folder = name, process, folder
        self.frame = 0
        self.milliseconds: list[float] = []

    def ask(self, request: str, first: int = 0, count: int = 0) -> float:
        """The process is stopped between requests, since Dawn keeps a core busy while Node waits for input."""
        assert self.process.stdin and self.process.stdout
        self.process.send_signal(signal.SIGCONT)
        with suppress(BrokenPipeError):
            self.process.stdin.write(f"{request} {first} {count}\n".encode())
        answer = self.process.stdout.readline() or sys.exit(f"{self.name} has ended with status {self.process.wait()}")
        self.process.send_signal(signal.SIGSTOP)
        return float(answer)

    def advance(self, count: int, request: str = "draw") -> float:
        """Milliseconds a frame."""
        self.frame += count
        return 1000 * self.ask(request, self.frame - count, count) / count

    def picture_of(self, frame: int) -> Picture:
        for _ in range(3):  # some subjects show a frame late
            self.ask("draw", frame, 1)
        self.ask("save")
        return np.fromfile(self.folder / "picture.rgba", np.uint8).reshape(HEIGHT, WIDTH, 4)[..., :3].astype(np.int16)


def agreement(a: Picture, b: Picture) -> float:
    """Of the pixels that either has drawn, the share whose colours are within an eighth of the range."""
    drawn = (a + b).any(axis=2)
    return float((np.abs(a - b).max(axis=2) <= 32)[drawn].mean()) if drawn.any() else 0


def decibels(a: Picture, b: Picture) -> float:
    return float(10 * np.log10(255**2 / max(np.mean((a - b).astype(float) ** 2), 1e-9)))


def compare_pictures(subjects: list[Subject], label: str, out: Path) -> list[str]:
    """Returns what is wrong."""
    faults, reference = [], None
    for subject in subjects:
        subject.advance(4)
        picture = subject.picture_of(subject.frame - 1)
        Image.fromarray(picture.astype(np.uint8)).save(out / f"{label}-{subject.name}.jpg", quality=90)
        reference = picture if reference is None else reference
        has_other_light = subject.name == "diorama-real-time"
        if (share := agreement(picture, reference)) < LEAST_AGREEMENT and not has_other_light:
            faults.append(f"{label}: only {share:.0%} of {subject.name}'s picture is like {subjects[0].name}'s")
    return faults


def time_in_turns(subjects: list[Subject], rounds: int, seconds: float) -> None:
    counts = [min(max(round(1000 * seconds / subject.advance(2)), 3), CITY_FRAMES) for subject in subjects]
    for _ in range(rounds):
        for subject, count in zip(subjects, counts, strict=True):
            lead_in = 0.0  # uncounted, while clocks and caches recover from the others' turns
            while count >= 5 and lead_in < LEAD_IN_MILLISECONDS:
                lead_in += subject.advance(count // 5) * (count // 5)
            subject.milliseconds.append(subject.advance(count))


def pass_times(subject: Subject, workload: str, n: int, frames: int) -> Iterator[Row]:
    subject.ask("passes", subject.frame, frames)
    for line in (subject.folder / "passes.tsv").read_text(encoding="utf-8").splitlines():
        name, seconds = line.split("\t")
        yield f"{workload}: {name}", n, subject.name, 1000 * float(seconds) / frames, "ms"


def commands(options: argparse.Namespace) -> dict[str, list[str]]:
    return {
        "diorama": [f"{options.bin}/bench-gpu-diorama"],
        "diorama-own-shader": ["env", "OWN_SHADER=1", f"{options.bin}/bench-gpu-diorama"],
        "diorama-full-detail": ["env", "FULL_DETAIL=1", f"{options.bin}/bench-gpu-diorama"],
        "diorama-by-hand": ["env", "BY_HAND=1", f"{options.bin}/bench-gpu-diorama"],
        "diorama-forward": ["env", "FORWARD=1", f"{options.bin}/bench-gpu-diorama"],
        "diorama-real-time": ["env", "REAL_TIME=1", f"{options.bin}/bench-gpu-diorama"],
        "floor": [f"{options.bin}/bench-gpu-floor"],
        "vgpu": ["node", "--max-old-space-size=8192", str(HERE / "vgpu.js")],
        "three": ["node", "--max-old-space-size=8192", str(HERE / "three.js")],
        "bevy": [f"{options.bin}/bench-gpu-bevy"],
        "meshlets": ["env", "MESHLETS=1", f"{options.bin}/bench-gpu-bevy"],
    }


def start(stack: ExitStack, workload: str, n: int, options: argparse.Namespace) -> Iterator[Subject]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    moved = workloads.write(workload, n, options.character, folder)
    for name, command in commands(options).items():
        if name.split("-")[0] in options.subjects and workload in ONLY_IN.get(name, {workload}):
            arguments = [*command, workload, str(folder), str(moved)]
            process = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
            stack.enter_context(process)
            stack.callback(process.send_signal, signal.SIGCONT)  # or it would never see its input end
            yield Subject(name, process, folder)


def eight_cameras(ours: Subject, n: int) -> Iterator[Row]:
    """Memory, and all uploads since the start, as multiples of what they were with one camera."""
    memory, uploads = ours.ask("memory"), ours.ask("uploads")
    ours.ask("cameras", 0, 8)
    ours.advance(3)
    yield "city-8-cameras-memory", n, ours.name, ours.ask("memory") / memory, "times"
    yield "city-8-cameras-uploads", n, ours.name, ours.ask("uploads") / uploads, "times"
    yield "city-8-cameras", n, ours.name, ours.advance(10), "ms"


def first_pictures(subjects: list[Subject], workload: str, n: int) -> Iterator[Row]:
    """The processor time and peak memory of each process, its driver included, from its start to its first frame."""
    for subject in subjects:
        subject.advance(1)
        if subject.name not in LOAD_FILES:
            continue
        process = Path(f"/proc/{subject.process.pid}")
        ticks = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:13]))
        peak = (process / "status").read_text().partition("VmHWM:")[2].split()[0]
        yield f"{workload}-first-picture", n, subject.name, ticks / os.sysconf("SC_CLK_TCK"), "s"
        yield f"{workload}-first-picture-memory", n, subject.name, int(peak) / 1024, "MiB"


def measure(workload: str, n: int, options: argparse.Namespace, faults: list[str]) -> Iterator[Row]:
    with ExitStack() as stack:
        subjects = list(start(stack, workload, n, options))
        if workload in ("parts", "scan"):
            yield from first_pictures(subjects, workload, n)
        faults += compare_pictures(subjects, f"{workload}-{n}", options.out.parent)
        time_in_turns(subjects, options.rounds, options.seconds)
        for subject in subjects:
            yield workload, n, subject.name, statistics.median(subject.milliseconds), "ms"
            if options.passes and subject.name.startswith("diorama"):
                yield from pass_times(subject, workload, n, 20)
        if subjects[0].name != "diorama":
            return
        ours = subjects[0]
        yield f"{workload}-cpu", n, ours.name, statistics.median(ours.advance(5, "cpu") for _ in range(9)), "ms"
        yield f"{workload}-memory", n, ours.name, ours.ask("memory") / n, "bytes"
        if workload in LEAST_DETAIL_DB:
            frames = range(0, CITY_FRAMES, CITY_FRAMES // 8)
            worst = min(decibels(ours.picture_of(frame), subjects[1].picture_of(frame)) for frame in frames)
            yield f"{workload}-detail", n, ours.name, worst, "dB"
            if worst < LEAST_DETAIL_DB[workload]:
                faults.append(f"{workload}-{n}: levels of detail give {worst:.1f} dB")
        if workload == "city":
            yield from eight_cameras(ours, n)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="the table; the pictures go beside it")
    parser.add_argument("--bin", required=True, help="the folder of the compiled subjects")
    parser.add_argument("--environment", type=Path, help="with --small, the peers use the lavapipe that it holds")
    parser.add_argument("--character", type=Path, required=True, help="a skinned, animated GLB about 1.5 high")
    parser.add_argument("--small", action="store_true", help="sizes for a machine with no GPU")
    parser.add_argument("--workloads", nargs="+", default=[name for name, _ in CASES], help="NAME or NAME-N")
    parser.add_argument("--subjects", nargs="+", default=["diorama", "floor", "vgpu", "three", "bevy"])
    parser.add_argument("--passes", action="store_true", help="also the GPU's time in each of Diorama's passes")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1, help="of each subject's turn, which is at least 3 frames")
    return parser.parse_args()


def prepare(options: argparse.Namespace) -> None:
    """Makes the table's folder, and for small sizes gives the peers the environment's lavapipe."""
    options.out.parent.mkdir(parents=True, exist_ok=True)
    if options.small and options.environment:
        os.environ["VK_DRIVER_FILES"] = str(next(options.environment.glob("share/vulkan/icd.d/lvp_icd*.json")))
        os.environ["LD_LIBRARY_PATH"] = str(options.environment / "lib")


def main() -> int:
    options = read_options()
    prepare(options)
    lines, faults = ["workload\tn\tsubject\tmedian\tunit"], list[str]()
    for workload, n in SMALL_CASES if options.small else CASES:
        if workload not in options.workloads and f"{workload}-{n}" not in options.workloads:
            continue
        if workload == "crowd" and not options.character.exists():
            print(f"crowd is left out, as there is no {options.character}", file=sys.stderr)
            continue
        for row in measure(workload, n, options, faults):
            lines.append("{}\t{}\t{}\t{:.3f}\t{}".format(*row))
            print(lines[-1], flush=True)
    options.out.write_text("\n".join(lines) + "\n", encoding="utf-8")
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
