"""The server's temporary folder, which the next server removes if this one is killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "companion-web-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make a private folder, which is locked for as long as this process lives."""
    _remove_abandoned()
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
        _lock(Path(name)),
    ):
        (files := Path(name, "files")).mkdir()  # only now, so that it is never there unlocked
        yield files


def _remove_abandoned() -> None:
    for files in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/files"):
        with suppress(OSError):  # it is in use, or another user's
            with _lock(files.parent):
                pass
            shutil.rmtree(files.parent)


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", timeout=0, thread_local=False)
