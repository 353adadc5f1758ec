"""Fails if a file includes a header that its layer may not use. The table is the one in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A layer may include itself and the layers before it.
LAYERS = ["base", "scene", "simplify", "wgsl", "image", "gpu", "render", "model", "formats", "studio", "window"]
# These are clients of the public interface: the only private headers that they may use are their own and base's.
CLIENT_LAYERS = {"simplify", "render", "model", "studio", "window"}
PROGRAMS = ["cli", "examples", "bench", "web"]
WEBGPU_HEADERS = {"webgpu.h", "wgpu.h"}
WEBGPU_USERS = ("src/gpu/backend/wgpu/", "include/diorama/interop.h", "bench/")

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
PUBLIC_LAYER = re.compile(r"Layer: (\w+)\.")


def layer_of_public_header(name: str) -> str:
    found = PUBLIC_LAYER.search((ROOT / "include" / name).read_text(encoding="utf-8"))
    if not found or found[1] not in LAYERS:
        sys.exit(f"include/{name}: its first comment must name its layer, as in 'Layer: scene.'")
    return found[1]


def complaint(path: str, header: str) -> str | None:
    if header in WEBGPU_HEADERS:
        return None if path.startswith(WEBGPU_USERS) else "only the wgpu back end and interop.h may"
    if "../" in header and not path.startswith(tuple(PROGRAMS)):
        return "name headers from the top of src/"
    folder = header.removeprefix("../").removeprefix("src/").split("/")[0]
    is_private = "/" in header and folder in LAYERS
    if not is_private and folder != "diorama":
        return None
    if is_private and not path.startswith("src/"):
        return "only the library may use private headers"
    if path.startswith("src/"):
        own = path.split("/")[1]
    elif path.startswith("include/"):
        own = layer_of_public_header(path.removeprefix("include/"))
    else:
        return None
    theirs = folder if is_private else layer_of_public_header(header)
    if LAYERS.index(theirs) > LAYERS.index(own):
        return f"{own} lies below {theirs}"
    if is_private and own in CLIENT_LAYERS and theirs not in (own, "base"):
        return f"{own} uses {theirs} through its public headers"
    return None


def sources() -> Iterator[Path]:
    for folder in ["include", "src", *PROGRAMS]:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in {".c", ".h", ".cpp", ".m"} and "node_modules" not in path.parts:
                yield path


def main() -> int:
    failures = 0
    for source in sources():
        path = source.relative_to(ROOT).as_posix()
        for header in INCLUDE.findall(source.read_text(encoding="utf-8")):
            if reason := complaint(path, header):
                print(f"{path}: may not include {header}: {reason}", file=sys.stderr)
                failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
