"""Ways to develop a phrase. Each gives a rhythm and a shape, yet to be fitted to chords."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from random import Random
from statistics import median_low

from generators.music.performance import PlayedNote

Line = list[PlayedNote]

_STEP = 2
"""Semitones: about a step of a scale."""
_LONGEST_TAIL = 7
_TAILS = ((1, 1, 1, -1), (1, 1, -1, 2), (2, -1, 1, 1), (-1, 2, 1, 1), (1, 2, -1, -1))
"""Steps from note to note of a new ending, which go round. Each gets somewhere."""
_SEQUENCES = ((1, 2, 3), (-1, -2, -3), (2, 1, 3), (-1, 1, -2))
"""The steps by which each repeat of a motif stands above it."""


class Development(StrEnum):
    """Each value ends the sentence "The lead answers you…"."""

    NEW_ENDING = "with a new ending"
    SEQUENCE = "in a sequence"
    INVERSION = "upside down"
    HOOK = "with the hook"
    STRETCH = "at another speed"


@dataclass(frozen=True)
class Frame:
    """The room for one phrase, in ticks from its start."""

    length: int
    bar: int
    pulse: int
    eighth: int
    hook: Sequence[PlayedNote]
    """From tick 0. It may have no notes."""
    dice: Random

    @property
    def last(self) -> int:
        """The latest start for the last note, which leaves it time to ring and a breath after."""
        return max(self.length - 2 * self.pulse, self.length // 2 // self.pulse * self.pulse)

    @property
    def half_bar(self) -> int:
        """A whole bar, where it has no middle beat."""
        return self.bar if self.bar % (2 * self.pulse) else self.bar // 2

    def on_a_pulse(self, tick: int) -> int:
        """Give the first pulse from a tick on."""
        return tick + -tick % self.pulse


def developed(line: Line, way: Development, frame: Frame) -> Line:
    """Develop a line of two notes or more. The result ends on a held note, and then a breath."""
    early = line[0].start // frame.half_bar * frame.half_bar
    notes = _WAYS[way](_moved(line, -early, 0), frame)
    notes = [notes[0], *(note for note in notes[1:] if note.start <= frame.last)]
    joined = [a._replace(end=min(a.end, b.start)) for a, b in pairwise(notes)]
    last = notes[-1]
    end = min(last.start + 2 * frame.pulse, frame.length - frame.pulse // 2)
    return [*joined, last._replace(end=max(end, last.start + 1))]


def _new_ending(line: Line, frame: Frame) -> Line:
    head = _opening(line[: max(2, (len(line) + 1) // 2)], frame.bar)
    rose = line[-1].pitch > head[-1].pitch
    return head + _tail(head, -1 if rose else 1, _usual_value(line, frame), frame)


def _sequence(line: Line, frame: Frame) -> Line:
    motif, span = _motif(line, frame)
    notes = list(motif)
    for count, steps in enumerate(frame.dice.choice(_SEQUENCES), 1):
        notes += _moved(motif, count * span, steps * _STEP)
    return notes


def _inversion(line: Line, frame: Frame) -> Line:
    notes = [note._replace(pitch=2 * line[0].pitch - note.pitch) for note in line]
    if line[-1].start >= frame.bar and len({note.pitch for note in line}) > 1:
        return notes
    head = _opening(notes, frame.bar)
    return head + _tail(head, frame.dice.choice((-1, 1)), _usual_value(line, frame), frame)


def _stretch(line: Line, frame: Frame) -> Line:
    """Quick notes come back at half speed, and slow ones twice as fast, twice."""
    first = line[0].start // frame.pulse * frame.pulse
    line = _moved(line, -first, 0)
    if _usual_value(line, frame) <= frame.eighth:
        return [note._replace(start=2 * note.start, end=2 * note.end) for note in line]
    quick = [note._replace(start=note.start // 2, end=-(-note.end // 2)) for note in line]
    again = frame.on_a_pulse(quick[-1].start + frame.eighth)
    return quick + _moved(quick, again, frame.dice.choice((-_STEP, _STEP)))


def _with_the_hook(line: Line, frame: Frame) -> Line:
    """The phrase's opening leads into the hook, which is hurried if it would not fit."""
    if not frame.hook:
        return _sequence(_inversion(line, frame), frame)
    head = _opening(line, frame.half_bar)
    start = frame.on_a_pulse(head[-1].start + 1)
    hook = list(frame.hook)
    if start + hook[-1].start > frame.last:
        hook = _hurried(hook, frame)
    return head + _moved(hook, start, head[-1].pitch + _STEP - hook[0].pitch)


def _hurried(line: Line, frame: Frame) -> Line:
    """Play long notes as pulses, and all others as eighths."""
    notes, start = [], 0
    for note in line:
        length = frame.pulse if note.end - note.start > 2 * frame.pulse else frame.eighth
        notes.append(note._replace(start=start, end=start + length))
        start += length
    return notes


_WAYS: dict[Development, Callable[[Line, Frame], Line]] = {
    Development.NEW_ENDING: _new_ending,
    Development.SEQUENCE: _sequence,
    Development.INVERSION: _inversion,
    Development.HOOK: _with_the_hook,
    Development.STRETCH: _stretch,
}


def _opening(line: Line, ticks: int) -> Line:
    """Give the notes that start within so many ticks, and at least the first."""
    return [line[0], *(note for note in line[1:] if note.start < ticks)]


def _motif(line: Line, frame: Frame) -> tuple[Line, int]:
    """Give the first half bar if it has a shape, or else the first bar, and its ticks."""
    motif = _opening(line, frame.half_bar)
    if len({note.pitch for note in motif}) > 2:
        return motif, frame.half_bar
    return _opening(line, frame.bar), frame.bar


def _usual_value(line: Line, frame: Frame) -> int:
    """Tell whether a line moves in sixteenths, in eighths or in pulses."""
    usual = median_low(after.start - before.start for before, after in pairwise(line))
    values = (max(1, frame.eighth // 2), frame.eighth, frame.pulse)
    return min(values, key=lambda value: abs(value - usual))


def _tail(head: Line, direction: int, value: int, frame: Frame) -> Line:
    """Run from a head to a note on a pulse of the last bar, in notes of one value."""
    free = head[-1].start + value
    goal = frame.last - frame.pulse * frame.dice.randrange(3)
    goal = max(goal, frame.on_a_pulse(free + value))
    starts = range(goal, free - 1, -value)[: frame.dice.randint(4, _LONGEST_TAIL)][::-1]
    steps, note, tail = frame.dice.choice(_TAILS), head[-1], []
    for count, start in enumerate(starts):
        pitch = note.pitch + direction * _STEP * steps[count % len(steps)]
        note = note._replace(start=start, end=start + value, pitch=pitch)
        tail.append(note)
    return tail


def _moved(line: Sequence[PlayedNote], ticks: int, semitones: int) -> Line:
    return [
        note._replace(start=note.start + ticks, end=note.end + ticks, pitch=note.pitch + semitones)
        for note in line
    ]
