"""Chord symbols for music21, built from root and kind: its parser reads Bb7 as B with a b7."""

# music21 is only partly annotated.

from typing import NamedTuple

from music21 import harmony, pitch

from generators.music.chords import Chord, Quality
from generators.music.pitch import NoteName


class Kind(NamedTuple):
    """One of MusicXML's own kinds, and a note added to it: its degree and alteration."""

    name: str
    added: tuple[int, int] | None = None


KINDS = {
    Quality.MAJOR: Kind("major"),
    Quality.MINOR: Kind("minor"),
    Quality.DIMINISHED: Kind("diminished"),
    Quality.AUGMENTED: Kind("augmented"),
    Quality.POWER: Kind("power"),
    Quality.SUS2: Kind("suspended-second"),
    Quality.SUS4: Kind("suspended-fourth"),
    Quality.SEVEN_SUS4: Kind("suspended-fourth", (7, 0)),  # an added seventh is a dominant's
    Quality.SIX: Kind("major-sixth"),
    Quality.MINOR_SIX: Kind("minor-sixth"),
    Quality.SIX_NINE: Kind("major-sixth", (9, 0)),
    Quality.ADD_NINE: Kind("major", (9, 0)),
    Quality.MINOR_ADD_NINE: Kind("minor", (9, 0)),
    Quality.SEVEN: Kind("dominant-seventh"),
    Quality.MAJOR_SEVEN: Kind("major-seventh"),
    Quality.MINOR_SEVEN: Kind("minor-seventh"),
    Quality.MINOR_MAJOR_SEVEN: Kind("minor-major-seventh"),
    Quality.HALF_DIMINISHED: Kind("half-diminished-seventh"),
    Quality.DIMINISHED_SEVEN: Kind("diminished-seventh"),
    Quality.SEVEN_FLAT_NINE: Kind("dominant-seventh", (9, -1)),
    Quality.SEVEN_SHARP_NINE: Kind("dominant-seventh", (9, 1)),
    Quality.NINE: Kind("dominant-ninth"),
    Quality.MAJOR_NINE: Kind("major-ninth"),
    Quality.MINOR_NINE: Kind("minor-ninth"),
    Quality.ELEVEN: Kind("dominant-11th"),
    Quality.MINOR_ELEVEN: Kind("minor-11th"),
    Quality.THIRTEEN: Kind("dominant-13th"),
}


def spelled(name: NoteName, octave: int | None = None) -> pitch.Pitch:
    return pitch.Pitch(name.letter + "#" * name.alter + "-" * -name.alter, octave=octave)


def chord_symbol(chord: Chord) -> harmony.ChordSymbol:
    kind = KINDS[chord.quality]
    symbol = harmony.ChordSymbol()
    # Left without pitches: they are slow to work out, and only the symbol is written.
    symbol.root(spelled(chord.root))
    symbol.bass(spelled(chord.bass), allow_add=True)
    symbol.inversion(0, transposeOnSet=False)
    symbol.chordKind, symbol.chordKindStr = kind.name, chord.quality.symbol
    if kind.added:
        added = harmony.ChordStepModification("add", *kind.added)
        symbol.addChordStepModification(added, updatePitches=False)
    return symbol
