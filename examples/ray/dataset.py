"""Renders a multi-view dataset on a Ray cluster, with an actor for each GPU.

    python dataset.py MODELS OUT [--address ADDRESS] [-- FLAG...]

Each actor keeps one `diorama serve` warm. The FLAGs are given to that, after the defaults below. Every machine needs
the command, and must see MODELS and OUT under the same paths. A model whose worker or machine dies is rendered again,
and running the same line again skips what is done.
"""

import argparse
import contextlib
import importlib
import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ray = importlib.import_module("ray")

DEFAULT_FLAGS = ["--size", "512x512", "--normalize", "--views", "sphere:12", "--cameras", "nerf,colmap"]
ENDINGS = {".glb", ".gltf", ".vrm", ".obj", ".fbx", ".stl", ".ply", ".3mf", ".usdz"}
MOST_ATTEMPTS = 3

Reply = dict[str, Any]


class Renderer:
    """The server ends with its standard input, and so with this actor, however that dies."""

    def __init__(self, command: list[str]) -> None:
        # Ray tells CUDA which GPU is the actor's, but Vulkan lists all that the machine has.
        adapter = [word for gpu in ray.get_gpu_ids() for word in ("--adapter", str(gpu))]
        self.server = subprocess.Popen([*command, *adapter], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, request: dict[str, str]) -> str:
        assert self.server.stdin and self.server.stdout
        with contextlib.suppress(BrokenPipeError):
            print(json.dumps(request), file=self.server.stdin, flush=True)
        return str(self.server.stdout.readline())

    def is_up(self) -> bool:
        return bool(self.ask({}))  # the server refuses this, once it has its device

    def render(self, model: str, folder: str) -> Reply:
        line = self.ask({"model": model, "out": folder + "/"})
        if not line:
            os._exit(1)  # Ray starts the actor again, with a new server
        return dict(json.loads(line))


def start_actors(command: list[str], cpu_actors: int) -> list[Any]:
    gpus = int(ray.cluster_resources().get("GPU", 0))
    actor = ray.remote(num_gpus=1 if gpus else 0, num_cpus=1, max_restarts=-1)(Renderer)
    return [actor.remote(command) for _ in range(gpus or cpu_actors)]


def render_all(actors: list[Any], jobs: dict[str, str]) -> Iterator[Reply]:
    """Gives each actor that is free the next model. `jobs` has each model's folder."""
    waiting = deque((model, 1) for model in jobs)
    # An actor gets work only once it has answered, so no model waits for a machine that is gone.
    starting = {actor.is_up.options(max_task_retries=-1).remote(): actor for actor in actors}
    running: dict[Any, tuple[Any, str, int]] = {}
    free: list[Any] = []
    while waiting or running:
        while waiting and free:
            actor, (model, attempt) = free.pop(), waiting.popleft()
            running[actor.render.remote(model, jobs[model])] = actor, model, attempt
        (call,), _ = ray.wait([*running, *starting])
        if call in starting:
            if not ray.get(call):
                sys.exit("diorama serve did not start; its message is above")
            free.append(starting.pop(call))
            continue
        actor, model, attempt = running.pop(call)
        try:
            yield {"model": model} | ray.get(call)
            free.append(actor)
        except ray.exceptions.RayError as error:
            starting[actor.is_up.options(max_task_retries=-1).remote()] = actor
            if attempt < MOST_ATTEMPTS:
                waiting.append((model, attempt + 1))
            else:
                yield {"model": model, "status": "crashed", "error": str(error)}


def stamp_of(model: str) -> int | None:
    return os.stat(model).st_mtime_ns if os.path.exists(model) else None


def read_finished(report: Path, flags: list[str]) -> set[str]:
    """The models whose latest line is a success with these flags and this date, and whose files are all there."""
    latest: dict[str, Reply] = {}
    for line in report.read_text(encoding="utf-8").splitlines() if report.exists() else []:
        with contextlib.suppress(json.JSONDecodeError):  # a kill may have cut it short
            reply = json.loads(line)
            latest[reply["model"]] = reply
    return {
        model
        for model, reply in latest.items()
        if reply["status"] == "ok"
        and (reply["flags"], reply["stamp"]) == (flags, stamp_of(model))
        and all(map(os.path.exists, reply["written"]))
    }


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--address", default="auto", help="of a running cluster; by default, this machine's")
    parser.add_argument("--diorama", default="diorama", help="the command")
    parser.add_argument("--cpu-actors", type=int, default=1, help="how many to start in a cluster with no GPU")
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    return parser.parse_args(words[:split], argparse.Namespace(flags=DEFAULT_FLAGS + words[split + 1 :]))


def main() -> int:
    options = read_options()
    models, out = options.models.resolve(), options.out.resolve()
    report = out / "ray-report.jsonl"
    finished = read_finished(report, options.flags)
    paths = (path for path in sorted(models.rglob("*")) if path.suffix.lower() in ENDINGS)
    jobs = {str(path): str(out / path.relative_to(models)) for path in paths if str(path) not in finished}

    ray.init(address=options.address)
    actors = start_actors([options.diorama, "serve", *options.flags], options.cpu_actors)
    out.mkdir(parents=True, exist_ok=True)
    failures = 0
    with report.open("a", encoding="utf-8") as lines:
        for reply in render_all(actors, jobs):
            print(
                json.dumps(reply | {"flags": options.flags, "stamp": stamp_of(reply["model"])}), file=lines, flush=True
            )
            if reply["status"] != "ok":
                failures += 1
                print(json.dumps({key: reply[key] for key in ("model", "error")}), file=sys.stderr)
    print(f"{len(jobs) - failures} rendered, {len(finished)} done before, {failures} failed; see {report}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
