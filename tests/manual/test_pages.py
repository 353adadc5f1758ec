"""README.md, docs/ and the headers' comments, held to the headers."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
HEADERS = {path: path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("include/diorama/*.h"))}

FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
FUNCTION = re.compile(r"^(?!(?:if|for|while|switch)\b)\w[\w *]*[ *]\w+\([^;{]*\) \{", re.MULTILINE)
DECLARATION = re.compile(r"^(?:DIO_API|static inline) [^(\n]*\b(\w+)\(", re.MULTILINE)
NAME = re.compile(r"\b(?:dio|DIO)_\w*")


def run_compiler(source, *flags):
    includes = [f"-I{folder}" for folder in (ROOT / "include", HERE, os.environ["WEBGPU_INCLUDE_DIR"])]
    command = [os.environ["COMPILER"], "-std=c17", *includes, *flags, "-x", "c", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def samples(language):
    """Each as its page, the number of its first line, and its text."""
    for page, text in PAGES.items():
        for found in FENCE.finditer(text):
            if found[1] == language:
                yield page, text.count("\n", 0, found.start(2)) + 1, found[2]


def as_a_file(page, line, sample):
    """A sample that defines no function is the body of one. context.h serves all but whole files."""
    placed = f'#line {line} "{page.relative_to(ROOT)}"\n{sample}'
    if not FUNCTION.search(sample):
        return f'#include "context.h"\nint sample(void) {{\n{placed}return 0;\n}}\n'
    return placed if "#include" in sample else f'#include "context.h"\n{placed}'


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)$", FENCE.sub("", PAGES[page]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Pages(unittest.TestCase):
    def test_every_c_sample_compiles(self):
        found = list(samples("c"))
        self.assertTrue(found)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        for sample in found:
            if named := re.match(r"// (\w+\.h)\n", sample[2]):  # so that later samples can include it
                Path(folder.name, named[1]).write_text(sample[2], encoding="utf-8")
            with self.subTest(page=sample[0].name, line=sample[1]):
                warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Wno-unused", "-Wno-unused-parameter", "-Werror"]
                result = run_compiler(as_a_file(*sample), "-fsyntax-only", f"-I{folder.name}", *warnings)
                self.assertEqual(result.returncode, 0, result.stderr)

    def test_every_wgsl_sample_compiles(self):
        with tempfile.TemporaryDirectory() as folder:
            paths = []
            for page, line, sample in samples("wgsl"):
                named = re.match(r"// (\w+\.wgsl)\n", sample)  # so that another sample can import it
                paths.append(Path(folder, named[1] if named else f"{page.stem}-{line}.wgsl"))
                paths[-1].write_text(sample, encoding="utf-8")
            self.assertTrue(paths)
            result = subprocess.run([os.environ["COMPILE_WGSL"], *paths], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_every_name_is_in_the_headers(self):
        expanded = run_compiler("".join(f'#include "{header}"\n' for header in HEADERS), "-E", "-dD")
        self.assertEqual(expanded.returncode, 0, expanded.stderr)
        declared = set(NAME.findall(expanded.stdout))
        private = {name for path in ROOT.glob("src/**/*.h") for name in NAME.findall(path.read_text(encoding="utf-8"))}
        comments = {path: "\n".join(re.findall(r"//.*", text)) for path, text in HEADERS.items()}
        for path, text in (PAGES | comments).items():
            with self.subTest(path.name):
                names = set(NAME.findall(text)) - declared - (private if path.name == "architecture.md" else set())
                prefixes = {name for name in names if name[-1] == "_" and any(d.startswith(name) for d in declared)}
                self.assertEqual(names - prefixes, set())

    def test_every_link_leads_somewhere(self):
        for page, text in PAGES.items():
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", text)):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    goal = (page.parent / path).resolve() if path else page
                    self.assertTrue(goal.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(goal))

    def test_the_index_leads_to_every_page(self):
        linked = set(re.findall(r"\]\(([\w-]+\.md)", PAGES[ROOT / "docs/index.md"]))
        self.assertEqual(linked, {page.name for page in ROOT.glob("docs/*.md")} - {"index.md"})

    def test_every_function_has_a_comment(self):
        """One above it in its paragraph, which may serve the functions that follow as well."""
        for header, text in HEADERS.items():
            for paragraph in text.split("\n\n"):
                if first := DECLARATION.search(paragraph):
                    with self.subTest(header=header.name, function=first[1]):
                        self.assertRegex(paragraph[: first.start()], r"(?m)^// (?!----|clang-format|NOLINT)")


if __name__ == "__main__":
    unittest.main()
