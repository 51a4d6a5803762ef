"""Records of songs, and what a writer would compare between two of them."""

from pathlib import Path

from companion.editor import edited
from companion.songs.options import read_flags
from companion.sources import GameSource
from companion.storage.records import Record

HOOK = "3w 4h 5q 5e 4e 2e 1e 3w"
SHEET = f"game: notebook\nhook: {HOOK}\nthemes: H S D D C\n"
SHORT = "form: verse (4), chorus, verse (4), bridge (4), outro"
FORMATS = Path(__file__).parents[2] / "formats"


def record(*lines, sheet=SHEET):
    return Record.parse(Path("no such folder/song.txt"), sheet + "\n".join(lines))


def opened(record, **flags):
    return GameSource(record, read_flags(flags))


def kept(record, **flags):
    source = opened(record, **flags)
    return source.holding(source.written).record


def edit(record, action, **arguments):
    """The record as it is saved after one of the editor's edits."""
    return edited(opened(record), action, **arguments).record


def written(source):
    """Each section's bars, chords and melody, by its id."""
    return {s.id: (s.bars, s.chords, s.melody) for s in source.song.sections}


def changed(before, after):
    old, new = written(before), written(after)
    return {name for name in old.keys() & new.keys() if old[name] != new[name]}


def verses(source):
    return {name for name in written(source) if name.startswith("verse")}


def section(source, name):
    return next(section for section in source.song.sections if section.id == name)


def symbols(source, name):
    return [change.symbol for change in section(source, name).chords]


def pitches(source, name):
    return [str(note.pitch) for note in section(source, name).notes]


def told(source, words):
    return [notice for notice in source.notices if words in notice]
