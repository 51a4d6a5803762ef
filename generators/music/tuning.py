"""The pitch that a key sounds, once its channel's pitch wheel and tuning are counted."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from generators.music.messages import BEND, BEND_CENTRE, CONTROL, SYSEX, Controller, kind_of
from generators.music.performance import Event, PlayedNote

BEND_RANGE, FINE_TUNING, COARSE_TUNING, MPE_ZONE = (0, 0), (0, 1), (0, 2), (0, 6)
"""Registered parameters."""
NO_PARAMETER = (127, 127)

_IN_TUNE = 64
_TRANSPOSES_THE_SYNTH = re.compile(
    rb"\xf0(?:\x7f.\x04\x04.|\x41.\x42\x12\x40\0\x05|\x43[\x10-\x1f]\x4c\0\0\x06)(.)", re.DOTALL
)
"""As General MIDI 2, Roland and Yamaha say it."""
_HELD = 0.45
"""Quarters. A pitch that a bend rests on for this long is a note of its own."""


class PitchShift(NamedTuple):
    """From this tick on, a channel sounds so many semitones above its keys."""

    tick: int
    semitones: int


class Tuning:
    """One channel's pitch wheel and registered parameters, as its messages set them."""

    def __init__(self, bend_range: float = 2) -> None:
        self.bend_range = bend_range
        self.parameter = NO_PARAMETER
        """The one that data entry now sets."""
        self._wheel = self._fine = 0.0
        self._coarse = self._of_the_synth = 0

    @property
    def semitones(self) -> int:
        """How far above its key a note sounds now, to the nearest semitone."""
        return self._of_the_synth + self._coarse + round(self._fine + self._wheel * self.bend_range)

    def follow(self, message: bytes) -> None:
        """Take in a message of this channel, or a system exclusive one."""
        kind = kind_of(message)
        if kind == BEND:
            self._wheel = (message[2] << 7 | message[1]) / BEND_CENTRE - 1
        elif kind == CONTROL:
            self._control(message[1], message[2])
        elif kind == SYSEX and (match := _TRANSPOSES_THE_SYNTH.match(message)):
            self._of_the_synth = match[1][0] - _IN_TUNE

    def _control(self, controller: int, value: int) -> None:
        match controller:
            case Controller.RPN:
                self.parameter = value, self.parameter[1]
            case Controller.RPN_FINE:
                self.parameter = self.parameter[0], value
            case Controller.NRPN | Controller.NRPN_FINE:
                self.parameter = NO_PARAMETER
            case Controller.RESET_CONTROLLERS:
                self.parameter, self._wheel = NO_PARAMETER, 0
            case Controller.DATA if self.parameter == BEND_RANGE:
                self.bend_range = value
            case Controller.DATA if self.parameter == FINE_TUNING:
                self._fine = value / _IN_TUNE - 1
            case Controller.DATA if self.parameter == COARSE_TUNING:
                self._coarse = value - _IN_TUNE


def shifts_of(events: Iterable[Event]) -> list[PitchShift]:
    """Follow one channel's events, given in order. The first shift is at tick 0."""
    tuning, shifts = Tuning(), [PitchShift(0, 0)]
    for tick, message in events:
        tuning.follow(message)
        if tuning.semitones != shifts[-1].semitones:
            shifts.append(PitchShift(tick, tuning.semitones))
    return shifts


def as_sounded(note: PlayedNote, shifts: Sequence[PitchShift], resolution: int) -> list[PlayedNote]:
    """Give a note at the pitch that it sounds for longest, so that a scoop or vibrato is no matter.

    A note that is held at one pitch and then bent to another becomes a note for each.
    """
    first = bisect_right(shifts, note.start, key=lambda shift: shift.tick) - 1
    stop = bisect_left(shifts, note.end, key=lambda shift: shift.tick)
    during = [PitchShift(note.start, shifts[first].semitones), *shifts[first + 1 : stop]]
    ends = [*(shift.tick for shift in during[1:]), note.end]
    lengths: Counter[int] = Counter()
    held = []
    for shift, end in zip(during, ends, strict=True):
        lengths[shift.semitones] += end - shift.tick
        if end - shift.tick >= _HELD * resolution:
            held.append(shift)
    steps = [next(run) for _, run in groupby(held, key=lambda shift: shift.semitones)]
    if len(steps) < 2:
        steps = [PitchShift(note.start, lengths.most_common(1)[0][0])]
    edges = [note.start, *(step.tick for step in steps[1:]), note.end]
    return [
        note._replace(start=start, end=end, pitch=min(max(note.pitch + step.semitones, 0), 127))
        for step, start, end in zip(steps, edges, edges[1:], strict=False)
    ]
