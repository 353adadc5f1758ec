"""Models, from files and from arrays."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import numpy.typing as npt

from . import _c as c
from ._library import InputError, Path, c_string, defaults, lib, numbers, result_of, set_fields
from ._lifetime import Constant, own
from .material import Material

if TYPE_CHECKING:
    from typing import Unpack

_SIZES_WITHIN_REACH = 16  # as for the meshes of files


class ModelWarning(UserWarning):
    """A file has a flaw that its picture can do without, such as a missing texture."""


class Model(Constant):
    """What `load` gives. It never changes, and any number of objects and scenes may share it."""

    def __init__(self, handle: c.dio_model, recipe: Callable[[], Model]) -> None:
        self._handle, self._make_again = handle, recipe
        own(self, lib.dio_model_destroy, handle)

    def _recipe(self) -> Callable[[], Model]:
        return self._make_again

    def _names(self, kind: str) -> list[str]:
        which = c.dio_model_list[kind]
        count = lib.dio_model_count(self._handle, which)
        return [os.fsdecode(lib.dio_model_name(self._handle, which, index)) for index in range(count)]

    def _index(self, kind: str, name: str) -> int:
        index = ctypes.c_uint32()
        lib.dio_model_find(self._handle, c.dio_model_list[kind], c_string(name, kind), ctypes.byref(index))
        return index.value

    @property
    def nodes(self) -> list[str]:
        """Their names. In the output "part", a node is its index here plus 1."""
        return self._names("nodes")

    @property
    def variants(self) -> list[str]:
        return self._names("variants")

    @property
    def animations(self) -> list[str]:
        return self._names("animations")

    def duration(self, animation: int | str = 0) -> float:
        """In seconds."""
        seconds = ctypes.c_double()
        index = self._index("animations", animation) if isinstance(animation, str) else animation
        lib.dio_model_get_duration(self._handle, index, ctypes.byref(seconds))
        return seconds.value

    @property
    def bounds(self) -> npt.NDArray[np.float64]:
        """The least and the greatest corner of the box round it, at rest: (2, 3)."""
        stage = result_of(c.dio_stage, lib.dio_stage_create, self._handle, None)
        try:
            center = c.dio_dvec3()
            box = result_of(c.dio_bounds, lib.dio_stage_get_bounds, stage, 0, ctypes.byref(center))
        finally:
            lib.dio_stage_destroy(stage)
        return np.frombuffer(bytes(center)) + np.frombuffer(bytes(box), np.float32).reshape(2, 3)


def load(source: Path | bytes | bytearray | memoryview, **options: Unpack[c.LoadFields]) -> Model:
    """Reads a model of any format that Diorama knows. The keywords are the fields of C's dio_model_options."""
    given = defaults(c.dio_model_options, lib.dio_model_init)
    set_fields(given, options, c.LoadFields)
    if isinstance(source, bytes | bytearray | memoryview):
        source = bytes(source)
        handle = result_of(c.dio_model, lib.dio_model_load_memory, source, len(source), ctypes.byref(given))
    else:
        handle = result_of(c.dio_model, lib.dio_model_load, c_string(source, "path"), ctypes.byref(given))
        source = os.path.join(os.getcwd(), source)
    model = Model(handle, functools.partial(load, source, **options))
    for text in model._names("warnings"):
        warnings.warn(text if isinstance(source, bytes) else f"{source}: {text}", ModelWarning, stacklevel=2)
    return model


class HasGeometry(Protocol):
    """Such as trimesh's meshes."""

    @property
    def vertices(self) -> Any: ...

    @property
    def faces(self) -> Any: ...


def _triangles(faces: npt.ArrayLike, vertex_count: int) -> npt.NDArray[np.uint32]:
    """Polygons become fans."""
    corners = numbers(faces, (None, None), "faces")
    if corners.shape[1] < 3 or not len(corners):
        raise InputError(
            f"has the shape {corners.shape}, and must have one or more rows of 3 or more corners", path="faces"
        )
    if not ((corners >= 0) & (corners < vertex_count) & (corners == np.floor(corners))).all():
        raise InputError(f"must hold whole numbers from 0 to {vertex_count - 1}", path="faces")
    fan = [(0, corner, corner + 1) for corner in range(1, corners.shape[1] - 1)]
    return np.ascontiguousarray(corners[:, fan].reshape(-1, 3), np.uint32)


def _linear_colors(colors: npt.ArrayLike, vertex_count: int) -> npt.NDArray[np.float64]:
    given = numbers(colors, (vertex_count, None), "colors")
    if given.shape[1] == 3:
        given = np.c_[given, np.full(vertex_count, 255 if np.asarray(colors).dtype == np.uint8 else 1)]
    rgba = numbers(given, (vertex_count, 4), "colors")
    if np.asarray(colors).dtype != np.uint8:
        return rgba
    light = np.array([lib.dio_srgb_hex(value).b for value in range(256)])
    return np.column_stack([light[rgba[:, :3].astype(int)], rgba[:, 3] / 255])


def _origin_for(points: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
    """The middle of points that lie too far out for float32, as those of a survey do; otherwise zero."""
    if not len(points) or not np.isfinite(points).all():
        return np.zeros(3)
    low, high = points.min(axis=0), points.max(axis=0)
    middle: npt.NDArray[np.float64] = (low + high) / 2
    return middle if np.linalg.norm(middle) > _SIZES_WITHIN_REACH * np.linalg.norm(high - low) else np.zeros(3)


class Mesh(Model):
    """A model made of arrays, or of anything that has `.vertices` and `.faces`. With no faces it is a cloud of points.

    Without `normals` it is flat, unless `crease_angle` (in radians) smooths the edges that bend by less. `uv` starts at
    a picture's top left. `colors` are sRGB if they are uint8, and otherwise linear. With no material it is grey, or
    has those colours, on both sides.
    """

    def __init__(
        self,
        vertices: npt.ArrayLike | HasGeometry,
        faces: npt.ArrayLike | None = None,
        *,
        normals: npt.ArrayLike | None = None,
        uv: npt.ArrayLike | None = None,
        colors: npt.ArrayLike | None = None,
        material: Material | None = None,
        crease_angle: float | None = None,
    ) -> None:
        if faces is None and hasattr(vertices, "vertices"):
            vertices, faces = vertices.vertices, getattr(vertices, "faces", None)
        points = numbers(vertices, (None, 3), "vertices")
        count, origin = len(points), _origin_for(points)
        arrays: dict[str, Any] = {"vertices": (points - origin).astype(np.float32, order="C")}
        if faces is not None:
            arrays["faces"] = _triangles(faces, count)
        if normals is not None:
            arrays["normals"] = numbers(normals, (count, 3), "normals").astype(np.float32, order="C")
        if uv is not None:
            arrays["uv"] = numbers(uv, (count, 2), "uv").astype(np.float32, order="C")
        if colors is not None:
            arrays["colors"] = _linear_colors(colors, count).astype(np.float32, order="C")
        # The model borrows the material's pictures.
        self._material = material or Material(base_color=[0.4 if colors is None else 1] * 3, double_sided=True)
        kept = arrays | {"vertices": points.copy()} if origin.any() else arrays
        recipe = functools.partial(Mesh, **kept, material=material, crease_angle=crease_angle)
        super().__init__(_model_of(arrays, origin, self._material, crease_angle), recipe)


def _model_of(
    arrays: dict[str, Any], origin: npt.NDArray[np.float64], material: Material, crease_angle: float | None
) -> c.dio_model:
    data = defaults(c.dio_mesh_data, lib.dio_mesh_data_init)
    data.vertex_count = len(arrays["vertices"])
    data.index_count = arrays["faces"].size if "faces" in arrays else 0
    data.topology = c.dio_topology["triangle_list" if "faces" in arrays else "point_list"]
    for name, array in arrays.items():
        setattr(data, {"vertices": "positions", "faces": "indices", "uv": "uv0"}.get(name, name), array.ctypes.data)
    with contextlib.ExitStack() as cleanup:
        mesh = result_of(c.dio_mesh, lib.dio_mesh_create, ctypes.byref(data))
        cleanup.callback(lib.dio_mesh_destroy, mesh)
        if crease_angle is not None:
            smoothing = defaults(c.dio_normal_options, lib.dio_normal_init)
            smoothing.crease_angle = crease_angle
            lib.dio_mesh_generate_normals(mesh, ctypes.byref(smoothing))
        return result_of(
            c.dio_model, lib.dio_model_from_mesh, mesh, ctypes.byref(material._struct), c.dio_dvec3(*origin)
        )
