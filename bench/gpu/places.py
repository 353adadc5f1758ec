"""Times the real-time preset on a walk through each place, beside Bevy, and scores both against path-traced pictures.

The camera backs up to the view for 45 frames while it turns by 25 degrees. The time is of 1080p frames that go back
and forth along that walk. The score is the PSNR of its last frame, drawn at the size of the reference.

A subject is a process, COMMAND FOLDER MODEL PANORAMA, that answers the requests of run.py. Diorama also answers
"passes FIRST COUNT", by writing the GPU's seconds in each pass to FOLDER/passes.tsv.
"""

import argparse
import csv
import math
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from plain_glb import write_plain_glb
from run import HEIGHT, WIDTH, Row, Subject, decibels, pass_times, prepare, time_in_turns

WALK_FRAMES, TURN_DEGREES, STEP_BACK = 45, 25, 0.06
WARM_UP_FRAMES = 60  # histories have filled by then
View = dict[str, str]


def walk(view: View) -> NDArray[np.float32]:
    """The eye and the target of each frame: there, and back again."""
    eye, target = (np.array(view[key].split(","), float) for key in ("eye", "target"))
    ahead, poses = target - eye, []
    for left in np.linspace(1, 0, WALK_FRAMES):
        sin, cos = math.sin(math.radians(TURN_DEGREES * left)), math.cos(math.radians(TURN_DEGREES * left))
        at = eye + STEP_BACK * left * ahead
        poses.append([at, at + np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]) @ ahead])
    return np.array(poses + poses[-2:0:-1], np.float32)


def commands(options: argparse.Namespace) -> dict[str, list[str]]:
    ours = f"{options.bin}/bench-places-diorama"
    return {
        "diorama": [ours],
        "diorama-probes": ["env", "PROBES=1", ours],
        "diorama-forward": ["env", "FORWARD=1", ours],
        "diorama-deferred": ["env", "DEFERRED=1", ours],
        "bevy": [f"{options.bin}/bench-places-bevy"],
    }


def start(stack: ExitStack, view: View, size: tuple[int, int], options: argparse.Namespace) -> Iterator[Subject]:
    """Bevy comes last, since it reads the sky that Diorama has filtered."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    walk(view).tofile(folder / "cameras.f32")
    np.array([*size, view["fov"], view["exposure"]], np.float32).tofile(folder / "place.f32")
    model = options.places / view["model"]
    panorama = "none" if view["environment"] == "none" else str(options.places / view["environment"])
    if "bevy" in options.subjects:
        write_plain_glb(model, folder / "model.glb", options.environment)
    for name, command in commands(options).items():
        if name in options.subjects:
            arguments = [*command, str(folder), str(model), panorama]
            process = subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
            stack.enter_context(process)
            stack.callback(process.send_signal, signal.SIGCONT)  # or it would never see its input end
            subject = Subject(name, process, folder)
            subject.advance(1)
            yield subject


def score(view: View, options: argparse.Namespace) -> Iterator[Row]:
    with Image.open(options.places / "references" / f"{view['name']}.webp") as image:
        reference = np.asarray(image.convert("RGB"), np.int16)
    height, width, _ = reference.shape
    with ExitStack() as stack:
        for subject in start(stack, view, (width, height), options):
            subject.advance(WALK_FRAMES - 1)
            subject.ask("save")
            rgba = np.fromfile(subject.folder / "picture.rgba", np.uint8, 4 * width * height)
            picture = rgba.reshape(height, width, 4)[..., :3]
            Image.fromarray(picture).save(options.out.parent / f"{view['name']}-{subject.name}.png")
            yield (
                f"{view['name']}-score",
                width * height,
                subject.name,
                decibels(picture.astype(np.int16), reference),
                "dB",
            )


def measure(view: View, options: argparse.Namespace) -> Iterator[Row]:
    size = (WIDTH // 6, HEIGHT // 6) if options.small else (WIDTH, HEIGHT)
    frames, pixels = 4 if options.small else WARM_UP_FRAMES, size[0] * size[1]
    with ExitStack() as stack:
        subjects = list(start(stack, view, size, options))
        for subject in subjects:
            subject.advance(frames)
        time_in_turns(subjects, options.rounds, options.seconds)
        for subject in subjects:
            yield view["name"], pixels, subject.name, statistics.median(subject.milliseconds), "ms"
            if options.passes and subject.name != "bevy":
                yield from pass_times(subject, view["name"], pixels, frames)
    if not options.no_scores:
        yield from score(view, options)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="the table; the pictures go beside it")
    parser.add_argument("--bin", required=True, help="the folder of the compiled subjects")
    parser.add_argument("--places", type=Path, required=True, help="a folder with views.tsv and references/")
    parser.add_argument("--environment", type=Path, help="has meshoptimizer, and the lavapipe that --small gives Bevy")
    parser.add_argument("--small", action="store_true", help="times small pictures, for a machine with no GPU")
    parser.add_argument("--passes", action="store_true", help="also the GPU's time in each of Diorama's passes")
    parser.add_argument("--no-scores", action="store_true")
    parser.add_argument("--only", nargs="+", metavar="VIEW")
    parser.add_argument("--subjects", nargs="+", default=["diorama", "diorama-probes", "bevy"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=0.5, help="of each subject's turn, which is at least 3 frames")
    options = parser.parse_args()
    if not set(options.subjects) <= commands(options).keys() or options.subjects == ["bevy"]:
        parser.error(f"the subjects are {', '.join(commands(options))}, and bevy needs one of the others")
    if not (options.places / "views.tsv").exists():
        parser.error(f"{options.places} has no views.tsv")
    return options


def main() -> int:
    options = read_options()
    prepare(options)
    with (options.places / "views.tsv").open(encoding="utf-8") as file:
        views = [row for row in csv.DictReader(file, delimiter="\t") if row["name"] in (options.only or [row["name"]])]
    if not views:
        sys.exit("there is no such view")
    lines = ["workload\tn\tsubject\tmedian\tunit"]
    for view in views:
        for row in measure(view, options):
            lines.append("{}\t{}\t{}\t{:.3f}\t{}".format(*row))
            print(lines[-1], flush=True)
    options.out.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
