"""Moving an arrangement from the key that it was written in to the one that was asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from generators.arrange.bass import on_the_instrument
from generators.music.chords import ChordChange, chord_at
from generators.music.pitch import Key, nearest_move
from generators.music.score import Note, Part, Role


def moved_chords(changes: Iterable[ChordChange], ticks: int, fifths: int) -> list[ChordChange]:
    """So many ticks later, and in the new key."""
    return [
        ChordChange(
            change.tick + ticks, change.chord and change.chord.transposed(fifths).readable()
        )
        for change in changes
    ]


def moved_part(part: Part, fifths: int, key: Key, chords: Sequence[ChordChange]) -> Part:
    """`key` and `chords` are the new ones, which name a note that would get a double accidental."""
    if not fifths or part.role is Role.DRUMS:
        return part
    semitones = nearest_move(fifths * 7)

    def moved(note: Note) -> Note:
        pitch = note.pitch.transposed(semitones, fifths)
        if abs(pitch.name.alter) > 1 and (chord := chord_at(chords, note.start)):
            pitch = chord.spell(pitch.midi, key)
        note = Note(note.start, note.length, pitch, note.velocity)
        return on_the_instrument(note) if part.role is Role.BASS else note

    return replace(part, notes=tuple(map(moved, part.notes)))
