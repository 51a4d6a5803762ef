"""Writing a file so that a crash at any moment leaves the old one or the new one."""

import errno
import os
import re
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from generators.music.errors import CompanionError, read_error

_WAYS_OUT = {
    errno.ENOSPC: "the disk is full. Free some space and try again",
    errno.EFBIG: "there is no room for a file of this size. Choose another disk",
    errno.EROFS: "the folder is read-only. Choose another one",
    errno.EACCES: "it or its folder is read-only, or in use. Change that, or try elsewhere",
    errno.EPERM: "it or its folder is read-only, or in use. Change that, or try elsewhere",
    errno.EISDIR: "it is a folder. Name a file",
    errno.ENOTDIR: "a file stands where its folder should be. Choose another place",
    errno.EEXIST: "a file stands where its folder should be. Choose another place",
    errno.ENAMETOOLONG: "the name is too long. Choose a shorter one",
}
_PAUSES = (0.01, 0.05, 0.2, 0.5)
"""Seconds. Windows replaces no file that is open, and sync clients and virus scanners peek."""

_HOST = os.environ.get("COMPUTERNAME", "") if sys.platform == "win32" else os.uname().nodename
_MACHINE = f"{zlib.crc32(os.fsencode(_HOST)):08x}"
_DRAFT = re.compile(r"\..{1,40}?\.(?:([0-9a-f]{8})-(\d{1,9})\.)?[0-9a-f]{8}\.tmp")
"""With the machine and the process that write it. The first release named neither."""
_STALE_SECONDS = 3600
_DOCUMENTS = (".doc", ".docx", ".odt", ".pages")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write that takes the place of `path` only once it is whole and on disk.

    Missing folders are made, a link is followed, and an old file's permissions are kept.
    """
    target = Path(os.path.realpath(path))
    writer = f"{_MACHINE}-{os.getpid()}"
    draft = target.with_name(f".{target.name[:40]}.{writer}.{os.urandom(4).hex()}.tmp")
    try:
        old_mode = _mode_of(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        clear_drafts(target.parent)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old_mode is not None:
            with suppress(OSError):  # some file systems have no permissions
                draft.chmod(old_mode)
        _put_in_place(draft, target)
    except OSError as error:
        reason = _WAYS_OUT.get(error.errno or 0, error.strerror or str(error))
        raise CompanionError(f"Cannot write {path}: {reason}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def clear_drafts(folder: Path) -> None:
    """Delete the hidden, half-written files that killed commands left in a folder."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if (draft := _DRAFT.fullmatch(entry.name)) and _is_abandoned(entry, draft):
                    Path(entry).unlink()


def _is_abandoned(entry: os.DirEntry[str], draft: re.Match[str]) -> bool:
    """Tell whether nobody is writing a draft any more.

    One that a sync brought from another machine may still be growing there.
    """
    age = time.time() - entry.stat().st_mtime
    if draft[1] != _MACHINE:
        return age > _STALE_SECONDS
    if sys.platform == "win32":  # it deletes no open file, and a closed draft is soon in place
        return age > 2 * sum(_PAUSES)
    try:
        os.kill(int(draft[2]), 0)
    except ProcessLookupError:
        return True
    return age > _STALE_SECONDS


def write_file(path: Path, content: bytes) -> None:
    """Write a whole file as `replacing` does."""
    with replacing(path) as file:
        file.write(content)


def read_file(path: Path, limit: int, what: str) -> bytes:
    """A whole file of at most `limit` bytes. `what` names its kind: "a record"."""
    try:
        if path.is_dir():
            raise CompanionError(f"{path} is a folder, not {what}. Name a file.")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise read_error(path, error) from error
    if len(content) > limit:
        raise CompanionError(
            f"{path} is over {limit >> 20} MB, too big for {what}. Is it the right file?"
        )
    is_document = path.suffix.lower() in _DOCUMENTS and content.startswith((b"PK", b"\xd0\xcf"))
    if is_document or content.startswith(b"{\\rtf"):
        raise CompanionError(
            f"{path} is a word processor's file. Save it as plain text: "
            "in TextEdit, choose Format > Make Plain Text."
        )
    return content


def _put_in_place(draft: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _mode_of(target: Path) -> int | None:
    """The permissions of the file to be replaced, if there is one and it may be."""
    if not target.exists():
        return None
    if target.is_dir():
        raise OSError(errno.EISDIR, "")
    if not target.is_file():
        raise OSError(errno.EINVAL, "it is not an ordinary file. Name another")
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "")
    return stat.S_IMODE(target.stat().st_mode)
