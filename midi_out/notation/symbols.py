"""Chord symbols for music21, built from root and kind: its parser reads Bb7 as B with a b7."""

# music21 is only partly annotated.

from typing import NamedTuple

from music21 import harmony, pitch

from generators.music.chords import Chord
from generators.music.pitch import NoteName
from generators.music.qualities import Quality


class ChordKind(NamedTuple):
    """One of MusicXML's own kinds, and how a chord differs from it."""

    name: str
    changes: tuple[tuple[str, int, int], ...]
    """Each is add, alter or subtract, with a degree and its alteration in semitones."""


# By music21's names for them.
_KINDS = {
    name: frozenset(Quality.parse(symbol).degrees)
    for name, symbol in {
        "major": "", "minor": "m", "diminished": "dim", "augmented": "aug", "power": "5",
        "suspended-fourth": "sus4", "suspended-second": "sus2",
        "major-sixth": "6", "minor-sixth": "m6",
        "dominant-seventh": "7", "major-seventh": "maj7", "minor-seventh": "m7",
        "minor-major-seventh": "mMaj7",
        "half-diminished-seventh": "m7b5", "diminished-seventh": "dim7",
        "dominant-ninth": "9", "major-ninth": "maj9", "minor-ninth": "m9",
        "dominant-11th": "11", "major-11th": "maj11", "minor-11th": "m11",
        "dominant-13th": "13", "major-13th": "maj13", "minor-13th": "m13",
    }.items()
}  # fmt: skip
_THIRDS = frozenset(("2", "b3", "3", "4"))
_SEVENTHS = frozenset(("bb7", "b7", "7"))


def kind_of(quality: Quality) -> ChordKind:
    """Find the kind that needs the fewest changes, keeping the chord's third and seventh."""
    degrees = frozenset(quality.degrees)

    def cost(name: str) -> tuple[int, int, int]:
        kind = _KINDS[name]
        changes, differing = _changes(kind, degrees), kind ^ degrees
        return (
            len(differing & _THIRDS),
            len(differing & _SEVENTHS),
            len(changes) + len(kind - degrees),
        )

    name = min(_KINDS, key=cost)
    return ChordKind(name, _changes(_KINDS[name], degrees))


def _changes(kind: frozenset[str], degrees: frozenset[str]) -> tuple[tuple[str, int, int], ...]:
    missing = dict(map(_number_and_alteration, kind - degrees))
    changes = []
    for number, alteration in sorted(map(_number_and_alteration, degrees - kind)):
        if number in missing:
            changes.append(("alter", number, alteration - missing.pop(number)))
        else:  # an added degree is counted from a dominant chord, whose seventh is flat
            changes.append(("add", number, alteration + (number == 7)))
    return (*changes, *(("subtract", number, 0) for number in sorted(missing)))


def _number_and_alteration(degree: str) -> tuple[int, int]:
    return int(degree.lstrip("b#")), degree.count("#") - degree.count("b")


def spelled(name: NoteName, octave: int | None = None) -> pitch.Pitch:
    """Convert a note's name to music21's pitch."""
    return pitch.Pitch(name.letter + "#" * name.alter + "-" * -name.alter, octave=octave)


def chord_symbol(chord: Chord) -> harmony.ChordSymbol:
    """Convert a chord to music21's symbol."""
    kind = kind_of(chord.quality)
    symbol = harmony.ChordSymbol()
    # Left without pitches: they are slow to work out, and only the symbol is written.
    symbol.root(spelled(chord.root))
    symbol.bass(spelled(chord.bass), allow_add=True)
    symbol.inversion(0, transposeOnSet=False)
    symbol.chordKind, symbol.chordKindStr = kind.name, chord.quality.symbol
    for change in kind.changes:
        symbol.addChordStepModification(harmony.ChordStepModification(*change), updatePitches=False)
    return symbol
