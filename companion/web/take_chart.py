"""A take laid out for drawing, bar by bar. Places are percentages of a bar's width and height."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from generators.music.chords import chord_at
from generators.music.performance import Bar, Performance
from generators.review.review import Review
from generators.review.solo import NoteFit, SoloNote

_LEAST_RANGE = 14
"""Semitones from the bottom of a bar to its top, so that a step never looks like a leap."""
_OUTLINE_NOTES = 400


class BarMark(NamedTuple):
    """A note, or a quote of the hook, as far as it lies in one bar."""

    left: float
    width: float
    starts_here: bool
    height: float = 0
    fit: NoteFit | None = None
    name: str = ""


@dataclass
class TakeBar:
    number: int
    """From 1."""
    chords: list[tuple[float, str]]
    beats: int
    notes: list[BarMark] = field(default_factory=list)
    quotes: list[BarMark] = field(default_factory=list)

    @property
    def fits(self) -> Counter[NoteFit | None]:
        """How many notes of each fit are struck in it."""
        return Counter(note.fit for note in self.notes if note.starts_here)


class TakeSection(NamedTuple):
    name: str
    span: range
    """Its bars' numbers, from 0."""
    bars: list[TakeBar]


def chart_sections(review: Review) -> list[TakeSection]:
    """Lay out every bar of a take, under the sections in which it was played."""
    solo = review.take.solo
    performance = solo.performance
    bars = [
        TakeBar(number, _chords(performance, bar), bar.meter.pulses)
        for number, bar in enumerate(performance.bars, 1)
    ]
    middle, size = _compass(solo.notes)
    for note in solo.notes:
        height = round(50 + 100 * (note.pitch - middle) / size, 1)
        for index, mark in _marks(performance, note, note.end):
            bars[index].notes.append(
                mark._replace(height=height, fit=note.fit, name=str(note.name))
            )
    for quote in review.take.quotes:
        for index, mark in _marks(performance, quote.notes[0], quote.notes[-1].end):
            bars[index].quotes.append(mark)
    names = {0: ""} | {performance.bar_at(tick): name for tick, name in performance.markers}
    edges = pairwise([*sorted(names), len(bars)])
    return [TakeSection(names[a], range(a, b), bars[a:b]) for a, b in edges]


def seconds_of(performance: Performance, bars: range) -> dict[str, float]:
    """Give the fields with which some bars, counted from 0, are played."""
    start, end = performance.bars[bars.start].start, performance.bars[bars.stop - 1].end
    return {
        "from": round(performance.seconds_at(start), 3),
        "to": round(performance.seconds_at(end), 3),
    }


def outline(review: Review) -> str:
    """Draw a whole take's tune as an SVG path, 100 wide and 100 high."""
    solo = review.take.solo
    middle, size = _compass(solo.tune)
    scale = 100 / max(1, solo.performance.length)
    return "".join(
        f"M{note.start * scale:.1f} {50 - 90 * (note.pitch - middle) / size:.0f}"
        f"h{(note.end - note.start) * scale:.1f}"
        for note in solo.tune[:: len(solo.tune) // _OUTLINE_NOTES + 1]
    )


def _compass(notes: Sequence[SoloNote]) -> tuple[float, int]:
    """Give the pitch in the middle of a drawing, and the semitones from its bottom to its top."""
    lowest, highest = min(note.pitch for note in notes), max(note.pitch for note in notes)
    return (lowest + highest) / 2, max(_LEAST_RANGE, highest - lowest)


def _chords(performance: Performance, bar: Bar) -> list[tuple[float, str]]:
    opening = chord_at(performance.chords, bar.start)
    later = (change for change in performance.chords if bar.start < change.tick < bar.end)
    return [(0, str(opening or "")), *((_across(bar, c.tick), c.symbol) for c in later)]


def _marks(performance: Performance, first: SoloNote, end: int) -> Iterator[tuple[int, BarMark]]:
    """Cut what lasts from a note to a tick at the bar lines. An early note stays with its bar."""
    last = performance.bar_at(end - performance.resolution // 8)
    for index in range(first.bar, max(first.bar, last) + 1):
        bar = performance.bars[index]
        left = _across(bar, first.start)
        yield index, BarMark(left, round(_across(bar, end) - left, 1), index == first.bar)


def _across(bar: Bar, tick: int) -> float:
    return round(min(100, max(0, 100 * (tick - bar.start) / (bar.end - bar.start))), 1)
