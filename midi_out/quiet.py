"""Hiding what ALSA and JACK print while they look for a device."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_stderr() -> Iterator[None]:
    """Send standard error nowhere inside the block, for C code too."""
    try:
        saved = os.dup(2)
    except OSError:  # there is none to hide
        yield
        return
    try:
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 2)
        os.close(nowhere)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
