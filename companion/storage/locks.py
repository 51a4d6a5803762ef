"""One writer at a time for a record or an album, among the users and commands of one machine."""

import hashlib
import os
import sys
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import site_data_path

from generators.music.errors import CompanionError

LOCK_SECONDS = 30
"""A command holds a lock only while it reads and writes, never while it waits for an answer."""

_held: set[tuple[int, str]] = set()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other writers of a file or folder waiting. Its holder may take the lock again.

    The path need not exist yet. The lock lies where no sync reaches, and the system lets go of it
    when a command ends, even if it is killed.
    """
    from filelock import FileLock, Timeout

    name = _lock_name(path)
    holder = threading.get_ident(), name
    if holder in _held:
        yield
        return

    folder = _lock_folder()
    lock = FileLock(folder / name, LOCK_SECONDS, mode=0o666)
    try:
        with suppress(FileExistsError):
            folder.mkdir()
            folder.chmod(0o777)  # not sticky, as filelock refuses other users' locks in such a one
        lock.acquire()
    except Timeout:
        raise CompanionError(f"Another command is writing to {path}. Try again.") from None
    except OSError as error:
        raise CompanionError(
            f"Cannot lock {path}: {error.strerror}. Check that every user may write in {folder}."
        ) from None
    try:
        _held.add(holder)
        yield
    finally:
        _held.discard(holder)
        lock.release()


def _lock_folder() -> Path:
    """Name a folder that is the same for every user, and that no environment variable moves."""
    if sys.platform == "win32":
        return site_data_path("composition-companion-locks", False)
    if sys.platform == "linux":  # where a service often has a /tmp of its own
        return Path("/dev/shm/composition-companion-locks")
    return Path("/tmp/composition-companion-locks")


def _lock_name(path: Path) -> str:
    """Give one name for every path to a file, also on a disk that ignores capitals."""
    place = os.fsencode(os.path.realpath(path)).decode("utf-8", "replace")
    folded = unicodedata.normalize("NFC", place).casefold()
    return f"{hashlib.sha256(folded.encode()).hexdigest()[:16]}.lock"


def place_key(path: Path) -> str:
    """Return a short name that is the same for every path to one file or folder."""
    place = os.path.normcase(os.path.realpath(path))
    return hashlib.sha256(os.fsencode(place)).hexdigest()[:16]
