"""Chords for any melody, whatever its length and form."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from generators.chords import Chord, ChordChange
from generators.harmony.fit import FORBIDDEN, strain
from generators.harmony.motion import is_home, move_cost, rarity
from generators.pitch import Key
from generators.score import Note

_CHANGE_AT_BAR_LINE = 0.1
_CHANGE_IN_BAR = 0.6
_AWAY_FROM_HOME = 1.5  # at the very start and the very end


def harmonise(
    melody: Sequence[Note],
    key: Key,
    chords: Sequence[Chord],
    places: Sequence[int],
    bar_lines: Sequence[int],
) -> tuple[ChordChange, ...]:
    """The run of `chords` that best carries a melody, by Viterbi search.

    A chord may change at each of `places`, whose last entry is the end. The melody is one line,
    in order.
    """
    spans = [range(start, stop) for start, stop in pairwise(places)]
    downbeats = set(bar_lines)
    moves = [[move_cost(first, second, key) for first in chords] for second in chords]
    rarities = [rarity(chord, key) for chord in chords]
    away = [0.0 if is_home(chord, key) else _AWAY_FROM_HOME for chord in chords]
    costs = away
    trail: list[list[int]] = []
    for span in spans:
        first = bisect_left(melody, span.start + 1, key=lambda note: note.end)
        notes = melody[first : bisect_left(melody, span.stop, key=lambda note: note.start)]
        change = _CHANGE_AT_BAR_LINE if span.start in downbeats else _CHANGE_IN_BAR
        change = change if trail else FORBIDDEN
        arrivals = [
            min((costs[old] + (old != new) * (change + move), old) for old, move in enumerate(row))
            for new, row in enumerate(moves)
        ]
        trail.append([old for _, old in arrivals])
        costs = [
            cost + rare + strain(chord, key, notes, span)
            for (cost, _), rare, chord in zip(arrivals, rarities, chords, strict=True)
        ]
    index = min(range(len(chords)), key=lambda last: costs[last] + away[last])
    changes: list[ChordChange] = []
    for span, came_from in zip(reversed(spans), reversed(trail), strict=True):
        if changes and changes[-1].chord == chords[index]:
            changes.pop()
        changes.append(ChordChange(span.start, chords[index]))
        index = came_from[index]
    return tuple(reversed(changes))
