"""Chords for any melody, whatever its length and form.

They are the plain ones that an accompanist would try first: the primary chords wherever they
serve, changing with the bar, and a cadence where a phrase ends. Every number here is a merit,
on a scale where 0.7 more makes a chord twice as likely.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from math import exp, fsum
from operator import mul
from typing import NamedTuple

from generators.harmony.fit import LONG_NOTE, can_hold, tensions
from generators.harmony.motion import DOMINANT, SUBDOMINANT, TONIC, degree, is_home, move_cost
from generators.harmony.search import as_shares
from generators.music.chords import Chord, ChordChange
from generators.music.meter import QUARTER
from generators.music.pitch import Key, Mode
from generators.music.score import Note

# What the melody says about a chord.
_OUTSIDE = -2.5  # spending the whole time outside it; the dominant's seventh is not outside
_TENSE = -0.9  # and more, the harder those notes rub
_OUTSIDE_ON_A_BEAT = -0.6
_OUTSIDE_AND_LONG = -2.0
_ON_THE_ROOT = 0.5  # spending the whole time on its root
_ROOT_LOWEST = 0.3  # a broken chord stands on its root
_TOUCHED = 0.5  # for each of its notes that the melody touches
_ON_THE_CHANGE = 0.6  # the note that sounds as it is struck belongs to it
_ON_THE_BAR_LINE = 0.8  # which counts for more on a downbeat

# How readily a root is used, by semitones above the tonic. The dominant seems low only because
# it gains at every cadence.
_MAJOR_ROOTS = {0: 1.0, 5: 0.8, 7: 0.2, 2: -0.2, 9: -0.3, 10: -0.3, 4: -1.8}
_MINOR_ROOTS = {0: 1.2, 10: 0.8, 3: 0.8, 8: 0.0, 7: -0.7, 5: -0.8}
_RARE_ROOT = -2.0
_CHROMATIC = -0.8
_SUBTONIC = 10

_HELD_THROUGH_THE_BAR = 1.5
_FIFTH_DOWN = 0.6
_WEAK_MOVE = -1.2  # times `move_cost`
_WEAKEST_MOVE = 2.0  # nothing is forbidden: the melody may insist
_ARRIVES = 0.7  # a dominant, where the next bar starts on the tonic
_PERIOD = 8
"""Bars: a question of four, and its answer."""


class _Place(Enum):
    """Where in its phrase a chord stands."""

    OPENING = auto()
    DOWNBEAT = auto()
    UPBEAT = auto()
    CADENCE = auto()
    CLOSE = auto()
    END = auto()


_TONIC_AT = {_Place.OPENING: 0.6, _Place.CLOSE: 0.5, _Place.END: 2.0}
_DOMINANT_AT = {_Place.CADENCE: 1.4, _Place.UPBEAT: 0.3, _Place.CLOSE: 0.3}


class _Moment(NamedTuple):
    """The time of one chord. Tunes repeat themselves, so most moments are judged only once."""

    length: int
    notes: tuple[tuple[int, int, int], ...]
    """Each one's start and length within the moment, and its pitch."""
    is_downbeat: bool
    place: _Place
    arrives: bool


def harmonise(
    melody: Sequence[Note],
    key: Key,
    chords: Sequence[Chord],
    places: Sequence[int],
    bar_lines: Sequence[int],
) -> tuple[ChordChange, ...]:
    """Choose at each place the likeliest of `chords`, given all the melody before and after it.

    A chord may change at each of `places`, whose last entry is the end. Phrases are counted from
    the first of `bar_lines`. The melody is one line, in order.
    """

    @cache
    def odds(moment: _Moment) -> list[float]:
        return [exp(_standing(c, key, moment) + _carrying(c, key, moment)) for c in chords]

    lines = [*(line for line in bar_lines if line < places[-1]), places[-1]]
    moments = [_moment(melody, key, range(*span), lines) for span in pairwise(places)]
    moves = {
        is_downbeat: [[exp(_move(old, new, key, is_downbeat)) for new in chords] for old in chords]
        for is_downbeat in (False, True)
    }
    picks = _likeliest(list(map(odds, moments)), [moves[m.is_downbeat] for m in moments])
    changes: list[ChordChange] = []
    for tick, pick in zip(places, picks, strict=False):
        if not changes or changes[-1].chord != chords[pick]:
            changes.append(ChordChange(tick, chords[pick]))
    return tuple(changes)


def _moment(melody: Sequence[Note], key: Key, span: range, lines: Sequence[int]) -> _Moment:
    first = bisect_left(melody, span.start + 1, key=lambda note: note.end)
    stop = bisect_left(melody, span.stop, key=lambda note: note.start)
    notes = []
    for note in melody[first:stop]:
        start = max(note.start, span.start)
        notes.append((start - span.start, min(note.end, span.stop) - start, note.pitch.midi))
    bar = bisect_right(lines, span.start) - 1
    opens, closes = lines[bar] == span.start, lines[bar + 1] == span.stop
    home_next = stop < len(melody) and melody[stop].pitch.midi % 12 == key.tonic.pitch_class
    place = _Place.END if span.stop == lines[-1] else _place(bar % _PERIOD + 1, opens, closes)
    return _Moment(len(span), tuple(notes), opens, place, closes and home_next)


def _place(bar: int, opens: bool, closes: bool) -> _Place:
    """The question ends on the dominant in bar 4, and the answer comes home from it in bar 8."""
    if bar in (1, 5) and opens:
        return _Place.OPENING
    if bar == 8:
        return _Place.CLOSE if closes else _Place.CADENCE
    if bar in (4, 7) and closes:
        return _Place.CADENCE
    return _Place.DOWNBEAT if opens else _Place.UPBEAT


def _standing(chord: Chord, key: Key, moment: _Moment) -> float:
    """How likely a chord is at this point of a phrase, whatever the melody does."""
    root = degree(chord, key)
    roots = _MINOR_ROOTS if key.mode.has_minor_third else _MAJOR_ROOTS
    merit = roots.get(root, _RARE_ROOT) + _CHROMATIC * chord.is_chromatic(key)
    if root == TONIC:
        return merit + _TONIC_AT.get(moment.place, 0)
    if root == DOMINANT or (root == _SUBTONIC and key.mode is not Mode.MAJOR):
        return merit + _DOMINANT_AT.get(moment.place, 0) + _ARRIVES * moment.arrives
    return merit


def _carrying(chord: Chord, key: Key, moment: _Moment) -> float:
    """How well a chord carries the melody."""
    if not moment.notes:
        return 0
    root, tones, tension = chord.root.pitch_class, chord.pitch_classes, tensions(chord, key)
    is_dominant = degree(chord, key) == DOMINANT and "3" in chord.quality.degrees
    seventh = (root - 2) % 12 if is_dominant else None
    pitches = [pitch for _, _, pitch in moment.notes]
    merit = _TOUCHED * len(tones & {pitch % 12 for pitch in pitches})
    merit += _ROOT_LOWEST * (min(pitches) % 12 == root)
    for start, length, pitch in moment.notes:
        share = length / moment.length
        if pitch % 12 in tones:
            merit += _ON_THE_ROOT * share * (pitch % 12 == root)
            merit += (start == 0) * (_ON_THE_CHANGE + _ON_THE_BAR_LINE * moment.is_downbeat)
        elif pitch % 12 != seventh:
            merit += (_OUTSIDE + _TENSE * tension[pitch % 12]) * share
            merit += _OUTSIDE_ON_A_BEAT * (start > 0 and start % QUARTER == 0)
            merit += _OUTSIDE_AND_LONG * (length >= LONG_NOTE and not can_hold(chord, pitch))
    return merit


def _move(old: Chord, new: Chord, key: Key, is_downbeat: bool) -> float:
    if old == new:
        return 0 if is_downbeat else _HELD_THROUGH_THE_BAR
    if is_home(old, key):
        return 0  # the tonic may go anywhere
    falls_a_fifth = (new.root.pitch_class - old.root.pitch_class) % 12 == SUBDOMINANT
    return _WEAK_MOVE * min(move_cost(old, new, key), _WEAKEST_MOVE) + _FIFTH_DOWN * falls_a_fifth


def _likeliest(odds: Sequence[list[float]], moves: Sequence[list[list[float]]]) -> list[int]:
    """The forward-backward algorithm. `moves[n][old][new]` leads into place n."""
    forward: list[list[float]] = []
    for row, move in zip(odds, moves, strict=True):
        if forward:
            ways_in = (fsum(map(mul, forward[-1], ways)) for ways in zip(*move, strict=True))
            row = list(map(mul, row, ways_in))
        forward.append(as_shares(row))
    picks = []
    backward = [1.0] * len(odds[0])
    for before, row, move in zip(forward[::-1], odds[::-1], moves[::-1], strict=True):
        chances = list(map(mul, before, backward))
        picks.append(chances.index(max(chances)))
        onward = as_shares(list(map(mul, row, backward)))
        backward = [fsum(map(mul, ways_out, onward)) for ways_out in move]
    return picks[::-1]
