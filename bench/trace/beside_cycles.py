"""Denoised pictures of the public places, on the CPU: the score of each at 32 samples, and the time in which Diorama
and Blender's Cycles reach 30 dB in the gallery. Both end with Open Image Denoise.

Diorama's time is its whole process, with a warm shader cache. Cycles's is its render alone, without starting Blender or
importing the file.
"""

import argparse
import csv
import importlib
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
from PIL import Image

WIDTH, HEIGHT, BOUNCES = 640, 360, 16
WANTED_DB, ROUNDS = 30, 3
SAMPLE_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)

Row = tuple[str, int, str, float, str]


@dataclass
class Place:
    view: dict[str, str]  # a row of views.tsv
    folder: Path
    picture: Path

    def score(self) -> float:
        paths = self.picture, self.folder / "references" / f"{self.view['name']}.webp"
        ours, reference = (np.asarray(Image.open(path).convert("RGB"), float) for path in paths)
        return 10 * math.log10(255**2 / float(np.mean((ours - reference) ** 2)))


def trace(program: Path, place: Place, samples: int, denoiser: str) -> None:
    view, has_sky = place.view, place.view["environment"] != "none"
    command = [str(program), "render", str(place.folder / view["model"]), "-o", str(place.picture), "--quiet"]
    command += ["--size", f"{WIDTH}x{HEIGHT}", "--tone-map", "neutral", "--renderer", "trace", "--denoise"]
    command += ["--samples", str(samples), "--bounces", str(BOUNCES), "--background", "env" if has_sky else "#000000"]
    command += ["--env", str(place.folder / view["environment"]) if has_sky else "none"]
    command += [word for key in ("eye", "target", "fov", "exposure") for word in (f"--{key}", view[key])]
    subprocess.run(command, check=True, env=os.environ | {"DIORAMA_OIDN": denoiser})


class Cycles:
    """For a place with no sky."""

    def __init__(self, place: Place) -> None:
        self.bpy: Any = importlib.import_module("bpy")
        self.bpy.ops.wm.read_factory_settings(use_empty=True)
        model = str(place.folder / place.view["model"])
        self.bpy.ops.import_scene.gltf(filepath=model, export_import_convert_lighting_mode="COMPAT")
        scene = self.scene = self.bpy.context.scene
        scene.render.engine, scene.render.filepath, scene.render.dither_intensity = "CYCLES", str(place.picture), 0
        scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
        scene.view_settings.view_transform = "Khronos PBR Neutral"
        scene.view_settings.exposure = math.log2(float(place.view["exposure"]))
        scene.cycles.max_bounces = scene.cycles.diffuse_bounces = scene.cycles.glossy_bounces = BOUNCES
        scene.cycles.pixel_filter_type, scene.cycles.use_denoising = "BOX", True
        self.add_camera(place.view)

    def add_camera(self, view: dict[str, str]) -> None:
        vector = importlib.import_module("mathutils").Vector
        points = ([float(number) for number in view[key].split(",")] for key in ("eye", "target"))
        eye, target = (vector((x, -z, y)) for x, y, z in points)  # Blender's up is Z
        self.bpy.ops.object.camera_add(location=eye, rotation=(target - eye).to_track_quat("-Z", "Y").to_euler())
        self.scene.camera = self.bpy.context.object
        lens = self.scene.camera.data
        lens.sensor_fit = "VERTICAL"
        lens.angle_y = math.radians(float(view["fov"]))

    def render(self, samples: int) -> None:
        self.scene.cycles.samples = samples
        self.bpy.ops.render.render(write_still=True)


def seconds_of(render: Callable[[int], None], samples: int) -> float:
    started = time.perf_counter()
    render(samples)
    return time.perf_counter() - started


def race(place: Place, renderers: dict[str, Callable[[int], None]]) -> Iterator[Row]:
    needed = {}
    for subject, render in renderers.items():
        for needed[subject] in SAMPLE_COUNTS:
            render(needed[subject])
            if place.score() >= WANTED_DB:
                break
        yield f"{place.view['name']}-score", needed[subject], subject, place.score(), "dB"
    rounds = [{name: seconds_of(renderers[name], count) for name, count in needed.items()} for _ in range(ROUNDS)]
    for subject, samples in needed.items():
        yield f"{place.view['name']}-time", samples, subject, median(each[subject] for each in rounds), "s"


def scores(program: Path, places: list[Place], denoisers: dict[str, str]) -> Iterator[Row]:
    for subject, denoiser in denoisers.items():
        found = []
        for place in places:
            trace(program, place, 32, denoiser)
            found.append(place.score())
            yield place.view["name"], 32, subject, found[-1], "dB"
        yield "mean", 32, subject, fmean(found), "dB"


def measure(options: argparse.Namespace, picture: Path) -> Iterator[Row]:
    with (options.places / "views.tsv").open(encoding="utf-8") as file:
        places = {row["name"]: Place(row, options.places, picture) for row in csv.DictReader(file, delimiter="\t")}
    if "race" in options.only:
        gallery = places["gallery"]

        def ours(samples: int) -> None:
            trace(options.diorama, gallery, samples, options.oidn)

        yield from race(gallery, {"diorama": ours, "cycles": Cycles(gallery).render})
    denoisers = {"diorama": options.oidn, "diorama-own-filter": "off"}
    chosen = {name: denoiser for name, denoiser in denoisers.items() if name in options.only}
    yield from scores(options.diorama, list(places.values()), chosen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--diorama", type=Path, required=True)
    parser.add_argument("--places", type=Path, required=True, help="the folder with views.tsv")
    parser.add_argument("--oidn", required=True, help="the path of its library")
    parts = ["race", "diorama", "diorama-own-filter"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    lines = ["workload\tn\tsubject\tmedian\tunit"]
    with tempfile.TemporaryDirectory() as scratch:
        for row in measure(options, Path(scratch) / "picture.png"):
            lines.append("{}\t{}\t{}\t{:.3f}\t{}".format(*row))
            print(lines[-1], flush=True)
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
