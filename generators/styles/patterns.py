"""Rhythm patterns as a style file writes them, and how they fill a bar of any meter.

A bar is two groups of two beats, and may add a third group of three beats: "x... x.x. x...x.".
Each character is an equal step, `.` is a rest, `-` holds the note before, and `|` starts a second
bar. 4/4 takes the first two groups, 3/4 the third, 5/4 the third and second, and 6/4 the first
and then the second twice. In 6/8, 9/8 and 12/8 each beat of the pattern lasts a dotted quarter.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, Meter

REST, HOLD = ".", "-"
STEPS_A_BEAT = (1, 2, 3, 4)

_LILTS = {1: (6,), 2: (4, 2), 3: (2, 2, 2), 4: (2, 2, 1, 1)}
"""How a beat of so many steps shares out the six sixteenths of a dotted quarter."""
FIRST_MARK = 0x100
"""Steps are told apart by characters from here on, which mean nothing in a pattern."""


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

    @property
    def steps_a_beat(self) -> int:
        return len(self.first) // 2


@dataclass(frozen=True)
class Pattern:
    bars: tuple[PatternBar, ...]

    @classmethod
    def parse(cls, text: str, strokes: str) -> Pattern:
        """`strokes` are the characters that mean a note for this instrument."""
        text = as_typed(text)
        for character in "".join(text.replace("|", " ").split()):
            if character not in strokes + REST + HOLD:
                allowed = " ".join(strokes + HOLD + REST)
                raise CompanionError(f"'{character}' means nothing here. Use: {allowed}")
        bars = text.strip().strip("|").split("|")
        if len(bars) > 2:
            raise CompanionError(f"a pattern has one or two bars, and this has {len(bars)}")
        return cls(tuple(map(PatternBar.parse, bars)))

    def hits(self, meters: Sequence[Meter], rolling: bool = False) -> list[Hit]:
        """Play the pattern round and round over these bars, in ticks from the first.

        In a compound meter even eighths become long and short, or all three if `rolling`.
        """
        hits: list[Hit] = []
        start = 0
        for index, meter in enumerate(meters):
            for tick, length, stroke in self.bar(index, meter, rolling):
                if stroke != HOLD:
                    hits.append(Hit(start + tick, length, stroke))
                elif hits and hits[-1].end == start + tick:
                    hits[-1] = Hit(hits[-1].start, hits[-1].length + length, hits[-1].stroke)
            start += meter.ticks()
        return hits

    def bar(self, index: int, meter: Meter, rolling: bool = False) -> Sequence[Hit]:
        """Give one bar of `hits`, in its own ticks. A note tied into it has the stroke HOLD."""
        # Two bars of 6/8 hold one of the pattern.
        count, half = divmod(index, 2) if meter.is_compound and meter.pulses < 3 else (index, 0)
        which = count % len(self.bars), meter.beats, meter.unit, half, rolling
        if which not in self._played:
            self._played[which] = _in_bar(self.bars[which[0]], meter, half, rolling)
        return self._played[which]

    @cached_property
    def _played(self) -> dict[tuple[int, ...], Sequence[Hit]]:
        """The bars that have been asked for: a band wants the same few thousands of times."""
        return {}


def as_typed(steps: str) -> str:
    """Undo what a word processor or a phone makes of three dots and two hyphens."""
    return steps.replace("…", REST * 3).replace("—", HOLD * 2)


def _in_bar(bar: PatternBar, meter: Meter, half: int, rolling: bool) -> list[Hit]:
    """The notes of one bar. One that is held from the bar before has the stroke HOLD."""
    beats = meter.pulses if meter.is_compound else ceil(meter.quarters)
    size = bar.steps_a_beat
    steps: list[tuple[str, int]] = []
    for index, count in enumerate(Meter(beats).groups, half):
        group = bar.three if count == 3 else bar.second if index else bar.first
        if not meter.is_compound:
            steps += [(stroke, QUARTER // size) for stroke in group]
            continue
        own = [group[at : at + size] for at in range(0, len(group), size)]
        if rolling and size % 2 == 0 and all(map(_is_even_eighths, own)):
            own = [_rolled(beat[0], beat[size // 2]) for beat in own]
        for beat in own:
            shares = zip(beat, _LILTS[len(beat)], strict=True)
            steps += [(stroke, share * meter.pulse_ticks() // 6) for stroke, share in shares]
    hits: list[Hit] = []
    tick = 0
    for stroke, length in steps:
        if (length := min(length, meter.ticks() - tick)) <= 0:
            break
        if stroke == HOLD and hits and hits[-1].end == tick:
            hits[-1] = hits[-1]._replace(length=hits[-1].length + length)
        elif stroke != REST and not (stroke == HOLD and tick):
            hits.append(Hit(tick, length, stroke))
        tick += length
    return hits


def _is_even_eighths(beat: str) -> bool:
    return [at for at, step in enumerate(beat) if step not in (REST, HOLD)] == [0, len(beat) // 2]


def _rolled(first: str, last: str) -> str:
    """Two eighths with a third between them: a soft stroke, or another note of the arpeggio."""
    if first.isdigit():
        return first + next(note for note in "231" if note not in (first, last)) + last
    return first + "o" + last


def bars_a_round(meter: Meter) -> int:
    """Count the song's bars that hold one of a pattern: two of 6/8, and otherwise one."""
    return 2 if meter.is_compound and meter.pulses < 3 else 1
