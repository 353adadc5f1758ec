"""Draws the table that run.py wrote, as bars on a logarithmic scale: chart.py TABLE OUT.svg."""

import csv
import math
import sys
from collections.abc import Iterator
from pathlib import Path

NAMES = {"diorama": "Diorama", "diorama-by-hand": "Diorama, by hand", "diorama-own-shader": "Diorama, own shader"}
NAMES |= {"floor": "bare webgpu.h", "bevy": "Bevy", "three": "three.js", "vgpu": "vgpu"}
WORKLOADS = ["swarm", "sparse", "objects", "city", "crowd", "parts", "scan"]
WIDTH, LEFT, DECADE, BAR, GAP = 780, 240, 150, 18, 12

Times = dict[str, float]


def read_largest(table: Path) -> dict[tuple[str, int], Times]:
    """The milliseconds of each subject, at each workload's largest size."""
    with table.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["subject"] in NAMES]
    sizes = {row["workload"]: row["n"] for row in rows if row["workload"] in WORKLOADS}
    return {
        (name, int(n)): {r["subject"]: float(r["median"]) for r in rows if (r["workload"], r["n"]) == (name, n)}
        for name, n in sizes.items()
    }


def bars(workload: str, n: int, times: Times, top: int) -> Iterator[str]:
    yield f'<text x="12" y="{top + 13}" font-weight="bold">{workload}</text>'
    yield f'<text x="12" y="{top + 13 + BAR}" fill="#666">{n:,}</text>'
    for index, subject in enumerate(sorted(times, key=times.__getitem__)):
        y, length = top + index * BAR, max(DECADE * math.log10(times[subject]), 1)
        color = "#d9480f" if subject.startswith("diorama") else "#adb5bd"
        yield f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{NAMES[subject]}</text>'
        yield f'<rect x="{LEFT}" y="{y + 2}" width="{length:.0f}" height="{BAR - 4}" fill="{color}"/>'
        yield f'<text x="{LEFT + length + 6:.0f}" y="{y + 13}">{times[subject]:,.{int(times[subject] < 100)}f}</text>'


def axis(bottom: int) -> Iterator[str]:
    for power in range(4):
        x = LEFT + power * DECADE
        yield f'<path d="M{x} 6V{bottom}" stroke="#e9ecef"/>'
        yield f'<text x="{x}" y="{bottom + 14}" text-anchor="middle" fill="#666">{10**power:,} ms</text>'


def main(table: str, out: str) -> None:
    shapes, top = list[str](), GAP
    for (workload, n), times in read_largest(Path(table)).items():
        shapes += bars(workload, n, times, top)
        top += max(len(times), 2) * BAR + GAP
    size = f'width="{WIDTH}" height="{top + 24}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    lines = [head, f'<rect {size} fill="white"/>', *axis(top), *shapes, "</svg>\n"]
    Path(out).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
