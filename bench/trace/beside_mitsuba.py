"""The path tracer beside Mitsuba 3, on the fastest GPU and on the CPU: agreement, paths a second, and time to equal
error. No time includes loading, building trees or compiling.
"""

import argparse
import csv
import importlib
import json
import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, linear_regression, median
from typing import Any, Protocol

import rooms
from rooms import Mesh, Picture

ROUNDS = 3
NOISE_SIDE, NOISE_SAMPLES = 64, (64, 256, 1024)
MOST_GAP = 0.02

Row = tuple[str, int, str, float, str]


@dataclass
class Device:
    name: str
    adapter: int
    variant: str  # Mitsuba's
    side: int  # with `samples`, about a second's work
    samples: int


class Renderer(Protocol):
    def picture(self, side: int, samples: int, seed: int) -> Picture: ...
    def paths_per_second(self, side: int, samples: int) -> float: ...


@dataclass
class Diorama:
    program: Path
    device: Device
    model: Path
    scratch: Path

    def run(self, flags: Sequence[str], suffix: str = "pfm") -> float:
        command = [str(self.program), "render", str(self.model), "-o", str(self.scratch / f"ours.{suffix}"), *flags]
        stats = subprocess.check_output([*command, "--adapter", str(self.device.adapter), "--stats", "--quiet"])
        return float(json.loads(stats)["paths_per_second"])

    def picture(self, side: int, samples: int, seed: int) -> Picture:
        self.run([*rooms.diorama_flags(side, samples), "--seed", str(seed)])
        return rooms.read_pfm(self.scratch / "ours.pfm")

    def paths_per_second(self, side: int, samples: int) -> float:
        return self.run(rooms.diorama_flags(side, samples))


class Mitsuba:
    def __init__(self, variant: str, meshes: Sequence[Mesh], scratch: Path) -> None:
        self.mi: Any = importlib.import_module("mitsuba")
        self.dr: Any = importlib.import_module("drjit")
        self.mi.set_variant(variant)
        self.output = scratch / "theirs.pfm"
        shapes = {f"mesh{i}": self.shape(mesh, scratch / f"{i}.ply") for i, mesh in enumerate(meshes)}
        integrator = {"type": "path", "max_depth": rooms.BOUNCES + 1}  # it counts segments
        self.scene = self.mi.load_dict({"type": "scene", "integrator": integrator, **shapes})

    @staticmethod
    def shape(mesh: Mesh, path: Path) -> dict[str, object]:
        matte = {"type": "diffuse", "reflectance": {"type": "rgb", "value": mesh.albedo}}
        shape = {"type": "ply", "filename": str(rooms.write_ply(mesh, path)), "face_normals": True}
        if mesh.radiance == rooms.BLACK:
            return shape | {"bsdf": {"type": "twosided", "front": matte}}
        return shape | {"bsdf": matte, "emitter": {"type": "area", "radiance": {"type": "rgb", "value": mesh.radiance}}}

    def sensor(self, side: int, samples: int) -> Any:
        return self.mi.load_dict(
            {
                "type": "perspective",
                "fov": rooms.FOV_DEGREES,
                "to_world": self.mi.ScalarTransform4f().look_at(rooms.EYE, (0, 0, 0), (0, 1, 0)),
                "sampler": {"type": "multijitter", "sample_count": samples},
                "film": {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}},
            }
        )

    def render(self, sensor: Any, seed: int) -> Any:
        image = self.mi.render(self.scene, sensor=sensor, seed=seed)
        self.dr.eval(image)
        self.dr.sync_thread()
        return image

    def picture(self, side: int, samples: int, seed: int) -> Picture:
        self.mi.Bitmap(self.render(self.sensor(side, samples), seed)).write(str(self.output))
        return rooms.read_pfm(self.output)

    def paths_per_second(self, side: int, samples: int) -> float:
        sensor = self.sensor(side, samples)
        self.render(sensor, 0)  # compiles
        started = time.perf_counter()
        self.render(sensor, 1)
        return side * side * samples / (time.perf_counter() - started)


def values_of(picture: Picture) -> list[float]:
    return [value for row in picture for pixel in row for value in pixel]


def measure_noise(renderer: Renderer) -> tuple[list[float], list[float]]:
    """The relative error at each of NOISE_SAMPLES, from two seeds, and the regions of the last picture."""
    errors = []
    for samples in NOISE_SAMPLES:
        first, second = (renderer.picture(NOISE_SIDE, samples, seed) for seed in (1, 2))
        pairs = zip(values_of(first), values_of(second), strict=True)
        errors.append(math.sqrt(fmean((a - b) ** 2 / 2 / (((a + b) / 2) ** 2 + 0.01) for a, b in pairs)))
    return errors, rooms.region_means(second)


def samples_for_error(errors: Sequence[float], wanted: float) -> float:
    """By the power law that fits best."""
    slope, intercept = linear_regression(list(map(math.log, errors)), list(map(math.log, NOISE_SAMPLES)))
    return math.exp(intercept + slope * math.log(wanted))


def compare(name: str, ours: Renderer, theirs: Renderer, device: Device, triangles: int) -> Iterator[Row]:
    renderers = {"diorama": ours, "mitsuba": theirs}
    noise = {subject: measure_noise(renderer) for subject, renderer in renderers.items()}
    gap = rooms.worst_gap(noise["diorama"][1], noise["mitsuba"][1])
    yield f"{name}-worst-region", triangles, "diorama", 100 * gap, "%"
    if gap > MOST_GAP:
        sys.exit(f"{name}: the pictures differ")
    rounds = [
        [each.paths_per_second(device.side, device.samples) for each in renderers.values()] for _ in range(ROUNDS)
    ]
    for subject, rates in zip(renderers, zip(*rounds, strict=True), strict=True):
        samples = samples_for_error(noise[subject][0], 0.01)
        yield f"{name}-speed", triangles, subject, median(rates) / 1e6, "Mpaths/s"
        yield f"{name}-samples-to-1%", triangles, subject, samples, "samples"
        yield f"{name}-time-to-1%", triangles, subject, samples * 1e6 / median(rates), "s/Mpixel"


def public_views(corpus: Path) -> Iterator[tuple[str, Path, list[str]]]:
    """Of glTF files, which Mitsuba does not read."""
    toy_car = corpus / "gltf/ToyCar/glTF/ToyCar.gltf"
    yield "toycar", toy_car, ["--bounces", "8"]
    yield "toycar-close", toy_car, ["--bounces", "8", "--camera", "1"]
    with (corpus / "places/views.tsv").open(encoding="utf-8") as table:
        views = [view for view in csv.DictReader(table, delimiter="\t") if view["model"] == "arena.glb"]
    for view in views:
        flags = [word for key in ("eye", "target", "fov", "exposure") for word in (f"--{key}", view[key])]
        flags += ["--bounces", "16", "--env", str(corpus / "places" / view["environment"])]
        yield view["name"], corpus / "places" / view["model"], flags


def measure(program: Path, device: Device, corpus: Path, scratch: Path) -> Iterator[Row]:
    for build in (rooms.cornell, rooms.knot):
        meshes = build()
        ours = Diorama(program, device, rooms.write_gltf(meshes, scratch / "room.gltf"), scratch)
        theirs, triangles = Mitsuba(device.variant, meshes, scratch), sum(len(mesh.triangles) for mesh in meshes)
        yield from compare(f"{device.name}-{build.__name__}", ours, theirs, device, triangles)
    if not corpus.is_dir():
        print(f"no models at {corpus}", file=sys.stderr)
        return
    flags = ["--renderer", "trace", "--size", "1920x1080", "--samples", "1" if device.name == "cpu" else "256"]
    for name, model, view in public_views(corpus):
        rates = [Diorama(program, device, model, scratch).run(flags + view, "jpg") for _ in range(ROUNDS)]
        yield f"{device.name}-{name}-speed", 1920 * 1080, "diorama", median(rates) / 1e6, "Mpaths/s"


def find_devices(program: Path) -> Iterator[Device]:
    adapters = json.loads(subprocess.check_output([program, "adapters", "--json"]))
    rows = [(row, adapter) for row, adapter in enumerate(adapters) if adapter["backend"] != "gl"]
    for row, adapter in rows:
        if "NVIDIA" in adapter["name"]:  # Mitsuba runs on no other GPU
            yield Device("gpu", row, "cuda_ad_rgb", 1024, 400)
            break
    for row, adapter in rows:
        if adapter["type"] == "cpu":
            yield Device("cpu", row, "llvm_ad_rgb", 256, 16)
            break


def main() -> None:
    root = Path(__file__).resolve().parents[2]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--diorama", type=Path, default=root / "build/bin/diorama")
    parser.add_argument("--corpus", type=Path, default=root / "test-data/corpus")
    parser.add_argument("--out", type=Path, default=root / "build/bench/trace.tsv")
    parser.add_argument("--record", type=Path, help="only write Mitsuba's regions of the Cornell box, for the tests")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.record:
            peer = Mitsuba("scalar_rgb", rooms.cornell(), Path(scratch))
            means = [round(mean, 6) for mean in rooms.region_means(peer.picture(NOISE_SIDE, 4096, 0))]
            options.record.write_text(json.dumps({"mitsuba": peer.mi.__version__, "means": means}) + "\n", "utf-8")
            return
        lines = ["workload\tn\tsubject\tmedian\tunit"]
        print(lines[0], flush=True)
        for device in find_devices(options.diorama):
            for name, count, subject, value, unit in measure(options.diorama, device, options.corpus, Path(scratch)):
                lines.append(f"{name}\t{count}\t{subject}\t{value:.3f}\t{unit}")
                print(lines[-1], flush=True)
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
