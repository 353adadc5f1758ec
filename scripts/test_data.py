"""Gathers the public files that tests/data/files.tsv lists into a folder, and checks each against its hash.

They come from a folder that already has them, or else from their repositories at the pinned commits. Files that are
already in place are kept, so a run that was cut short can be repeated.
"""

import argparse
import csv
import hashlib
import http.client
import json
import sys
import urllib.parse
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Several clones can share one copy of the data, beside them. tests/CMakeLists.txt looks there too.
COMMON_COPY = ROOT.parent / "shared"
MAX_FILE_BYTES = 256 << 20
TIMEOUT_SECONDS = 60


class DataError(Exception):
    pass


@dataclass(frozen=True)
class File:
    name: str  # within the folder corpus/
    sha256: str
    address: str  # on the server: repository, commit and path


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_manifest(folder: Path) -> list[File]:
    commits = {row["repository"]: row["commit"] for row in read_table(folder / "repositories.tsv")}
    return [
        File(row["file"], row["sha256"], f"{row['repository']}/{commits[row['repository']]}/{row['path']}")
        for row in read_table(folder / "files.tsv")
    ]


def download(server: str, file: File) -> bytes:
    url = f"{server}/{urllib.parse.quote(file.address)}"
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content: bytes = response.read(MAX_FILE_BYTES)
    except (OSError, http.client.HTTPException) as error:
        raise DataError(f"cannot fetch {url}: {error}") from error
    return content


def read_local(source: Path, file: File) -> bytes:
    return (source / "corpus" / file.name).read_bytes()


def matches(content: bytes, file: File) -> bool:
    return hashlib.sha256(content).hexdigest() == file.sha256


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".part")
    draft.write_bytes(content)
    draft.replace(path)


def gather(corpus: Path, obtain: Callable[[File], bytes], file: File) -> bool:
    """Returns whether the file had to be obtained."""
    path = corpus / file.name
    if path.is_file() and matches(path.read_bytes(), file):
        return False
    content = obtain(file)
    if not matches(content, file):
        raise DataError(f"{file.name} does not have the hash that files.tsv gives it")
    write_whole(path, content)
    return True


def can_be_loaded(model: Path) -> bool:
    """glTF: a reader of version 2.0 must refuse a file whose minVersion is higher."""
    return model.suffix == ".glb" or json.loads(model.read_bytes())["asset"].get("minVersion", "2.0") == "2.0"


def write_indexes(corpus: Path, files: list[File]) -> None:
    """Lists the models for the tests: Khronos's samples with their sizes, and its generated ones with their groups."""
    samples, generated = ["file\tbytes\tformat\n"], ["file\tgroup\tloadable\tformat\n"]
    for path in (corpus / file.name for file in files if file.name.endswith((".gltf", ".glb"))):
        name = path.relative_to(corpus)
        if name.parts[0] == "gltf":
            size = sum(part.stat().st_size for part in path.parent.rglob("*")) if path.suffix == ".gltf" else 0
            samples.append(f"{name.as_posix()}\t{size or path.stat().st_size}\t{path.suffix[1:]}\n")
        elif name.parts[0] == "asset-generator":
            group, loadable = path.stem.rpartition("_")[0], "yes" if can_be_loaded(path) else "no"
            generated.append(f"{path.name}\t{group}\t{loadable}\t{path.suffix[1:]}\n")
    write_whole(corpus / "gltf/models.tsv", "".join(samples).encode())
    write_whole(corpus / "asset-generator/cases.tsv", "".join(generated).encode())


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("destination", type=Path)
    parser.add_argument("--manifest", type=Path, default=ROOT / "tests/data", help="the folder of the two tables")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--from", dest="folder", type=Path, help="a folder that this script filled before")
    source.add_argument("--server", help="a mirror of raw.githubusercontent.com")
    return parser.parse_args()


def choose_source(options: argparse.Namespace) -> Callable[[File], bytes]:
    if options.folder:
        return partial(read_local, options.folder)
    if not options.server and (COMMON_COPY / "corpus/gltf/models.tsv").is_file():
        return partial(read_local, COMMON_COPY)
    return partial(download, options.server or "https://raw.githubusercontent.com")


def main() -> None:
    options = parse_options()
    files, corpus = read_manifest(options.manifest), options.destination / "corpus"
    try:
        with ThreadPoolExecutor(max_workers=8) as pool:  # at the first error, map cancels what has not started
            obtained = sum(pool.map(partial(gather, corpus, choose_source(options)), files))
        write_indexes(corpus, files)
    except (DataError, OSError) as error:
        sys.exit(f"test data: {error}")
    print(f"{len(files)} files are in {options.destination}, of which {obtained} are new")


if __name__ == "__main__":
    main()
