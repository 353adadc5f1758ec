"""Writes the models that `rendering.py` draws: grids of small tetrahedra, as binary glTF."""

import json
import math
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

CORNERS = [(0.0, 0.0, 0.0), (0.8, 0.0, 0.0), (0.0, 0.8, 0.0), (0.0, 0.0, 0.8)]
FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]
FLOAT, UNSIGNED_SHORT = 5126, 5123

Json = dict[str, Any]


def png(width: int, height: int, seed: int, bits: int = 8) -> bytes:
    """A picture of one colour, which differs for each seed."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixel = b"".join(bytes([channel]) * (bits // 8) for channel in (seed & 255, seed >> 8 & 255, 99))
    header = struct.pack(">IIBBBBB", width, height, bits, 2, 0, 0, 0)
    rows = zlib.compress((b"\0" + pixel * width) * height, 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


class Model:
    """A glTF file under construction."""

    def __init__(self) -> None:
        self.buffer = bytearray()
        self.lists: dict[str, list[Json]] = {}
        self.indices = self.add_accessor(struct.pack("<12H", *FACES), UNSIGNED_SHORT, "SCALAR", 12)
        self.uvs = self.add_accessor(struct.pack("<8f", 0, 0, 1, 0, 0, 1, 1, 1), FLOAT, "VEC2", 4)

    def add(self, kind: str, item: Json) -> int:
        items = self.lists.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def add_bytes(self, data: bytes) -> int:
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data + bytes(-len(data) % 4)
        return view

    def add_accessor(self, data: bytes, component: int, kind: str, count: int) -> int:
        view = self.add_bytes(data)
        return self.add("accessors", {"bufferView": view, "componentType": component, "type": kind, "count": count})

    def add_mesh(self, material: int, scale: float = 1) -> int:
        corners = struct.pack("<12f", *(scale * number for corner in CORNERS for number in corner))
        attributes = {"POSITION": self.add_accessor(corners, FLOAT, "VEC3", 4), "TEXCOORD_0": self.uvs}
        primitive = {"attributes": attributes, "indices": self.indices, "material": material}
        return self.add("meshes", {"primitives": [primitive]})

    def add_color(self, red: float) -> int:
        return self.add("materials", {"pbrMetallicRoughness": {"baseColorFactor": [red, 0.5, 0.2, 1]}})

    def add_map(self, picture: bytes) -> int:
        image = self.add("images", {"bufferView": self.add_bytes(picture), "mimeType": "image/png"})
        texture = self.add("textures", {"source": image})
        return self.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})

    def write(self, path: Path, meshes: Sequence[int]) -> Path:
        """Places the meshes in a square grid."""
        side = math.isqrt(len(meshes) - 1) + 1
        nodes = [{"mesh": mesh, "translation": [i % side, i // side, 0]} for i, mesh in enumerate(meshes)]
        whole = {"asset": {"version": "2.0"}, "buffers": [{"byteLength": len(self.buffer)}], "nodes": nodes}
        text = json.dumps(whole | self.lists | {"scenes": [{"nodes": list(range(len(nodes)))}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN\0")
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.buffer)) + body + self.buffer)
        return path


def instances(path: Path, count: int) -> Path:
    model = Model()
    return model.write(path, [model.add_mesh(model.add_color(0.8))] * count)


def distinct_parts(path: Path, count: int) -> Path:
    """Each part has a mesh of its own, and each ten share a material."""
    model = Model()
    materials = [model.add_color(i / count) for i in range(0, count, 10)]
    return model.write(path, [model.add_mesh(materials[i // 10], 1 - i / count / 4) for i in range(count)])


def textured_parts(path: Path, pictures: Sequence[bytes]) -> Path:
    model = Model()
    return model.write(path, [model.add_mesh(model.add_map(picture)) for picture in pictures])
