"""Which interfaces are sound, and which may follow which. Each rule yields a line for each fault."""

import re
from collections.abc import Iterator

from headers import Facts

# The library makes these and lends them out, so they can grow without stating their size.
LENT_STRUCTS = {"dio_wgpu_encoding"}


def numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?:at|size|alignment) (\d+)", text)]


def names(facts: Facts, kind: str) -> list[str]:
    return [key.removeprefix(f"{kind} ") for key in facts if key.startswith(f"{kind} ")]


def is_options(facts: Facts, struct: str) -> bool:
    return facts.get(f"field {struct}.struct_size", "").startswith("at 0,")


def may_grow(facts: Facts, struct: str) -> bool:
    return is_options(facts, struct) or struct in LENT_STRUCTS


def export_faults(facts: Facts, exported: set[str]) -> Iterator[str]:
    declared = set(names(facts, "function"))
    yield from (f"{name} is declared but not exported" for name in sorted(declared - exported))
    yield from (f"{name} is exported but not declared" for name in sorted(exported - declared))


def layout_faults(facts: Facts) -> Iterator[str]:
    """What would keep an options struct from growing."""
    fields = {name: facts[f"field {name}"] for name in names(facts, "field")}
    for struct in names(facts, "struct"):
        end = max(sum(numbers(text)) for name, text in fields.items() if name.startswith(f"{struct}."))
        if is_options(facts, struct) and end != numbers(facts[f"struct {struct}"])[0]:
            yield f"{struct} has tail padding, where an appended field would lie within the old size"
    for name, text in fields.items():
        held = re.search(r"(\w+)(\[\d+\])*$", text)
        if held and may_grow(facts, held[1]):
            yield f"{name} holds {held[1]} by value, though that may grow"
    for name in names(facts, "function"):
        for passed in re.findall(r"(\w+) ?[(,)]", facts[f"function {name}"]):
            if may_grow(facts, passed):
                yield f"{name} passes {passed} by value, though that may grow"


def has_only_grown(key: str, old: Facts, new: Facts) -> bool:
    kind, name = key.split(" ", 1)
    if kind != "struct" or not may_grow(old, name):
        return False
    (old_size, old_alignment), (size, alignment) = numbers(old[key]), numbers(new[key])
    return size > old_size and alignment == old_alignment


def takes_reserved_place(field: str, old: Facts, new: Facts) -> bool:
    reserved = old.get(f"field {field.split('.', maxsplit=1)[0]}.reserved")
    if not reserved:
        return False
    (start, room), (at, size) = numbers(reserved), numbers(new[f"field {field}"])
    return start <= at and at + size <= start + room


def compatibility_faults(old: Facts, new: Facts) -> Iterator[str]:
    for key, text in old.items():
        if key.startswith("field ") and key.endswith(".reserved"):
            continue
        if key not in new:
            yield f"{key} is gone"
        elif new[key] != text and not has_only_grown(key, old, new):
            yield f"{key} was '{text}', and is now '{new[key]}'"
    for field in names(new, "field"):
        struct = field.split(".")[0]
        if f"field {field}" in old or f"struct {struct}" not in old or takes_reserved_place(field, old, new):
            continue
        if not may_grow(old, struct):
            yield f"field {field} is new, but the struct's layout is frozen"
        elif numbers(new[f"field {field}"])[0] < numbers(old[f"struct {struct}"])[0]:
            yield f"field {field} is new, but lies within the struct's old size"
