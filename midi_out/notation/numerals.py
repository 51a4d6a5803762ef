"""Roman numerals, as charts use them: counted on the major scale, so A minor has a bVI and bVII."""

import re
from collections.abc import Sequence

from generators.music.chords import Chord
from generators.music.pitch import Key, NoteName
from midi_out.notation.bars import PrintedBar

_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")
_SIGNS = ((r"^m7b5", "ø7"), (r"^dim", "°"), (r"^aug", "+"), (r"^m(?!aj)", ""), ("Maj", "maj"))
"""The case of a numeral already says whether its third is minor."""
_USUAL_DEGREES, _LEADING_DEGREES = range(-6, 7), range(-6, 11)
"""In fifths from the tonic: bV to #IV, and up to #VI for a diminished chord or a bass note.
Beyond them, a chord was respelled to be easier to read."""


def numerals(bars: Sequence[PrintedBar], key: Key) -> dict[tuple[int, int], str]:
    """Return each chord's numeral, by its bar's number and its tick in that bar."""
    found = {}
    later: Chord | None = None
    following: Chord | None = None
    for bar in reversed(bars):
        for change in reversed(bar.chords):
            if change.chord != later:
                following, later = later, change.chord
            found[bar.number, change.tick] = numeral(later, key, following) if later else ""
    return found


def numeral(chord: Chord, key: Key, following: Chord | None = None) -> str:
    """Name a chord: ii7, bVII, V7/vi for a dominant that resolves, I/3 over the key's third."""
    name = _root(chord, key)
    suffix = chord.quality.symbol
    for pattern, sign in _SIGNS:
        suffix = re.sub(pattern, sign, suffix)
    if following and _is_dominant_of(chord, following, key):
        return f"V{suffix}/{_root(following, key)}"
    if chord.slash:
        accidental, step = _degree(chord.slash, key, _LEADING_DEGREES)
        return f"{name}{suffix}/{accidental}{step + 1}"
    return name + suffix


def _is_dominant_of(chord: Chord, target: Chord, key: Key) -> bool:
    return (
        chord.is_chromatic(key)
        and "3" in chord.quality.degrees
        and not {"7", "6"} & set(chord.quality.degrees)
        and (chord.root.pitch_class - target.root.pitch_class) % 12 == 7
        and target.root.pitch_class != key.tonic.pitch_class
        and (chord.root.fifths > key.tonic.fifths or "b7" in chord.quality.degrees)
    )


def _root(chord: Chord, key: Key) -> str:
    usual = _LEADING_DEGREES if {"b3", "b5"} <= set(chord.quality.degrees) else _USUAL_DEGREES
    accidental, step = _degree(chord.root, key, usual)
    return accidental + (
        _NUMERALS[step].lower() if chord.quality.has_minor_third else _NUMERALS[step]
    )


def _degree(name: NoteName, key: Key, usual: range) -> tuple[str, int]:
    """Its accidental, and its steps above the tonic."""
    fifths = name.fifths - key.tonic.fifths
    if fifths not in usual:
        fifths = (fifths + 5) % 12 - 5
    return str(NoteName(fifths))[1:], fifths * 4 % 7
