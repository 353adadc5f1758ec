"""What a batch takes for done, and what it may replace."""

import json
import os
import shutil
import unittest
from pathlib import Path

from harness import FAULTS, FRONT, ON_WINDOWS, PLAIN, ROOT, posix_only
from models import BLUE, GREEN, RED, save, square, unlit
from pictures import read_png, write_pfm
from test_batch import BATCH, BatchTest

VERSION_1 = ROOT / "tests/cli/fixtures/batch-1"


def textured(uri):
    mapped = unlit(1, 1, 1) | {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    return square(materials=[mapped] * 3, textures=[{"source": 0}], images=[{"uri": uri}])


class ResumeTest(BatchTest):
    def assert_counts(self, line, rendered, done_before, failed=0, **options):
        summary = self.run_diorama(line, int(failed > 0), **options).stderr
        self.assertIn(f"{rendered} rendered, {done_before} done before, {failed} failed", summary)
        return summary

    def color(self, name):
        return read_png(self.folder / name).at(16, 16)


class Resuming(ResumeTest):
    def test_every_frame_layer_and_sidecar_counts(self):
        self.add(*(f"in/{name}.glb" for name in "abcdefg"))
        line, out = f"{BATCH} in --turntable --frames 2 --output color,depth --sidecar", self.folder / "out"
        self.run_diorama(line)
        whole = {path: path.read_bytes() for path in out.glob("*.glb-*")}
        (out / "a.glb-0000.png").unlink()
        (out / "b.glb-0001.depth.exr").unlink()
        (out / "c.glb-0000.png").write_bytes(b"")
        (out / "d.glb-0000.png").write_bytes(bytes(len(whole[out / "d.glb-0000.png"])))
        (out / "e.glb-0000.json").write_text('{"width": 3')
        shutil.copy(out / "f.glb-0001.json", out / "f.glb-0000.json")
        self.assert_counts(line, 6, 1)
        self.assertEqual({path: path.read_bytes() for path in whole}, whole)
        self.assert_counts(line, 0, 7)

    def test_a_picture_that_another_run_replaced(self):
        self.add("a.glb")
        self.run_diorama(f"{BATCH} a.glb")
        self.run_diorama(f"{BATCH} a.glb --variant night --report other.jsonl")
        self.assertEqual(self.color("out/a.glb.png"), BLUE)
        self.assert_counts(f"{BATCH} a.glb", 1, 0)
        self.assertEqual(self.color("out/a.glb.png"), RED)

    def test_a_strangers_picture_is_kept(self):
        self.add("a.glb", "b.glb")
        self.run_diorama(f"{BATCH} a.glb --format pfm")
        paths = [write_pfm(self.folder / f"out/{name}.glb.pfm", 1, 1, lambda x, y: (0, 1, 0)) for name in "ab"]
        before = [path.read_bytes() for path in paths]
        self.assertIn("did not write", self.assert_counts(f"{BATCH} a.glb b.glb --format pfm --force", 0, 0, 2))
        self.assertEqual([path.read_bytes() for path in paths], before)

    def test_a_texture_that_changes_during_the_run(self):
        """The texture is replaced just after it is read, and just after the picture is written."""
        save(self.folder / "in/a.gltf", textured("x.pfm"))
        for trigger in ["/x.pfm", "/out/.diorama-" if ON_WINDOWS else "/out/#"]:
            write_pfm(self.folder / "in/x.pfm", 1, 1, lambda x, y: (1, 0, 0))
            write_pfm(self.folder / "next.pfm", 2, 2, lambda x, y: (0, 1, 0))
            swap = {"SWAP_AFTER": trigger, "SWAP_FROM": "next.pfm", "SWAP_TO": "in/x.pfm"}
            self.run_diorama(f"{BATCH} in", env=FAULTS | swap)
            self.assertEqual((self.color("out/a.gltf.png"), (self.folder / "next.pfm").exists()), (RED, False))
            self.assert_counts(f"{BATCH} in", 1, 0)
            self.assertEqual(self.color("out/a.gltf.png"), GREEN)

    def test_a_folder_whose_name_is_not_utf8(self):
        folder = self.folder / os.fsdecode(b"in/caf\xe9 100%41")
        save(folder / "a.gltf", textured("x.pfm"))
        write_pfm(folder / "x.pfm", 1, 1, lambda x, y: (1, 0, 0))
        self.assert_counts(f"{BATCH} in", 1, 0)
        self.assert_counts(f"{BATCH} in", 0, 1)
        write_pfm(folder / "x.pfm", 2, 2, lambda x, y: (0, 1, 0))
        self.assert_counts(f"{BATCH} in", 1, 0)

    def test_views_through_a_pipe(self):
        self.add("a.glb")
        other_name = "-" if ON_WINDOWS else "/dev/stdin"
        cases = [("-", 4, 1, (8, 8, 24, 24)), (other_name, 4, 0, (8, 8, 24, 24)), ("-", 8, 1, (12, 12, 20, 20))]
        for name, height, rendered, box in cases:
            line = f"batch a.glb --out-dir out {PLAIN} --views {name}"
            view = json.dumps({"eye": [0, 0, 5], "target": [0, 0, 0], "ortho": height})
            self.assert_counts(line, rendered, 1 - rendered, stdin=view.encode())
            self.assertEqual(read_png(self.folder / "out/a.glb-0000.png").box(), box)

    def test_closed_streams_put_nothing_in_the_report(self):
        self.add("a.glb")
        (self.folder / "bad.glb").write_text("glTF")
        self.run_without_streams(f"{BATCH} . --stats")
        self.assertEqual(self.statuses(), [("./a.glb", "ok"), ("./bad.glb", "failed")])


class SharingAFolder(ResumeTest):
    def setUp(self):
        super().setUp()
        self.add("cars/model.glb")
        save(self.folder / "boats/model.glb", square(nodes=[{"mesh": 1}]))

    def test_a_name_stays_with_its_model_until_the_picture_is_deleted(self):
        self.run_diorama(f"{BATCH} cars")
        for flags in ["", "--force", "--report other.jsonl", "--format webp"]:
            self.assertIn("cars/model.glb", self.assert_counts(f"{BATCH} boats {flags}", 0, 0, 1))
        self.assertEqual(self.color("out/model.glb.png"), RED)
        self.assertEqual(self.statuses(), [("boats/model.glb", "failed"), ("cars/model.glb", "ok")])
        (self.folder / "out/model.glb.png").unlink()
        self.assert_counts(f"{BATCH} boats", 1, 0)
        self.assertEqual((self.color("out/model.glb.png"), self.statuses()), (GREEN, [("boats/model.glb", "ok")]))

    def test_a_failure_stays_on_record_when_another_model_takes_the_name(self):
        (self.folder / "cars/model.glb").write_text("glTF")
        self.run_diorama(f"{BATCH} cars", 1)
        self.run_diorama(f"{BATCH} boats")
        self.assertEqual(self.statuses(), [("boats/model.glb", "ok"), ("cars/model.glb", "failed")])
        self.add("cars/model.glb")
        self.run_diorama(f"{BATCH} cars --base .")
        self.assertEqual(self.statuses(), [("boats/model.glb", "ok"), ("cars/model.glb", "ok")])

    def test_a_name_is_held_while_its_picture_is_under_way(self):
        self.add("cars/hangs.glb", "boats/hangs.glb")
        self.start_diorama(f"{BATCH} cars --jobs 1", FAULTS)
        claims = self.folder / "out/.claims"
        self.wait_until(lambda: claims.exists() and claims.read_text().count("\n") == 2, "the names are claimed")
        self.assert_counts(f"{BATCH} boats", 0, 0, 2)

    def test_runs_at_the_same_moment(self):
        names = [f"in/{index}/model.glb" for index in range(4)]
        self.add(*names)
        runs = [self.start_diorama(f"{BATCH} {name}") for name in names]
        self.assertEqual(sorted(run.wait() for run in runs), [0, 1, 1, 1])
        self.assertEqual(sorted(status for _, status in self.statuses()), ["failed"] * 3 + ["ok"])
        shutil.rmtree(self.folder / "out")
        for _ in range(2):
            runs = [self.start_diorama(f"{BATCH} {name} --base in --force") for name in names]
            self.assertEqual([run.wait() for run in runs], [0] * 4)
            self.assertEqual(self.statuses(), [(name, "ok") for name in names])

    def test_a_model_that_has_moved_keeps_its_name(self):
        self.run_diorama(f"{BATCH} cars")
        (self.folder / "cars").rename(self.folder / "autos")
        self.assert_counts(f"{BATCH} autos", 1, 0)
        for name in ["autos", "out"]:
            shutil.copytree(self.folder / name, self.folder / "copy" / name)
        self.assert_counts(f"batch copy/autos --out-dir copy/out {FRONT}", 1, 0)


def fnv1a(value, *texts):
    for byte in b"".join(text.encode() + b"\0" for text in texts):
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


def undo_fnv1a(value, *texts):
    for byte in reversed(b"".join(text.encode() + b"\0" for text in texts)):
        value = value * pow(0x100000001B3, -1, 2**64) % 2**64 ^ byte
    return value


@posix_only("no release for Windows wrote such a report")
class Version1(ResumeTest):
    """The release f2788ce wrote the fixture with LINE, in /tmp/project, from files dated DATE."""

    LINE = f"{BATCH} in --sidecar"
    DATE = 1_700_000_000_000_000_005

    def moved(self, record):
        """A stamp hashes the flags, the model's absolute path and then the files' states. Only the path changes."""
        record["files"] = [name.replace("/tmp/project/", f"{self.folder.resolve()}/") for name in record["files"]]
        paths = [self.folder / record["model"], *map(Path, record["files"])]
        states = [f"{path.stat().st_size} 1700000000.5" for path in paths]
        flags = undo_fnv1a(int(record["stamp"][16:], 16), f"/tmp/project/{record['model']}", *states)
        return record | {"stamp": f"{record['stamp'][:16]}{fnv1a(flags, str(paths[0].resolve()), *states):016x}"}

    def setUp(self):
        super().setUp()
        shutil.copytree(VERSION_1, self.folder, dirs_exist_ok=True)
        for path in self.folder.glob("in/*"):
            os.utime(path, ns=(self.DATE, self.DATE))
        lines = [json.dumps(self.moved(record)) + "\n" for record in self.records()]
        (self.folder / "out/report.jsonl").write_text("".join(lines))
        self.add("in/bad.glb")

    def test_what_was_done_stays_done(self):
        old = [record for record in self.records() if record["status"] == "ok"]
        self.assert_counts(self.LINE, 1, 2)
        self.assertEqual(self.records()[:2], old)
        self.assertEqual([status for _, status in self.statuses()], ["ok"] * 3)

    def test_what_has_changed_is_done_again(self):
        (self.folder / "out/a.glb.json").unlink()
        write_pfm(self.folder / "in/x.pfm", 1, 1, lambda x, y: (0, 0, 1))
        self.assert_counts(self.LINE, 3, 0)
        self.assertEqual(self.color("out/b.gltf.png"), BLUE)

    def test_its_pictures_are_known_to_other_shards_and_after_a_failure(self):
        for path in self.folder.glob("out/*.json"):
            path.unlink()
        self.assert_counts(f"{BATCH} in --shard 1/3", 1, 0)
        self.assert_counts(f"{BATCH} in/a.glb --variant absent", 0, 0, 1)
        self.assert_counts(f"{BATCH} in/a.glb --variant night", 1, 0)

    def test_its_names_are_not_given_away(self):
        self.add("other/a.glb")
        self.assertIn("in/a.glb", self.assert_counts(f"{BATCH} other", 0, 0, 1))


if __name__ == "__main__":
    unittest.main()
