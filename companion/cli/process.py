"""Fitting the command's process to wherever it is started: its streams, encoding and signals."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def usable_streams() -> Iterator[None]:
    """Let a command work with standard streams that are closed, broken or short of letters."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # In this order each gets its own number back, which the next file would else be given.
            nothing = open(os.devnull, mode, encoding="utf-8")  # noqa: PTH123, SIM115
            os.set_inheritable(nothing.fileno(), True)
            setattr(sys, name, nothing)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe or a file would get the local code page, which loses most scripts.
            keeps_encoding = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="replace")
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try again as it exits, and complain
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
