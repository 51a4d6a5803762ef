"""A passage: one section as the band is given it, and the hits that all its players share."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from generators.music.chords import Chord, ChordChange
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH, Meter
from generators.music.pitch import Key
from generators.music.score import Note
from generators.seeds import Seed
from generators.styles.patterns import Hit, Pattern
from generators.styles.style import Choices, Ending, Groove, Intensity, Style, Transition

Playing = dict[str, list[Note]]
"""Notes by the name of their part."""

_BUILD_FROM, _BUILD_TO = 0.8, 1.12
_FADE_TO = 0.55
_FADE_BARS = 4
_SWUNG = 0.55


@dataclass(frozen=True)
class Texture:
    """How the band plays a section."""

    intensity: Intensity
    force: float = 1.0
    """Scales every velocity."""
    register: int = 0
    """Semitones up or down for the chord instruments."""
    detached: bool = False
    """Chords and bass are played short."""
    thin: bool = False
    """Only the first chord instrument plays, and no hand percussion."""
    bare: bool = False
    """No snare, and the chords are only held."""
    rise: float = 0.0
    """What `force` gains from the first bar to the last."""
    on_the_ride: bool = False
    """The drummer keeps time on the ride cymbal, and not on the hi-hat."""
    answers: float = 0.0
    """The share of the melody's gaps that get an answer."""
    harmony: bool = False
    """An instrument plays a second voice above the hook."""


class ChordSpan(NamedTuple):
    """The ticks for which the band plays a chord."""

    start: int
    stop: int
    chord: Chord


class Tutti(NamedTuple):
    """From the first of these hits to the end of the passage, everyone plays only them."""

    kind: Transition | Ending
    hits: tuple[Hit, ...]

    @property
    def start(self) -> int:
        return self.hits[0].start


@dataclass(frozen=True)
class Passage:
    """Ticks count from its own start. Only its last bar depends on what comes next."""

    key: Key
    style: Style
    meters: Sequence[Meter]
    chords: Sequence[ChordChange]
    melody: Sequence[Note]
    texture: Texture
    seed: Seed
    """Chooses the patterns, which stay when the section comes round again."""
    visit: str = ""
    """Tells this time round from the others, for the small things that players vary."""
    takes: Mapping[str, int] = field(default_factory=dict)
    """Of "drums", "bass", "comping", and the "kick" that drums and bass share."""
    hook: Sequence[Note] = ()
    """The notes of the melody whose accents the band plays."""
    pushes: frozenset[int] = frozenset()
    """Strong beats that the band takes an eighth early, with the melody."""
    accents: frozenset[int] = frozenset()
    """Other ticks at which it strikes with the hook."""
    lands: bool = True
    """It starts with a crash."""
    fill: Seed | None = None
    """Chooses the fill that it ends with, if it ends with one."""
    tutti: Tutti | None = None
    next_chord: Chord | None = None
    """The first of the section after it."""

    @cached_property
    def groove(self) -> Groove:
        return self.style.grooves[self.texture.intensity]

    @cached_property
    def bar_lines(self) -> list[int]:
        """The tick at which each bar starts, and then the end of the last one."""
        return [0, *accumulate(meter.ticks() for meter in self.meters)]

    @cached_property
    def length(self) -> int:
        return self.bar_lines[-1]

    @cached_property
    def pulse(self) -> int:
        """The ticks of one tap of the foot."""
        return self.meters[0].pulse_ticks() if self.meters[0].is_compound else QUARTER

    @cached_property
    def shortest(self) -> int:
        """The ticks of the shortest note that the groove has room for."""
        swing = self.style.swing
        lilts = self.pulse != QUARTER or (swing.unit == EIGHTH and swing.ratio > _SWUNG)
        return EIGHTH if lilts else SIXTEENTH

    @cached_property
    def groove_end(self) -> int:
        """The tick at which the patterns give way to the tutti."""
        return self.tutti.start if self.tutti else self.length

    @cached_property
    def spans(self) -> list[ChordSpan]:
        """The chords as the band plays them, early where it pushes."""
        return self.spans_with(self.pushes)

    def spans_with(self, pushes: frozenset[int]) -> list[ChordSpan]:
        """Give the chords' ticks, each an eighth early if it changes at one of `pushes`."""
        starts = [change.tick - EIGHTH * (change.tick in pushes) for change in self.chords]
        edges = zip(starts, [*starts[1:], self.length], self.chords, strict=False)
        return [ChordSpan(a, b, change.chord) for a, b, change in edges if change.chord and a < b]

    def pushed(self, tick: int) -> int:
        """Tell when the band plays a beat: an eighth early if it is one of `pushes`."""
        return tick - EIGHTH * (tick in self.pushes)

    def chord_at(self, tick: int) -> Chord | None:
        """Find the chord that the band is playing at a tick."""
        index = bisect_right(self.spans, tick, key=lambda span: span.start) - 1
        return self.spans[index].chord if index >= 0 and tick < self.spans[index].stop else None

    def sung(self, start: int, stop: int) -> Sequence[Note]:
        """Give the melody's notes that sound between two ticks."""
        first = bisect_right(self._melody_ends, start)
        return self.melody[first : bisect_left(self.melody, (stop,), first)]

    @cached_property
    def _melody_ends(self) -> list[int]:
        return [note.end for note in self.melody]

    def pattern(self, choices: Choices, part: str, lane: str = "", later: int = 0) -> Pattern:
        """Pick the section's pattern for a part, or the one so many `later` in the list."""
        return (self.seed / part / lane).pick(choices, self.takes.get(part, 1) + later)

    def dice(self, part: str, lane: str = "") -> Random:
        """Give a part its own run of chance, which another take of it changes."""
        return Random((self.seed / self.visit / part / lane / self.takes.get(part, 1)).path)

    def together(self, hits: Sequence[Hit], stroke: str, leads: bool = True) -> list[Hit]:
        """Fit a pattern to what the band does as one: its pushes, its accents and its tutti.

        New hits get `stroke`. A part that `leads` plays every push and accent; another only moves
        the notes that it has on a pushed beat.
        """
        shaped = list(hits)
        for tick in sorted(self.pushes):
            index = bisect_left(shaped, (tick,))
            if index < len(shaped) and shaped[index].start == tick:
                hit = shaped.pop(index)
                insert(shaped, Hit(tick - EIGHTH, hit.length + EIGHTH, hit.stroke))
            elif leads:
                insert(shaped, Hit(tick - EIGHTH, EIGHTH, stroke))
        for tick in sorted(self.accents) if leads else ():
            insert(shaped, Hit(tick, EIGHTH, stroke))
        return self.with_tutti(shaped, stroke)

    def with_tutti(self, hits: list[Hit], stroke: str) -> list[Hit]:
        """Cut a pattern off where the tutti starts, and add the tutti's hits as `stroke`."""
        if not self.tutti:
            return hits
        figure = [Hit(hit.start, hit.length, stroke) for hit in self.tutti.hits]
        return before(hits, self.tutti.start) + figure

    def force(self, tick: int) -> float:
        """Tell what a velocity is multiplied by at a tick."""
        force = self.texture.force + self.texture.rise * tick / self.length
        if not self.tutti:
            return force
        if self.tutti.kind is Transition.BUILD and tick >= self.tutti.start:
            share = (tick - self.tutti.start) / (self.length - self.tutti.start)
            return force * (_BUILD_FROM + (_BUILD_TO - _BUILD_FROM) * share)
        if self.tutti.kind is Ending.FADE:
            first = self.bar_lines[max(0, len(self.meters) - _FADE_BARS)]
            return force * (1 - (1 - _FADE_TO) * max(0, tick - first) / (self.length - first))
        return force

    def velocity(self, level: float, tick: int) -> int:
        """Turn a level into the velocity that it has at a tick."""
        return max(1, min(127, round(level * self.force(tick))))

    def touched(self, hit: Hit) -> int:
        """Give a hit's length in ticks. A detached note gives up its last sixteenth."""
        detached = self.texture.detached and hit.length >= EIGHTH and hit.start < self.groove_end
        return hit.length - SIXTEENTH * detached

    def bars(self) -> list[tuple[int, int]]:
        """List each bar's first tick and the tick after its last."""
        return list(pairwise(self.bar_lines))


def before(hits: Sequence[Hit], tick: int) -> list[Hit]:
    """Keep the hits that start before a tick, cut off there."""
    kept = list(hits[: bisect_left(hits, (tick,))])
    if kept and kept[-1].end > tick:
        kept[-1] = kept[-1]._replace(length=tick - kept[-1].start)
    return kept


def insert(hits: list[Hit], new: Hit) -> None:
    """Put a hit among others, in place of those that start under it or a hair before it.

    One that is still sounding is cut off, and the new one takes over what was left of it.
    """
    first, stop = bisect_left(hits, (new.start - SIXTEENTH + 1,)), bisect_left(hits, (new.end,))
    end = max([new.end, *(hit.end for hit in hits[max(0, first - 1) : stop])])
    hits[first:stop] = [Hit(new.start, end - new.start, new.stroke)]
    if first and hits[first - 1].end > new.start:
        hits[first - 1] = hits[first - 1]._replace(length=new.start - hits[first - 1].start)


def hits_in(span: ChordSpan, hits: Sequence[Hit], opening: str) -> list[Hit]:
    """Take a chord's share of a pattern. A note held into it is struck again, as `opening`."""
    start, stop, _ = span
    first = bisect_left(hits, (start,))
    inside = before(hits[first : bisect_left(hits, (stop,), first)], stop)
    if first and hits[first - 1].end > start:
        return [Hit(start, min(hits[first - 1].end, stop) - start, opening), *inside]
    return inside
