"""Trading: the lead answers a player's phrase by developing it over the chords of its own turn."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import fsum
from random import Random

from generators.harmony.fit import can_hold, tensions
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.meter import Meter
from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.perform.developing import Development, Frame, developed
from generators.perform.listening import top_notes

FEWEST_NOTES = 2
"""One note may be a slip of the hand."""

_GRIDS = {2: 0.0, 3: 0.025, 4: 0.03, 6: 0.05}
"""Notes to a quarter, and by how much of a quarter each note must fit better than on eighths."""
_LOST_NOTE = 0.25  # for a grid so coarse that two notes fall together
_BARS_A_PHRASE = 2
_WIDEST_LEAP = 12
_SHIFTS = range(-5, 7)  # semitones around the lead's own register
_PARROTING = 0.3  # a note's cost for coming back on the player's very pitch
_FAR_FROM_HOME = 0.03  # ...and for each semitone of shift
_REACH = 4  # semitones that a note may be bent
_STRAYING = 0.5  # a semitone off the whole line matters half as much as one off an interval
_STRESSED, _PASSING = 4.0, 1.0  # how much a note's strain against its chord counts
_UNRESOLVED = 20.0
_CLOSED = 6.0  # for a turn that ends on the root, which invites no reply
_PLAYABLE = range(24, 109)
_VELOCITIES = range(60, 113)
"""The answer follows the player's touch, but is neither lost in the band nor shouted."""


@dataclass(frozen=True)
class Turn:
    """The bars in which the lead answers. Its ticks count from their start."""

    length: int
    quarter: int
    meter: Meter
    key: Key
    chords: Sequence[ChordChange]
    centre: int
    """The pitch around which the lead sings."""
    channel: int = 0
    hook: Sequence[PlayedNote] = ()
    """From tick 0."""
    swings: bool = False
    """Whether the answer will be swung afterwards, and so is wanted in even eighths."""

    def chord(self, note: PlayedNote) -> Chord | None:
        """A note that is struck just before a change, and held, belongs to the new chord."""
        middle = min((note.start + note.end) // 2, note.start + self.quarter // 2)
        return chord_at(self.chords, middle)


def development_for(number: int, turn: Turn) -> Development:
    """Choose how to develop a phrase, by how many answers have gone before."""
    ways = [way for way in Development if turn.hook or way is not Development.HOOK]
    return ways[number % len(ways)]


def answer(phrase: Sequence[PlayedNote], turn: Turn, number: int = 0) -> list[PlayedNote]:
    """Answer a player's phrase. `number` counts the answers before it, so that each differs.

    The phrase's ticks count from the start of the player's own turn. No phrase gets no answer.
    A long turn is answered two bars at a time, each from the same bars of the phrase.
    """
    line = _top_line(phrase, turn)
    if len(line) < FEWEST_NOTES:
        return []
    bar, dice = turn.meter.ticks(turn.quarter), Random(f"answer/{number}")
    pulse = turn.meter.pulse_ticks(turn.quarter) if turn.meter.is_compound else turn.quarter
    size = _BARS_A_PHRASE * bar
    notes: list[PlayedNote] = []
    for count, start in enumerate(range(0, turn.length, size)):
        stop = min(start + size, turn.length)
        frame = Frame(stop - start, bar, pulse, max(1, turn.quarter // 2), turn.hook, dice)
        source = [note for note in line if start <= note.start < stop]
        if len(source) < FEWEST_NOTES:
            source = line
        shape = developed(source, development_for(number + count, turn), frame)
        shape = [n._replace(start=start + n.start, end=min(start + n.end, stop)) for n in shape]
        notes += _fitted_to_chords([n for n in shape if n.start < n.end], turn, stop == turn.length)
    return notes


def _fitted_to_chords(line: Sequence[PlayedNote], turn: Turn, invites: bool) -> list[PlayedNote]:
    """Give a line the notes of the chords under it. One that `invites` a reply ends open."""
    if not line:
        return []
    shape = _at_best_height(line, turn)
    pitches: list[int] = []
    for index, (note, wanted) in enumerate(zip(line, shape, strict=True)):
        before = (pitches[-1], wanted - shape[index - 1]) if index else None
        is_last = index == len(line) - 1
        pitches.append(_pitch_for(note, wanted, before, turn, is_last, is_last and invites))
    return [
        note._replace(
            pitch=pitch, velocity=_within(note.velocity, _VELOCITIES), channel=turn.channel
        )
        for note, pitch in zip(line, pitches, strict=True)
    ]


def _top_line(phrase: Sequence[PlayedNote], turn: Turn) -> list[PlayedNote]:
    """Keep the highest note at each moment, on the grid that its beat came nearest."""
    quarter = turn.quarter
    beats: defaultdict[int, list[PlayedNote]] = defaultdict(list)
    for note in top_notes(phrase, quarter):
        beats[(note.start + quarter // 10) // quarter].append(note)
    placed = {}
    for notes in beats.values():
        grid = _grid([note.start / quarter for note in notes])
        places = [round(note.start / quarter * grid) for note in notes]
        is_swung = turn.swings and grid == 3 and all(place % 3 != 1 for place in places)
        for note, place in zip(notes, places, strict=True):
            start = round(place * quarter / grid)
            if is_swung and place % 3:
                start = place // 3 * quarter + quarter // 2
            length = max(note.end - note.start, quarter // 8, 1)
            if start >= 0:
                placed[start] = note._replace(start=start, end=start + length)
    return [placed[start] for start in sorted(placed)]


def _grid(starts: Sequence[float]) -> int:
    def cost(grid: int) -> float:
        places = [round(start * grid) for start in starts]
        off = fsum(abs(start - place / grid) for start, place in zip(starts, places, strict=True))
        return off + _GRIDS[grid] * len(starts) + _LOST_NOTE * (len(places) - len(set(places)))

    return min(_GRIDS, key=cost)


def _at_best_height(line: Sequence[PlayedNote], turn: Turn) -> list[int]:
    """Move a line near the lead's register, to the height where it suits the chords best."""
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


def _pitch_for(
    note: PlayedNote,
    wanted: int,
    before: tuple[int, int] | None,
    turn: Turn,
    is_last: bool,
    invites: bool,
) -> int:
    """Choose a note of the chord's scale that moves the way the player did, by about as much.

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
        # A repeated note moves only if its chord insists.
        kept_still = _STRESSED if turns_back else 0
        strain = strains[pitch % 12] * stress
        if hangs:
            strain += _UNRESOLVED
        if invites and chord and pitch % 12 == chord.root.pitch_class:
            strain += _CLOSED
        return turns_back and leap != 0, off + strain + kept_still

    near = _within(last + leap, _PLAYABLE)
    pitches = range(near - _REACH, near + _REACH + 1)
    return min((pitch for pitch in pitches if pitch % 12 in scale), key=cost)


def _strains(note: PlayedNote, turn: Turn) -> Sequence[float]:
    if chord := turn.chord(note):
        return tensions(chord, turn.key)
    return [pitch_class not in turn.key.pitch_classes for pitch_class in range(12)]


def _stress(note: PlayedNote, turn: Turn) -> float:
    place = note.start % turn.meter.ticks(turn.quarter)
    on_strong_beat = place in turn.meter.strong_beats(turn.quarter)
    return _STRESSED if on_strong_beat or note.end - note.start >= turn.quarter else _PASSING


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _within(value: int, limits: range) -> int:
    return min(max(value, limits[0]), limits[-1])
