"""The bin: a hidden folder with an entry for each thing that was removed.

An entry is a folder that holds the thing's files under their old names, and a note about them.
"""

from __future__ import annotations

import json
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from companion.library.items import Item, entries, is_inside, is_link, is_plain_name
from companion.storage.files import read_file, write_file
from generators.music.errors import CompanionError

BIN = ".companion-bin"
FORMAT = 1
_NOTE = ".removed"
_STYLES = ".styles"
_LARGEST_NOTE = 1 << 20


@dataclass(frozen=True)
class Removed:
    folder: Path
    name: str
    kind: str
    title: str
    when: float
    returns_as: str
    """Its name without the ending. A take's follows its song, if that is renamed meanwhile."""

    @classmethod
    def new(cls, root: Path, item: Item, title: str) -> Removed:
        """Make an entry with no files in it yet."""
        if not is_inside(root / BIN, root):
            raise CompanionError(f"{root / BIN} leads out of your music folder. Delete that link.")
        folder = root / BIN / secrets.token_hex(6)
        entry = cls(folder, item.name, item.kind, title, time.time(), item.stem)
        entry.save()
        return entry

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def item(self) -> Item:
        return Item(self.name, self.kind, self.folder / self.name)

    def style_copy(self, header: str) -> Path:
        """Name the copy of the style file that a header of the song names."""
        return self.folder / _STYLES / header

    def files(self) -> list[Path]:
        """List what was removed, the item first."""
        ours = {self.item.path, self.folder / _NOTE, self.folder / _STYLES}
        others = set(self.folder.iterdir()) - ours
        return [self.item.path, *sorted(path for path in others if self.item.stem in path.name)]

    def save(self) -> None:
        facts = {"format": FORMAT, **asdict(self)}
        del facts["folder"]
        write_file(self.folder / _NOTE, json.dumps(facts).encode())

    def delete(self) -> None:
        """Delete the entry and all that is in it, for good."""
        shutil.rmtree(self.folder)


def in_the_bin(root: Path) -> list[Removed]:
    """List what can be brought back, the latest first."""
    found = filter(None, map(_read, entry_folders(root)))
    return sorted(found, key=lambda entry: -entry.when)


def entry_folders(root: Path) -> list[Path]:
    if not is_inside(root / BIN, root):
        return []
    return [Path(entry) for entry in entries(root / BIN) if entry.is_dir() and not is_link(entry)]


def _read(folder: Path) -> Removed | None:
    """Read an entry's note, which a sync may have brought from anyone."""
    with suppress(
        CompanionError, OSError, ValueError, KeyError, TypeError, RuntimeError, OverflowError
    ):
        if not is_inside(folder / _NOTE, folder):
            return None
        note = json.loads(read_file(folder / _NOTE, _LARGEST_NOTE, "a note in the bin"))
        texts = {key: str(note[key]) for key in ("name", "kind", "title", "returns_as")}
        entry = Removed(folder, when=float(note["when"]), **texts)
        time.localtime(entry.when)
        if note["format"] == FORMAT and is_plain_name(entry.name):
            entry.item.path.lstat()
            return entry
    return None
