"""When handles are destroyed, and how what they stand for reaches another process.

The garbage collector may run on any thread at any time, but a renderer looks at the meshes, images and scenes that it
has drawn. So handles are destroyed only while no thread is inside a renderer.
"""

from __future__ import annotations

import collections
import contextlib
import os
import threading
import uuid
import weakref
from collections.abc import Callable, Iterator
from typing import Any

_unwanted: collections.deque[Callable[[], None]] = collections.deque()
_turn = threading.Condition(threading.Lock())
_inside: set[int] = set()  # threads


def _destroy_unwanted() -> None:
    while _unwanted and not _inside:
        _unwanted.popleft()()


def _discard(destroy: Callable[[Any], None], handle: object) -> None:
    _unwanted.append(lambda: destroy(handle))
    if _turn.acquire(blocking=False):
        try:
            _destroy_unwanted()
        finally:
            _turn.release()


def own(owner: object, destroy: Callable[[Any], None], handle: object) -> Callable[[], None]:
    """Destroys the handle once its owner has gone, or when the result is called."""
    finalizer = weakref.finalize(owner, _discard, destroy, handle)
    finalizer.atexit = False  # type: ignore[misc]  # the stubs lack its setter
    return finalizer


@contextlib.contextmanager
def inside_a_renderer() -> Iterator[None]:
    try:
        with _turn:
            _turn.wait_for(lambda: not (_unwanted and _inside))
            _destroy_unwanted()
            _inside.add(threading.get_ident())
        yield
    finally:
        with _turn:
            _inside.discard(threading.get_ident())
            _destroy_unwanted()
            _turn.notify_all()


def _forget_threads() -> None:
    global _turn, _inside
    _turn, _inside = threading.Condition(threading.Lock()), set()


os.register_at_fork(after_in_child=_forget_threads)

_by_token: weakref.WeakValueDictionary[uuid.UUID, Constant] = weakref.WeakValueDictionary()


class Constant:
    """Something large that never changes. It is pickled as a recipe, and a process that has it already uses that."""

    _token: uuid.UUID | None = None

    def _recipe(self) -> Callable[[], Constant]:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._token:
            self._token = uuid.uuid4()
            _by_token[self._token] = self
        return _find_or_make, (self._token, self._recipe())


def _find_or_make(token: uuid.UUID, recipe: Callable[[], Constant]) -> Constant:
    found = _by_token.get(token)
    if found is None:
        found = _by_token[token] = recipe()
        found._token = token
    return found
