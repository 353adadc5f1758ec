"""The scenes and cameras that every subject draws."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
FOV = 60  # degrees
UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True)
class Workload:
    model: str  # these two are in the corpus
    panorama: str | None  # "studio" is the built-in light
    eye: tuple[float, float, float]
    target: tuple[float, float, float]
    sweep: float  # degrees through which the eye goes round the target
    side: int
    has_depth: bool
    exposure: float
    views: int  # on a GPU

    def intrinsics(self) -> Array:
        focal = self.side / 2 / np.tan(np.radians(FOV) / 2)
        return np.array([[focal, 0, self.side / 2], [0, focal, self.side / 2], [0, 0, 1]])

    def cameras(self, count: int) -> Array:
        """From the camera to the world, in OpenGL's axes. No two are alike."""
        x, y, z = np.subtract(self.eye, self.target)
        turn = np.radians(np.linspace(-self.sweep / 2, self.sweep / 2, count, endpoint=False))
        offset = np.column_stack(
            [x * np.cos(turn) + z * np.sin(turn), y + 0 * turn, z * np.cos(turn) - x * np.sin(turn)]
        )
        back = offset / np.linalg.norm(offset, axis=1, keepdims=True)
        right = np.cross(UP, back)
        right /= np.linalg.norm(right, axis=1, keepdims=True)
        poses = np.tile(np.eye(4), (count, 1, 1))
        poses[:, :3] = np.stack([right, np.cross(back, right), back, offset + self.target], axis=2)
        return poses


# The street and the gallery are seen as in the corpus's places/views.tsv.
WORKLOADS = {
    "toycar-128": Workload(
        "gltf/ToyCar/glTF/ToyCar.gltf", "studio", (0.03, 0.03, 0.05), (0, 0, 0), 360, 128, True, 1, 8192
    ),
    "street-128": Workload(
        "places/macross.glb", "places/noon_grass_1k.hdr", (1.2, 0.1, 1.7), (-0.3, -0.4, -0.5), 40, 128, True, 1.32, 8192
    ),
    "gallery-64": Workload("places/gallery.glb", None, (2.2, 1.6, 3.6), (-0.8, 1, -2), 20, 64, False, 1.05, 32768),
}


class Subject(Protocol):
    device: str

    def draw(self, poses: Array) -> tuple[Array, Array | None]:
        """The colour as (n, h, w, 3 or 4) bytes and the depth as (n, h, w), both in the host's memory."""
