"""Holds an installed Diorama to the baseline of its interface, or writes that baseline. Needs clang and nm."""

import argparse
import hashlib
import re
import subprocess
import sys
from pathlib import Path

from headers import Facts, header_facts
from rules import compatibility_faults, export_faults, layout_faults

ROOT = Path(__file__).resolve().parents[2]
BASELINE = ROOT / "tests/package/baseline.txt"
FROZEN = ROOT / "tests/package/frozen"
HEADING = "# The interface that every later release keeps, on 64-bit Linux. `make baseline` writes this file.\n"


def exported_symbols(library: Path) -> set[str]:
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", "--portability", library], text=True)
    return {line.split()[0] for line in listing.splitlines()}


def command_facts(program: Path) -> Facts:
    def help_text(*topic: str) -> str:
        return subprocess.check_output([program, "help", *topic], text=True)

    facts = {}
    for command in re.findall(r"^  diorama (\w+)", help_text(), re.MULTILINE):
        rows = re.findall(r"^  (?:(-\w), )?(--[\w-]+)(?: (\S+))?", help_text(command), re.MULTILINE)
        for letter, name, argument in rows:
            facts[f"flag {command} {name}"] = "takes a value" if argument else "switch"
            if letter:
                facts[f"flag {command} {letter}"] = name
            facts |= {f"choice {command} {name} {word}": "" for word in argument.split("|") if word.islower()}
    return facts


def program_facts(folder: Path) -> Facts:
    """So that a frozen program is not quietly mended to suit a change."""
    return {f"program {path.name}": hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(folder.iterdir())}


def read_baseline(path: Path) -> Facts:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return {key: text for key, _, text in (line.partition(": ") for line in lines)}


def write_baseline(path: Path, facts: Facts) -> None:
    lines = (f"{key}: {text}\n" if text else f"{key}\n" for key, text in facts.items())
    path.write_text(HEADING + "".join(lines), encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where it is installed")
    parser.add_argument("--baseline", type=Path, default=BASELINE)
    parser.add_argument("--write", action="store_true", help="replace the baseline, after listing what that breaks")
    given = parser.parse_args()

    facts = header_facts(given.prefix / "include", ROOT / ".deps/env/include")
    facts |= command_facts(given.prefix / "bin/diorama") | program_facts(FROZEN)
    (library,) = given.prefix.glob("lib*/libdiorama.so")
    faults = [*export_faults(facts, exported_symbols(library)), *layout_faults(facts)]
    breaks = list(compatibility_faults(read_baseline(given.baseline), facts))
    for line in faults + breaks:
        print(line, file=sys.stderr)
    if given.write and not faults:
        write_baseline(given.baseline, facts)
        return 0
    return int(bool(faults or breaks))


if __name__ == "__main__":
    sys.exit(main())
