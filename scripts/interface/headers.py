"""What the public headers promise, as clang reads them: each fact is a key such as "field dio_vec3.x", and a text."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Facts = dict[str, str]
Node = dict[str, Any]

# A release changes these, or adds to them. The statuses are held as constants.
CHANGING_MACROS = re.compile(r"DIO_VERSION_.*|DIO_STATUS_LIST|DIORAMA_.*_H")


@dataclass
class Measure:
    """A fact whose text is printf's `form` of C expressions."""

    key: str
    form: str
    expressions: list[str]


class Clang:
    def __init__(self, include_dirs: list[Path]) -> None:
        self.command = ["clang", "-std=c17", "-xc", *(f"-I{folder}" for folder in include_dirs), "-"]

    def output(self, source: str, *flags: str) -> str:
        return subprocess.check_output([*self.command, *flags], input=source, text=True)

    def declarations(self, source: str) -> list[Node]:
        nodes: list[Node] = json.loads(self.output(source, "-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]
        return nodes

    def macros(self, source: str) -> set[str]:
        return set(self.output(source, "-E", "-dM").splitlines())

    def measure(self, source: str, measures: list[Measure]) -> Facts:
        calls = "".join(
            f'printf("{row.form}\\n"{"".join(f", (long long)({value})" for value in row.expressions)});\n'
            for row in measures
        )
        with tempfile.TemporaryDirectory() as folder:
            self.output(f"{source}#include <stdio.h>\nint main(void) {{\n{calls}}}\n", "-o", f"{folder}/measure")
            texts = subprocess.check_output([f"{folder}/measure"], text=True).splitlines()
        return {row.key: text for row, text in zip(measures, texts, strict=True)}


def type_of(node: Node) -> str:
    """Without what differs between versions of clang."""
    return re.sub(r"\b_Bool\b", "bool", node["type"]["qualType"]).replace(" [", "[")


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def measures_of(node: Node) -> Iterator[Measure]:
    name = node["name"]
    if node["kind"] == "FunctionDecl":
        yield Measure(f"{'inline' if node.get('storageClass') == 'static' else 'function'} {name}", type_of(node), [])
    elif node["kind"] == "TypedefDecl":
        if type_of(node) not in (f"struct {name}", f"enum {name}"):
            yield Measure(f"typedef {name}", type_of(node), [])
    elif node["kind"] == "EnumDecl":
        yield Measure(f"enum {name}", "size %lld", [f"sizeof({name})"])
        for constant in children(node, "EnumConstantDecl"):
            yield Measure(f"constant {constant['name']}", f"%lld in {name}", [constant["name"]])
    elif node["kind"] != "RecordDecl":
        raise ValueError(f"{name} is a {node['kind']}, which the baseline cannot hold")
    elif node.get("completeDefinition"):
        yield Measure(f"struct {name}", "size %lld, alignment %lld", [f"sizeof({name})", f"_Alignof({name})"])
        for field in children(node, "FieldDecl"):
            place = [f"offsetof({name}, {field['name']})", f"sizeof((({name} *)0)->{field['name']})"]
            yield Measure(f"field {name}.{field['name']}", f"at %lld, size %lld, {type_of(field)}", place)


def macro_facts(definitions: set[str]) -> Facts:
    """A constant is held to its text, and a macro with parameters to their number."""
    facts = {}
    for definition in sorted(definitions):
        name, parameters, text = re.findall(r"#define (\w+)(\(.*?\))? ?(.*)", definition)[0]
        if not CHANGING_MACROS.fullmatch(name):
            facts[f"macro {name}"] = re.sub(r"\w+", "_", parameters) or text
    return facts


def header_facts(include_dir: Path, webgpu_dir: Path) -> Facts:
    headers = sorted((include_dir / "diorama").glob("*.h"))
    ours = "".join(f"#include <diorama/{header.name}>\n" for header in headers)
    texts = "".join(header.read_text(encoding="utf-8") for header in headers)
    foreign = "".join(re.findall(r"^#include <(?!diorama/).*>\n", texts, re.MULTILINE))

    clang = Clang([include_dir, webgpu_dir])
    foreign_names = {node.get("name") for node in clang.declarations(foreign)}
    nodes = [node for node in clang.declarations(ours) if node.get("name") not in foreign_names]
    return (
        {f"header {header.name}": "" for header in headers}
        | macro_facts(clang.macros(ours) - clang.macros(foreign))
        | clang.measure(ours, [measure for node in nodes for measure in measures_of(node)])
    )
