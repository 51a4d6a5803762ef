"""How well a chord carries the notes above it."""

from collections.abc import Iterable
from functools import cache

from generators.music.chords import Chord
from generators.music.meter import EIGHTH, HALF, QUARTER
from generators.music.pitch import Key
from generators.music.score import Note

LONG_NOTE = HALF
"""A note of this length has to be a chord tone, sixth or ninth."""
FORBIDDEN = 50.0

_SIXTH, _NINTH = 9, 2
_COLOUR = 0.35  # a sixth or ninth
_PASSING = 0.6  # any other note of the chord's scale
_RUBBING_TONE = 0.7  # a chord tone a semitone above another, as C is over Cmaj7
_AVOID_NOTE = 1.4  # a semitone above a chord tone, as F is over C
_CROSS_RELATION = 4.0  # G against E7's G#
_ON_THE_CHANGE = 1.5  # the note that sounds as the chord is struck is heard most
_ANTICIPATED = 0.5  # a note struck an eighth early belongs more to the next chord


def can_hold(chord: Chord, midi: int) -> bool:
    """Tell whether a long note may rest here: it is a chord tone, sixth or ninth."""
    above_root = (midi - chord.root.pitch_class) % 12
    return midi % 12 in chord.pitch_classes or above_root in (_SIXTH, _NINTH)


def rubs(chord: Chord, midi: int) -> bool:
    """Tell whether a note lies a minor second or ninth above a note of the chord."""
    return (midi - 1) % 12 in chord.pitch_classes


@cache
def tensions(chord: Chord, key: Key) -> tuple[float, ...]:
    """Give, for each pitch class, how much a beat of it strains against the chord."""
    scale = {name.pitch_class for name in chord.scale(key)}

    def tension(pitch_class: int) -> float:
        if pitch_class in chord.pitch_classes:
            return _RUBBING_TONE if rubs(chord, pitch_class) else 0.0
        if pitch_class not in scale:
            return _CROSS_RELATION
        if rubs(chord, pitch_class):
            return _AVOID_NOTE
        return _COLOUR if can_hold(chord, pitch_class) else _PASSING

    return tuple(map(tension, range(12)))


def strain(chord: Chord, key: Key, melody: Iterable[Note], span: range) -> float:
    """Cost playing a chord under the melody for a span of ticks; 0 is a perfect fit."""
    costs, total = tensions(chord, key), 0.0
    for note in melody:
        shared = min(note.end, span.stop) - max(note.start, span.start)
        if shared <= 0:
            continue
        weight = shared / QUARTER
        if note.start <= span.start:
            weight *= _ON_THE_CHANGE
        elif shared <= EIGHTH and note.end > span.stop:
            weight *= _ANTICIPATED
        total += weight * costs[note.pitch.midi % 12]
        if note.length >= LONG_NOTE and not can_hold(chord, note.pitch.midi):
            total += FORBIDDEN
    return total
