"""A recording or a MIDI file becomes a song in the folder, and can be heard again."""

from __future__ import annotations

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.demos.choices import DemoChoices
from companion.importing import Imported, import_song
from companion.library.belongings import ORIGINAL, choices_file
from companion.library.filing import Placed, bin_a_copy
from companion.library.items import Item, is_free, stems_for
from companion.storage.files import replacing
from companion.storage.locks import locked
from companion.storage.records import Record
from midi_out.audio import Progress


def write_down(root: Path, demo: Item, progress: Progress | None = None) -> Placed:
    """Make a new song of a demo, as that is corrected, and keep a copy of it as the original."""
    choices = DemoChoices.load(choices_file(demo))
    imported = _imported(demo, choices, progress)
    with locked(root):
        for stem in stems_for(demo.stem):
            song, name = root / f"{stem}.txt", f"{stem} {ORIGINAL}{demo.suffix}"
            if is_free(root, song.name) and is_free(root, name):
                break
        original = Item(name, demo.kind, root / name)
        with demo.path.open("rb") as file, replacing(original.path) as copy:
            shutil.copyfileobj(file, copy)
        if choices != DemoChoices():
            choices.save(choices_file(original))
        replace(imported.record, path=song).save()
    return Placed(Item(song.name, "song", song), imported.notices)


def hear_again(
    root: Path,
    song: Item,
    original: Item,
    corrections: Mapping[str, str],
    progress: Progress | None = None,
) -> Imported:
    """Write a song anew from its original, with corrections as they are typed, which are kept.

    Its title and author stay. The song as it stood goes to the bin.
    """
    choices = DemoChoices.load(choices_file(original)).with_typed(corrections)
    imported = _imported(original, choices, progress)
    with locked(root), locked(song.path):
        old = Record.load(song.path)
        new = replace(imported.record, path=song.path)
        new = new.with_header("title", old.title).with_header("author", old.header("author"))
        bin_a_copy(root, song)
        new.save()
        choices.save(choices_file(original))
    return imported


def _imported(demo: Item, choices: DemoChoices, progress: Progress | None) -> Imported:
    with TemporaryDirectory() as drafts:
        draft = Path(drafts, f"{demo.stem}.txt")
        return import_song(demo.path, draft, choices.said, progress=progress)
