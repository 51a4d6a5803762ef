"""What belongs to a song, a demo or an album, and so goes wherever it goes.

A take is known by its name: "Rain take.mid", "Rain take 2.mid" and "Rain take - Best solo.mid" are
takes of "Rain.txt". "Rain original.m4a" is the file from which that song was written down.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from companion.games.album.folder.store import open_album
from companion.games.album.rules.songs import existing
from companion.library.items import DEMOS, SONGS, Item, items_in
from companion.songs.headers import style_file
from companion.storage.records import Record
from generators.music.errors import CompanionError

ORIGINAL = "original"

_WORD = re.compile(rf" (?:take|{ORIGINAL})\b")
_ENDING = re.compile(rf" (take|{ORIGINAL})(?: - (.+)|(?: \d+)?(?: take(?: \d+)?)*)")


class Belongings(NamedTuple):
    own: list[Path]
    """The item first, and then the files beside it that are named after it."""
    shared: list[Path]
    """What it names and others may name too: a song's style file, or an album's demos."""


class Filed(NamedTuple):
    """A take or an original, as it is filed under its song."""

    owner: Item
    word: str
    """Either "take" or "original"."""
    title: str

    def stem_for(self, title: str) -> str:
        """Return the file name, less its ending, that keeps it under its song with this title."""
        return f"{self.owner.stem} {self.word} - {title}"


def belongings(root: Path, item: Item) -> Belongings:
    """List all the files of an item. Renaming, copying, downloading and the bin ask only here."""
    if item.kind == "album":
        return Belongings([item.path], _demos_of(item))
    filed = filed_under(items_in(root))
    takes = [take for take, place in filed.items() if place.owner == item]
    own = [item.path, *(take.path for take in takes)]
    choices = (choices_file(each) for each in (item, *takes) if each.kind in DEMOS)
    own += filter(os.path.lexists, choices)
    style = style_of(item)
    return Belongings(own, [style] if style else [])


def filed_under(items: Iterable[Item]) -> dict[Item, Filed]:
    """Find the takes and originals among a folder's items, each with its song or demo."""
    ordered = sorted(items, key=lambda item: (item.kind in SONGS, item.name))
    owners = {item.stem: item for item in ordered if item.kind != "album"}  # a song comes last
    filed = {}
    for item in ordered:
        for word in _WORD.finditer(item.stem) if item.kind in DEMOS else ():
            owner = owners.get(item.stem[: word.start()])
            ending = _ENDING.fullmatch(item.stem, word.start())
            if owner and ending:
                title = ending[2] or ending[0].strip().capitalize()
                filed[item] = Filed(owner, ending[1], "Take 1" if title == "Take" else title)
                break
    return filed


def original_of(root: Path, song: Item) -> Item | None:
    """Return the recording or MIDI file from which a song was written down, if it was kept."""
    filed = filed_under(items_in(root)).items()
    return next((item for item, at in filed if (at.owner, at.word) == (song, ORIGINAL)), None)


def choices_file(item: Item) -> Path:
    """Return the hidden file beside a demo that keeps its corrections."""
    return item.path.with_name(f".{item.name}.json")


def style_of(item: Item) -> Path | None:
    """Return the style file that a song names by a relative path."""
    if item.kind not in SONGS:
        return None
    with suppress(CompanionError):
        record = Record.load(item.path)
        typed = record.header("style") or ""
        style = style_file(record)
        if style and not Path(typed).is_absolute() and not typed.startswith("~"):
            return Path(os.path.normpath(style))
    return None


def _demos_of(album: Item) -> list[Path]:
    """List the demos that an album names, whether they are there or not."""
    with suppress(CompanionError):
        names = (name for song in open_album(album.path).songs for name in song.files)
        paths = (existing(album.path, name) or album.path / name for name in names)
        return [Path(os.path.normpath(path)) for path in paths]
    return []
