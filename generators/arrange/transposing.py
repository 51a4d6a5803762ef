"""Moving chords and notes to another key, without double sharps or flats."""

from collections.abc import Iterable

from generators.music.chords import Chord, ChordChange
from generators.music.pitch import Key, Pitch


def moved_chords(changes: Iterable[ChordChange], key: Key, to: Key) -> list[ChordChange]:
    """Give the chords of one key as they are spelled in another."""
    return [ChordChange(c.tick, c.chord and c.chord.moved(key, to)) for c in changes]


def later_chords(changes: Iterable[ChordChange], ticks: int) -> list[ChordChange]:
    """Give the chords so many ticks later, without double sharps or flats."""
    return [ChordChange(c.tick + ticks, c.chord and c.chord.readable()) for c in changes]


def moved_pitch(pitch: Pitch, semitones: int, fifths: int, chord: Chord | None, key: Key) -> Pitch:
    """`chord` and `key` are the new ones, which name a note that would get a double accidental."""
    pitch = pitch.transposed(semitones, fifths)
    if abs(pitch.name.alter) > 1:
        pitch = chord.spell(pitch.midi, key) if chord else key.spell(pitch.midi)
    return pitch
