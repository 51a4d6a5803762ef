"""Time as it is written: ticks and meters."""

from __future__ import annotations

import re
from dataclasses import dataclass

from generators.music.errors import CompanionError

QUARTER = 480
"""Ticks in a quarter note, in every score."""
SIXTEENTH, EIGHTH, HALF, WHOLE = QUARTER // 4, QUARTER // 2, QUARTER * 2, QUARTER * 4


@dataclass(frozen=True, order=True)
class Meter:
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
        """The length of a bar."""
        return max(1, self.beats * resolution * 4 // self.unit)

    @property
    def groups(self) -> tuple[int, ...]:
        """The beats in groups of two and three: 4/4 is 2+2, 5/4 is 3+2 and 6/8 is 3+3.

        6/4 is counted in quarters, as 2+2+2: a longer 4/4, not a slow 6/8.
        """
        if self.beats == 1:
            return (1,)
        if self.unit > 4 and self.beats % 3 == 0:
            return (3,) * (self.beats // 3)
        if self.beats % 2:
            return (3,) + (2,) * (self.beats // 2 - 1)
        return (2,) * (self.beats // 2)

    def strong_beats(self, resolution: int = QUARTER) -> tuple[int, ...]:
        """The tick in the bar at which each group starts."""
        beat = resolution * 4 // self.unit
        return tuple(beat * sum(self.groups[:index]) for index in range(len(self.groups)))

    def __str__(self) -> str:
        return f"{self.beats}/{self.unit}"
