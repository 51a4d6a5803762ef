"""A recording or a MIDI file becomes a song in the folder, and can be heard again."""

from __future__ import annotations

import filecmp
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from companion.demos.choices import DemoChoices, choices_path
from companion.importing import Imported, heard_song
from companion.library.belongings import ORIGINAL
from companion.library.filing import Placed, bin_a_copy
from companion.library.items import Item, is_free, is_inside, items_in, stems_for
from companion.songs.track_lines import read_tracks
from companion.sources import GameSource
from companion.storage.files import replacing
from companion.storage.locks import locked
from companion.storage.records import Record
from midi_out.audio import Progress


def write_down(root: Path, demo: Item, progress: Progress | None = None) -> Placed:
    """Make a new song of a demo, as that is corrected, and keep a copy of it as the original."""
    choices = DemoChoices.of(demo.path)
    imported = _imported(demo, progress)
    with locked(root):
        for stem in stems_for(demo.stem):
            song, name = root / f"{stem}.txt", f"{stem} {ORIGINAL}{demo.suffix}"
            if is_free(root, song.name) and is_free(root, name):
                break
        original = Item(name, demo.kind, root / name)
        with demo.path.open("rb") as file, replacing(original.path) as copy:
            shutil.copyfileobj(file, copy)
        if choices != DemoChoices():
            choices.save(choices_path(original.path))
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
) -> Imported:
    """Write a song anew from its original, with corrections as they are typed, which are kept.

    Its tracks stay, as do a title and an author that it was given. The old song goes to the bin.
    """
    before = DemoChoices.of(original.path)
    choices = before.with_typed(corrections)
    is_misread = "encoding" in corrections
    misread_title = _imported(original, None).record.title if is_misread else None
    with ExitStack() as undo:
        choices.save(choices_path(original.path))
        undo.callback(before.save, choices_path(original.path))
        imported = _imported(original, progress)
        with locked(root), locked(song.path):
            old = Record.load(song.path)
            new = replace(imported.record, path=song.path)
            if old.title != misread_title:
                new = new.with_header("title", old.title)
            new = new.with_header("author", old.header("author"))
            bin_a_copy(root, song)
            if tracks := read_tracks(old):
                source = GameSource(new)
                source.holding(replace(source.written, tracks=tracks)).record.save()
            else:
                imported.saved_as(new)
        undo.pop_all()
    return imported


def _imported(demo: Item, progress: Progress | None) -> Imported:
    return heard_song(demo.path, demo.path.with_name(f"{demo.stem}.txt"), progress=progress)
