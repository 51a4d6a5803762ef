"""What belongs to a song, a demo or an album, and so goes wherever it goes.

A take is known by its name: "Rain take.mid", "Rain take 2.mid" and "Rain take - Best solo.mid" are
takes of "Rain.txt". "Rain original.m4a" is the file from which that song was written down,
and the folder "Rain tracks" holds its tracks.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from companion.demos.choices import choices_path
from companion.games.album.folder.store import open_album
from companion.games.album.rules.songs import existing
from companion.library.items import DEMOS, SONGS, Item, is_inside, item_at, items_in
from companion.songs.headers import QUOTES, is_style_file
from companion.songs.track_files import tracks_folder
from companion.songs.track_lines import read_tracks
from companion.storage.records import Record
from generators.music.errors import CompanionError

TAKE, ORIGINAL = "take", "original"

_WORD = re.compile(rf" (?:{TAKE}|{ORIGINAL})\b")
_ENDING = re.compile(rf" ({TAKE}|{ORIGINAL})(?: - (.+)|(?: \d+)?(?: {TAKE}(?: \d+)?)*)")


class Belongings(NamedTuple):
    own: list[Path]
    """The item first, and then the files and any folder beside it that are named after it."""
    shared: list[Path]
    """What it names and others may name too: a song's style files, or an album's demos."""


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
    choices = (choices_path(each.path) for each in (item, *takes) if each.kind in DEMOS)
    own += filter(os.path.lexists, choices)
    folder = tracks_folder(item.path)
    if item.kind in SONGS and folder.is_dir() and not item_at(root, folder.name):
        own.append(folder)
    elsewhere = (path for path in track_files(root, item) if path.parent not in own)
    return Belongings(own, list(dict.fromkeys((*styles_of(root, item).values(), *elsewhere))))


def track_files(root: Path, item: Item) -> list[Path]:
    """List the files in the folder that a song's tracks name, whether they are there or not."""
    if item.kind not in SONGS:
        return []
    with suppress(CompanionError, ValueError):
        paths = (root / track.file for track in read_tracks(Record.load(item.path)))
        return [Path(os.path.normpath(path)) for path in paths if is_inside(path, root)]
    return []


def filed_under(items: Iterable[Item]) -> dict[Item, Filed]:
    """Find the takes and originals among a folder's items, each with its song or demo."""
    ordered = sorted(items, key=lambda item: (item.kind in SONGS, item.name))
    owners = {item.stem: item for item in ordered if item.kind != "album"}  # a song comes last
    filed = {}
    for item in ordered:
        places = _places_for(item, owners)
        # A song may be named after a take. A take of a take goes under the first one's song.
        songs = [place for place in places if place.owner.kind in SONGS]
        if places:
            filed[item] = songs[-1] if songs else places[0]
    return filed


def original_of(root: Path, song: Item) -> Item | None:
    """Return the recording or MIDI file from which a song was written down, if it was kept."""
    filed = filed_under(items_in(root)).items()
    return next((item for item, at in filed if (at.owner, at.word) == (song, ORIGINAL)), None)


def styles_of(root: Path, item: Item) -> dict[str, Path]:
    """Return the style files that a song or its sections name by a relative path, by header."""
    if item.kind not in SONGS:
        return {}
    try:
        headers = Record.load(item.path).headers
    except CompanionError:
        return {}
    styles = {}
    for name, line in headers.items():
        typed = line.text.strip(QUOTES).replace("\\", "/")
        is_relative = not (Path(typed).is_absolute() or typed.startswith("~"))
        if name.split("-")[-1] == "style" and is_style_file(typed) and is_relative:
            styles[name] = Path(os.path.normpath(root / typed))
    return styles


def _places_for(item: Item, owners: Mapping[str, Item]) -> list[Filed]:
    """List each way to read a file's name as an owner and an ending, the shortest owner first."""
    if item.kind not in DEMOS:
        return []
    places = []
    for start in (word.start() for word in _WORD.finditer(item.stem)):
        owner, ending = owners.get(item.stem[:start]), _ENDING.fullmatch(item.stem, start)
        if owner and ending:
            word = TAKE if f" {TAKE}" in ending[0] and not ending[2] else ending[1]
            title = ending[2] or ending[0].strip().capitalize()
            places.append(Filed(owner, word, "Take 1" if title == "Take" else title))
    return places


def _demos_of(album: Item) -> list[Path]:
    """List the demos that an album names, whether they are there or not."""
    with suppress(CompanionError):
        names = (name for song in open_album(album.path).songs for name in song.files)
        paths = (existing(album.path, name) or album.path / name for name in names)
        return [Path(os.path.normpath(path)) for path in paths]
    return []
