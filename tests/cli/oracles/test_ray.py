"""examples/ray on a cluster of this machine alone, which listens on loopback and contacts nobody."""

import json
import os
import signal
import subprocess
import sys
import unittest
from unittest import mock

from harness import DIORAMA, ROOT, CommandTest
from models import save, square

# Stands for the command. It notes the actor that started it and its GPU, which this machine need not have.
COMMAND = """
import os, sys
*words, _, gpu = sys.argv[1:]
with open({log!r}, "a") as log:
    print(os.getppid(), gpu, file=log)
os.execv({diorama!r}, ["diorama", *words])
"""
MODELS = 8


class Ray(CommandTest):
    def start_cluster(self):
        # Even with its reports off, Ray asks the clouds' metadata services where it runs, unless HOME has this file.
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        settings = {"HOME": str(self.folder), "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        self.enterContext(mock.patch.dict(os.environ, settings))
        import ray  # it reads those as it is imported

        self.addCleanup(ray.shutdown)
        sizes = {"num_cpus": 2, "num_gpus": 2, "object_store_memory": 80 << 20}
        ray.init("local", include_dashboard=False, _temp_dir=str(self.folder), **sizes)
        address = ray.get_runtime_context().gcs_address
        self.assertTrue(address.startswith("127.0.0.1:"), address)
        return address

    def test_a_dataset_survives_a_killed_worker(self):
        for index in range(MODELS):
            save(self.folder / f"in/{index % 2}/{index}.glb", square())
        (self.folder / "in/bad.glb").write_text("glTF")
        log, report, command = self.folder / "actors", self.folder / "out/ray-report.jsonl", self.folder / "command"
        command.write_text(f"#!{sys.executable}" + COMMAND.format(log=str(log), diorama=str(DIORAMA)))
        command.chmod(0o755)
        line = [sys.executable, ROOT / "examples/ray/dataset.py", "in", "out", "--address", self.start_cluster()]
        line += ["--diorama", command, "--", "--size", "128x128", "--samples", "1", "--env", "none"]
        driver = subprocess.Popen(line, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.addCleanup(driver.kill)

        def actors():
            return [line.split() for line in log.read_text().splitlines()] if log.exists() else []

        self.wait_until(lambda: len(actors()) == 2 and any(self.folder.glob("out/*/*/images")), "both are at work")
        victim, gpu = actors()[0]
        os.kill(int(victim), signal.SIGKILL)
        self.assertIn(f"{MODELS} rendered, 0 done before, 1 failed", driver.communicate(timeout=600)[0])
        self.assertEqual(sorted(gpu for _, gpu in actors()), sorted(["0", "1", gpu]))
        self.assertEqual(len(report.read_text().splitlines()), MODELS + 1)
        for index in range(MODELS):
            folder = self.folder / f"out/{index % 2}/{index}.glb"
            frames = json.loads((folder / "transforms.json").read_text())["frames"]
            self.assertEqual([(folder / frame["file_path"]).exists() for frame in frames], [True] * 12)

        (self.folder / "out/1/3.glb/images/0005.png").unlink()
        again = subprocess.run(line, cwd=self.folder, stdout=subprocess.PIPE, text=True, timeout=600)
        self.assertIn(f"1 rendered, {MODELS - 1} done before, 1 failed", again.stdout)


if __name__ == "__main__":
    unittest.main()
