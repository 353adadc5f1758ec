"""vase.py FOLDER: writes vase.obj and vase.mtl there, as a model to try docs/guide-viewer.md with."""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

HEIGHT = 0.3  # metres
ROWS, COLUMNS = 60, 64
GOLD_ROWS = {28, 29, 30, 31, 58, 59}
MATERIALS = """newmtl Glaze
Kd 0.02 0.1 0.45
Pr 0.15
Pm 0

newmtl Gold
Kd 1 0.72 0.3
Pr 0.3
Pm 1
"""


def radius_at(share: float) -> float:
    """A foot, a belly, a neck and a flared lip, as `share` of the height goes from 0 to 1."""
    return 0.066 + 0.034 * math.sin(6.6 * share - 0.7)


def vertices() -> Iterator[str]:
    for row in range(ROWS + 1):
        radius = radius_at(row / ROWS)
        for column in range(COLUMNS):
            angle = 2 * math.pi * column / COLUMNS
            yield f"v {radius * math.sin(angle):.5f} {HEIGHT * row / ROWS:.5f} {radius * math.cos(angle):.5f}"


def faces() -> Iterator[str]:
    """OBJ counts vertices from 1. The first face is the base."""
    yield "usemtl Glaze"
    yield "f " + " ".join(str(COLUMNS - column) for column in range(COLUMNS))
    for row in range(ROWS):
        yield "usemtl Gold" if row in GOLD_ROWS else "usemtl Glaze"
        for column in range(COLUMNS):
            left, right = (1 + row * COLUMNS + each % COLUMNS for each in (column, column + 1))
            yield f"f {left} {right} {right + COLUMNS} {left + COLUMNS}"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    (folder / "vase.mtl").write_text(MATERIALS, encoding="utf-8")
    (folder / "vase.obj").write_text("\n".join(["mtllib vase.mtl", *vertices(), *faces(), ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
