"""Trading: the lead answers a player's phrase, with its rhythm and shape bent to new chords."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import fsum

from generators.harmony.fit import can_hold, tensions
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.performance import PlayedNote
from generators.music.pitch import Key

FEWEST_NOTES = 2
"""One note may be a slip of the hand."""

_GRIDS = {2: 0.0, 3: 0.025, 4: 0.03, 6: 0.05}
"""Notes to a quarter, and by how much of a quarter each note must fit better than on eighths."""
_LOST_NOTE = 0.25  # for a grid so coarse that two notes fall together
_TOGETHER = 1 / 14  # of a quarter: notes struck this close are a chord
_WIDEST_LEAP = 12
_SHIFTS = range(-5, 7)  # semitones around the lead's own register
_PARROTING = 0.3  # a note's cost for coming back on the player's very pitch
_FAR_FROM_HOME = 0.03  # ...and for each semitone of shift
_REACH = 4  # semitones that a note may be bent
_STRAYING = 0.5  # a semitone off the whole line matters half as much as one off an interval
_STRESSED, _PASSING = 4.0, 1.0  # how much a note's strain against its chord counts
_UNRESOLVED = 20.0
_PLAYABLE = range(24, 109)
_VELOCITIES = range(60, 113)
"""The answer follows the player's touch, but is neither lost in the band nor shouted."""


@dataclass(frozen=True)
class Turn:
    """The bars in which the lead answers."""

    ticks: range
    quarter: int
    key: Key
    chords: Sequence[ChordChange]
    centre: int
    """The pitch around which the lead sings."""
    channel: int = 0

    def chord(self, note: PlayedNote) -> Chord | None:
        """A note that is struck just before a change, and held, belongs to the new chord."""
        middle = min((note.start + note.end) // 2, note.start + self.quarter // 2)
        return chord_at(self.chords, middle)


def answer(phrase: Sequence[PlayedNote], turn: Turn) -> list[PlayedNote]:
    """Answer a player's phrase with its rhythm and shape, over the chords of the lead's turn.

    The phrase's ticks count from the start of the player's own turn. No phrase gets no answer.
    """
    line = _top_line(phrase, turn)
    if len(line) < FEWEST_NOTES:
        return []
    shape = _placed(line, turn)
    pitches: list[int] = []
    for index, (note, wanted) in enumerate(zip(line, shape, strict=True)):
        before = (pitches[-1], wanted - shape[index - 1]) if index else None
        pitches.append(_bent(note, wanted, before, turn, is_last=index == len(line) - 1))
    return [
        note._replace(
            pitch=pitch, velocity=_within(note.velocity, _VELOCITIES), channel=turn.channel
        )
        for note, pitch in zip(line, pitches, strict=True)
    ]


def _top_line(phrase: Sequence[PlayedNote], turn: Turn) -> list[PlayedNote]:
    """One note at a time, moved into the turn and put on the grid that each beat came nearest."""
    quarter, first, stop = turn.quarter, turn.ticks.start, turn.ticks.stop
    beats: defaultdict[int, list[PlayedNote]] = defaultdict(list)
    for note in _highest_of_chords(phrase, quarter * _TOGETHER):
        beats[(note.start + quarter // 10) // quarter].append(note)
    placed = {}
    for notes in beats.values():
        step = quarter / _grid([note.start / quarter for note in notes])
        for note in notes:
            start = first + round(round(note.start / step) * step)
            length = max(note.end - note.start, quarter // 8, 1)
            if first <= start < stop:
                placed[start] = note._replace(start=start, end=start + length)
    spans = pairwise([*sorted(placed), stop])
    return [placed[start]._replace(end=min(placed[start].end, limit)) for start, limit in spans]


def _highest_of_chords(phrase: Sequence[PlayedNote], together: float) -> list[PlayedNote]:
    notes: list[PlayedNote] = []
    for note in sorted(phrase):
        if not notes or note.start - notes[-1].start > together:
            notes.append(note)
        elif note.pitch > notes[-1].pitch:
            notes[-1] = note._replace(start=notes[-1].start)
    return notes


def _grid(starts: Sequence[float]) -> int:
    def cost(grid: int) -> float:
        places = [round(start * grid) for start in starts]
        off = fsum(abs(start - place / grid) for start, place in zip(starts, places, strict=True))
        return off + _GRIDS[grid] * len(starts) + _LOST_NOTE * (len(places) - len(set(places)))

    return min(_GRIDS, key=cost)


def _placed(line: Sequence[PlayedNote], turn: Turn) -> list[int]:
    """The line's shape, near the lead's register, at the height where it suits the chords best."""
    shape = [line[0].pitch]
    for before, note in pairwise(line):
        leap = note.pitch - before.pitch
        while abs(leap) > _WIDEST_LEAP:
            leap -= 12 if leap > 0 else -12
        shape.append(shape[-1] + leap)
    home = turn.centre - (min(shape) + max(shape)) // 2
    strains = [(_strains(note, turn), _stress(note, turn)) for note in line]

    def cost(shift: int) -> float:
        moved = home + shift
        fit = fsum(
            s[(p + moved) % 12] * stress for p, (s, stress) in zip(shape, strains, strict=True)
        )
        return fit + len(line) * (_FAR_FROM_HOME * abs(shift) + _PARROTING * (moved % 12 == 0))

    best = home + min(_SHIFTS, key=cost)
    return [pitch + best for pitch in shape]


def _bent(
    note: PlayedNote, wanted: int, before: tuple[int, int] | None, turn: Turn, is_last: bool
) -> int:
    """A note of the chord's scale that moves the way the player did, by about as much.

    `before` is the pitch before it, and the player's interval from there.
    """
    chord, strains, stress = turn.chord(note), _strains(note, turn), _stress(note, turn)
    scale = (
        {name.pitch_class for name in chord.scale(turn.key)} if chord else turn.key.pitch_classes
    )
    last, leap = before or (wanted, 0)
    is_long = note.end - note.start > turn.quarter * 3 // 2

    def cost(pitch: int) -> tuple[bool, float]:
        turns_back = before is not None and _sign(pitch - last) != _sign(leap)
        hangs = chord is not None and (
            (is_last and pitch % 12 not in chord.pitch_classes)
            or (is_long and not can_hold(chord, pitch))
        )
        off = abs(pitch - last - leap) + _STRAYING * abs(pitch - wanted)
        kept_still = _STRESSED * turns_back  # a repeated note moves only if its chord insists
        strain = strains[pitch % 12] * stress + _UNRESOLVED * hangs
        return turns_back and leap != 0, off + strain + kept_still

    near = _within(last + leap, _PLAYABLE)
    pitches = range(near - _REACH, near + _REACH + 1)
    return min((pitch for pitch in pitches if pitch % 12 in scale), key=cost)


def _strains(note: PlayedNote, turn: Turn) -> Sequence[float]:
    if chord := turn.chord(note):
        return tensions(chord, turn.key)
    return [pitch_class not in turn.key.pitch_classes for pitch_class in range(12)]


def _stress(note: PlayedNote, turn: Turn) -> float:
    on_strong_beat = (note.start - turn.ticks.start) % (2 * turn.quarter) == 0
    return _STRESSED if on_strong_beat or note.end - note.start >= turn.quarter else _PASSING


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _within(value: int, limits: range) -> int:
    return min(max(value, limits[0]), limits[-1])
