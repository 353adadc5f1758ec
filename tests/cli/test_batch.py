import json
import subprocess
import unittest

from harness import DIORAMA, FAULTS, FRONT, ON_WINDOWS, CommandTest, lacks, posix_only
from models import GREEN, RED, save, square, unlit
from pictures import read_png, write_pfm

BATCH = f"batch --out-dir out {FRONT}"


class BatchTest(CommandTest):
    def add(self, *names):
        for name in names:
            save(self.folder / name, square())

    def records(self):
        reports = sorted(self.folder.glob("out/*.jsonl"))
        return [json.loads(line) for report in reports for line in report.read_text().splitlines()]

    def statuses(self):
        return sorted((record["model"], record["status"]) for record in self.records())

    def pictures(self):
        """Each picture's name, and what tells it from one that is written again."""
        out = self.folder / "out"
        return {str(path.relative_to(out)): path.stat().st_mtime_ns for path in out.rglob("*.png")}


class Batch(BatchTest):
    def test_folders_are_mirrored_and_a_bad_file_is_passed(self):
        self.add("in/a.glb", "in/deep/er/B é.GLB", "in/._a.glb")
        save(self.folder / "in/a.gltf", square(nodes=[{"mesh": 1}]))
        (self.folder / "in/bad.glb").write_text("glTF")
        (self.folder / "in/notes.txt").write_text("no model")
        result = self.run_diorama(f"{BATCH} in in/a.glb", 1)
        self.assertEqual(set(self.pictures()), {"a.glb.png", "a.gltf.png", "deep/er/B é.GLB.png"})
        self.assertEqual([read_png(self.folder / f"out/a.{e}.png").at(16, 16) for e in ("glb", "gltf")], [RED, GREEN])
        records = {record["model"]: record for record in self.records()}
        self.assertEqual((len(self.records()), records["in/a.glb"]["output"]), (4, "out/a.glb.png"))
        self.assertEqual(records["in/bad.glb"]["status"], "failed")
        self.assertIn(records["in/bad.glb"]["error"], result.stderr)

    @posix_only("Wine shows a link as a plain folder")
    def test_linked_folders_are_followed_once_and_other_files_are_counted(self):
        self.add("in/z/a.glb", "elsewhere/b.glb")
        (self.folder / "elsewhere/b.glb").rename(self.folder / "elsewhere/b.VRM")
        for link, target in {"in/far": "../elsewhere", "in/near": "z", "elsewhere/back": "../in"}.items():
            (self.folder / link).symlink_to(target)
        for name in ["in/c.txt", "in/z/d.TXT", "in/.hidden"]:
            (self.folder / name).touch()
        self.assertIn("4 skipped (2 .txt, 2 link", self.run_diorama(f"{BATCH} in").stderr)
        self.assertEqual(set(self.pictures()), {"z/a.glb.png", "far/b.VRM.png"})

    def test_two_devices_give_the_pictures_of_one(self):
        for i in range(12):
            save(self.folder / f"in/{i}.glb", square(nodes=[{"mesh": i % 2, "translation": [i / 8, 0, 0]}]))
        self.run_diorama(f"{BATCH} in")
        self.run_diorama(f"batch in --out-dir one {FRONT} --jobs 1")
        self.assertEqual(len(self.statuses()), 12)
        for i in range(12):
            self.assertEqual(*(read_png(self.folder / f"{out}/{i}.glb.png").pixels for out in ("out", "one")))

    def test_paths_on_standard_input(self):
        odd = "y/ two words.glb" if ON_WINDOWS else "y/line\nfeed.glb"  # Windows allows no control characters
        self.add("in/x/a.glb", "in/y/a.glb", f"in/{odd}")
        self.run_diorama(BATCH, stdin=b"\xef\xbb\xbfin/x/a.glb \t\r\n\r\n./in/x/../y/a.glb")
        self.run_diorama(f"{BATCH} - --base in", stdin=f"in/{odd}\0".encode())
        self.assertEqual(set(self.pictures()), {"x/a.glb.png", "y/a.glb.png", f"{odd}.png"})
        self.assert_refused(BATCH, 1, "no .glb or .gltf")
        self.assert_refused(f"{BATCH} in --base in/x", 1, "not a file inside")

    def test_a_crash_is_laid_at_the_right_door(self):
        self.add("a.glb", "b.glb", "crashes.glb", "d.glb")
        self.assertIn("crashes.glb", self.run_diorama(f"{BATCH} .", 1, FAULTS).stderr)
        self.assertEqual([status for _, status in self.statuses()], ["ok", "ok", "crashed", "ok"])
        self.assertEqual(len(self.pictures()), 3)

    def test_a_hang_is_cut_short(self):
        self.add("a/hangs.glb", "b/hangs.glb")
        self.run_diorama(f"{BATCH} a b --timeout 0.3 --jobs 1", 1, FAULTS)
        self.assertEqual(self.statuses(), [("a/hangs.glb", "timeout"), ("b/hangs.glb", "timeout")])

    def test_a_picture_that_takes_too_long_is_cut_short(self):
        self.add("a.glb", "b.glb")
        self.run_diorama(f"{BATCH} a.glb b.glb --timeout 0.3 --jobs 2 --size 1024x1024 --samples 4096", 1)
        self.assertEqual(self.statuses(), [("a.glb", "timeout"), ("b.glb", "timeout")])
        self.assertEqual(self.pictures(), {})

    def test_it_resumes_after_a_kill(self):
        self.add("a.glb", "b.glb", "hangs.glb", "z.glb")
        process = self.start_diorama(f"{BATCH} . --jobs 1", FAULTS)
        self.wait_until(lambda: len(self.records()) == 2, "two models are done")
        process.kill()
        process.communicate(timeout=60)  # returns only when the worker, which shares the pipe, has gone too
        with (self.folder / "out/report.jsonl").open("a") as report:
            report.write('{"model": "cut sh')
        before = self.pictures()
        self.assertIn("2 rendered, 2 done before", self.run_diorama(f"{BATCH} .").stderr)
        self.assertLess(before.items(), self.pictures().items())
        self.assertEqual([status for _, status in self.statuses()], ["ok"] * 4)

    def test_what_has_changed_is_done_again(self):
        self.add("a.glb", "b.glb", "c.glb")
        self.run_diorama(f"{BATCH} .")
        save(self.folder / "a.glb", square(nodes=[{"mesh": 1}]))
        (self.folder / "out/b.glb.png").unlink()
        self.assertIn("2 rendered, 1 done before", self.run_diorama(f"{BATCH} .").stderr)
        self.assertEqual(read_png(self.folder / "out/a.glb.png").at(16, 16), GREEN)
        self.assertIn("3 rendered", self.run_diorama(f"{BATCH} . --exposure 2").stderr)
        self.assertIn("3 rendered", self.run_diorama(f"{BATCH} . --exposure 2 --force").stderr)
        self.assertEqual(len(self.records()), 3)

    def test_a_texture_that_turns_up_is_a_change(self):
        mapped = unlit(1, 1, 1) | {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
        save(
            self.folder / "a.gltf", square(materials=[mapped] * 3, textures=[{"source": 0}], images=[{"uri": "x.pfm"}])
        )
        self.assertIn("x.pfm", self.run_diorama(f"{BATCH} .").stderr)
        write_pfm(self.folder / "x.pfm", 1, 1, lambda x, y: (0, 1, 0))
        self.run_diorama(f"{BATCH} .")
        self.assertEqual(read_png(self.folder / "out/a.gltf.png").at(16, 16), GREEN)
        self.assertIn("1 done before", self.run_diorama(f"{BATCH} .").stderr)

    def test_another_file_is_not_taken_for_the_report(self):
        self.add("a.glb")
        (self.folder / "out").mkdir()
        (self.folder / "notes.txt").write_text("keep this\n")
        self.assert_refused(f"{BATCH} a.glb --report notes.txt", 1, "notes.txt")
        self.assertEqual((self.folder / "notes.txt").read_text(), "keep this\n")
        (self.folder / "v.jsonl").write_text('{"model": "a", "eye": [0, 0, 5], "target": [0, 0, 0]}')
        self.assert_refused("batch a.glb --out-dir out -q --views v.jsonl --report ./v.jsonl", 1, "input v.jsonl")

    @unittest.skipIf(lacks("parallel"), "GNU parallel is not installed")
    def test_gnu_parallel_spreads_shards(self):
        names = [f"in/{index % 2}/{index}.glb" for index in range(7)]
        self.add(*names)
        command = ["parallel", "--will-cite", "-q", DIORAMA, *BATCH.split(), "in", "--quiet", "--shard", "{}/3"]
        subprocess.run([*command, ":::", "0", "1", "2"], cwd=self.folder, check=True)
        self.assertEqual(self.statuses(), sorted((name, "ok") for name in names))
        self.assertEqual(len(self.pictures()), 7)
        counts = [len((self.folder / f"out/report-{i}-of-3.jsonl").read_text().splitlines()) for i in range(3)]
        self.assertEqual(counts, [3, 2, 2])


if __name__ == "__main__":
    unittest.main()
