"""Pictures: textures, panoramas, and results to save or show."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _c as c
from ._library import InputError, Path, c_string, lib, result_of
from ._lifetime import Constant, own


def _as_rgba(source: npt.ArrayLike) -> npt.NDArray[Any]:
    array = np.asarray(source)
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or not (array.dtype == np.uint8 or array.dtype.kind == "f"):
        raise InputError(f"is {array.dtype} {array.shape}, and must be uint8 or float (h, w, 1, 3 or 4)", path="image")
    is_bytes = array.dtype == np.uint8
    rgba = np.full((*array.shape[:2], 4), 255 if is_bytes else 1, np.uint8 if is_bytes else np.float32)
    rgba[..., : max(array.shape[2], 3)] = array
    return rgba


class Image(Constant):
    """From a file's path or bytes, or from an array of 8-bit colour or of linear light. A notebook shows it."""

    def __init__(self, source: Path | bytes | npt.ArrayLike) -> None:
        if isinstance(source, bytes):
            self._handle = result_of(c.dio_image, lib.dio_image_decode, source, len(source), None)
        elif isinstance(source, str | os.PathLike):
            self._handle = result_of(c.dio_image, lib.dio_image_load, c_string(source, "image"), None)
        else:
            rgba = _as_rgba(source)
            pixels = c.dio_pixels(rgba.shape[1], rgba.shape[0], c.dio_pixel_type[rgba.dtype.name], rgba.ctypes.data)
            self._handle = result_of(c.dio_image, lib.dio_image_create, ctypes.byref(pixels))
        own(self, lib.dio_image_destroy, self._handle)

    @property
    def pixels(self) -> npt.NDArray[Any]:
        """A copy, as (h, w, 4) of uint8 or float32."""
        found = result_of(c.dio_pixels, lib.dio_image_get_pixels, self._handle)
        is_bytes = found.type == c.dio_pixel_type["uint8"]
        array = np.empty((found.height, found.width, 4), np.uint8 if is_bytes else np.float32)
        ctypes.memmove(array.ctypes.data, found.data, array.nbytes)
        return array

    def save(self, path: Path) -> None:
        """In the format that the path's ending names. The file appears whole or not at all."""
        lib.dio_image_save(self._handle, c_string(path, "path"), None)

    def _repr_png_(self) -> bytes:
        options = c.dio_image_encode_options()
        lib.dio_image_encode_init(ctypes.byref(options), ctypes.sizeof(options))
        options.format = c.dio_image_format["png"]
        data, size = ctypes.c_void_p(), ctypes.c_size_t()
        lib.dio_image_encode(self._handle, ctypes.byref(options), ctypes.byref(data), ctypes.byref(size))
        try:
            return ctypes.string_at(data, size.value)
        finally:
            lib.dio_free(data)

    def _recipe(self) -> Callable[[], Image]:
        return functools.partial(Image, self.pixels)


ImageLike = Image | Path | bytes | npt.ArrayLike


def as_image(source: ImageLike) -> Image:
    return source if isinstance(source, Image) else Image(source)
