"""The public models: all of them under `make test-full`, and otherwise a fixed sample."""

import csv
import json
import math
import os
import sys
import unittest
from pathlib import Path

from harness import ROOT, SKIPPED, CommandTest
from pictures import read_png

CORPUS = Path(os.environ.get("DIORAMA_SHARED_DIR", ROOT / "test-data"), "corpus")
IN_FULL = bool(os.environ.get("DIORAMA_TEST_FULL"))

# A compressed or repacked file, and its plain version.
TWINS = {
    "Box/glTF-Draco/Box.gltf": "Box/glTF/Box.gltf",
    "RiggedSimple/glTF-Draco/RiggedSimple.gltf": "RiggedSimple/glTF/RiggedSimple.gltf",
    "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf": "AnimatedMorphCube/glTF/AnimatedMorphCube.gltf",
    "MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf": (
        "MorphPrimitivesTest/glTF-Binary/MorphPrimitivesTest.glb"
    ),
    "BoxMeshopt/BoxMeshopt.glb": "BoxMeshopt/BoxMeshopt.gltf",
    "BoxTextured/glTF-Embedded/BoxTextured.gltf": "BoxTextured/glTF-Binary/BoxTextured.glb",
}


def read_table(path):
    with (CORPUS / path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


class Corpus(CommandTest):
    def render(self, names, status=0):
        flags = ["--out-dir", ".", "--base", CORPUS, "--size", "64x64", "--samples", "1", "--time", "0.5"]
        self.run_diorama(["batch", *flags, *(CORPUS / name for name in names)], status)
        records = map(json.loads, (self.folder / "report.jsonl").read_text().splitlines())
        return {str(Path(record["model"]).relative_to(CORPUS)): record for record in records}

    def test_each_file_renders_or_is_refused(self):
        cases = read_table("asset-generator/cases.tsv")
        refused = [f"asset-generator/{row['file']}" for row in cases if row["loadable"] == "no"]
        good = [f"asset-generator/{row['file']}" for row in cases if row["loadable"] == "yes"]
        good += [row["file"] for row in read_table("gltf/models.tsv") if IN_FULL or int(row["bytes"]) < 100_000]
        good = good[:: 1 if IN_FULL else 32]
        records = self.render(good + refused, status=1)
        self.assertEqual(set(records), {*good, *refused})
        self.assertEqual([name for name, record in records.items() if record["status"] != "ok"], refused)
        for name in set(good) - {"asset-generator/Material_AlphaMask_03.gltf"}:  # whose cutoff hides all of it
            with self.subTest(name):
                box = read_png(self.folder / f"{name}.png").box(lambda pixel: pixel[3] > 0)
                self.assertIsNotNone(box, "the picture is empty")
                self.assertTrue(min(box[:2]) > 0 and max(box[2:]) < 64, f"{box} reaches the edge")

    def test_twins_match(self):
        twins = [(f"gltf/{a}", f"gltf/{b}") for a, b in TWINS.items()][: None if IN_FULL else 2]
        self.render([name for pair in twins for name in pair])
        for pair in twins:
            with self.subTest(pair[0]):
                one, other = ([c for p in read_png(self.folder / f"{name}.png").pixels for c in p] for name in pair)
                self.assertLess(math.dist(one, other) / math.sqrt(len(one)), 255 / 10 ** (30 / 20))  # 30 dB


if __name__ == "__main__":
    if not CORPUS.is_dir():
        sys.exit(SKIPPED)
    unittest.main()
