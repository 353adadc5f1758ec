"""The arrays that a render fills."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _c as c
from ._library import InputError
from .image import Image

Output = Literal[
    "color",
    "depth",
    "normal",
    "camera_normal",
    "albedo",
    "id",
    "part",
    "mask",
    "flow",
    "backward_flow",
    "objects",
    "exposure",
]


class _Layout(NamedTuple):
    field: str  # of dio_batch_options
    dtype: npt.DTypeLike
    channels: tuple[int, ...] | None  # None if it has no pixels


_TRUTH: Any = np.dtype(c.dio_object_truth)
OBJECT = np.dtype([(name, (float, (4, 4)) if name == "object_to_camera" else _TRUTH[name]) for name in _TRUTH.names])

LAYOUTS = {
    "color": _Layout("color", np.uint8, (4,)),
    "depth": _Layout("depth", np.float32, ()),
    "normal": _Layout("normals", np.float32, (3,)),
    "camera_normal": _Layout("camera_normals", np.float32, (3,)),
    "albedo": _Layout("albedo", np.float32, (3,)),
    "id": _Layout("ids", np.uint32, ()),
    "part": _Layout("parts", np.uint32, ()),
    "mask": _Layout("", np.bool_, ()),  # made from the ids
    "flow": _Layout("flow", np.float32, (2,)),
    "backward_flow": _Layout("backward_flow", np.float32, (2,)),
    "objects": _Layout("objects", OBJECT, None),
    "exposure": _Layout("exposures", np.float64, None),
}

_MOST_SHOWN, _COLUMNS = 16, 4


def _for_the_eye(name: str, array: npt.NDArray[Any]) -> npt.NDArray[Any]:
    if name in ("color", "albedo"):
        return array
    if name == "mask":
        return np.asarray(array[..., None] * 255, np.uint8)
    if name in ("id", "part"):
        return np.asarray(array[..., None] * np.array([97, 57, 193]) % 256, np.uint8)
    array = np.nan_to_num(array) / max(float(np.abs(np.nan_to_num(array)).max()), 1e-30)
    if name == "depth":
        return (np.where(array > 0, 255 - 200 * array, 0)[..., None]).astype(np.uint8)
    return np.asarray(np.pad(array, [(0, 0)] * 3 + [(0, 3 - array.shape[3])]) * 127 + 128, np.uint8)


class Pictures(dict[str, npt.NDArray[Any]]):
    """An array for each output, with the views along its first axis. A notebook shows the first picture output."""

    def sheet(self, output: Output = "color") -> Image:
        """The first 16 views side by side, for the eye: depth as grey, ids and directions as colours."""
        views = _for_the_eye(output, self[output][:_MOST_SHOWN])
        columns = min(len(views), _COLUMNS)
        views = np.pad(views, [(0, -len(views) % columns), (0, 0), (0, 0), (0, 0)])
        return Image(np.vstack([np.hstack(list(row)) for row in views.reshape(-1, columns, *views.shape[1:])]))

    def _repr_png_(self) -> bytes | None:
        shown: list[Any] = [name for name, array in self.items() if array.ndim > 2 and len(array)]
        return self.sheet(shown[0])._repr_png_() if shown else None


def allocate(
    outputs: Sequence[str],
    shape: tuple[int, int, int],
    object_count: int,
    float_color: bool,
    given: Mapping[str, npt.NDArray[Any]],
) -> Pictures:
    """`shape` is the views, the height and the width. The caller's own arrays are used where there are any."""
    pictures = Pictures()
    for name in outputs:
        if name not in LAYOUTS:
            raise InputError(f"{name!r} is none of {', '.join(LAYOUTS)}", path="outputs")
        _, dtype, channels = LAYOUTS[name]
        dtype = np.dtype(np.float32 if name == "color" and float_color else dtype)
        wanted = {"objects": (shape[0], object_count), "exposure": shape[:1]}.get(name, shape + (channels or ()))
        array = pictures[name] = given[name] if name in given else np.empty(wanted, dtype)
        if not isinstance(array, np.ndarray) or (array.shape, array.dtype) != (wanted, dtype) or not array.flags.carray:
            raise InputError(f"must be a writable, contiguous array of {dtype} {wanted}", path=f"out[{name!r}]")
    return pictures
