"""Cameras, from intrinsics and a pose."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

import numpy as np
import numpy.typing as npt

from . import _c as c
from ._library import InputError, choose, defaults, lib, matrices, numbers, set_fields

if TYPE_CHECKING:
    from typing import Unpack

Convention = Literal["opencv", "opengl"]

VIEW = np.dtype(c.dio_shot_view)
_CALIBRATION = np.dtype(c.dio_calibration)


class ViewFields(TypedDict, total=False):
    """What else may differ from one view to the next."""

    time: float  # 0: added to each animated object's own
    near_plane: float
    far_plane: float
    exposure: float
    environment_rotation: float
    environment_intensity: float


class CameraFields(ViewFields, total=False):
    distortion: npt.ArrayLike  # OpenCV's coefficients: 4, 5, 8 or 12 of them
    pixel_center: float  # 0.5: where K has the centre of the first pixel. OpenCV's calibration has it at 0.


def _copies(struct: ctypes.Structure, dtype: np.dtype[Any], count: int) -> npt.NDArray[Any]:
    return np.frombuffer(bytearray(bytes(struct)) * count, dtype)


def _coefficients(distortion: npt.ArrayLike) -> npt.NDArray[np.float64]:
    given = numbers(np.ravel(distortion), (None,), "distortion")
    if len(given) not in (0, 4, 5, 8, 12, 14) or given[12:].any():
        raise InputError("must be 4, 5, 8 or 12 of OpenCV's coefficients", path="distortion")
    return np.pad(given, (0, 12))[:12]


def _sized(struct: ctypes.Structure, size: Sequence[int]) -> None:
    width, height = numbers(size, (2,), "size")
    if not all(side >= 1 and side.is_integer() for side in (width, height)):
        raise InputError(f"is {size}, and must be a width and a height of at least 1 pixel", path="size")
    set_fields(struct, {"width": int(width), "height": int(height)})


def _calibrated(
    K: npt.ArrayLike, poses: npt.NDArray[np.float64], size: Sequence[int], convention: str, given: CameraFields
) -> npt.NDArray[Any]:
    """A view for each of (n, 4, 4) poses."""
    fields: dict[str, Any] = dict(given)
    intrinsics = numbers(K, (len(poses), 3, 3) if np.ndim(K) == 3 else (3, 3), "K")
    if intrinsics[..., [0, 1, 2, 2], [1, 0, 0, 1]].any() or (intrinsics[..., 2, 2] != 1).any():
        raise InputError("must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]", path="K")
    if not np.isfinite(intrinsics).all():
        raise InputError("must be finite", path="K")
    first = defaults(c.dio_calibration, lib.dio_calibration_init)
    first.convention = choose(c.dio_camera_axes, convention, "convention")
    first.distortion[:] = _coefficients(fields.pop("distortion", ()))
    _sized(first, size)
    calibrations = _copies(first, _CALIBRATION, len(poses))
    to_corner = 0.5 - fields.pop("pixel_center", 0.5)
    calibrations["fx"], calibrations["cx"] = intrinsics[..., 0, 0], intrinsics[..., 0, 2] + to_corner
    calibrations["fy"], calibrations["cy"] = intrinsics[..., 1, 1], intrinsics[..., 1, 2] + to_corner
    calibrations["camera_to_world"] = poses.transpose(0, 2, 1).reshape(-1, 16)

    view = defaults(c.dio_shot_view, lib.dio_shot_view_init)
    set_fields(view, fields, ViewFields)
    views = _copies(view, VIEW, len(poses))
    lib.dio_shot_views_from_calibrations(calibrations.ctypes.data, len(poses), 0, views.ctypes.data, 0)
    return views


class Camera:
    """`K` is in pixels, `camera_to_world` has 4 or 3 rows, and `size` is the width and the height.

    With "opencv" the camera looks along its +Z with +Y down, and with "opengl" along its -Z with +Y up.
    """

    __slots__ = ("_view", "convention")
    _view: bytes
    convention: Convention

    def __init__(
        self,
        K: npt.ArrayLike,
        camera_to_world: npt.ArrayLike,
        size: Sequence[int],
        convention: Convention = "opencv",
        **fields: Unpack[CameraFields],
    ) -> None:
        pose = matrices(camera_to_world, (), "camera_to_world")
        self._view, self.convention = _calibrated(K, pose[None], size, convention, fields).tobytes(), convention

    @classmethod
    def _of(cls, view: bytes, convention: Convention) -> Camera:
        camera = object.__new__(cls)
        camera._view, camera.convention = view, convention
        return camera

    @classmethod
    def many(
        cls,
        K: npt.ArrayLike,
        camera_to_world: npt.ArrayLike,
        size: Sequence[int],
        convention: Convention = "opencv",
        **fields: Unpack[CameraFields],
    ) -> Cameras:
        """A camera for each of n poses, far sooner than one by one. `K` is one matrix, or n."""
        poses = matrices(camera_to_world, (None,), "camera_to_world")
        return Cameras(_calibrated(K, poses, size, convention, fields), convention)

    @classmethod
    def look_at(
        cls,
        eye: Sequence[float],
        target: Sequence[float],
        size: Sequence[int],
        *,
        up: Sequence[float] = (0, 1, 0),
        fov: float = 45,
        ortho_height: float = 0,
        convention: Convention = "opencv",
        **fields: Unpack[ViewFields],
    ) -> Camera:
        """`fov` is vertical, in degrees. With an `ortho_height` in world units, it is orthographic."""
        view = defaults(c.dio_shot_view, lib.dio_shot_view_init)
        forward = numbers(target, (3,), "target") - numbers(eye, (3,), "eye")
        choose(c.dio_camera_axes, convention, "convention")
        set_fields(view, {"eye": eye, "forward": forward, "up": up, "fov": fov, "ortho_height": ortho_height})
        set_fields(view, fields, ViewFields)
        _sized(view, size)
        return cls._of(bytes(view), convention)

    def _calibration(self) -> c.dio_calibration:
        found = defaults(c.dio_calibration, lib.dio_calibration_init)
        lib.dio_shot_view_get_calibration(self._view, c.dio_camera_axes[self.convention], ctypes.byref(found))
        return found

    @property
    def K(self) -> npt.NDArray[np.float64]:
        """With the centre of the first pixel at (0.5, 0.5)."""
        found = self._calibration()
        return np.array([[found.fx, 0, found.cx], [0, found.fy, found.cy], [0, 0, 1]])

    @property
    def camera_to_world(self) -> npt.NDArray[np.float64]:
        return np.array(self._calibration().camera_to_world).reshape(4, 4).T

    @property
    def size(self) -> tuple[int, int]:
        view = c.dio_shot_view.from_buffer_copy(self._view)
        return view.width, view.height


class Cameras(Sequence[Camera]):
    """What `Camera.many` gives: a sequence that keeps its cameras in one array, as a renderer needs them."""

    def __init__(self, views: npt.NDArray[Any], convention: Convention) -> None:
        self._views, self.convention = views, convention

    def __len__(self) -> int:
        return len(self._views)

    @overload
    def __getitem__(self, index: int) -> Camera: ...

    @overload
    def __getitem__(self, index: slice) -> Cameras: ...

    def __getitem__(self, index: int | slice) -> Camera | Cameras:
        if isinstance(index, slice):
            return Cameras(self._views[index], self.convention)
        return Camera._of(self._views[index].tobytes(), self.convention)
