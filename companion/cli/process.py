"""Fitting the command's process to wherever it is started: its streams, encoding and signals."""

import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any


def restart_in_utf8() -> None:
    """Start again in Python's UTF-8 mode if names can only be ASCII, as under LC_ALL=C."""
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        os.execve(
            sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"}
        )


def prepare_streams() -> None:
    """Make the standard streams safe to use, also where they are closed or their reader leaves."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            # In this order each gets its own number back, which the next file would else be given.
            stream = open(os.devnull, mode, encoding="utf-8")  # noqa: PTH123, SIM115
            os.set_inheritable(stream.fileno(), True)
        elif mode == "w" and not stream.isatty() and stream is getattr(sys, f"__{name}__"):
            pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
            stream = io.TextIOWrapper(pipe, stream.encoding, line_buffering=True)
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe or a file would get the local code page, which loses most scripts.
            is_ours = not stream.isatty() and "PYTHONIOENCODING" not in os.environ
            encoding = "utf-8" if is_ours else None
            stream.reconfigure(encoding=encoding, errors="replace")  # an old console lacks ♥ and ♭
        setattr(sys, name, stream)


def lighten_mido() -> None:
    """Spare mido its network ports and the look-up of its version: a tenth of an export's time.

    No command uses either. Only the command's own process does this, never the Python API.
    """
    for name in ("mido.sockets", "mido.version"):
        stand_in = ModuleType(name)
        vars(stand_in).update(version_info=None, __version__=None)
        sys.modules.setdefault(name, stand_in)


class _Pipe(io.FileIO):
    """Once its reader has seen enough, as `head` does, the work goes on unprinted."""

    is_unread = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # the latter is Windows' word for it
                raise
            self.is_unread = True
            return len(data)


class _Ended(BaseException):
    """Raised by a signal, so that half-written files are cleared away."""


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Unwind on SIGTERM or SIGHUP, and then end by that signal as if it had not been caught."""

    def end(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        raise _Ended(number)

    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), end)
    try:
        yield
    except _Ended as ended:
        signal.raise_signal(ended.args[0])
