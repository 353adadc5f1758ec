"""Builds the manual and its references into build/site, and fails on a broken link. `make docs` runs this."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
DOCS, HEADERS, SETTINGS, TOOLS = (ROOT / name for name in ("docs", "include/diorama", "scripts/site", ".deps/docs"))
ENVIRONMENT = os.environ | {
    "PATH": f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT / "python"),
    "NO_MKDOCS_2_WARNING": "1",
}
REFERENCES = [{"C": "c-reference.md"}, {"Python": "python-reference.md"}, {"WGSL": "wgsl-reference.md"}]
LINK_OR_FENCE = re.compile(r"^ *```.*?^ *```|(?<=\]\()(?!https?:)([^)#]+)", re.MULTILINE | re.DOTALL)

C_OPENING = """# C reference

Each header of `include/diorama/`, with the names that it declares. A name leads to its full description. Start with
[`base.h`](c/base_8h.html), which has the rules for errors, handles, options and threads.
"""
PYTHON_OPENING = """# Python reference

The classes and functions of the package `diorama`. [Python](python.md) shows how to use them. The last entries list the
keywords that several of them take.
"""


def run(*command: str | Path, text: str | None = None) -> None:
    if subprocess.run(command, cwd=ROOT, env=ENVIRONMENT, input=text, text=True, check=False).returncode:
        sys.exit(f"{Path(command[0]).name} failed")


def place_of(path: Path) -> Path:
    """Where a file of the project is among the site's sources."""
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS)
    if path.parent == HEADERS:
        return Path("c", path.stem.replace("_", "__") + "_8h.html")  # as Doxygen names it
    return Path("source", f"{path.relative_to(ROOT)}".removesuffix(".md").lstrip(".") + ".md")


def as_markdown(path: Path) -> str:
    if path.is_dir():
        return f"# {path.name}/\n\n" + "".join(f"- [{each.name}]({each})\n" for each in sorted(path.iterdir()))
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".md":
        return f"---\nsearch:\n  exclude: true\n---\n# {path.relative_to(ROOT)}\n\n```{path.suffix[1:]}\n{text}\n```\n"
    # In a table's code, GitHub needs a bar to be escaped, and MkDocs would show the backslash.
    return re.sub(r"^\|.*", lambda row: row[0].replace("\\|", "|"), text, flags=re.MULTILINE)


def add_page(path: Path, folder: Path) -> None:
    """Also adds the files outside docs/ that the page links to, so that those links work in the site."""
    page = folder / place_of(path)
    page.parent.mkdir(parents=True, exist_ok=True)
    page.touch()  # so that a link back to it ends the recursion

    def relink(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        goal = (path.parent / found[1]).resolve()
        if not goal.exists():
            sys.exit(f"{path.relative_to(ROOT)}: the link to {found[1]} is broken")
        if not (folder / place_of(goal)).exists():
            add_page(goal, folder)
        return os.path.relpath(folder / place_of(goal), page.parent)

    page.write_text(LINK_OR_FENCE.sub(relink, as_markdown(path)), encoding="utf-8")


def header_section(header: ElementTree.Element) -> str:
    name = header.findtext("name", "")
    summary = (HEADERS / name).read_text(encoding="utf-8").split("\n")[0].removeprefix("// ").split(" Layer:")[0]
    links = {each.text: f"struct{(each.text or '').replace('_', '__')}.html" for each in header.iter("class")}
    for member in header.iter("member"):
        links[member.findtext("name")] = f"{member.findtext('anchorfile')}#{member.findtext('anchor')}"
    names = ", ".join(f"[`{text}`](c/{address})" for text, address in links.items())
    return f"## [{name}](c/{header.findtext('filename')})\n\n{summary}\n\n{names}\n"


def add_c_reference(folder: Path) -> None:
    """Doxygen's pages, and a page of links to them, through which the site's search finds C's names."""
    page, tags = folder / "c-reference.md", folder.parent / "tags.xml"
    places = f'HTML_OUTPUT = "{folder / "c"}"\nGENERATE_TAGFILE = "{tags}"\n'
    run("doxygen", "-", text=(SETTINGS / "Doxyfile").read_text(encoding="utf-8") + places)
    files = ElementTree.parse(tags).findall("compound[@kind='file']")
    headers = [file for file in files if file.findtext("name", "").endswith(".h")]
    page.write_text("\n".join([C_OPENING, *map(header_section, headers)]), encoding="utf-8")


def add_python_reference(folder: Path) -> None:
    package = ROOT / "python/diorama"
    names = re.findall(r'^    "(\w+)",$', (package / "__init__.py").read_text(encoding="utf-8"), re.MULTILINE)
    for module in ("camera", "_c"):
        keywords = re.findall(r"class (\w+Fields)\(", (package / f"{module}.py").read_text(encoding="utf-8"))
        names += [f"{module}.{name}" for name in keywords]
    entries = [f"::: diorama.{name}\n" for name in names]
    (folder / "python-reference.md").write_text("\n".join([PYTHON_OPENING, *entries]), encoding="utf-8")


def navigation() -> list[object]:
    """The sections of docs/index.md, each with the pages of its list or table."""
    index = (DOCS / "index.md").read_text(encoding="utf-8")
    sections: list[object] = [{"Home": "index.md"}]
    for title, text in re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", index, re.MULTILINE):
        pages = re.findall(r"[-|] \[(.+?)\]\((?!wgsl-reference)([\w-]+\.md)\)", text)
        if pages:
            sections.append({title: [{name: page} for name, page in pages]})
    return [*sections, {"Reference": [*REFERENCES, {"Changelog": "source/CHANGELOG.md"}]}]


def main() -> None:
    run(ROOT / "scripts/setup.sh", "environment-docs.yml", TOOLS)
    with tempfile.TemporaryDirectory() as scratch:
        folder, settings = Path(scratch, "pages"), Path(scratch, "mkdocs.yml")
        shutil.copytree(DOCS, folder)
        shutil.copy(SETTINGS / "iframe-worker.js", folder)
        add_c_reference(folder)
        add_python_reference(folder)
        for page in [*DOCS.glob("*.md"), ROOT / "CHANGELOG.md"]:
            add_page(page, folder)
        own = {"INHERIT": str(SETTINGS / "mkdocs.yml"), "docs_dir": str(folder), "nav": navigation()}
        settings.write_text(json.dumps(own), encoding="utf-8")
        run("mkdocs", "build", "--config-file", settings, "--site-dir", ROOT / "build/site")
    print("Open build/site/index.html")


if __name__ == "__main__":
    main()
