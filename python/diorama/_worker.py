"""Drivers do not survive a fork. So a child that was forked while a device was open draws in a fresh process."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._library import Error
from .pictures import Pictures

if TYPE_CHECKING:
    from .renderer import Adapter, Request


class Worker:
    """Stands in for a Device. Its process ends when this one does, since its input then closes."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = options
        self._process: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
        self._process = None

    def _ask(self, question: object) -> Any:
        if not self._process:
            # In a session of its own, so that Ctrl-C reaches only this process.
            command = [sys.executable, "-c", f"import sys; sys.path = {sys.path!r}; import {__name__} as w; w.serve()"]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(pickle.dumps((self._options, question)))
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
        except BaseException as error:
            self.close()
            if isinstance(error, EOFError | BrokenPipeError):
                raise Error("the process that draws has ended", "GPU-LOST") from None
            raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def adapter(self) -> Adapter:
        found: Adapter = self._ask(None)
        return found

    def draw(self, request: Request, pictures: Pictures) -> None:
        layouts = {name: (array.shape, array.dtype) for name, array in pictures.items()}
        for name, array in self._ask(pickle.dumps((request, layouts))).items():
            pictures[name][...] = array


def serve() -> None:
    from .renderer import Device

    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # in case a driver prints
    device = None
    while questions.peek(1):
        options, question = pickle.load(questions)
        try:
            device = device or Device(options)
            answer: object = device.adapter()
            if question:
                # The last request lives until this one has been read, so the models that they share stay loaded.
                request, layouts = pickle.loads(question)
                answer = pictures = Pictures({name: np.empty(*layout) for name, layout in layouts.items()})
                device.draw(request, pictures)
        except Exception as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()
