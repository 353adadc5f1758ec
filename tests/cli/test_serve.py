import base64
import json
import os
import signal
import subprocess
import unittest
from pathlib import Path

from harness import FAULTS, FRONT, ON_WINDOWS, CommandTest
from models import BLUE, GREEN, RED, save, square
from pictures import read_png, write_pfm
from test_usage import NO_DRIVER


def runs_in(process, folder):
    try:
        return (process / "cwd").samefile(folder) and b"diorama" in (process / "cmdline").read_bytes()
    except OSError:  # it has ended, or is another user's
        return False


def resident_kibibytes(process):
    return int(Path(f"/proc/{process}/status").read_text().partition("VmRSS:")[2].split()[0])


class Serve(CommandTest):
    def setUp(self):
        super().setUp()
        save(self.folder / "a.glb", square())

    def start(self, flags=FRONT, env=None):
        self.server = self.start_diorama(f"serve {flags}", env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, line):
        self.server.stdin.write(line + b"\n")
        self.server.stdin.flush()
        return json.loads(self.server.stdout.readline())

    def ask(self, **keys):
        return self.send(json.dumps({"model": "a.glb"} | keys).encode())

    def picture(self, **keys):
        reply = self.ask(**keys)
        self.assertEqual(reply["status"], "ok", reply)
        (self.folder / "reply.png").write_bytes(base64.b64decode(reply["data"], validate=True))
        return read_png(self.folder / "reply.png")

    def worker(self):
        """The other process in this test's folder. Under Wine it is not the server's child."""
        processes = [path for path in Path("/proc").glob("[0-9]*") if int(path.name) != self.server.pid]
        (worker,) = [path for path in processes if runs_in(path, self.folder)]
        return int(worker.name)

    def test_requests_are_lines_of_render(self):
        self.start()
        reply = self.ask(id={"job": 2**53 + 1}, out="-x.png", output=["color", "depth"], size=[16, 32])
        self.assertEqual((reply["id"], reply["written"]), ({"job": 2**53 + 1}, ["-x.png", "-x.depth.exr"]))
        self.run_diorama(f"render a.glb --out=once.png {FRONT} --size 16x32")
        self.assertEqual((self.folder / "-x.png").read_bytes(), (self.folder / "once.png").read_bytes())
        # A key replaces the server's flag and those that it contradicts, for that request alone.
        self.assertEqual(self.picture(fov=90, eye=[0, 0, 4], Double_Sided=False).box(), (12, 12, 20, 20))
        self.assertEqual(self.picture(variant="night").at(16, 16), BLUE)
        self.assertEqual(self.picture(views=[{"eye": [1, 0, 5], "target": [1, 0, 0]}]).box(), (0, 8, 16, 24))
        self.assertEqual((self.picture().box(), self.picture().at(16, 16)), ((8, 8, 24, 24), RED))

        save(self.folder / "a.glb", square(nodes=[{"mesh": 1}]))
        self.assertEqual(self.picture().at(16, 16), GREEN)
        for color in [(1, 0, 0), (0, 0, 1)]:
            write_pfm(self.folder / "sky.pfm", 8, 4, lambda x, y, color=color: color)
            self.assertEqual(self.picture(env="sky.pfm", background="env").at(0, 0)[:3], tuple(255 * c for c in color))
        self.assertEqual(self.server.communicate(timeout=60), (b"", b""))
        self.assertEqual(self.server.returncode, 0)

    def test_a_bad_request_costs_only_itself(self):
        self.start(f"{FRONT} --root .")
        (self.folder / "mine.json").write_text("{}")
        for line in [b"{", b"[1]", b'{"model": "\xff"}', b'{"model": "a\\u0000"}', b'{"a": 1}\0', b"[" * 10000]:
            self.assertIn("JSON object", self.send(line)["error"])
        cases = [
            ({"model": "gone.glb"}, "No such file"),
            ({"model": "gone\x1b.glb"}, "cannot open"),
            ({"model": "-"}, "standard input"),
            ({"model": 3}, '"model"'),
            ({"shiny": 1}, '"shiny"'),
            ({"size": [0, 1]}, "--size"),
            ({"size": "1000000x8"}, "limit"),
            ({"ground": "yes"}, "true or false"),
            ({"out": ["a.png"]}, '"out"'),
            ({"root": "/"}, '"root"'),
            ({"adapter": 0}, '"adapter"'),
            ({"views": "-"}, "regular file"),
            ({"views": "CON" if ON_WINDOWS else "/dev/stdin"}, "regular file"),
            ({"output": "color,depth"}, "one file"),
            ({"out": "mine.png", "sidecar": True}, "did not write"),
        ]
        for keys, cause in cases:
            reply = self.ask(id=7, **keys)
            self.assertEqual((reply["id"], reply["status"]), (7, "failed"))
            self.assertIn(cause, reply["error"])
        self.assertEqual(self.files_in("."), {"a.glb", "mine.json"})
        self.assertEqual(self.send(b'\n \r\n\xef\xbb\xbf{"model": "a.glb"}\r')["status"], "ok")

    def test_a_crash_costs_one_request_and_an_idle_death_none(self):
        save(self.folder / "crashes.glb", square())
        self.start(env=FAULTS)
        self.assertEqual(self.ask(model="crashes.glb")["status"], "crashed")
        self.assertEqual(self.picture().at(16, 16), RED)
        os.kill(self.worker(), signal.SIGKILL)
        self.assertEqual(self.picture().at(16, 16), RED)

    def test_a_hang_is_cut_short_and_the_worker_ends_with_the_server(self):
        save(self.folder / "hangs.glb", square())
        self.start("--timeout 0.3", FAULTS)
        self.assertEqual(self.ask(model="hangs.glb")["status"], "timeout")
        self.assertEqual(self.ask(model="gone.glb")["status"], "failed")
        self.server.kill()
        self.server.communicate(timeout=60)  # returns only when the worker, which shares the pipes, has gone too

    @unittest.skipUnless(os.environ.get("DIORAMA_SOAK"), "`make soak` runs it")
    def test_memory_stays_flat(self):
        """The last tenth's peak against the second's. Models take turns, so each is loaded and uploaded every time."""
        save(self.folder / "lit.glb", square(materials=[{}, {}, {}]))
        requests = [
            {},
            {"model": "lit.glb", "out": "x.png", "output": "color,depth"},
            {"variant": "night"},
            {"size": 0},
        ]
        count = int(os.environ["DIORAMA_SOAK"])
        self.start("--size 16x16 --samples 1 --ao off")
        self.ask()
        processes, peaks = [self.server.pid, self.worker()], [0] * 10
        for number in range(count):
            keys = requests[number % len(requests)]
            self.assertEqual(self.ask(id=number, **keys)["status"], "failed" if "size" in keys else "ok")
            peaks[10 * number // count] = max(peaks[10 * number // count], sum(map(resident_kibibytes, processes)))
        print("KiB in each tenth:", *peaks)
        self.assertLess(peaks[-1], peaks[1] + 4096)

    def test_no_driver(self):
        self.assert_refused("serve", 1, "driver", env=NO_DRIVER)


if __name__ == "__main__":
    unittest.main()
