"""Drawing a scene from many cameras."""

from __future__ import annotations

import contextlib
import ctypes
import os
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _c as c
from ._library import Error, InputError, choose, defaults, lib, matrices, numbers, result_of, set_fields
from ._lifetime import inside_a_renderer, own
from ._worker import Worker
from .camera import VIEW, Camera, Cameras
from .pictures import LAYOUTS, Output, Pictures, allocate
from .scene import Object, Scene

if TYPE_CHECKING:
    from typing import Unpack

Quality = Literal["fast", "real_time", "still", "trace"]
Backend = Literal["auto", "vulkan", "metal", "d3d12", "gl"]

_QUALITIES: dict[str, dict[str, Any]] = {
    "fast": {},
    "real_time": {"real_time": True},
    "still": {},
    "trace": {"method": "trace"},
}


class Adapter(NamedTuple):
    name: str
    driver: str
    backend: str
    type: str  # "discrete", "integrated", "other" or "cpu"


def _adapter_of(found: c.dio_adapter) -> Adapter:
    backend, kind = list(c.dio_backend)[found.backend], list(c.dio_adapter_type)[found.type]
    return Adapter(os.fsdecode(found.name), os.fsdecode(found.driver), backend, kind)


def adapters() -> list[Adapter]:
    """The fastest first. `Renderer(adapter=...)` takes an index."""
    found, count = (c.dio_adapter * 64)(), ctypes.c_size_t()
    lib.dio_list_adapters(found, len(found), ctypes.byref(count))
    return [_adapter_of(adapter) for adapter in found[: count.value]]


class Request(NamedTuple):
    """One render, checked as far as Python must."""

    scene: Scene
    views: npt.NDArray[Any]
    posed_ids: npt.NDArray[np.uint32]
    poses: npt.NDArray[np.float64]  # by view and object, column-major
    convention: int
    is_fast: bool
    shot: dict[str, Any]


class Device:
    """A GPU that this process has opened."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        given = defaults(c.dio_gpu_options, lib.dio_gpu_init)
        set_fields(given, options)
        with inside_a_renderer():
            self._gpu = result_of(c.dio_gpu, lib.dio_gpu_create, ctypes.byref(given))
            self.close = own(self, lib.dio_gpu_destroy, self._gpu)
            self._studio = result_of(c.dio_studio, lib.dio_studio_create, self._gpu)

    def adapter(self) -> Adapter:
        info = defaults(c.dio_gpu_info, lib.dio_gpu_info_init)
        lib.dio_gpu_get_info(self._gpu, ctypes.byref(info))
        return _adapter_of(info.adapter)

    def draw(self, request: Request, pictures: Pictures) -> None:
        shot = defaults(c.dio_shot, lib.dio_shot_init)
        set_fields(shot, request.shot)
        request.scene._describe_light(shot)
        options = defaults(c.dio_batch_options, lib.dio_batch_init)
        options.views, options.view_count = request.views.ctypes.data, len(request.views)
        options.posed_ids, options.posed_count = request.posed_ids.ctypes.data, len(request.posed_ids)
        options.poses = request.poses.ctypes.data
        options.convention, options.fast = request.convention, request.is_fast
        arrays = {name: array for name, array in pictures.items() if name != "mask"}
        if "mask" in pictures and "id" not in pictures:
            arrays["id"] = np.empty(pictures["mask"].shape, np.uint32)
        for name, array in arrays.items():
            setattr(options, LAYOUTS[name].field, array.ctypes.data)
        self._run(request.scene._composition.handle, shot, options)
        if "mask" in pictures:
            np.not_equal(arrays["id"], 0, out=pictures["mask"])
        if "objects" in pictures:
            poses = pictures["objects"]["object_to_camera"]
            poses[...] = poses.swapaxes(-1, -2).copy()

    def _run(self, composition: c.dio_composition, shot: c.dio_shot, options: c.dio_batch_options) -> None:
        """Python handles Ctrl-C between the pieces."""
        batch, done = c.dio_batch(), ctypes.c_size_t()
        try:
            with inside_a_renderer():
                lib.dio_batch_begin(self._studio, composition, *map(ctypes.byref, (shot, options, batch)))
            while done.value < options.view_count:
                with inside_a_renderer():
                    lib.dio_batch_advance(batch, ctypes.byref(done))
        finally:
            with inside_a_renderer():
                lib.dio_batch_destroy(batch)


def _background_fields(background: str) -> dict[str, Any]:
    if background in ("transparent", "environment"):
        return {"background": background}
    if not isinstance(background, str) or not re.fullmatch("#[0-9a-fA-F]{6}", background):
        raise InputError(f"is {background!r}, and must be transparent, environment or #RRGGBB", path="background")
    return {"background": "color", "background_hex": int(background[1:], 16)}


def _shot_fields(quality: str, background: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    choose(dict.fromkeys(_QUALITIES, 0), quality, "quality")
    set_fields(c.dio_shot(), settings, c.ShotFields)
    if quality == "fast" and settings.get("method"):
        raise InputError('needs another quality than "fast"', path="method")
    return {**_QUALITIES[quality], **_background_fields(background), **settings}


def _listed(scene: Scene, cameras: Camera | Iterable[Camera] | None) -> Sequence[Camera]:
    if cameras is None or isinstance(cameras, Camera):
        return [cameras or scene.frame()]
    return cameras if isinstance(cameras, Cameras) else list(cameras)


def _views_of(cameras: Sequence[Camera], count: int, times: npt.ArrayLike | None) -> npt.NDArray[Any]:
    """One camera serves any number of views."""
    if isinstance(cameras, Cameras):
        views = np.ascontiguousarray(cameras._views)
    elif all(isinstance(camera, Camera) for camera in cameras):
        views = np.frombuffer(b"".join([camera._view for camera in cameras]), VIEW)
    else:
        raise TypeError("cameras must be a diorama.Camera, or a list of them")
    if len(views) == 1:
        views = views.repeat(count)
    if times is not None:
        views = views.copy()
        views["time"] = numbers(times, (len(views),), "times")
    return views


def _convention_of(cameras: Sequence[Camera], outputs: Sequence[str]) -> int:
    conventions = {"opencv"}
    if cameras and {"camera_normal", "objects"} & {*outputs}:
        conventions = {cameras.convention} if isinstance(cameras, Cameras) else {each.convention for each in cameras}
    if len(conventions) > 1:
        raise InputError("must share a convention, for outputs in the camera's axes", path="cameras")
    return choose(c.dio_camera_axes, conventions.pop(), "convention")


class Renderer:
    """Draws on one adapter, the fastest by default, which it opens when it first needs it.

    It keeps what it has uploaded and compiled, so make one and use it for every scene.
    """

    def __init__(self, adapter: int | None = None, backend: Backend = "auto") -> None:
        self._options = {"adapter": adapter, "backend": backend}
        set_fields(c.dio_gpu_options(), self._options)
        self._device: Device | Worker | None = None
        self._lock = threading.RLock()
        self._process = os.getpid()

    def __reduce__(self) -> tuple[Any, ...]:
        return Renderer, tuple(self._options.values())

    def __enter__(self) -> Renderer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _own_lock(self) -> threading.RLock:
        """A forked child has neither its parent's device nor its threads."""
        if self._process != os.getpid():
            self._device, self._lock, self._process = None, threading.RLock(), os.getpid()
        return self._lock

    def close(self) -> None:
        """Gives up the device and its memory. A later render opens it again."""
        with self._own_lock():
            if self._device:
                self._device.close()
            self._device = None

    def _open(self) -> Device | Worker:
        try:
            self._device = self._device or Device(self._options)
        except Error as error:
            if error.code != "STATE":  # which says that the process was forked while a device was open
                raise
            self._device = Worker(self._options)
        return self._device

    @property
    def adapter(self) -> Adapter:
        with self._own_lock():
            return self._open().adapter()

    def render(
        self,
        scene: Scene,
        cameras: Camera | Iterable[Camera] | None = None,
        outputs: Output | Iterable[Output] = ("color",),
        *,
        quality: Quality = "fast",
        background: str = "transparent",
        poses: Mapping[Object, npt.ArrayLike] | Mapping[int, npt.ArrayLike] | None = None,
        times: npt.ArrayLike | None = None,
        out: Mapping[str, npt.NDArray[Any]] | None = None,
        **settings: Unpack[c.ShotFields],
    ) -> Pictures:
        """Draws a view for each camera; with none, one that frames the scene.

        `poses` gives some objects, or their ids, a pose for each view: (n, 4, 4). `times` gives each view a time.
        `out` has arrays to fill in place of new ones. The other keywords are fields of C's dio_shot.
        """
        listed = _listed(scene, cameras)
        names = [outputs] if isinstance(outputs, str) else list(outputs)
        own_poses = {scene._id_of(key): matrices(value, (None,), "poses") for key, value in (poses or {}).items()}
        counts = [len(value) for value in own_poses.values()] + ([] if times is None else [np.size(times)])
        views = _views_of(listed, counts[0] if counts else 1, times)
        stacked = np.empty((len(views), len(own_poses), 4, 4))
        for column, value in enumerate(own_poses.values()):
            stacked[:, column] = numbers(value, (len(views), 4, 4), "poses").swapaxes(1, 2)
        request = Request(
            scene,
            views,
            np.array(list(own_poses), np.uint32),
            stacked,
            _convention_of(listed, names),
            quality == "fast",
            _shot_fields(quality, background, settings),
        )
        width, height = listed[0].size if listed else (0, 0)
        with self._own_lock(), scene._composition.lock, self._closing_if_lost():
            shape = (len(views), height, width)
            pictures = allocate(
                names, shape, len(scene._composition.objects), bool(settings.get("float_color")), out or {}
            )
            self._open().draw(request, pictures)
        return pictures

    @contextlib.contextmanager
    def _closing_if_lost(self) -> Iterator[None]:
        """So that the next render starts afresh."""
        try:
            yield
        except Error as error:
            if error.code == "GPU-LOST":
                self.close()
            raise
