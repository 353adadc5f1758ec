"""The shared library, with failures as exceptions. ctypes releases the interpreter's lock for each call."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import diorama_native
import numpy as np
import numpy.typing as npt

from . import _c as c

Path = str | os.PathLike[str]
Struct = TypeVar("Struct", bound=ctypes.Structure)


class Error(Exception):
    """A failure, in the library's words. `code` names its kind, and `path` the argument, field or file at fault."""

    def __init__(self, message: str, code: str = "ARGUMENT", path: str = "", fix: str = "") -> None:
        super().__init__(f"{path}: {message}" if path else message)
        self.message, self.code, self.path, self.fix = message, code, path, fix

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.code, self.path, self.fix)


class InputError(Error, ValueError):
    """An argument or a file's content is at fault."""


class FileError(Error, OSError):
    """A file could not be read or written."""


def _raise_if_failed(status: c.Status, *_: object) -> None:
    if not status.value:
        return
    error = c.dio_error.from_address(lib.dio_last_error())
    message, code, path, fix = (os.fsdecode(text) for text in (error.message, error.code, error.path, error.fix))
    is_of_the_machine = code.startswith("GPU-") or code in ("OUT-OF-MEMORY", "STATE", "HANDLE")
    raise (FileError if code == "IO" else Error if is_of_the_machine else InputError)(message, code, path, fix)


def _load() -> ctypes.CDLL:
    library = ctypes.CDLL(diorama_native.LIBRARY)
    for name, (result, parameters) in c.FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
        if result is c.Status:
            function.errcheck = _raise_if_failed
    return library


lib = _load()


def defaults(kind: type[Struct], init: Callable[..., None]) -> Struct:
    struct = kind()
    init(ctypes.byref(struct), ctypes.sizeof(kind))
    return struct


def result_of(kind: type[Struct], function: Callable[..., None], *arguments: object) -> Struct:
    """Calls a function whose last parameter takes its result."""
    result = kind()
    function(*arguments, ctypes.byref(result))
    return result


def c_string(text: Path, name: str) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError("holds a null character", path=name)
    return encoded


def choose(choices: Mapping[str, int], choice: str, name: str) -> int:
    if choice not in choices:
        raise InputError(f"is {choice!r}, and must be one of {', '.join(choices)}", path=name)
    return choices[choice]


def numbers(value: object, shape: tuple[int | None, ...], name: str) -> npt.NDArray[np.float64]:
    """An array of that shape, in which None stands for any length."""
    try:
        array = np.asarray(value, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"must be an array of numbers: {error}", path=name) from None
    if array.ndim != len(shape) or any(n not in (None, found) for n, found in zip(shape, array.shape, strict=True)):
        raise InputError(f"has the shape {array.shape}, and must have {str(shape).replace('None', 'n')}", path=name)
    return array


def matrices(value: object, counts: tuple[int | None, ...], name: str) -> npt.NDArray[np.float64]:
    """A new array of 4 x 4 poses, from ones of 4 or 3 rows. `counts` is its shape before those."""
    given = numbers(value, (*counts, None, 4), name)
    if given.shape[-2] not in (3, 4):
        raise InputError(f"has the shape {given.shape}, and a pose must have 4 or 3 rows", path=name)
    whole = np.empty((*given.shape[:-2], 4, 4))
    whole[..., 3, :] = (0, 0, 0, 1)
    whole[..., : given.shape[-2], :] = given
    return whole


def _c_value(struct: ctypes.Structure, name: str, value: Any) -> object:
    present = getattr(struct, name)
    if name in getattr(struct, "enums", {}):
        return choose(struct.enums[name], value, name)
    if isinstance(present, c.dio_rgba) and len(value) == 3:
        value = (*value, 1)
    if isinstance(present, ctypes.Structure):
        return type(present)(*numbers(value, (len(present._fields_),), name))
    return c_string(value, name) if present is None else value


def set_fields(struct: ctypes.Structure, fields: Mapping[str, Any], known: type | None = None) -> None:
    """Sets fields from keyword arguments: an enum by its name, and a vector from a sequence. None changes nothing."""
    for name, value in fields.items():
        if known and name not in known.__annotations__:
            raise TypeError(
                f"unexpected keyword argument {name!r}; these are known: {', '.join(known.__annotations__)}"
            )
        if value is None:
            continue
        value = _c_value(struct, name, value)
        try:
            setattr(struct, name, value)
        except TypeError as error:
            raise InputError(str(error), path=name) from None
        if type(getattr(struct, name)) is int and getattr(struct, name) != value:  # ctypes wraps it round
            raise InputError(f"{value} is out of range", path=name)
