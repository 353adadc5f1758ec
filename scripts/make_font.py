"""make_font.py Inter-Regular.otf assets/inter-subset.otf: makes the built-in font. Needs fonttools and uharfbuzz.

It keeps the Latin, Greek and Cyrillic letters and the common signs. FreeType reads kerning only from the old `kern`
table, so that is made from what HarfBuzz does with each pair of the commonest characters.
"""

import itertools
import string
import sys

import uharfbuzz  # type: ignore[import-not-found]
from fontTools import subset, ttLib  # type: ignore[import-not-found]
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0  # type: ignore[import-not-found]

CHARACTERS = (
    "20-7e,a0-17f,218-21b,384-3ce,400-45f,490-491,2010-2027,2030-203a,20ac,2116,2122,2190-2195,2212,221e,2248,2260,"
    "2264-2265,25a0,25b2,25b6,25bc,25c0,25cf,2605-2606,2665,2713,2717"
)
KERNED = string.ascii_letters + string.digits + ".,:-/()'\""


def kerning(path: str) -> dict[tuple[int, int], int]:
    font = uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)))
    pairs = {}
    for first, second in itertools.product(KERNED, repeat=2):
        text = uharfbuzz.Buffer()
        text.add_str(first + second)
        text.guess_segment_properties()
        uharfbuzz.shape(font, text, {"liga": False, "calt": False})
        if change := text.glyph_positions[0].x_advance - font.get_glyph_h_advance(text.glyph_infos[0].codepoint):
            pairs[ord(first), ord(second)] = change
    return pairs


def main() -> None:
    source, result = sys.argv[1:]
    font = ttLib.TTFont(source, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, notdef_outline=True, name_IDs=["*"]))
    cutter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
    cutter.subset(font)
    names = font.getBestCmap()
    pairs = KernTable_format_0()
    pairs.coverage = 1  # horizontal
    pairs.kernTable = {(names[first], names[second]): change for (first, second), change in kerning(source).items()}
    font["kern"] = ttLib.newTable("kern")
    font["kern"].version, font["kern"].kernTables = 0, [pairs]
    font.save(result)


if __name__ == "__main__":
    main()
