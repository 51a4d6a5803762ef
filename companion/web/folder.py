"""The folder that is served: what it holds, and the fence round it.

Every path that comes from a browser or from a record goes through `find` or `allowed`.
"""

from __future__ import annotations

import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from platformdirs import user_music_path

from companion.games.album.folder.store import is_album
from companion.games.album.folder.versions import RECORD as ALBUM_RECORD
from companion.storage.files import replacing
from companion.storage.outputs import file_name
from companion.storage.records import Record
from companion.web.keys import Keys
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.audio import RECORDING_SUFFIXES
from midi_out.smf import MIDI_SUFFIXES

SONGS = ("notebook", "maids", "song")
"""The kinds of item that are a record with a song in it."""
DEMOS = ("midi", "recording")

_DEVICE_NAMES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


class NotFoundError(CompanionError):
    """The folder holds nothing of that name."""


class OutsideError(CompanionError):
    """A record or a link names a path outside the folder, which the owner has not approved."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{printable(str(path))} is outside your music folder, so it is not used.")
        self.path = path


@dataclass(frozen=True)
class Item:
    name: str
    """Of a file or a folder directly in the folder. It stands in the item's addresses."""
    kind: str
    """notebook, maids, song, album, midi or recording."""
    path: Path
    """An album's is its folder."""


def choices_file(item: Item) -> Path:
    """Return the hidden file beside a demo that keeps its corrections."""
    return item.path.with_name(f".{item.name}.json")


def default_folder() -> Path:
    """Return the current folder if it holds a song, game or album, else one under Music."""
    here = Path.cwd()
    if any(item.kind not in DEMOS for item in _items(here)):
        return here
    return user_music_path() / "Composition Companion"


class Folder:
    def __init__(self, root: Path, keys: Keys) -> None:
        """`root` is resolved already."""
        self.root, self._keys = root, keys
        self._naming = threading.Lock()

    def items(self) -> list[Item]:
        """List what can be opened, the latest change first."""
        return sorted(_items(self.root), key=lambda item: -_changed_at(item.path))

    def find(self, name: str) -> Item:
        """Look up an item by its name. An album with a link that leads outside is refused."""
        is_plain = name == Path(name).name and not re.search(r"^\.|[\\\0]|^[A-Za-z]:", name)
        item = _item(self.root, name) if name and is_plain else None
        if item is None:
            raise NotFoundError("That is not in the folder any more. It may have been renamed.")
        if item.kind == "album":
            for entry in _entries(item.path, deep=True):
                if _is_link(entry):
                    self.allowed(Path(entry.path))
        return item

    def allowed(self, path: Path) -> Path:
        """Return the path, resolved, if it is inside the folder or approved. Else OutsideError."""
        real = _resolved(self.root / path.expanduser())
        if real.is_relative_to(self.root) or self._keys.is_approved(real):
            return real
        raise OutsideError(real)

    @contextmanager
    def creating(self, title: str, suffix: str = "") -> Iterator[Path]:
        """Give an unused path for a new item, named after any title. Write it inside the block."""
        stem = file_name(printable(title)).strip(".- ") or "Untitled"
        stem = f"{stem}-" if _DEVICE_NAMES.fullmatch(stem) else stem
        names = (f"{stem}{f' {n}' * (n > 1)}{suffix}" for n in count(1))
        with self._naming:
            name = next(
                name
                for name in names
                if name.lower() != ALBUM_RECORD and not os.path.lexists(self.root / name)
            )
            self._keys.withdraw(name)  # of an earlier game by that name
            yield self.root / name

    def keep(self, upload: Path) -> Item:
        """Copy an uploaded file into the folder, whole or not at all, over no other file."""
        with (
            self.creating(upload.stem, upload.suffix) as path,
            replacing(path) as draft,
            upload.open("rb") as file,
        ):
            shutil.copyfileobj(file, draft)
        return self.find(path.name)

    def stamp(self, item: Item | None) -> int:
        """Return a number that changes when any file of the item, or of the folder, does."""
        if item and item.kind != "album":
            paths = [item.path, choices_file(item)]
        else:
            top = item.path if item else self.root
            paths = [Path(entry.path) for entry in _entries(top, deep=bool(item))]
            paths += [] if item else [path / ALBUM_RECORD for path in paths if path.is_dir()]
        return hash(frozenset(map(_facts, (*paths, self._keys.path))))


def _items(root: Path) -> list[Item]:
    found = (_item(root, entry.name) for entry in _entries(root, deep=False))
    return [item for item in found if item]


def _item(root: Path, name: str) -> Item | None:
    path = root / name
    with suppress(CompanionError, OSError, ValueError):
        name.encode()  # an address cannot hold a name that is not Unicode
        if not _resolved(path).is_relative_to(_resolved(root)):
            return None
        if path.is_dir():
            record = _resolved(path / ALBUM_RECORD)
            is_ours = record.is_relative_to(_resolved(root)) and is_album(path)
            return Item(name, "album", path) if is_ours else None
        if not path.is_file():
            return None
        if path.suffix.lower() in (*MIDI_SUFFIXES, *RECORDING_SUFFIXES):
            return Item(name, "midi" if path.suffix.lower() in MIDI_SUFFIXES else "recording", path)
        if name == ALBUM_RECORD and is_album(path):  # the folder itself is an album
            return Item(name, "album", root)
        if path.suffix.lower() in (".txt", "") and (game := _game_in(path)) in SONGS:
            return Item(name, game, path)
    return None


def _game_in(path: Path) -> str | None:
    """Even of a record with a mistake in it, whose screen then says what is wrong."""
    try:
        return Record.load(path).game
    except CompanionError:
        with path.open("rb") as file:
            found = re.search(rb"(?im)^\W*game *: *(\w+)", file.read(4096))
        return found[1].decode().lower() if found else None


def _entries(folder: Path, deep: bool) -> Iterator[os.DirEntry[str]]:
    """Without hidden files, among which are the drafts of a write."""
    with suppress(OSError), os.scandir(folder) as found:
        for entry in found:
            if not entry.name.startswith("."):
                yield entry
                if deep and entry.is_dir() and not _is_link(entry):
                    yield from _entries(Path(entry.path), deep)


def _is_link(entry: os.DirEntry[str]) -> bool:
    """A Windows junction is no symbolic link, and leads elsewhere just the same."""
    if entry.is_symlink():
        return True
    return os.name == "nt" and bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0))


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _facts(path: Path) -> tuple[object, ...]:
    with suppress(OSError):
        found = path.lstat()
        return path, found.st_mtime_ns, found.st_size, found.st_ino
    return (path,)


def _changed_at(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0
