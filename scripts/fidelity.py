"""Scores `diorama render` against the path-traced pictures of Khronos's Render Fidelity suite.

A score is the PSNR in decibels, with both pictures over grey. The suite's pictures from three other rasterisers are
scored in the same way. It needs numpy, Pillow and `make test-data`.
"""

import argparse
import csv
import math
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
PEERS = ["filament", "model-viewer", "gltf-sample-viewer"]
GREY = 128

# What all of the scenarios have in common. The path tracers show the environment through glass even where the
# background is transparent, and encode with a plain power curve.
SUITE_FLAGS = "--up 0,1,0 --fov 45 --glass env --tone-map aces --exposure 1 --encoding gamma2.2"
ENVIRONMENT = "environments/lightroom_14b.hdr"

Picture = NDArray[np.int64]


@dataclass(frozen=True)
class Scenario:
    """A row of tests/data/fidelity.tsv."""

    name: str
    model: str
    size: str
    target: str
    theta: str  # degrees about +Y, from +Z
    phi: str  # degrees down from +Y
    radius: str
    background: str
    reference: str

    def eye(self) -> str:
        theta, phi = math.radians(float(self.theta)), math.radians(float(self.phi))
        outward = (math.sin(phi) * math.sin(theta), math.cos(phi), math.sin(phi) * math.cos(theta))
        pairs = zip(map(float, self.target.split(",")), outward, strict=True)
        return ",".join(f"{centre + float(self.radius) * step:.9f}" for centre, step in pairs)


def read_scenarios(names: list[str]) -> list[Scenario]:
    with (ROOT / "tests/data/fidelity.tsv").open(encoding="utf-8") as table:
        known = {row["name"]: Scenario(**row) for row in csv.DictReader(table, delimiter="\t")}
    for name in set(names) - set(known):
        sys.exit(f"{name} is no scenario; they are {', '.join(known)}")
    return [known[name] for name in names or known]


def flatten(path: Path) -> Picture:
    """The picture over grey, in its stored encoding and rounded down to whole steps."""
    with Image.open(path) as file:
        color, alpha = np.split(np.array(file.convert("RGBA"), np.int64), [3], axis=2)
    return np.array(GREY + (color - GREY) * alpha // 255, np.int64)


def psnr(picture: Picture, reference: Picture) -> float:
    rms = math.sqrt(np.square(picture - reference).mean())
    return 20 * math.log10(255 / rms) if rms else math.inf


def render(scenario: Scenario, corpus: Path, command: list[str], output: Path) -> Picture:
    flags = ["--size", scenario.size, "--eye", scenario.eye(), "--target", scenario.target, *SUITE_FLAGS.split()]
    flags += ["--env", str(corpus / ENVIRONMENT), "--background", scenario.background, "-o", str(output)]
    run = subprocess.run([*command, str(corpus / "gltf" / scenario.model), *flags], capture_output=True, check=False)
    if run.returncode:
        sys.exit(f"{scenario.name} did not render: {run.stderr.decode(errors='replace').strip()}")
    return flatten(output)


def scores_of(scenario: Scenario, corpus: Path, ours: Picture) -> list[float]:
    """Ours, each peer's, and the best of the peers'."""
    folder = corpus / "fidelity/goldens" / scenario.name
    reference = flatten(folder / f"{scenario.reference}.webp")
    peers = [psnr(flatten(folder / f"{peer}.webp"), reference) for peer in PEERS]
    return [psnr(ours, reference), *peers, max(peers)]


def print_row(name: str, cells: list[str]) -> None:
    print(name.ljust(26), *(cell.rjust(18) for cell in cells), flush=True)


def print_scores(name: str, scores: list[float]) -> None:
    print_row(name, [f"{score:.2f}" for score in scores])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", help="by default, all of them")
    parser.add_argument("--data", type=Path, default=ROOT / "test-data", help="the folder of `make test-data`")
    parser.add_argument("--diorama", default=str(ROOT / "build/bin/diorama"), help="the program")
    parser.add_argument("--renderer", default="forward", help="forward, deferred or trace")
    parser.add_argument("--samples", help="by default, as many as the program chooses")
    parser.add_argument("--pictures", type=Path, help="a folder to keep our pictures in")
    parser.add_argument("--at-least", type=float, default=0, metavar="DB", help="fail if our mean is lower")
    parser.add_argument("--beat-peers", action="store_true", help="fail if our mean is below that of the best peers")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    scenarios, corpus = read_scenarios(options.scenarios), options.data / "corpus"
    if not (corpus / ENVIRONMENT).is_file():
        sys.exit(f"{options.data} does not hold the test data; run `make test-data`")
    command = [options.diorama, "render", "--renderer", options.renderer]
    command += ["--samples", options.samples] if options.samples else []
    rows = []
    print_row("scenario", ["diorama", *PEERS, "best of these"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.pictures or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for scenario in scenarios:
            rows.append(scores_of(scenario, corpus, render(scenario, corpus, command, folder / f"{scenario.name}.png")))
            print_scores(scenario.name, rows[-1])
    means = [fmean(column) for column in zip(*rows, strict=True)]
    print_scores(f"mean of {len(rows)}", means)
    least = max(options.at_least, means[-1] if options.beat_peers else 0)
    if means[0] < least:
        sys.exit(f"the mean of {means[0]:.2f} dB is below {least:.2f}")


if __name__ == "__main__":
    main()
