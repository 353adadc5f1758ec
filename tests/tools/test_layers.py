"""scripts/check_layers.py passes a small tree that keeps the rules, and fails it for each include that breaks one."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each file, and what it includes.
TREE = {
    "include/diorama/base.h": ["<stdint.h>"],
    "include/diorama/gpu.h": ["<diorama/base.h>"],
    "include/diorama/model.h": ["<diorama/gpu.h>"],
    "include/diorama/studio.h": ["<diorama/model.h>"],
    "src/base/error.h": ["<diorama/base.h>"],
    "src/base/error.c": ['"base/error.h"', '"base/platform/thread.h"'],
    "src/base/platform/thread.h": [],
    "src/base/platform/posix/thread.c": ['"base/platform/thread.h"', '"base/error.h"', "<pthread.h>"],
    "src/image/png.h": ["<png.h>"],
    "src/gpu/device.h": ['"image/png.h"'],
    "src/gpu/backend/one/driver.h": ['"gpu/device.h"'],
    "src/gpu/backend/two/driver.h": ['"gpu/backend/one/driver.h"'],
    "src/gpu/backend/three/driver.c": ['"gpu/backend/two/driver.h"'],
    "src/gpu/backend/three/driver.h": [],
    "src/render/core/pool.h": ["<diorama/gpu.h>", '"base/error.h"'],
    "src/render/store/maps.h": [],
    "src/render/passes/bloom.h": ['"render/core/pool.h"'],
    "src/render/pipeline.c": ['"render/passes/bloom.h"'],
    "src/model/model.c": ["<diorama/model.h>"],
    "src/formats/gltf/json.h": ["<diorama/model.h>", "<jansson.h>"],
    "src/studio/shot.h": ["<diorama/studio.h>"],
    "cli/options/flags.h": ["<diorama/studio.h>", "<stdio.h>"],
    "cli/batch/batch.h": ['"options/flags.h"'],
    "web/viewer/main.c": ["<diorama/studio.h>"],
    "bench/timing.c": ["<unistd.h>"],
}

# A file, an include that is added to it, and words of the complaint.
FAULTS = [
    ("src/base/error.c", "<diorama/gpu.h>", "gpu comes after base"),
    ("src/render/pipeline.c", "<diorama/model.h>", "model comes after render"),
    ("src/model/model.c", '"formats/gltf/json.h"', "formats comes after model"),
    ("src/formats/gltf/json.h", "<diorama/studio.h>", "studio comes after formats"),
    ("include/diorama/gpu.h", "<diorama/model.h>", "model comes after gpu"),
    ("include/diorama/gpu.h", '"base/error.h"', "only public ones"),
    ("src/render/passes/bloom.h", '"gpu/device.h"', "through its public headers"),
    ("src/studio/shot.h", "<render/core/pool.h>", "through its public headers"),
    ("src/studio/shot.h", '"options/flags.h"', "a program's headers"),
    ("src/gpu/device.h", '"../base/error.h"', "from the top of src/"),
    ("src/render/store/maps.h", '"render/passes/bloom.h"', "render/passes comes after render/store"),
    ("src/gpu/backend/one/driver.h", '"gpu/backend/three/driver.h"', "a cycle through src/gpu/backend/"),
    ("src/gpu/device.h", '"gpu/backend/three/driver.h"', "a cycle through src/gpu/"),
    ("cli/options/flags.h", '"../batch/batch.h"', "a cycle through cli/"),
    ("src/base/error.c", "<pthread.h>", "the system's headers"),
    ("src/render/pipeline.c", '"unistd.h"', "the system's headers"),
    ("cli/batch/batch.h", "<sys/wait.h>", "the system's headers"),
    ("web/viewer/main.c", "<signal.h>", "the system's headers"),
    ("include/diorama/base.h", "<windows.h>", "the system's headers"),
    ("src/model/model.c", "<jansson.h>", "that library is for"),
    ("src/render/core/pool.h", "<webgpu.h>", "that library is for"),
    ("cli/batch/batch.h", '"base/error.h"', "only the public headers"),
    ("bench/timing.c", '"../src/base/error.h"', "only the public headers"),
    ("web/viewer/main.c", '"options/flags.h"', "only the public headers"),
    ("web/viewer/main.c", '"../../cli/batch/batch.h"', "only the public headers"),
    ("src/extras/thing.c", "<stdio.h>", "no known layer"),
    ("include/diorama/nameless.h", "<stdio.h>", "no known layer"),
    ("src/render/extras/thing.c", "<stdio.h>", "no known folder"),
]


def check(tree):
    with tempfile.TemporaryDirectory() as root:
        for name, includes in tree.items():
            path = Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"// Layer: {path.stem}.\n" + "".join(f"#include {header}\n" for header in includes))
        return subprocess.run(
            [sys.executable, "-B", ROOT / "scripts/check_layers.py", root], capture_output=True, text=True
        )


class Layers(unittest.TestCase):
    def test_a_tree_that_keeps_the_rules_passes(self):
        run = check(TREE)
        self.assertEqual((run.returncode, run.stderr), (0, ""))

    def test_each_broken_rule_fails_and_names_its_file(self):
        for name, header, words in FAULTS:
            with self.subTest(f"{name} includes {header}"):
                run = check(TREE | {name: [*TREE.get(name, []), header]})
                self.assertEqual(run.returncode, 1)
                self.assertIn(words, run.stderr)
                self.assertIn(name, run.stderr)

    def test_a_folder_with_no_sources_fails(self):
        self.assertIn("holds no sources", check({}).stderr)


unittest.main()
