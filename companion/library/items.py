"""The songs, games, albums and demos that lie directly in a folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.games.album.folder.store import is_album
from companion.games.album.folder.versions import RECORD as ALBUM_RECORD
from companion.storage.outputs import file_name
from companion.storage.records import Record
from companion.wording import numbered
from generators.music.errors import CompanionError
from generators.music.typed_text import printable
from midi_out.audio import RECORDING_SUFFIXES
from midi_out.smf import MIDI_SUFFIXES

SONGS = ("notebook", "maids", "song")
"""The kinds of item that are a record with a song in it."""
DEMOS = ("midi", "recording")

_DEVICE_NAMES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


@dataclass(frozen=True)
class Item:
    name: str
    """Of a file or a folder directly in the folder. It stands in the item's addresses."""
    kind: str
    """notebook, maids, song, album, midi or recording."""
    path: Path
    """An album's is its folder."""

    @property
    def suffix(self) -> str:
        return "" if self.kind == "album" else self.path.suffix

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    @property
    def is_the_folder(self) -> bool:
        """Whether this is an album whose folder is the music folder itself."""
        return self.kind == "album" and self.name == ALBUM_RECORD


def items_in(root: Path) -> list[Item]:
    found = (item_at(root, entry.name) for entry in entries(root))
    return [item for item in found if item]


def item_at(root: Path, name: str) -> Item | None:
    """Return the item of this name. A link that leads out of the folder is none."""
    path = root / name
    with suppress(CompanionError, OSError, ValueError):
        name.encode()  # an address cannot hold a name that is not Unicode
        if not is_plain_name(name) or not is_inside(path, root):
            return None
        if path.is_dir():
            is_ours = is_inside(path / ALBUM_RECORD, root) and is_album(path)
            return Item(name, "album", path) if is_ours else None
        if not path.is_file():
            return None
        if path.suffix.lower() in MIDI_SUFFIXES:
            return Item(name, "midi", path)
        if path.suffix.lower() in RECORDING_SUFFIXES:
            return Item(name, "recording", path)
        if name == ALBUM_RECORD and is_album(path):
            return Item(name, "album", root)
        if path.suffix.lower() in (".txt", "") and (game := _game_in(path)) in SONGS:
            return Item(name, game, path)
    return None


def is_plain_name(name: str) -> bool:
    """Whether this names something directly in a folder, on any system, that is not hidden."""
    return bool(name) and not re.search(r"^\.|[/\\\0]|^[A-Za-z]:", name)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether the path lies in the folder, once every link is followed."""
    return resolved(path).is_relative_to(resolved(folder))


def resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


def stems_for(title: str) -> Iterator[str]:
    """Yield names that every system takes for a file with this title: "Rain", "Rain 2" and on."""
    stem = file_name(printable(title)).strip(".- ") or "Untitled"
    if _DEVICE_NAMES.fullmatch(stem):
        stem += "-"
    return numbered(stem)


def is_free(root: Path, name: str) -> bool:
    """Whether a new item can have this name. One called album.txt would pass for an album."""
    return name.lower() != ALBUM_RECORD and not os.path.lexists(root / name)


def entries(folder: Path, deep: bool = False) -> Iterator[os.DirEntry[str]]:
    """List a folder without its hidden files, among which are the drafts of a write."""
    with suppress(OSError), os.scandir(folder) as found:
        for entry in found:
            if not entry.name.startswith("."):
                yield entry
                if deep and entry.is_dir() and not is_link(entry):
                    yield from entries(Path(entry.path), deep)


def is_link(entry: os.DirEntry[str]) -> bool:
    """A Windows junction is no symbolic link, and leads elsewhere just the same."""
    if entry.is_symlink():
        return True
    return os.name == "nt" and bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0))


def _game_in(path: Path) -> str | None:
    """Name the game even of a record with a mistake in it, whose screen then says what is wrong."""
    try:
        return Record.load(path).game
    except CompanionError:
        with path.open("rb") as file:
            found = re.search(rb"(?im)^\W*game *: *(\w+)", file.read(4096))
        return found[1].decode().lower() if found else None
