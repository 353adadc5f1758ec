"""Times `diorama render`, `batch` and `serve` beside F3D, and how Diorama's time and memory grow with the job.

Runs are interleaved. Except in `first`, each follows one that is not counted, so that both programs have whatever
caches they and the driver keep on disk. `diorama-flat` leaves out occlusion and shadows, which F3D's pictures lack.
"""

import argparse
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SIDE = 512
SINGLES = ["BoxTextured/glTF-Binary/BoxTextured.glb", "Suzanne/glTF/Suzanne.gltf", "ToyCar/glTF/ToyCar.gltf"]
LOOKS = {"diorama": [], "diorama-flat": ["--ao", "off", "--shadows", "off"]}
WARM_LOOKS = {"serve": {}, "serve-flat": {"ao": "off", "shadows": "off"}}
LEAST_OVERLAP = 0.7

Row = tuple[str, int, str, float, str]
Command = Sequence[str | Path]
Combine = Callable[[list[float]], float]


@dataclass
class Cost:
    seconds: float
    processor_seconds: float
    mebibytes: float
    output: str


def measure(command: Command, cache: Path | None = None) -> Cost:
    """The wall and processor times, and the peak resident size of the process or of any of its children."""
    environment = os.environ | ({"XDG_CACHE_HOME": str(cache)} if cache else {})
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        log.seek(0)
        output = log.read().decode(errors="replace")
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{output}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def time_request(server: "subprocess.Popen[str]", request: dict[str, str]) -> float:
    assert server.stdin and server.stdout
    started = time.perf_counter()
    print(json.dumps(request), file=server.stdin, flush=True)
    reply = json.loads(server.stdout.readline())
    if reply["status"] != "ok":
        sys.exit(f"{request} failed: {reply['error']}")
    return time.perf_counter() - started


def times(workload: str, count: int, subject: str, costs: Sequence[Cost], combine: Combine = median) -> Iterator[Row]:
    """Processor time is the steadier of the two where the adapter is a processor that other work shares."""
    yield workload, count, subject, combine([cost.seconds for cost in costs]), "s"
    yield f"{workload}-processor", count, subject, combine([cost.processor_seconds for cost in costs]), "s"


def succeed_together(commands: Sequence[Command]) -> list[bool]:
    """Runs them on all cores, untimed."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda command: subprocess.run(command, capture_output=True).returncode == 0, commands))


def silhouette(path: Path, cells: int = 48) -> set[tuple[int, int]]:
    """The covered cells of a grid over the covered part of a picture, which leaves out how tightly it is framed."""
    alpha = importlib.import_module("f3d").Image(str(path)).content[3::4]
    covered = [divmod(index, SIDE) for index, value in enumerate(alpha) if value > 127]
    if not covered:
        return set()
    rows, columns = zip(*covered, strict=True)
    top, left = min(rows), min(columns)
    height, width = max(rows) - top + 1, max(columns) - left + 1
    return {((row - top) * cells // height, (column - left) * cells // width) for row, column in covered}


@dataclass
class Bench:
    diorama: Path
    corpus: Path
    scratch: Path
    rounds: int
    every: int

    def picture(self, subject: str, model: Path) -> Path:
        return self.scratch / f"{subject}-{model.name}.png"

    def thumbnail(self, subject: str, model: Path, side: int = SIDE) -> Command:
        out = self.picture(subject, model)
        if subject == "f3d":
            return [sys.executable, "-S", Path(__file__).with_name("f3d_thumbnail.py"), model, out, str(side)]
        return [self.diorama, "render", model, "-o", out, "--size", f"{side}x{side}", *LOOKS[subject]]

    def batch(self, subject: str, inputs: Sequence[Path], side: int = SIDE) -> Command:
        folder = self.scratch / f"{subject}-of-{inputs[0].name}"  # other models of the same names may not share it
        out = ["--out-dir", str(folder), "--force", "--size", f"{side}x{side}"]
        return [self.diorama, "batch", *inputs, *out, *LOOKS[subject]]

    def first_thumbnail(self) -> Iterator[Row]:
        model = self.corpus / SINGLES[0]
        for subject in ("diorama", "f3d"):
            cost = measure(self.thumbnail(subject, model), cache=Path(tempfile.mkdtemp(dir=self.scratch)))
            yield from times(f"first-{model.stem}", 1, subject, [cost])

    def single_thumbnails(self) -> Iterator[Row]:
        for model in (self.corpus / name for name in SINGLES):
            commands = {subject: self.thumbnail(subject, model) for subject in (*LOOKS, "f3d")}
            for command in commands.values():
                measure(command)
            rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(self.rounds)]
            for subject in commands:
                yield from times(f"cold-{model.stem}", 1, subject, [costs[subject] for costs in rounds])
        print("F3D drew on", rounds[0]["f3d"].output.splitlines()[-1], file=sys.stderr)

    def warm_thumbnails(self) -> Iterator[Row]:
        """From writing a request to reading its reply, beside F3D's cold start. The models take turns, so each request
        loads its model and uploads it. `serve-again` asks once more for the same one, which the server has kept."""
        models = [self.corpus / name for name in SINGLES]
        seconds: dict[tuple[str, str], list[float]] = defaultdict(list)
        command: Command = [self.diorama, "serve", "--size", f"{SIDE}x{SIDE}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            for _ in range(1 + self.rounds):
                for subject, keys in WARM_LOOKS.items():
                    for model in models:
                        request = {"model": str(model), "out": str(self.picture(subject, model))} | keys
                        seconds[model.stem, subject].append(time_request(server, request))
                        if not keys:
                            seconds[model.stem, "serve-again"].append(time_request(server, request))
                for model in models:
                    seconds[model.stem, "f3d"].append(measure(self.thumbnail("f3d", model)).seconds)
        for (name, subject), values in sorted(seconds.items()):
            yield f"warm-{name}", 1, subject, median(values[1:]), "s"

    def check_same_subjects(self, own: str) -> None:
        for model in (self.corpus / name for name in SINGLES):
            ours, theirs = (silhouette(self.picture(subject, model)) for subject in (own, "f3d"))
            if len(ours & theirs) <= LEAST_OVERLAP * len(ours | theirs):
                sys.exit(f"the two pictures of {model.name} have different outlines")

    def whole_corpus(self) -> Iterator[Row]:
        """Leaves out of both sides what F3D cannot render. Ours run between and after the halves of theirs."""
        models = sorted(path for path in self.corpus.rglob("*") if path.suffix in {".glb", ".gltf"})[:: self.every]
        readable = succeed_together([self.thumbnail("f3d", model) for model in models])
        models = [model for model, is_readable in zip(models, readable, strict=True) if is_readable]
        for subject in LOOKS:  # one at a time, in case the driver's cache takes only one writer
            measure(self.batch(subject, models))
        ours: dict[str, list[Cost]] = {subject: [] for subject in LOOKS}
        theirs: list[Cost] = []
        for half in (models[::2], models[1::2]):
            theirs += [measure(self.thumbnail("f3d", model)) for model in half]
            for subject, costs in ours.items():
                costs.append(measure(self.batch(subject, models)))
        for subject, costs in ours.items():
            yield from times("batch", len(models), subject, costs)
        yield from times("batch", len(models), "f3d", theirs, sum)

    def many_files(self) -> Iterator[Row]:
        sources = [path for path in sorted(self.corpus.rglob("*.glb")) if path.stat().st_size < 50_000][:20]
        for count in (100, 1000):
            folder = self.scratch / f"files-{count}"
            folder.mkdir()
            for index in range(count):
                shutil.copyfile(sources[index % len(sources)], folder / f"{index}.glb")
            cost = measure(self.batch("diorama", [folder], side=32))
            yield from times("files", count, "diorama", [cost])
            yield "files-memory", count, "diorama", cost.mebibytes, "MiB"

    def many_nodes(self) -> Iterator[Row]:
        """Boxes on a grid, in groups of 100. One node gives the fixed cost."""
        document = json.loads((self.corpus / "Box/glTF-Embedded/Box.gltf").read_text(encoding="utf-8"))
        for count in (1, 10_000, 100_000):
            boxes = [
                {"mesh": 0, "translation": [2 * (i % 50), 2 * (i // 2500), 2 * (i // 50 % 50)]} for i in range(count)
            ]
            groups = [{"children": list(range(first, min(first + 100, count)))} for first in range(0, count, 100)]
            document |= {"nodes": boxes + groups, "scenes": [{"nodes": list(range(count, count + len(groups)))}]}
            model = self.scratch / "nodes.gltf"
            model.write_text(json.dumps(document), encoding="utf-8")
            costs = [measure(self.thumbnail("diorama", model, side=256)) for _ in range(3)]
            yield from times("nodes", count, "diorama", costs)
            yield "nodes-memory", count, "diorama", median(cost.mebibytes for cost in costs), "MiB"


WORKLOADS = {
    "first": Bench.first_thumbnail,
    "cold": Bench.single_thumbnails,
    "warm": Bench.warm_thumbnails,
    "batch": Bench.whole_corpus,
    "files": Bench.many_files,
    "nodes": Bench.many_nodes,
}


def read_options() -> argparse.Namespace:
    root = Path(__file__).resolve().parents[2]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--diorama", type=Path, default=root / "build/bin/diorama")
    parser.add_argument("--corpus", type=Path, default=root / "test-data/corpus/gltf")
    parser.add_argument("--out", type=Path, default=root / "build/bench/thumbnails.tsv")
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--rounds", type=int, default=7, help="of each single thumbnail")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="a batch takes every Nth model")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    if not options.corpus.is_dir():
        sys.exit(f"no models at {options.corpus}")
    subprocess.run([options.diorama, "adapters"], stdout=sys.stderr, check=True)
    lines = ["workload\tn\tsubject\tmedian\tunit"]
    print(lines[0], flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.diorama, options.corpus, Path(scratch), options.rounds, options.every)
        for workload in options.only:
            for name, count, subject, value, unit in WORKLOADS[workload](bench):
                lines.append(f"{name}\t{count}\t{subject}\t{value:.3f}\t{unit}")
                print(lines[-1], flush=True)
        # A child's peak memory starts from its parent's, so the check, which loads F3D into this process, comes last.
        for workload, subject in {"cold": "diorama", "warm": "serve"}.items():
            if workload in options.only:
                bench.check_same_subjects(subject)
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
