"""Counterpoint: a line of its own that agrees with the melody and does not copy it."""

from collections.abc import Sequence
from math import pi, sin
from statistics import median

from generators.harmony.search import cheapest
from generators.harmony.voicing import clashes
from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo
from generators.overdub.figures import ACCENT, PLAIN, Figure
from generators.overdub.grid import Rank
from generators.overdub.intervals import (
    are_parallel,
    direction,
    is_consonant,
    is_harsh,
    is_perfect,
)
from generators.overdub.register import Compass
from generators.overdub.roles.counter_rhythm import LineStep, steps_of
from generators.seeds import Seed

_UNPLAYED = 5.0  # for a note that the demo leaves out
_REACH = 8
"""Semitones either side of the centre."""
_CLEAR = 5
"""Semitones between the melody and the middle of the line."""
_ARCH = 7
"""Semitones by which the line rises and falls over two phrases, so that it goes somewhere."""
_LONGEST_BEATS = 6
"""A note that goes on is struck again, before it has died away."""

# What a note costs.
_FORBIDDEN = 100.0
_OFF_CHORD = {Rank.DOWNBEAT: 9.0, Rank.STRONG: 7.0, Rank.BEAT: 0.8, Rank.EIGHTH: 0.0}
_DISSONANT = {Rank.DOWNBEAT: 40.0, Rank.STRONG: 40.0, Rank.BEAT: 3.0, Rank.EIGHTH: 1.0}
_HOLLOW = 1.2  # fifths and octaves blend into the melody; thirds and sixths are a second voice
_RUB = 3.0  # for each beat of a minor second or ninth against the melody
_CROSSING = 4.0
_OFF_ARCH = 0.22  # for each semitone

# What a move costs.
_LEAPS = (0.0, 0.0, 0.0, 0.7, 0.7, 1.4, 7.0, 2.0, 3.0, 3.0, 8.0, 8.0, 4.0)
"""By its size in semitones: steps are best, and nobody sings a tritone or a seventh."""
_STANDING = 3.5  # the same note, where a new one was wanted
_RESTLESS = 1.3  # a new note, where holding was wanted
_SIMILAR, _CONTRARY = 2.5, -0.5
_UNPREPARED = 5.0  # a leap to or from a note outside the chord
_ALMOST_PARALLEL = 6.0  # fifths or octaves with only one note between them
_TRILL = 1.2  # straight back to the note before
_LEAP_ON = 1.5  # going on after a leap, instead of stepping back


def own_line(demo: Demo, register: Compass, seed: Seed) -> Figure:
    """Write a counter-line that agrees with the melody and the chords."""
    steps = steps_of(demo, seed)
    phase = (seed / "arch").pick((0.0, 0.25, 0.5, 0.75))
    line = _Line(demo, steps)
    side = 1 if register.centre >= median([note.pitch for note in demo.melody] or [0]) else -1
    choices = [
        _choices(demo, step, _aimed(demo, step, register, side, phase), side) for step in steps
    ]
    tones: list[PlayedNote] = []
    for step, pitch in zip(steps, cheapest(choices, line.move), strict=True):
        is_held = tones and not step.moves and tones[-1][1:3] == (step.start, pitch)
        if is_held and step.end - tones[-1].start <= _LONGEST_BEATS * demo.beat:
            tones[-1] = tones[-1]._replace(end=step.end)
        else:
            velocity = ACCENT if step.rank <= Rank.STRONG else PLAIN
            tones.append(PlayedNote(step.start, step.end, pitch, velocity))
    if demo.melody:
        return Figure("weaves a line of its own, which moves when the melody holds", tuple(tones))
    return Figure("plays a line of its own through the chords", tuple(tones))


def _aimed(demo: Demo, step: LineStep, register: Compass, side: int, phase: float) -> Compass:
    """The register centred on the line's arch, which gives way where the melody comes near."""
    near = demo.melody_in(step.start - 4 * demo.beat, step.end + 4 * demo.beat)
    limits = [side * note.pitch + _CLEAR for note in near]
    centre = side * max([side * register.centre, *limits])
    centre += round(_ARCH / 2 * sin(2 * pi * (step.arch - phase)))
    return register._replace(centre=min(max(centre, register.low + 2), register.high - 2))


def _choices(demo: Demo, step: LineStep, register: Compass, side: int) -> dict[int, float]:
    chord, above = step.span.chord, demo.melody_at(step.start)
    during = demo.melody_in(step.start, step.end)
    is_long = step.end - step.start > 1.25 * demo.beat or step.start == step.span.start
    off_chord = _OFF_CHORD[min(step.rank, Rank.STRONG) if is_long else step.rank]
    scale, costs = demo.scale(chord, step.start), {}
    for pitch in register.around(_REACH):
        if pitch % 12 not in scale:
            continue
        cost = _OFF_ARCH * abs(pitch - register.centre)
        cost += _UNPLAYED * scale[pitch % 12]
        cost += off_chord * (pitch % 12 not in chord.pitch_classes)
        for note in during:
            beats = (min(note.end, step.end) - max(note.start, step.start)) / demo.beat
            cost += beats * _RUB * (clashes(pitch, note.pitch) + is_harsh(pitch, note.pitch) / 4)
        if above:
            cost += _DISSONANT[step.rank] * (not is_consonant(pitch, above.pitch))
            cost += _HOLLOW * is_perfect(pitch, above.pitch)
            cost += _CROSSING * (direction(above.pitch, pitch) != side)
        costs[pitch] = cost
    return costs


class _Line:
    """The cost of each move, against what the melody does at the same time."""

    def __init__(self, demo: Demo, steps: Sequence[LineStep]) -> None:
        self.steps = steps
        self.melody_moves = [self._melody_moves(demo, index) for index in range(len(steps))]

    def _melody_moves(self, demo: Demo, index: int) -> list[tuple[int, int]]:
        """To the note at this step: from the note just before, and from those at the last steps."""
        start = self.steps[index].start
        if not (now := demo.melody_at(start)):
            return []
        earlier = [
            *demo.melody_in(start - 2 * demo.beat, now.start)[-1:],
            *(demo.melody_at(step.start) for step in self.steps[max(0, index - 3) : index][::-1]),
        ]
        return [(note.pitch, now.pitch) for note in earlier if note]

    def move(self, index: int, before: int | None, last: int, new: int) -> float:
        step, previous = self.steps[index], self.steps[index - 1]
        size = abs(new - last)
        if not size:
            return _STANDING * step.moves
        cost = _LEAPS[size] if size < len(_LEAPS) else _FORBIDDEN / 4
        melody_moves = self.melody_moves[index]
        if melody_moves and is_perfect(new, melody_moves[0][1]):
            cost += _FORBIDDEN * any(are_parallel((last, new), move) for move in melody_moves)
            leaves = before if before is not None else last
            cost += _ALMOST_PARALLEL * any(
                are_parallel((leaves, new), m) for m in melody_moves[2:3]
            )
        if previous.end < step.start:
            return cost / 2 + _UNPREPARED * (last % 12 not in previous.span.chord.pitch_classes)
        approach = direction(last, new)
        for move in melody_moves[:2]:
            together = approach * direction(*move)
            cost += (_SIMILAR if together > 0 else _CONTRARY if together else 0) / 2
        if size > 2:
            cost += _UNPREPARED * (last % 12 not in previous.span.chord.pitch_classes)
            cost += _UNPREPARED * (new % 12 not in step.span.chord.pitch_classes)
        if before is not None:
            cost += _TRILL * (new == before)
            cost += _LEAP_ON * (abs(last - before) > 4 and approach == direction(before, last))
        return cost + _RESTLESS * (not step.moves)
