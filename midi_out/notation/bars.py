"""The bars as they stand on the page: a repeated stretch once, and each section on a new line."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from generators.music.chords import ChordChange, chord_at
from generators.music.meter import Meter
from generators.music.score import Score, Section

BARS_A_LINE = 4
"""Phrases are four bars long, so the form shows down the page."""


@dataclass(frozen=True)
class PrintedBar:
    number: int
    """As printed, from 1."""
    ticks: range
    meter: Meter
    changes_meter: bool
    chords: tuple[ChordChange, ...]
    """In ticks from the bar line, starting with the one in force there."""
    section: Section | None
    is_open: bool
    starts_repeat: bool
    ends_repeat: bool

    @property
    def is_pickup(self) -> bool:
        """Whether it is only the last beats of a bar, which lead into a section."""
        return len(self.ticks) < self.meter.ticks()

    @property
    def beats(self) -> list[list[ChordChange]]:
        """For each beat that a foot taps, the chords that come in during it."""
        beat = self.meter.pulse_ticks()
        return [[c for c in self.chords if c.tick // beat == n] for n in range(self.meter.pulses)]


@dataclass(frozen=True)
class PrintedPassage:
    """The bars of a section, or those between sections."""

    section: Section | None
    bars: tuple[PrintedBar, ...]

    @property
    def extent(self) -> str:
        return _named(self.bars)

    @property
    def turns(self) -> str:
        """Which bars are left to the player; empty if none is."""
        open_bars = [bar for bar in self.bars if bar.is_open]
        if len(open_bars) == len(self.bars):
            return "all yours"
        return f"yours in {_named(open_bars)}" if open_bars else ""

    def lines(self, most: int = BARS_A_LINE) -> list[tuple[PrintedBar, ...]]:
        """Full lines, except that a last bar is not left alone on one. A pickup is not counted."""
        first = int(self.bars[0].is_pickup)
        starts = list(range(first, len(self.bars), most))
        if most > 2 and first < starts[-1] == len(self.bars) - 1:
            starts[-1] -= 1
        edges = [0, *starts[1:], len(self.bars)]
        return [self.bars[start:stop] for start, stop in pairwise(edges)]


def passages(score: Score) -> list[PrintedPassage]:
    """Group the printed bars by their sections."""
    groups: list[list[PrintedBar]] = []
    for bar in printed_bars(score):
        if not groups or groups[-1][0].section is not bar.section:
            groups.append([])
        groups[-1].append(bar)
    return [PrintedPassage(bars[0].section, tuple(bars)) for bars in groups]


def printed_bars(score: Score) -> list[PrintedBar]:
    """List the bars as they stand on the page, without the second pass of a repeat."""
    second_passes = {bar + len(repeat.bars) for repeat in score.repeats for bar in repeat.bars}
    sections = {bar: section for section in score.sections for bar in section.bars}
    bars: list[PrintedBar] = []
    for index, meter in enumerate(score.bars):
        if index in second_passes:
            continue
        ticks, section = range(*score.bar_lines[index : index + 2]), sections.get(index)
        bar = PrintedBar(
            number=len(bars) + 1,
            ticks=ticks,
            meter=meter,
            changes_meter=bool(bars) and bars[-1].meter != meter,
            chords=_chords_in(ticks, score.chords),
            section=section,
            is_open=section is not None and index in section.open_bars,
            starts_repeat=any(index == repeat.bars.start for repeat in score.repeats),
            ends_repeat=any(index == repeat.bars.stop - 1 for repeat in score.repeats),
        )
        bars.append(bar)
    return bars


def _named(bars: Sequence[PrintedBar]) -> str:
    """ "bars 5-8, 13-16" """
    numbers = {bar.number for bar in bars}
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    runs = (f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
    return f"bar{'s' if len(bars) > 1 else ''} {', '.join(runs)}"


def _chords_in(ticks: range, changes: Sequence[ChordChange]) -> tuple[ChordChange, ...]:
    first, last = (
        bisect_left(changes, tick, key=lambda change: change.tick)
        for tick in (ticks.start + 1, ticks.stop)
    )
    chords = [ChordChange(0, chord_at(changes, ticks.start))]
    for change in changes[first:last]:
        if change.chord != chords[-1].chord:
            chords.append(ChordChange(change.tick - ticks.start, change.chord))
    return tuple(chords)
