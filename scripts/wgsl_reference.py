"""wgsl_reference.py [--check]: writes docs/wgsl-reference.md from the modules that users may import, or checks it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/wgsl-reference.md"
PUBLIC = [
    "std/*.wgsl",
    "std/noise/perlin.wgsl",
    "std/noise/simplex.wgsl",
    "render/hook.wgsl",
    "render/behind.wgsl",
    "render/particle.wgsl",
    "render/pass.wgsl",
    "pbr/*.wgsl",
]
INTRODUCTION = """# WGSL reference

Diorama's shader library: every function, struct and constant that your own shader or
[material hook](effects.md#custom-materials) can import, from noise and tone maps to the PBR lighting model.
[WGSL](wgsl.md) explains imports. `scripts/wgsl_reference.py` writes this page from the modules in `shaders/`.
"""

# A comment, and then a whole struct, a function up to its body, or any other declaration up to the end of its line.
EXPORT = re.compile(r"^((?://.*\n)*)export (struct [^{]*\{(?s:.*?)^\}|fn [^{]*?(?= *\{)|.*)", re.MULTILINE)


def name_of(path: Path) -> str:
    return "diorama/" + path.relative_to(ROOT / "shaders").with_suffix("").as_posix().removeprefix("std/")


def declarations(source: str) -> Iterator[str]:
    """Those that lie apart in the source have a blank line between them if either is more than one line."""
    last, last_end = "", 0
    for found in EXPORT.finditer(source):
        text = found[1] + found[2]
        is_apart = "\n\n" in source[last_end : found.start()] and "\n" in text + last
        yield ("\n" if last and is_apart else "") + text
        last, last_end = text, found.end()


def section(path: Path) -> str:
    source = path.read_text(encoding="utf-8")
    opening = re.match(r"(//.*\n)+", source)
    if not opening:
        sys.exit(f"{path} does not start with a comment")
    summary = re.sub(r"^// ?", "", opening[0], flags=re.MULTILINE)
    return f"## {name_of(path)}\n\n{summary}\n```\n" + "\n".join(declarations(source)) + "\n```\n"


def page() -> str:
    paths = [path for pattern in PUBLIC for path in sorted(ROOT.glob(f"shaders/{pattern}"))]
    contents = "".join(f"- [`{name_of(path)}`](#{name_of(path).replace('/', '')})\n" for path in paths)
    return "\n".join([INTRODUCTION, contents, *map(section, paths)])


def main() -> None:
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(page(), encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != page():
        sys.exit(f"{PAGE.name} is out of date. Run scripts/wgsl_reference.py.")


if __name__ == "__main__":
    main()
