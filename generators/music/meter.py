"""Time as it is written: ticks and meters."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from generators.music.errors import CompanionError

QUARTER = 480
"""Ticks in a quarter note, in every score."""
SIXTEENTH, EIGHTH, HALF, WHOLE = QUARTER // 4, QUARTER // 2, QUARTER * 2, QUARTER * 4
TEMPOS = range(30, 301)
"""The tempos that a song may have, in quarter notes a minute."""
_DOTTED = r"(?:[♩q] ?\.|dotted(?:[ -](?:quarter|crotchet)s?)?)"


@dataclass(frozen=True, order=True)
class Meter:
    """A time signature. A beat is its lower note, and a pulse is what a foot taps.

    >>> jig = Meter.parse("6/8")
    >>> jig.is_compound, jig.beats, jig.beat_ticks(), jig.pulses, jig.pulse_ticks()
    (True, 6, 240, 2, 720)
    """

    beats: int = 4
    unit: int = 4

    @classmethod
    def parse(cls, text: str) -> Meter:
        """Read 3/4 or 6/8. A number alone counts quarters."""
        match = re.fullmatch(r"([1-9]\d?)(?:\s*[/⁄]\s*(1|2|4|8|16|32))?", text.strip())
        if not match:
            raise CompanionError(f"'{text}' is not a meter. Write it like 4/4 or 3/4.")
        return cls(int(match[1]), int(match[2] or 4))

    def ticks(self, resolution: int = QUARTER) -> int:
        """The length of a bar, at so many ticks a quarter note."""
        return max(1, self.beats * resolution * 4 // self.unit)

    @property
    def quarters(self) -> Fraction:
        """The length of a bar in quarter notes, which is what a tempo counts."""
        return Fraction(4 * self.beats, self.unit)

    @cached_property
    def is_compound(self) -> bool:
        """Whether the beats go in threes, as in 6/8, 9/8 and 12/8."""
        return self.counts_short_notes and self.beats % 3 == 0

    @property
    def counts_short_notes(self) -> bool:
        """Whether a beat is an eighth or shorter, as in 7/8, so that there is nothing to swing."""
        return self.unit > 4

    def beat_ticks(self, resolution: int = QUARTER) -> int:
        """The length of one written beat: a quarter in 3/4, an eighth in 6/8."""
        return max(1, resolution * 4 // self.unit)

    @property
    def pulses(self) -> int:
        """How many times a foot taps in a bar: 3 in 3/4, 2 in 6/8."""
        return self.beats // 3 if self.is_compound else self.beats

    def pulse_ticks(self, resolution: int = QUARTER) -> int:
        """The length of one tap: a quarter in 3/4, a dotted quarter in 6/8."""
        return self.beat_ticks(resolution) * (3 if self.is_compound else 1)

    @cached_property
    def groups(self) -> tuple[int, ...]:
        """The beats in groups of two and three: 4/4 is 2+2, 5/4 is 3+2 and 6/8 is 3+3.

        6/4 is counted in quarters, as 2+2+2: a longer 4/4, not a slow 6/8.
        """
        if self.beats == 1:
            return (1,)
        if self.is_compound:
            return (3,) * (self.beats // 3)
        if self.beats % 2:
            return (3,) + (2,) * (self.beats // 2 - 1)
        return (2,) * (self.beats // 2)

    def strong_beats(self, resolution: int = QUARTER) -> tuple[int, ...]:
        """The tick in the bar at which each group starts."""
        beat = resolution * 4 // self.unit
        return (0, *accumulate([beat * group for group in self.groups[:-1]]))

    def __str__(self) -> str:
        return f"{self.beats}/{self.unit}"


METERS = (*(Meter(beats) for beats in range(2, 8)), *(Meter(beats, 8) for beats in (6, 9, 12)))
"""The meters that a song may be composed in."""


def parse_tempo(text: str) -> float:
    """Read quarter notes a minute, from 96, or for 6/8 and its like from ♩.=64 or "64 dotted"."""
    typed = " ".join(text.lower().split())
    beat = rf"(?:{_DOTTED}|♩|q|quarter)"
    match = re.fullmatch(
        rf"(?:{beat} ?= ?)?(\d{{1,9}}(?:[.,]\d{{1,20}})?) ?(?:bpm|{_DOTTED})?", typed
    )
    tempo = float(match[1].replace(",", ".")) if match else 0
    if re.search(_DOTTED, typed):
        tempo *= 1.5
    if not TEMPOS[0] <= tempo <= TEMPOS[-1]:
        raise CompanionError(
            f"'{text}' is not a tempo that can be played. "
            f"Give beats a minute from {TEMPOS[0]} to {TEMPOS[-1]}."
        )
    return tempo
