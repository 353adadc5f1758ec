"""Scenes whose pictures can be worked out on paper. Unless a test says otherwise, the world's axes are the camera's."""

import base64
import json
from pathlib import Path

import diorama
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
RENDERER = diorama.Renderer()
SIZE = (64, 48)
K = np.array([[60, 0, 30.2], [0, 66, 25.1], [0, 0, 1]])
CAMERA = diorama.Camera(K, np.eye(4), SIZE)
SQUARE = np.array([[-1, -1, 0], [-1, 1, 0], [1, 1, 0], [1, -1, 0]], float)  # it faces -Z


def pose(x=0, y=0, z=0, turn=0, scale=1):
    """It turns about Y."""
    cos, sin = scale * np.cos(turn), scale * np.sin(turn)
    return np.array([[cos, 0, sin, x], [0, scale, 0, y], [-sin, 0, cos, z], [0, 0, 0, 1]])


def apply(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def square(**options):
    return diorama.Mesh(SQUARE, [[0, 1, 2, 3]], uv=SQUARE[:, :2] / 2 + 0.5, **options)


def waves():
    """A smooth picture, so that resampling changes it little."""
    y, x = np.mgrid[:64, :64] * (2 * np.pi / 32)
    return (128 + 100 * np.stack([np.sin(x), np.sin(y), np.sin(x + y)], -1)).astype(np.uint8)


def pixel_centres():
    return np.stack(np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1])), -1) + 0.5


def unproject(depth):
    return np.dstack([pixel_centres(), np.ones(depth.shape)]) @ np.linalg.inv(K).T * depth[..., None]


def project(points):
    return (points @ K.T)[..., :2] / points[..., 2:]


def skinned_square(alpha=1):
    """A glTF file. In one second, a joint moves the square's right edge by (0.4, 0.2, 0), and the left edge stays."""
    right = SQUARE[:, 0] > 0
    arrays = [
        ("VEC3", np.float32(SQUARE)),
        ("SCALAR", np.uint16([0, 1, 2, 0, 2, 3])),
        ("VEC4", np.uint16(np.c_[right, np.zeros((4, 3))])),
        ("VEC4", np.float32([[1, 0, 0, 0]] * 4)),
        ("SCALAR", np.float32([0, 1])),
        ("VEC3", np.float32([[0, 0, 0], [0.4, 0.2, 0]])),
    ]
    encoded = [base64.b64encode(array).decode() for _, array in arrays]
    accessors = [
        {"bufferView": i, "type": kind, "count": len(array), "componentType": 5126 if array.dtype == "f4" else 5123}
        for i, (kind, array) in enumerate(arrays)
    ]
    accessors[0] |= {"min": [-1, -1, 0], "max": [1, 1, 0]}
    accessors[4] |= {"min": [0], "max": [1]}
    primitive = {"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1, "material": 0}
    channel = {"sampler": 0, "target": {"node": 2, "path": "translation"}}
    material = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, alpha], "metallicFactor": 0}, "doubleSided": True}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [
            {"byteLength": array.nbytes, "uri": f"data:application/octet-stream;base64,{text}"}
            for (_, array), text in zip(arrays, encoded, strict=True)
        ],
        "bufferViews": [{"buffer": i, "byteLength": array.nbytes} for i, (_, array) in enumerate(arrays)],
        "accessors": accessors,
        "materials": [material | {"alphaMode": "OPAQUE" if alpha == 1 else "BLEND"}],
        "meshes": [{"primitives": [primitive]}],
        "skins": [{"joints": [1, 2]}],
        "nodes": [{"mesh": 0, "skin": 0, "name": "cloth"}, {"children": [2]}, {}],
        "scenes": [{"nodes": [0, 1]}],
        "animations": [{"name": "pull", "samplers": [{"input": 4, "output": 5}], "channels": [channel]}],
    }
    return json.dumps(document).encode()
