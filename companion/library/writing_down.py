"""A recording or a MIDI file becomes a song in the folder, and can be heard again."""

from __future__ import annotations

import filecmp
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.demos.choices import DemoChoices, choices_path
from companion.importing import heard_song
from companion.library.belongings import ORIGINAL
from companion.library.bin import Removed
from companion.library.filing import Placed, bin_a_copy
from companion.library.items import Item, is_free, is_inside, items_in, stems_for
from companion.sources import GameSource
from companion.storage.files import replacing
from companion.storage.locks import locked
from companion.storage.records import Record
from generators.music.song import Song
from generators.songwriting.composing import completed
from generators.songwriting.merging import merged
from midi_out.audio import Progress


class HeardAgain(NamedTuple):
    song: Song
    notices: tuple[str, ...]
    left: list[str]
    """The writer's edits that did not fit, such as "the chords of Verse 1"."""
    as_it_was: Removed


def write_down(root: Path, demo: Item, progress: Progress | None = None) -> Placed:
    """Make a new song of a demo, as that is corrected, and keep a copy of it as the original."""
    choices = DemoChoices.of(demo.path)
    imported = heard_song(demo.path, root / f"{demo.stem}.txt", progress=progress)
    with locked(root):
        for stem in stems_for(demo.stem):
            song, name = root / f"{stem}.txt", f"{stem} {ORIGINAL}{demo.suffix}"
            if is_free(root, song.name) and is_free(root, name):
                break
        original = Item(name, demo.kind, root / name)
        with demo.path.open("rb") as file, replacing(original.path) as copy:
            shutil.copyfileobj(file, copy)
        replace(choices, written=imported.record.text).save(choices_path(original.path))
        imported.saved_as(replace(imported.record, path=song))
    return Placed(Item(song.name, "song", song), imported.notices)


def borrow_corrections(root: Path, upload: Path) -> None:
    """Give a file the corrections of a demo in the folder that has the very same content."""
    for item in items_in(root):
        choices = choices_path(item.path)
        is_corrected = choices.is_file() and is_inside(choices, root)
        if is_corrected and filecmp.cmp(upload, item.path, shallow=False):
            DemoChoices.load(choices).save(choices_path(upload))
            return


def hear_again(
    root: Path,
    song: Item,
    original: Item,
    corrections: Mapping[str, str],
    progress: Progress | None = None,
) -> HeardAgain:
    """Write a song anew from its original, with corrections as they are typed, which are kept.

    It keeps the writer's edits, as far as they fit. The song as it was goes to the bin.
    """
    before = DemoChoices.of(original.path)
    choices = before.with_typed(corrections)
    corrected = {name for name, _ in before.corrections.items() ^ choices.corrections.items()}
    written = before.written or heard_song(original.path, song.path).record.text
    first = GameSource(Record.parse(song.path, written)).written
    imported = heard_song(original.path, song.path, progress=progress, choices=choices)
    again = GameSource(imported.record).written
    if again.title.lower().endswith(ORIGINAL):  # that is only the file's name
        again = replace(again, title=first.title)
    with locked(root), locked(song.path):
        source = GameSource(Record.load(song.path))
        new, left = merged(first, source.written, again, corrected)
        source = source.holding(completed(new, source.brief))
        source.score()  # what the band refuses is not saved
        binned = bin_a_copy(root, song)
        source.record.save()
        replace(choices, written=imported.record.text).save(choices_path(original.path))
    return HeardAgain(source.song, imported.notices, left, binned)
