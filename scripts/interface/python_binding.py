"""Prints python/diorama/_c.py: ctypes for the functions that the package calls, and for the types that they need."""

import re
import subprocess
from pathlib import Path

from headers import Facts, header_facts
from rules import names

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "python/diorama"

HEADING = '''"""The C interface. `make python-binding` writes this file from the headers."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any, Literal, TypedDict
'''
SCALARS = {name: f"ctypes.c_{name.removesuffix('_t')}" for name in ["bool", "float", "double", "int32_t", "size_t"]}
SCALARS |= {f"uint{bits}_t": f"ctypes.c_uint{bits}" for bits in (8, 16, 32, 64)}
SCALARS |= {"size_t": "ctypes.c_size_t", "char": "ctypes.c_char", "void": "None", "const char *": "ctypes.c_char_p"}

# Structs whose fields are keyword arguments, with the fields that the package sets in another way.
KEYWORDS = {
    "dio_material": ("MaterialFields", "id maps blending"),
    "dio_light": ("LightFields", "type origin"),
    "dio_model_options": ("LoadFields", "read user"),
    "dio_shot": (
        "ShotFields",
        "width height outputs background background_hex eye target up azimuth elevation fov ortho_height near_plane "
        "far_plane camera frame_all panorama environment_intensity environment_rotation scene variant animation "
        "frame_count time views view_count view_stride turntable real_time",
    ),
}


class Binding:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.definitions: dict[str, str] = {}  # each comes after those that it needs

    def fields(self, struct: str) -> dict[str, str]:
        own = (name for name in names(self.facts, "field") if name.startswith(f"{struct}."))
        return {name.split(".")[1]: self.facts[f"field {name}"].split(", ", 2)[2] for name in own}

    def choices(self, enum: str) -> dict[str, int]:
        """An enum's values, by their names in lower case and without the prefix that they share."""
        texts = {name: self.facts[f"constant {name}"] for name in names(self.facts, "constant")}
        values = {name: int(text.split()[0]) for name, text in texts.items() if text.endswith(f" in {enum}")}
        words = [name.split("_") for name in values]
        shared = next(i for i, column in enumerate(zip(*words, strict=False)) if len(set(column)) > 1)
        return {"_".join(name.split("_")[shared:]).lower(): value for name, value in values.items()}

    def ctype(self, text: str) -> str:
        if text in SCALARS:
            return SCALARS[text]
        if array := re.fullmatch(r"(.+)\[(\d+)\]", text):
            return f"{self.ctype(array[1])} * {array[2]}"
        if "*" in text or f"typedef {text}" in self.facts:
            return "ctypes.c_void_p"
        self.define(text)
        return "ctypes.c_int" if f"enum {text}" in self.facts else text

    def define(self, name: str) -> None:
        if name in self.definitions:
            return
        if f"enum {name}" in self.facts:
            self.definitions[name] = f"{name} = {self.choices(name)}"
            return
        fields = self.fields(name)
        rows = [f"({field!r}, {self.ctype(text)})," for field, text in fields.items()]
        enums = [f"{field!r}: {text}" for field, text in fields.items() if f"enum {text}" in self.facts]
        self.definitions[name] = f"class {name}(ctypes.Structure):\n    _fields_ = [{''.join(rows)}]"
        if enums:
            self.definitions[name] += f"\n    enums = {{{', '.join(enums)}}}"

    def function(self, name: str) -> str:
        result, parameters = re.findall(r"(.+?) ?\((.*)\)", self.facts[f"function {name}"])[0]
        types = [self.ctype(text) for text in parameters.split(", ") if text != "void"]
        return f"{name!r}: ({'Status' if result == 'dio_status' else self.ctype(result)}, [{', '.join(types)}]),"

    def annotation(self, text: str) -> str:
        if f"enum {text}" in self.facts:
            return f"Literal{list(self.choices(text))}"
        if f"struct {text}" in self.facts:
            return "Sequence[float]"
        return {"bool": "bool", "float": "float", "double": "float", "const char *": "str"}.get(text, "int")

    def keywords(self, struct: str) -> str:
        name, left_out = KEYWORDS[struct]
        rows = [
            f"    {field}: {self.annotation(text)}\n"
            for field, text in self.fields(struct).items()
            if field not in ["struct_size", *left_out.split()] and not field.startswith("reserved")
        ]
        return f"class {name}(TypedDict, total=False):\n{''.join(rows)}"


def binding_text() -> str:
    facts = header_facts(ROOT / "include", ROOT / ".deps/env/include")
    sources = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.glob("*.py") if path.name != "_c.py")
    used = sorted(set(re.findall(r"\b(?:c|lib)\.(dio_\w+)", sources)))
    binding = Binding(facts)
    functions = [binding.function(name) for name in used if f"function {name}" in facts]
    for name in used:
        if f"function {name}" not in facts:
            binding.define(name)
    parts = [
        HEADING,
        'class Status(ctypes.c_int):\n    """The result of a call that can fail."""',
        *binding.definitions.values(),
        *map(binding.keywords, KEYWORDS),
        f"FUNCTIONS: dict[str, tuple[Any, list[Any]]] = {{{''.join(functions)}}}",
    ]
    formatter = [f"{ROOT}/.deps/lint/bin/ruff", "format", "--stdin-filename", f"{PACKAGE}/_c.py"]
    return subprocess.check_output(formatter, input="\n\n".join(parts), text=True)


if __name__ == "__main__":
    print(binding_text(), end="")
