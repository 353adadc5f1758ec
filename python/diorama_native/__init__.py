"""Where a wheel keeps the library and the command. It is a package apart, so that the command starts without numpy."""

import os
import signal
import sys

PREFIX = os.path.dirname(os.path.abspath(__file__))
LIBRARY = os.path.join(PREFIX, "lib", "libdiorama.0.dylib" if sys.platform == "darwin" else "libdiorama.so.0")
COMMAND = os.path.join(PREFIX, "bin", "diorama")


def main() -> None:
    """Becomes the command."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(COMMAND, [COMMAND, *sys.argv[1:]])
