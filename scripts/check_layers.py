"""check_layers.py [ROOT]: fails if a file includes a header that it may not use. docs/architecture.md has the layers.

- A layer includes only those before it, and so does a folder of src/render.
- No folder includes another that includes it in turn, directly or through other headers.
- The system's headers are for src/base/platform alone, and each library's for the folders that wrap it.
- Programs use the public headers and their own.
"""

import graphlib
import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LAYERS = [
    "base",
    "scene",
    "simplify",
    "wgsl",
    "image",
    "gpu",
    "render",
    "raycast",
    "canvas",
    "model",
    "formats",
    "studio",
    "window",
]
# These are clients of the public interface. Beside their own, they may use the private headers of these layers only.
CLIENT_LAYERS = {
    "simplify": ["base"],
    "render": ["base"],
    "raycast": ["base"],
    "canvas": ["base"],
    "model": ["base"],
    "formats": ["base", "model"],  # a format fills the model's builder
    "studio": ["base"],
    "window": ["base"],
}
RENDER_FOLDERS = ["browser", "core", "environment", "sky", "input", "store", "scene", "view", "draw", "passes", "cast"]
PROGRAMS = ["cli", "web", "examples", "bench"]
# These run wherever the library does, so they reach the system through it.
PORTABLE_FOLDERS = ("include/", "src/", "cli/", "web/")
PLATFORM_FOLDER = "src/base/platform/"

# ISO C less <signal.h> and <threads.h>, which differ between systems, and the compiler's own.
STANDARD_HEADER = re.compile(
    r"(assert|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|string|time|wchar|immintrin|arm_neon"
    r"|std(align|arg|atomic|bool|def|int|io|lib))\.h|[a-z_]+"  # C++'s have no ending
)
# For each library, its headers and who may include them.
LIBRARIES = {
    r"(png|jpeglib|jerror|openexr|zstd|zstd_errors)\.h|(webp|dav1d)/.*": ("src/image/",),
    r"libdeflate\.h": ("src/image/", "src/formats/"),
    r"meshoptimizer\.h": ("src/simplify/", "src/formats/"),
    r"draco/.*|(ufbx|expat)\.h": ("src/formats/",),
    r"jansson\.h": ("src/formats/", "cli/"),
    r"(webgpu|wgpu)\.h": ("src/gpu/backend/wgpu/", "include/diorama/interop.h"),
    r"freetype/.*": ("src/canvas/font.c",),
    r"GLES3/.*": ("src/gpu/backend/gles/",),
    r"GLFW/.*": ("src/window/",),
}

INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include|import)[ \t]*(["<])([^">]+)[">]', re.MULTILINE)
PUBLIC_LAYER = re.compile(r"Layer:(?:\s|//)+(\w+)\.")

# The text of each C file, by its path from the root.
Tree = dict[str, str]


@dataclass(frozen=True)
class Include:
    source: str
    name: str  # as it is written
    header: str | None  # its path, if it is one of the project's

    def __str__(self) -> str:
        return f"{self.source} includes {self.name}"


def read_tree(root: Path) -> Tree:
    paths = (path for folder in ["include", "src", *PROGRAMS] for path in sorted((root / folder).rglob("*")))
    return {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
        for path in paths
        if path.suffix in {".c", ".h", ".cpp", ".m", ".inc"} and "node_modules" not in path.parts
    }


def resolve(tree: Tree, source: str, name: str, is_quoted: bool) -> str | None:
    """Looks wherever a build could have been told to, so that no search path hides a dependency."""
    if not is_quoted and "/" not in name:
        return None  # <png.h> is libpng's, even beside a png.h of ours
    for folder in (posixpath.dirname(source), source.split("/")[0], "include", "src", *PROGRAMS, ""):
        path = posixpath.normpath(posixpath.join(folder, name))
        if path in tree:
            return path
    return None


def includes_of(tree: Tree) -> list[Include]:
    return [
        Include(path, name, resolve(tree, path, name, opening == '"'))
        for path, text in tree.items()
        for opening, name in INCLUDE.findall(text)
    ]


def layer_of(tree: Tree, path: str) -> str | None:
    """None for a program's file, and for a public header that does not say."""
    if path.startswith("include/"):
        found = PUBLIC_LAYER.search(tree[path])
        return found[1] if found else None
    return path.split("/")[1] if path.startswith("src/") else None


def render_folder_of(path: str) -> str | None:
    parts = path.split("/")
    return parts[2] if parts[:2] == ["src", "render"] and len(parts) > 3 else None


def misplaced_files(tree: Tree) -> Iterator[str]:
    for path in tree:
        if path.startswith(("include/", "src/")) and layer_of(tree, path) not in LAYERS:
            yield f"{path} is in no known layer; a public header names its own, as in 'Layer: scene.'"
        elif render_folder_of(path) not in [None, *RENDER_FOLDERS]:
            yield f"{path} is in no known folder of src/render"


def fault_of_outside_header(source: str, name: str) -> str | None:
    if not source.startswith(PORTABLE_FOLDERS) or STANDARD_HEADER.fullmatch(name):
        return None
    for headers, users in LIBRARIES.items():
        if re.fullmatch(headers, name):
            return None if source.startswith(users) else f"that library is for {' and '.join(users)}"
    return None if source.startswith(PLATFORM_FOLDER) else f"the system's headers are for {PLATFORM_FOLDER}"


def fault_of_program(source: str, header: str) -> str | None:
    is_allowed = header.split("/")[0] in ("include", source.split("/")[0])
    return None if is_allowed else "a program uses only the public headers and its own"


def fault_of_library(tree: Tree, source: str, header: str) -> str | None:
    own, theirs = layer_of(tree, source), layer_of(tree, header)
    if own is None or theirs is None:
        return "the library does not use a program's headers"
    if LAYERS.index(theirs) > LAYERS.index(own):
        return f"{theirs} comes after {own}"
    if header.startswith("include/"):
        return None
    if source.startswith("include/"):
        return "a public header uses only public ones"
    if own in CLIENT_LAYERS and theirs not in [own, *CLIENT_LAYERS[own]]:
        return f"{own} uses {theirs} through its public headers"
    own, theirs = render_folder_of(source), render_folder_of(header)
    if own and theirs and RENDER_FOLDERS.index(theirs) > RENDER_FOLDERS.index(own):
        return f"render/{theirs} comes after render/{own}"
    return None


def fault_of(tree: Tree, include: Include) -> str | None:
    if include.header is None:
        return fault_of_outside_header(include.source, include.name)
    if include.source.split("/")[0] in PROGRAMS:
        return fault_of_program(include.source, include.header)
    if ".." in include.name.split("/"):
        return "name headers from the top of src/"
    return fault_of_library(tree, include.source, include.header)


def branches(source: str, header: str) -> tuple[str, str]:
    """The two entries of the deepest folder that holds both files. Each is a subfolder, or the file itself."""
    common = posixpath.commonpath([posixpath.dirname(source), posixpath.dirname(header)])
    depth = len(Path(common).parts) + 1
    return "/".join(source.split("/")[:depth]), "/".join(header.split("/")[:depth])


def cycles(includes: list[Include]) -> Iterator[str]:
    """Within each folder, its files and subfolders must have an order in which each includes only earlier ones."""
    edges = {branches(include.source, include.header): include for include in includes if include.header}
    while True:
        sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
        for user, used in edges:
            sorter.add(used, user)
        try:
            sorter.prepare()
            return
        except graphlib.CycleError as error:
            entries: list[str] = error.args[1]
            steps = [edges.pop(pair) for pair in zip(entries, entries[1:], strict=False)]
            yield f"a cycle through {', '.join(entries[:-1])}: {'; '.join(map(str, steps))}"


def faults(tree: Tree) -> list[str]:
    if misplaced := list(misplaced_files(tree)):
        return misplaced
    includes = includes_of(tree)
    broken_rules = [f"{include}, but {fault}" for include in includes if (fault := fault_of(tree, include))]
    return [*broken_rules, *cycles(includes)]


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]
    tree = read_tree(root)
    if found := faults(tree) if tree else [f"{root} holds no sources"]:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
