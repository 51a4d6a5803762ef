"""A song's directions to the band, as they travel in its .mid and are given back on import."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from companion.songs.headers import is_style_file
from companion.wording import listed
from generators.arrange.transposing import moved_chords
from generators.arrange.typed_directions import DIRECTIONS
from generators.music.chords import chord_at
from generators.music.directions import Directions
from generators.music.errors import CompanionError
from generators.music.pitch import Key
from generators.music.score import Note
from generators.music.song import Song, SongSection

_PITCHED = ("key", "bass")
"""These are written in the song's key, and mean something else in another."""
_DAMAGED = "The file's directions to the band are damaged, so they are left out."


def directions_text(song: Song) -> str:
    """Write each section's directions as they are typed, in JSON. Empty if there are none."""
    sections = {}
    for place, section in _by_place(song):
        values = {name: getattr(section.directions, name) for name in DIRECTIONS}
        typed = {
            name: DIRECTIONS[name].write(value, song.key, song.meter)
            for name, value in values.items()
            if value is not None
        }
        if "style" in typed and is_style_file(typed["style"]):
            typed["style"] = ""  # where it lies on this computer is nobody else's business
        if typed:
            sections[place] = typed
    return json.dumps({"key": str(song.key), "sections": sections}) if sections else ""


def with_directions(song: Song, text: str) -> tuple[Song, list[str]]:
    """Give an imported song the directions of `directions_text`, and tell of any that it lacks."""
    if not text:
        return song, []
    try:
        return _with_directions(song, json.loads(text))
    except (CompanionError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return song, [_DAMAGED]


def _with_directions(song: Song, sent: dict[str, Any]) -> tuple[Song, list[str]]:
    is_same_key = Key.parse(sent["key"]) == song.key
    waiting, sections, lost = dict(sent["sections"]), [], []
    for place, section in _by_place(song):
        typed = waiting.pop(place, {})
        values = {}
        for name, text in typed.items():
            is_unknown_style = name == "style" and (not text or is_style_file(text.strip()))
            if is_unknown_style or (name in _PITCHED and not is_same_key):
                lost.append(f"the {name} of {section.name}")
            else:
                values[name] = DIRECTIONS[name].read(text, song.key, song.meter)
        directions = Directions(**values)
        if directions.sounding_key(song.key).mode is not song.key.mode:
            lost += [f"the bass of {section.name}"] if directions.bass else []
            directions = replace(directions, key=None, bass=None)  # it stays written as it sounds
        sections.append(_as_written(section, song.key, directions))
    lost += ["those of sections that are gone"] if waiting else []
    notices = [f"Some directions to the band are left out: {listed(lost)}."] if lost else []
    return replace(song, sections=tuple(sections)), notices


def _by_place(song: Song) -> Iterator[tuple[str, SongSection]]:
    """Number each playing, as an import does: a chorus that returns is "Chorus 2"."""
    seen: Counter[str] = Counter()
    for section in song.sections:
        seen[section.kind] += 1
        yield f"{section.kind} {seen[section.kind]}", section


def _as_written(section: SongSection, key: Key, directions: Directions) -> SongSection:
    """Take a section back from the key that it sounds in to the song's, with its directions."""
    semitones = directions.semitones_from(key)
    if not semitones:
        return replace(section, directions=directions)
    chords = moved_chords(section.chords or (), directions.sounding_key(key), key)

    def moved(note: Note) -> Note:
        midi, chord = note.pitch.midi - semitones, chord_at(chords, note.start)
        return note._replace(pitch=chord.spell(midi, key) if chord else key.spell(midi))

    melody = section.melody and section.melody.changed(moved)
    return replace(section, chords=tuple(chords), melody=melody, directions=directions)
