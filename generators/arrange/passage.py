"""A passage: what the band is given to play under, and how."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from generators.music.chords import Chord, ChordChange
from generators.music.meter import EIGHTH, SIXTEENTH, Meter
from generators.music.pitch import Key
from generators.music.score import Note
from generators.seeds import Seed
from generators.styles.patterns import Hit, Pattern
from generators.styles.style import Choices, Intensity


@dataclass(frozen=True)
class Texture:
    intensity: Intensity
    force: float = 1.0
    """Scales every velocity."""
    register: int = 0
    """Semitones up or down for the chord instruments."""
    detached: bool = False
    """Chords and bass are played short."""
    thin: bool = False
    """Only the first chord instrument plays, and no hand percussion."""


class ChordSpan(NamedTuple):
    """The ticks for which the band plays a chord."""

    start: int
    stop: int
    chord: Chord


@dataclass(frozen=True)
class Passage:
    """Ticks count from the passage's own start. Nothing in it depends on its neighbours."""

    key: Key
    meters: Sequence[Meter]
    chords: Sequence[ChordChange]
    melody: Sequence[Note]
    texture: Texture
    seed: Seed
    takes: Mapping[str, int] = field(default_factory=dict)
    """Of "drums", "bass" and "comping"."""
    lands: bool = True
    """It starts with a crash, which a fill before it led to."""
    fills: bool = True
    """It ends with a fill, so something has to follow."""

    @cached_property
    def bar_lines(self) -> list[int]:
        lines = [0]
        for meter in self.meters:
            lines.append(lines[-1] + meter.ticks())
        return lines

    @property
    def length(self) -> int:
        return self.bar_lines[-1]

    @cached_property
    def pushes(self) -> frozenset[int]:
        """Bar lines that the band takes an eighth early, with the melody.

        It does so only if the melody does in every second bar, so the groove stays one pattern.
        """
        held_over = {n.start + EIGHTH for n in self.melody if n.length > EIGHTH}
        second_bars = frozenset(self.bar_lines[1:-1:2])
        return second_bars if second_bars <= held_over else frozenset()

    def spans(self, pushed: bool = True) -> list[ChordSpan]:
        starts = [c.tick - EIGHTH * (pushed and c.tick in self.pushes) for c in self.chords]
        edges = zip(starts, [*starts[1:], self.length], self.chords, strict=False)
        return [
            ChordSpan(start, stop, change.chord) for start, stop, change in edges if change.chord
        ]

    def pattern(self, choices: Choices, part: str, lane: str = "") -> Pattern:
        return (self.seed / part / lane).pick(choices, self.takes.get(part, 1))

    def pushed(self, hits: Sequence[Hit]) -> list[Hit]:
        """The hits with each pushed downbeat an eighth early, in place of what stood there."""
        early = {tick - EIGHTH for tick in self.pushes if any(hit.start == tick for hit in hits)}
        if not early:
            return list(hits)
        moved = []
        for hit in hits:
            if hit.start - EIGHTH in early:
                moved.append(Hit(hit.start - EIGHTH, hit.length + EIGHTH, hit.stroke))
            elif not any(tick <= hit.start < tick + EIGHTH for tick in early):
                end = min([hit.end, *(tick for tick in early if tick > hit.start)])
                moved.append(hit._replace(length=end - hit.start))
        return moved

    def velocity(self, usual: float) -> int:
        return max(1, min(127, round(usual * self.texture.force)))

    def touched(self, length: int) -> int:
        """A detached note gives up its last sixteenth."""
        return length - SIXTEENTH if self.texture.detached and length >= EIGHTH else length


def hits_in(span: ChordSpan, hits: Sequence[Hit], opening: str) -> list[Hit]:
    """A chord's share of a pattern. A note held into it is struck again, as `opening`."""
    inside = [
        Hit(start, min(hit.end, span.stop) - start, hit.stroke if start == hit.start else opening)
        for hit in hits[
            max(0, bisect_left(hits, (span.start,)) - 1) : bisect_left(hits, (span.stop,))
        ]
        if (start := max(hit.start, span.start)) < hit.end
    ]
    return inside or [Hit(span.start, span.stop - span.start, opening)]
