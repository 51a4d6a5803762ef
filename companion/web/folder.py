"""The folder that is served, and the fence round it.

Every path that comes from a browser or from a record goes through `find` or `allowed`.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_music_path

from companion.demos.choices import choices_path
from companion.games.album.folder.entry_files import ENTRIES
from companion.games.album.folder.versions import RECORD as ALBUM_RECORD
from companion.library.items import (
    DEMOS,
    Item,
    entries,
    is_free,
    is_link,
    item_at,
    items_in,
    resolved,
    stems_for,
)
from companion.storage.files import replacing
from companion.storage.locks import locked
from companion.web.keys import Keys
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

Version = tuple[int, ...]
"""Differs whenever a file has changed. It starts with the time of that change, in nanoseconds."""


class NotFoundError(CompanionError):
    """The folder holds nothing of that name."""


class OutsideError(CompanionError):
    """A record or a link names a path outside the folder, which the owner has not approved."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{printable(str(path))} is outside your music folder, so it is not used.")
        self.path = path


def default_folder() -> Path:
    """Return the current folder if it holds a song, game or album, else one under Music."""
    here = Path.cwd()
    if any(item.kind not in DEMOS for item in items_in(here)):
        return here
    return user_music_path() / "Composition Companion"


class Folder:
    def __init__(self, root: Path, keys: Keys) -> None:
        """`root` is resolved already."""
        self.root, self._keys = root, keys

    def find(self, name: str) -> Item:
        """Look up an item by its name. An album with a link that leads outside is refused."""
        item = item_at(self.root, name)
        if item is None:
            raise NotFoundError("That is not in the folder any more. It may have been renamed.")
        if item.kind == "album":
            for entry in entries(item.path, deep=True):
                if is_link(entry):
                    self.allowed(Path(entry.path))
        return item

    def allowed(self, path: Path) -> Path:
        """Return the path, resolved, if it is inside the folder or approved. Else OutsideError."""
        real = resolved(self.root / path.expanduser())
        if real.is_relative_to(self.root) or self._keys.is_approved(real):
            return real
        raise OutsideError(real)

    @contextmanager
    def creating(self, title: str, suffix: str = "") -> Iterator[Path]:
        """Give an unused path for a new item, named after any title. Write it inside the block."""
        names = (stem + suffix for stem in stems_for(title))
        with locked(self.root):
            name = next(name for name in names if is_free(self.root, name))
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
        if item is None:
            return hash(frozenset(self.versions().items()))
        if item.kind == "album":
            paths = [Path(entry) for entry in entries(item.path, deep=True)]
        else:
            paths = [item.path, choices_path(item.path)]
        return hash(frozenset((path, _version(path)) for path in (*paths, self._keys.path)))

    def versions(self) -> dict[str, Version]:
        """Look at everything in the folder, hidden or not, without opening any of it."""
        found = {}
        with suppress(OSError), os.scandir(self.root) as listing:
            for entry in listing:
                found[entry.name] = _version(entry)
                if entry.is_dir():
                    inside = (_version(Path(entry, name)) for name in (ALBUM_RECORD, ENTRIES))
                    latest_first = sum(sorted(inside, reverse=True), ())
                    approvals = _version(self._keys.path)  # which decide whether an album opens
                    found[entry.name] = latest_first + found[entry.name] + approvals
        return found


def _version(path: Path | os.DirEntry[str]) -> Version:
    try:
        found = path.stat()
    except OSError:
        return (0,)
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
