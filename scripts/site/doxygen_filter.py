"""doxygen_filter.py HEADER: prints the header with its plain comments in the form that Doxygen reads."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

NOT_PROSE = re.compile(r"^// (----|clang-format|NOLINT).*\n", re.MULTILINE)
EXPANSIONS = {
    r"^DIO_HANDLE_TYPE\((\w+)\);": r"typedef struct \1 { uint64_t id; } \1;",
    r"^DIO_DEFAULTS\((\w+), (\w+)\);": r"// A \1 with every field at its default.\n\1 \2_defaults(void);",
    r"^// (Errors|Handles|Options|Arrays|Units|Threads)\. +": r"//\n// **\1.** ",  # the paragraphs of base.h's rules
}


def escaped(text: str) -> str:
    """Doxygen would take these characters for commands or HTML, except in code."""
    is_code = text.startswith(" " * 5)
    return text if is_code else re.sub(r"`[^`]*`|([\\@<>#%&])", lambda found: "\\" * bool(found[1]) + found[0], text)


def paragraph_lines(paragraph: str) -> Iterator[str]:
    """A comment also serves the functions that follow it with none of their own."""
    comment: list[str] = []
    is_used = False
    for line in paragraph.splitlines():
        code, mark, text = line.partition("//")
        if mark and not code.strip():
            comment = [*([] if is_used else comment), f"///{escaped(text)}"]
            is_used = False
            yield comment[-1]
            continue
        if is_used and line.startswith("DIO_API"):
            yield from comment
        is_used = True
        yield f"{code}///<{escaped(text)}" if mark else code


def main() -> None:
    source = NOT_PROSE.sub("", Path(sys.argv[1]).read_text(encoding="utf-8"))
    for macro, expansion in EXPANSIONS.items():
        source = re.sub(macro, expansion, source, flags=re.MULTILINE)
    print("/// @file")
    print("\n\n".join("\n".join(paragraph_lines(paragraph)) for paragraph in source.split("\n\n")))


if __name__ == "__main__":
    main()
