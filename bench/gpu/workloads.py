"""Writes a workload as the raw arrays that every subject reads.

meshes.u32     rows of first vertex, vertex count, first index and index count, into the next three
positions.f32, normals.f32, indices.u32
materials.f32  rows of red, green, blue and roughness
objects.u32    rows of mesh, material and row of poses, in the order in which a subject creates them
poses.f32      two sets of rows of position, quaternion and scale; everything starts in the first
cameras.f32    rows of eye and target; frame f takes row f, round and round
starts.f32     each character's time in its animation at frame 0; a frame is a sixtieth of a second
model.glb      the meshes, materials and objects of `parts` again, for the subjects that load it as a file

Each frame moves the next `moved` rows to their other pose. So giving a frame twice changes nothing, and no subject is
timed on making poses up.
"""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from plain_glb import chunk

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.int64]


@dataclass
class Mesh:
    positions: Floats
    normals: Floats
    triangles: Integers


@dataclass
class Scene:
    meshes: Sequence[Mesh]
    materials: Floats
    objects: Integers
    poses: Floats
    cameras: ArrayLike
    moved: int


def box() -> Mesh:
    corners = np.array([[-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]]) / 2
    faces = [np.roll(corners * [side, 1, side], axis, axis=1) for axis in range(3) for side in (1, -1)]
    normals = np.repeat([2 * face.mean(axis=0) for face in faces], 4, axis=0)
    triangles = np.array([[4 * face, 4 * face + k, 4 * face + k + 1] for face in range(6) for k in (1, 2)])
    return Mesh(np.concatenate(faces), normals, triangles)


def unlit_box() -> Mesh:
    """Its faces share their corners, since nothing reads its normals."""
    faceted = box()
    corners, merged = np.unique(faceted.positions, axis=0, return_inverse=True)
    return Mesh(corners, corners / np.sqrt(0.75), merged.ravel()[faceted.triangles])


def lathe(radii: Floats, heights: Floats, sides: int, squareness: float) -> Mesh:
    """A profile swept round a superellipse, with smooth normals."""
    angles = np.arange(sides) * 2 * np.pi / sides + np.pi / 4
    plan = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1)
    plan /= np.linalg.norm(plan, ord=squareness, axis=1, keepdims=True)
    positions = (radii[:, None, None] * plan + heights[:, None, None] * [0, 1, 0]).reshape(-1, 3)
    here = np.arange((len(radii) - 1) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    triangles = np.stack([here, beside, beside + sides, here, beside + sides, here + sides], axis=-1).reshape(-1, 3)
    a, b, c = positions[triangles.T]
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return Mesh(positions, normals / np.linalg.norm(normals, axis=1, keepdims=True), triangles)


def pebble(triangles: float, rng: np.random.Generator) -> Mesh:
    sides = round(np.sqrt(triangles))
    angles = np.linspace(0.01, np.pi - 0.01, round(triangles / (2 * sides)) + 1)
    radii = np.sin(angles) * (0.4 + 0.1 * np.cos(angles * rng.integers(2, 7)))
    return lathe(radii, -np.cos(angles) / 2, sides, rng.uniform(1.5, 4))


def building(triangles: float, rng: np.random.Generator) -> Mesh:
    """A tapering tower about 12 wide, with a ledge on every floor and a roof."""
    sides = 4 * round(np.sqrt(triangles) / 7)
    rings = round(triangles / (2 * sides))
    up = np.linspace(0, 1, rings)
    radii = 6 * (1 - rng.uniform(0, 0.25) * up**2) - 0.12 * (np.arange(rings) % 6 < 3)
    height = 8 + 0.5 * rings
    return lathe(np.append(radii, 0.01), np.append(up, 1.05) * height, sides, rng.uniform(4, 10))


def palette(count: int, rng: np.random.Generator) -> Floats:
    return rng.uniform([0.08, 0.08, 0.08, 0.5], [0.9, 0.9, 0.9, 0.9], (count, 4))


def cloud(n: int, size: float, rng: np.random.Generator) -> Floats:
    """Two sets of poses, all in view of CLOUD_CAMERA."""
    positions = rng.uniform([-95, -53, -30], [95, 53, 0], (2, n, 3))
    turns = rng.normal(size=(2, n, 4))
    return np.concatenate(
        [positions, turns / np.linalg.norm(turns, axis=2, keepdims=True), np.full((2, n, 3), size)], 2
    )


def upright(x: Floats, z: Floats, headings: Floats, scales: Floats) -> Floats:
    zero = 0 * x
    columns = [x, zero, z, zero, np.sin(headings / 2), zero, np.cos(headings / 2), scales, scales, scales]
    return np.stack([np.stack(columns, axis=1)] * 2)


CLOUD_CAMERA = [0, 0, 100, 0, 0, 0]


def boxes(n: int, rows: Integers, moved: int, rng: np.random.Generator) -> Scene:
    objects = np.stack([0 * rows, rng.integers(16, size=n), rows], axis=1)
    return Scene([unlit_box()], palette(16, rng), objects, cloud(n, 0.15, rng), CLOUD_CAMERA, moved)


def separate_objects(n: int, rng: np.random.Generator) -> Scene:
    meshes = [pebble(triangles, rng) for triangles in np.linspace(50, 600, 50)]
    objects = np.stack([rng.integers(50, size=n), rng.integers(100, size=n), np.arange(n)], axis=1)
    return Scene(meshes, palette(100, rng), objects, cloud(n, 1.6, rng), CLOUD_CAMERA, n)


def city(n: int, rng: np.random.Generator) -> Scene:
    """Blocks of 4 by 4 lots on a ground, and a drive up and down a street in the middle, looking from side to side."""
    side = round(np.sqrt(n))
    lots = np.arange(side) - side // 2
    places = 14.0 * (lots + lots // 4 + 1)
    x, z = (grid.ravel() for grid in np.meshgrid(places, places))
    count = len(x)
    poses = upright(x, z, rng.integers(4, size=count) * np.pi / 2, rng.uniform(0.85, 1.15, count))
    ground = box()
    ground.positions = (ground.positions - [0, 0.5, 0]) * [18 * side, 1, 18 * side]
    kinds = np.append(rng.integers(20, size=count), 20)
    turn = np.arange(600) * 2 * np.pi / 600
    eyes = np.stack([0 * turn, 0 * turn + 1.7, 100 * np.cos(turn)], axis=1)
    headings = 0.2 + 0.6 * np.sin(2 * turn)
    return Scene(
        [*(building(triangles, rng) for triangles in np.geomspace(205, 5000, 20)), ground],
        palette(21, rng),
        np.stack([kinds, kinds, np.arange(count + 1)], axis=1),
        np.concatenate([poses, upright(np.zeros(1), np.zeros(1), np.zeros(1), np.ones(1))], axis=1),
        np.concatenate([eyes, eyes + np.stack([np.sin(headings), 0 * turn + 0.1, -np.cos(headings)], axis=1)], axis=1),
        0,
    )


def crowd(n: int, rng: np.random.Generator) -> Scene:
    """A square of characters, all in view."""
    index, side = np.arange(n), int(np.ceil(np.sqrt(n)))
    poses = upright(1.3 * (index % side - side / 2), index // side - side / 2, rng.uniform(0, 7, n), np.ones(n))
    objects = np.stack([0 * index, 0 * index, index], axis=1)
    return Scene([box()], palette(1, rng), objects, poses, [0, 0.55 * side + 2, 0.9 * side + 2, 0, 0, 0.1 * side], 0)


def orbit(distance: float, height: float) -> Floats:
    turn = np.arange(600) * 2 * np.pi / 600
    eyes = np.stack([distance * np.sin(turn), 0 * turn + height, distance * np.cos(turn)], axis=1)
    return np.concatenate([eyes, 0 * eyes], axis=1)


def turned_part(triangles: float, rng: np.random.Generator) -> Mesh:
    """A closed shaft with steps, a little under 1 long."""
    sides = round(np.sqrt(triangles))
    rings = max(round(triangles / (2 * sides)) - 1, 2)
    radii = np.concatenate([[0.001], rng.uniform(0.25, 0.45, rings), [0.001]])
    return lathe(radii, np.pad(np.linspace(-0.45, 0.45, rings), 1, "edge"), sides, rng.uniform(2, 6))


def stretched(mesh: Mesh, factors: Floats) -> Mesh:
    normals = mesh.normals / factors
    return Mesh(mesh.positions * factors, normals / np.linalg.norm(normals, axis=1, keepdims=True), mesh.triangles)


def parts(n: int, rng: np.random.Generator) -> Scene:
    """A block of parts with 24 to 200 triangles, of which no two have the same mesh, and an orbit round all of it."""
    kinds = [turned_part(triangles, rng) for triangles in np.geomspace(24, 200, 100)]
    meshes = [stretched(kinds[kind], rng.uniform(0.7, 1, 3)) for kind in rng.integers(len(kinds), size=n)]
    index, side = np.arange(n), int(np.ceil(np.cbrt(n)))
    poses = cloud(n, 1, rng)
    poses[..., :3] = np.stack([index % side, index // side**2, index // side % side], axis=1) - (side - 1) / 2
    objects = np.stack([index, rng.permutation(n) // 10, index], axis=1)
    return Scene(meshes, palette(n // 10, rng), objects, poses, orbit(1.6 * side, 0.7 * side), 0)


def relief(around: Floats, across: Floats, rng: np.random.Generator) -> Floats:
    """Waves in every octave down to sixteen vertices. Each octave is as steep as the last, as on weathered stone."""
    heights = np.zeros((len(around), len(across)))
    for waves in 2.0 ** np.arange(1, int(np.log2(len(across) / 16)) + 1):
        turns, phases = rng.uniform(0, np.pi, 6), rng.uniform(0, 2 * np.pi, 6)
        u, v = (
            np.outer(around, np.round(2.5 * waves * np.cos(turns))),
            np.outer(np.round(waves * np.sin(turns)), across),
        )
        heights += 0.15 / waves * (np.sin(u + phases) @ np.cos(v) + np.cos(u + phases) @ np.sin(v))
    return heights


def scan(n: int, rng: np.random.Generator) -> Scene:
    """A rough ring of n triangles, which fills the picture. Its near side is half as far away as its far one."""
    sides = round(np.sqrt(n / 5))
    around, across = (np.linspace(0, 2 * np.pi, count, endpoint=False) for count in (round(n / 2 / sides), sides))
    radii = 4 + relief(around, across, rng)
    reach = 10 + radii * np.cos(across)
    positions = np.stack([reach * np.sin(around)[:, None], radii * np.sin(across), reach * np.cos(around)[:, None]], 2)
    steps = [np.roll(positions, -1, axis) - np.roll(positions, 1, axis) for axis in (0, 1)]
    normals = np.cross(steps[0], steps[1])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    here = np.arange(radii.size).reshape(radii.shape)
    onward, above = np.roll(here, -1, 0), np.roll(here, -1, 1)
    triangles = np.stack([here, onward, above, above, onward, np.roll(onward, -1, 1)], axis=-1).reshape(-1, 3)
    mesh = Mesh(positions.reshape(-1, 3), normals.reshape(-1, 3), triangles)
    pose = upright(np.zeros(1), np.zeros(1), np.zeros(1), np.ones(1))
    return Scene([mesh], np.array([[0.6, 0.55, 0.5, 0.7]]), np.zeros((1, 3), np.int64), pose, orbit(20, 14), 0)


def write_glb(scene: Scene, out: Path) -> None:
    """Each object is a node, and has the mesh of its own number."""
    streams = [bytearray(), bytearray(), bytearray()]
    accessors: list[dict[str, Any]] = []
    meshes, nodes = [], []
    for mesh, (index, material, row) in zip(scene.meshes, scene.objects.tolist(), strict=True):
        arrays = mesh.positions.astype("<f4"), mesh.normals.astype("<f4"), mesh.triangles.ravel().astype("<u4")
        for view, array in enumerate(arrays):
            kind = {"componentType": 5126, "type": "VEC3"} if view < 2 else {"componentType": 5125, "type": "SCALAR"}
            accessors.append({"bufferView": view, "byteOffset": len(streams[view]), "count": len(array)} | kind)
            streams[view] += array.tobytes()
        accessors[-3] |= {"min": arrays[0].min(axis=0).tolist(), "max": arrays[0].max(axis=0).tolist()}
        attributes = {"POSITION": 3 * index, "NORMAL": 3 * index + 1}
        meshes.append({"primitives": [{"attributes": attributes, "indices": 3 * index + 2, "material": material}]})
        pose = scene.poses[0, row].round(7).tolist()
        nodes.append({"mesh": index, "translation": pose[:3], "rotation": pose[3:7]})
    starts = np.cumsum([0, *map(len, streams)]).tolist()
    views = [{"buffer": 0, "byteOffset": starts[i], "byteLength": len(streams[i])} for i in range(3)]
    factors = [
        {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": roughness}
        for *color, roughness in scene.materials.round(7).tolist()
    ]
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": starts[3]}],
        "bufferViews": [views[0] | {"byteStride": 12}, views[1] | {"byteStride": 12}, views[2]],
        "accessors": accessors,
        "materials": [{"pbrMetallicRoughness": material} for material in factors],
        "meshes": meshes,
        "nodes": nodes,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "scene": 0,
    }
    save_glb(model, chunk(b"BIN\0", b"".join(streams), b"\0"), out)


def save_glb(model: dict[str, Any], binary_chunk: bytes, out: Path) -> None:
    chunks = chunk(b"JSON", json.dumps(model, separators=(",", ":")).encode(), b" ") + binary_chunk
    out.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def write_untextured(character: Path, out: Path) -> None:
    """Copies a GLB with plain materials, since three.js can decode no picture outside a browser."""
    data = character.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    model = json.loads(data[20 : 20 + length])
    plain = {"baseColorFactor": [0.7, 0.5, 0.3, 1], "metallicFactor": 0, "roughnessFactor": 0.7}
    model["materials"] = [{"pbrMetallicRoughness": plain} for _ in model["materials"]]
    for unused in ("textures", "images", "samplers"):
        model.pop(unused, None)
    save_glb(model, data[20 + length :], out)


def write(workload: str, n: int, character: Path, folder: Path) -> int:
    """Returns how many objects move in a frame."""
    rng = np.random.default_rng(1)
    scene = {
        "swarm": lambda: boxes(n, np.arange(n), n, rng),
        "sparse": lambda: boxes(n, rng.permutation(n), n // 100, rng),
        "objects": lambda: separate_objects(n, rng),
        "city": lambda: city(n, rng),
        "crowd": lambda: crowd(n, rng),
        "parts": lambda: parts(n, rng),
        "scan": lambda: scan(n, rng),
    }[workload]()
    counts = np.array([[len(mesh.positions), mesh.triangles.size] for mesh in scene.meshes])
    arrays: dict[str, ArrayLike] = {
        "meshes.u32": np.stack([np.cumsum(counts, axis=0) - counts, counts], axis=2),
        "positions.f32": np.concatenate([mesh.positions for mesh in scene.meshes]),
        "normals.f32": np.concatenate([mesh.normals for mesh in scene.meshes]),
        "indices.u32": np.concatenate([mesh.triangles for mesh in scene.meshes]),
        "materials.f32": scene.materials,
        "objects.u32": scene.objects,
        "poses.f32": scene.poses,
        "cameras.f32": scene.cameras,
    }
    if workload == "crowd":
        arrays["starts.f32"] = rng.uniform(0, 10, n)
        write_untextured(character, folder / "character.glb")
    if workload == "parts":
        write_glb(scene, folder / "model.glb")
    for name, array in arrays.items():
        np.asarray(array, np.uint32 if name.endswith("u32") else np.float32).tofile(folder / name)
    return scene.moved
