"""Rhythm patterns as a style file writes them, and how they fill a bar of any meter.

A bar is two groups of two beats, and may add a third group of three beats: "x... x.x. x...x.".
Each character is an equal step, `.` is a rest, `-` holds the note before, and `|` starts a second
bar. 4/4 takes the first two groups, 3/4 the third, 5/4 the third and second, and 6/4 the first
and then the second twice.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, Meter

REST, HOLD = ".", "-"
STEPS_A_BEAT = (1, 2, 3, 4)


class Hit(NamedTuple):
    start: int
    length: int
    stroke: str

    @property
    def end(self) -> int:
        return self.start + self.length


@dataclass(frozen=True)
class PatternBar:
    first: str
    second: str
    three: str

    @classmethod
    def parse(cls, text: str) -> PatternBar:
        groups = text.split()
        sizes = [len(group) for group in groups]
        if not any(sizes in ([2 * n] * 2, [2 * n, 2 * n, 3 * n]) for n in STEPS_A_BEAT):
            raise CompanionError(
                f'"{text.strip()}" is not a bar. Write two groups of 2, 4, 6 or 8 steps, and '
                'perhaps a third that is half as long again: "x... x.x. x...x."'
            )
        first, second = groups[:2]
        return cls(first, second, groups[2] if groups[2:] else first + second[len(second) // 2 :])

    def steps(self, meter: Meter) -> str:
        groups = (
            self.three if beats == 3 else (self.second if index else self.first)
            for index, beats in enumerate(meter.groups)
        )
        return "".join(groups)[: meter.ticks() // self.step]

    @property
    def step(self) -> int:
        return 2 * QUARTER // len(self.first)


@dataclass(frozen=True)
class Pattern:
    bars: tuple[PatternBar, ...]

    @classmethod
    def parse(cls, text: str, strokes: str) -> Pattern:
        """`strokes` are the characters that mean a note for this instrument."""
        for character in "".join(text.replace("|", " ").split()):
            if character not in strokes + REST + HOLD:
                allowed = " ".join(strokes + HOLD + REST)
                raise CompanionError(f"'{character}' means nothing here. Use: {allowed}")
        bars = text.strip().strip("|").split("|")
        if len(bars) > 2:
            raise CompanionError(f"a pattern has one or two bars, and this has {len(bars)}")
        return cls(tuple(map(PatternBar.parse, bars)))

    def hits(self, meters: Sequence[Meter]) -> list[Hit]:
        """Play the pattern round and round over these bars, in ticks from the first."""
        hits: list[Hit] = []
        start = 0
        for index, meter in enumerate(meters):
            bar = self.bars[index % len(self.bars)]
            step = bar.step
            for count, stroke in enumerate(bar.steps(meter)):
                tick = start + count * step
                if stroke == HOLD and hits and hits[-1].end == tick:
                    hits[-1] = Hit(hits[-1].start, hits[-1].length + step, hits[-1].stroke)
                elif stroke not in (REST, HOLD):
                    hits.append(Hit(tick, step, stroke))
            start += meter.ticks()
        return hits
