"""The installed interface against the baseline, and the check itself against changes of every kind."""

import shutil
import sys
import unittest

from installed import ROOT, PackageTest, libdir, prefix, run

CHECK = [sys.executable, "-B", ROOT / "scripts/interface/check.py"]

# A header of the test's own, so that these cases do not depend on the real ones.
SAMPLE = """
#include <diorama/types.h>
#define DIO_SAMPLE_LIMIT 8
#define DIO_SAMPLE_PAIR(a, b) a, b
typedef enum dio_tint { DIO_TINT_RED, DIO_TINT_GREEN } dio_tint;
typedef struct dio_span { double start; float length; } dio_span;
typedef struct dio_sample { size_t struct_size; bool on; const char *label; float low, high; } dio_sample;
typedef struct dio_roomy { bool on; bool reserved[3]; } dio_roomy;
typedef void (*dio_sample_fn)(float value);
static inline int dio_sample_twice(int value) { return 2 * value; }
"""

# Text of a header, what replaces it, and what the check must say.
BREAKS = [
    ("(uint32_t count);", "(uint64_t count);", "function dio_set_thread_count was"),
    ("DIO_API void dio_free(", "DIO_API int dio_free(", "function dio_free was"),
    ("DIO_API void dio_free(void *memory);", "", "function dio_free is gone"),
    ("DIO_API void dio_free(void *memory);", "", "dio_free is exported but not declared"),
    ("static inline int", "int dio_absent(void); static inline int", "dio_absent is declared but not exported"),
    ("static inline int", "void dio_keep(dio_sample copy); static inline int", "dio_keep passes dio_sample by value"),
    ("twice(int value)", "twice(short value)", "inline dio_sample_twice was"),
    ("(float value)", "(double value)", "typedef dio_sample_fn was"),
    ("DIO_TINT_RED,", "DIO_TINT_RED, DIO_TINT_AMBER,", "constant DIO_TINT_GREEN was '1 in dio_tint'"),
    (", DIO_TINT_GREEN", "", "constant DIO_TINT_GREEN is gone"),
    ("LIMIT 8", "LIMIT 9", "macro DIO_SAMPLE_LIMIT was"),
    ("PAIR(a, b)", "PAIR(a, b, c)", "macro DIO_SAMPLE_PAIR was"),
    ("float length;", "float length, step;", "dio_span.step is new, but the struct's layout is frozen"),
    ("float length;", "float length; double end;", "struct dio_span was 'size 16, alignment 8'"),
    ("float low, high;", "float high, low;", "field dio_sample.low was 'at 24"),
    ("float low, high;", "int32_t low, high;", "field dio_sample.low was"),
    ("float low, high;", "float low, top;", "field dio_sample.high is gone"),
    ("bool on;", "bool on, off;", "dio_sample.off is new, but lies within the struct's old size"),
    ("float low, high;", "float low, high, gain;", "dio_sample has tail padding"),
    ("typedef void (*dio_s", "typedef struct dio_two { dio_sample of[2]; } dio_two; typedef void (*dio_s", "by value"),
]

ADDITIONS = [
    ("bool reserved[3]; } dio_roomy", "bool shiny; bool reserved[2]; } dio_roomy"),
    ("float low, high;", "float low, high; double gain;"),
    ("DIO_TINT_GREEN }", "DIO_TINT_GREEN, DIO_TINT_BLUE }"),
    ("(float value)", "(float renamed)"),
    ("#define DIO_SAMPLE_LIMIT", "typedef struct dio_new { int x; } dio_new;\n#define DIO_SAMPLE_LIMIT"),
]


class Baseline(PackageTest):
    def test_the_installation_keeps_it(self):
        run(*CHECK, prefix())


class TheCheck(PackageTest):
    def setUp(self):
        super().setUp()
        self.headers = self.folder / "include/diorama"
        shutil.copytree(prefix() / "include/diorama", self.headers)
        (self.headers / "sample.h").write_text(SAMPLE)
        (self.folder / "bin").symlink_to(prefix() / "bin")
        (self.folder / "lib").symlink_to(libdir(prefix()))
        self.baseline = self.folder / "baseline.txt"
        self.baseline.touch()
        self.check("--write")

    def check(self, *flags, status=0):
        return run(*CHECK, self.folder, "--baseline", self.baseline, *flags, status=status)

    def edit(self, old, new):
        """Returns what undoes it."""
        path = next(path for path in (self.headers / "sample.h", self.headers / "base.h") if old in path.read_text())
        text = path.read_text()
        path.write_text(text.replace(old, new))
        return lambda: path.write_text(text)

    def test_each_break_is_named(self):
        for old, new, complaint in BREAKS:
            undo = self.edit(old, new)
            with self.subTest(complaint):
                self.assertIn(complaint, self.check(status=1))
            undo()

    def test_additions_pass(self):
        for old, new in ADDITIONS:
            self.edit(old, new)
        newer = ("function dio_free:", "flag render --size:", "choice render --renderer trace", "header hook.h")
        lines = self.baseline.read_text().splitlines(keepends=True)
        older = [line for line in lines if not line.startswith(newer)]
        self.assertEqual(len(older), len(lines) - len(newer))
        self.baseline.write_text("".join(older))
        self.check()

    def test_lost_flags_and_headers_and_edited_programs_are_named(self):
        (self.headers / "sample.h").unlink()
        text = self.baseline.read_text().replace("program scene.c: ", "program scene.c: 0")
        text = text.replace("flag info --json: switch", "flag info --json: takes a value")
        self.baseline.write_text(f"{text}flag render --shiny: switch\nchoice render --renderer pencil\n")
        complaints = self.check(status=1)
        for cause in ("sample.h is gone", "scene.c was", "--json was", "--shiny is gone", "pencil is gone"):
            self.assertIn(cause, complaints)


if __name__ == "__main__":
    unittest.main()
