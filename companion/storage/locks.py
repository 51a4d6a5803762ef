"""One writer at a time for a record or an album, among the commands and threads of one machine."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from generators.music.errors import CompanionError

LOCK_SECONDS = 30
"""A command holds a lock only while it reads and writes, never while it waits for an answer."""

_held: set[tuple[int, str]] = set()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other writers of a file or folder waiting. Its holder may take the lock again.

    The lock lies in the temporary folder, where no sync reaches, and the system lets go of it when
    a command ends, even if it is killed.
    """
    holder = threading.get_ident(), place_key(path)
    if holder in _held:
        yield
        return

    from tempfile import gettempdir

    from filelock import FileLock, Timeout

    user = getattr(os, "getuid", str)()  # Windows gives each user a folder instead
    lock = FileLock(Path(gettempdir(), f"companion-{user}-{holder[1]}.lock"), LOCK_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise CompanionError(f"Another command is writing to {path}. Try again.") from None
    except OSError as error:
        raise CompanionError(f"Cannot make the lock {lock.lock_file}: {error.strerror}.") from None
    try:
        _held.add(holder)
        yield
    finally:
        _held.discard(holder)
        lock.release()


def place_key(path: Path) -> str:
    """Return a short name that is the same for every path to one file or folder."""
    place = os.path.normcase(os.path.realpath(path))
    return hashlib.sha256(os.fsencode(place)).hexdigest()[:16]
