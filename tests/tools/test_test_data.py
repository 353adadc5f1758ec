"""scripts/test_data.py, against a server and a folder of this test's own."""

import hashlib
import os
import subprocess
import sys
import tempfile
import threading
import unittest
import urllib.parse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILES = {
    "gltf/With Spaces ♻/a#1.gltf": b'{"asset": {"version": "2.0"}}',
    "gltf/With Spaces ♻/a.bin": b"12345",
    "gltf/Packed/b.glb": b"glTF",
    "asset-generator/Some_Group_00.gltf": b'{"asset": {"version": "2.1"}}',
    "asset-generator/Some_Group_01.gltf": b'{"asset": {"version": "2.1", "minVersion": "2.1"}}',
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        content = self.server.files.get(urllib.parse.unquote(self.path).removeprefix("/owner/name/c0ffee/upstream/"))
        if content is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class TestData(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        rows = [
            f"{name}\t{hashlib.sha256(data).hexdigest()}\towner/name\tupstream/{name}\n" for name, data in FILES.items()
        ]
        (self.folder / "files.tsv").write_text("file\tsha256\trepository\tpath\n" + "".join(rows), encoding="utf-8")
        (self.folder / "repositories.tsv").write_text("repository\tcommit\nowner/name\tc0ffee\n")
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.files, self.server.requests = dict(FILES), []
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def gather(self, destination, status=0, source=None):
        flags = (
            ["--from", self.folder / source] if source else ["--server", f"http://127.0.0.1:{self.server.server_port}"]
        )
        command = [sys.executable, "-B", ROOT / "scripts/test_data.py", self.folder / destination, *flags]
        environment = os.environ | {"no_proxy": "*"}
        run = subprocess.run([*command, "--manifest", self.folder], capture_output=True, text=True, env=environment)
        self.assertEqual(run.returncode, status, run.stderr)
        self.assertNotIn("Traceback", run.stderr)
        return run.stderr

    def contents(self, destination):
        corpus = self.folder / destination / "corpus"
        return {path.relative_to(corpus).as_posix(): path.read_bytes() for path in corpus.rglob("*") if path.is_file()}

    def test_files_are_fetched_and_listed(self):
        self.gather("data")
        indexes = {
            "gltf/models.tsv": (
                "file\tbytes\tformat\ngltf/With Spaces ♻/a#1.gltf\t34\tgltf\ngltf/Packed/b.glb\t4\tglb\n"
            ),
            "asset-generator/cases.tsv": (
                "file\tgroup\tloadable\tformat\n"
                "Some_Group_00.gltf\tSome_Group\tyes\tgltf\nSome_Group_01.gltf\tSome_Group\tno\tgltf\n"
            ),
        }
        self.assertEqual(self.contents("data"), FILES | {name: text.encode() for name, text in indexes.items()})

    def test_a_second_run_fetches_only_what_is_damaged(self):
        self.gather("data")
        whole = self.contents("data")
        (self.folder / "data/corpus/gltf/Packed/b.glb").write_bytes(b"gl")
        self.server.requests.clear()
        self.gather("data")
        self.assertEqual(self.server.requests, ["/owner/name/c0ffee/upstream/gltf/Packed/b.glb"])
        self.assertEqual(self.contents("data"), whole)

    def test_a_file_with_another_hash_is_refused_and_not_kept(self):
        self.server.files["gltf/Packed/b.glb"] = b"other"
        self.assertIn("gltf/Packed/b.glb does not have the hash", self.gather("data", 1))
        self.assertLessEqual(self.contents("data").items(), FILES.items())

    def test_a_missing_file_is_named(self):
        del self.server.files["gltf/Packed/b.glb"]
        self.assertRegex(self.gather("data", 1), r"b\.glb: HTTP Error 404")

    def test_a_folder_is_copied_and_checked(self):
        self.gather("first")
        self.server.requests.clear()
        self.gather("second", source="first")
        self.assertEqual(self.contents("second"), self.contents("first"))
        (self.folder / "first/corpus/gltf/Packed/b.glb").write_bytes(b"other")
        self.assertIn("b.glb does not have the hash", self.gather("third", 1, source="first"))
        self.assertIn("nowhere", self.gather("fourth", 1, source="nowhere"))
        self.assertEqual(self.server.requests, [])


unittest.main()
