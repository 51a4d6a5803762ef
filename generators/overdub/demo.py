"""A demo as a session player takes it in: where to play, over which chord, against which tune."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from generators.analysis.analysis import Analysis
from generators.analysis.evidence.tracks import track_notes
from generators.analysis.tempo_map import retimed
from generators.arrange.passage import ChordSpan, spans_between
from generators.music.chords import Chord, ChordChange, home_chord
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import Bar, Event, Performance, PlayedNote
from generators.music.pitch import Key
from generators.overdub.grid import Slot, slots_of
from generators.overdub.palette import Palette, palettes

PHRASE_BARS = 4
_BAND_REST_BEATS = 2
"""A band that is silent this long has stopped. A lone melody may only be taking a breath."""


@dataclass(frozen=True)
class Demo:
    """A performance and its analysis, as the parts need them. Times are in ticks."""

    performance: Performance
    """All that the new part will be heard with."""
    heard: Analysis
    is_chart: bool = False
    """The notes only stand in for a recording, so they say nothing of its rhythm or its rests."""
    left_alone: tuple[range, ...] = ()
    """Ticks in which the part is not wanted."""
    is_recording: bool = False
    """The notes were found in a recording, and stand in for its sound."""
    tempo_map: Performance | None = None
    """For a MIDI file that ignores its click: the beats that were found. `heard` is on these."""

    @property
    def timed(self) -> Performance:
        """A performance with the tempo map that `heard` is on."""
        return self.tempo_map or self.performance

    def on_its_beats(self) -> Demo:
        """Return the demo with its notes on the ticks of `heard`, as the parts need it."""
        if not self.tempo_map:
            return self
        return replace(self, performance=retimed(self.performance, self.tempo_map), tempo_map=None)

    @property
    def key(self) -> Key:
        return self.heard.key

    @property
    def bars(self) -> tuple[Bar, ...]:
        return self.heard.bars

    def bar_holding(self, seconds: float) -> Bar:
        """Return the bar in which a second lies, or else the first or the last."""
        after = bisect_right(self.bars, self.timed.tick_at(seconds), key=lambda bar: bar.start)
        return self.bars[max(0, after - 1)]

    @property
    def melody(self) -> tuple[PlayedNote, ...]:
        return self.heard.melody

    @property
    def quarter(self) -> int:
        return self.heard.resolution

    @property
    def beat(self) -> int:
        """What a foot taps: a quarter note, or in 6/8 a dotted one."""
        return self.quarter * 3 // 2 if self.heard.meter.is_compound else self.quarter

    @property
    def is_swung(self) -> bool:
        return self.heard.groove.swing != 0.5

    @cached_property
    def notes(self) -> tuple[PlayedNote, ...]:
        """Every note in order, drums too."""
        return tuple(sorted(note for track in self.performance.tracks for note in track.notes))

    @property
    def events(self) -> Iterator[Event]:
        return (event for track in self.performance.tracks for event in track.events)

    @cached_property
    def pitched(self) -> tuple[PlayedNote, ...]:
        """The notes that are not drums, at the pitches that bends and tuning give them."""
        notes = (note for track in track_notes(self.performance) for note in track.notes)
        return tuple(sorted(note for note in notes if note.channel != DRUM_CHANNEL))

    @cached_property
    def slots(self) -> tuple[tuple[Slot, ...], ...]:
        """For each bar."""
        groove = self.heard.groove
        return tuple(slots_of(b, self.quarter, groove, n == 0) for n, b in enumerate(self.bars))

    @cached_property
    def phrases(self) -> tuple[range, ...]:
        """The bars in fours, counted anew from each section's marker and from a pickup's end."""
        marked = {self.bar_at(marker.tick) for marker in self.performance.markers}
        edges = sorted({0, 0 if self.is_chart else self.heard.first_bar, *marked, len(self.bars)})
        return tuple(
            range(first, min(first + PHRASE_BARS, stop))
            for start, stop in pairwise(edges)
            for first in range(start, stop, PHRASE_BARS)
        )

    @cached_property
    def spans(self) -> tuple[ChordSpan, ...]:
        """The chords, wherever the demo sounds and the part is wanted."""
        changes = self.heard.chords
        if not any(change.chord for change in changes):
            changes = (ChordChange(0, home_chord(self.key)),)
        end = self.bars[-1].end if self.is_chart else self._last_tick
        whole = (
            ChordSpan(
                change.tick, min(following.tick, end), self._as_played(change.chord, change.tick)
            )
            for change, following in pairwise((*changes, ChordChange(end, None)))
            if change.chord
        )
        return tuple(_without(whole, [*self._rests(), *self.left_alone]))

    @cached_property
    def band_spans(self) -> tuple[ChordSpan, ...]:
        """The same, but not in a break, where the melody goes on alone."""
        breaks = () if self.is_chart else self.heard.groove.breaks
        return tuple(_without(self.spans, breaks)) or self.spans

    def bar_at(self, tick: int) -> int:
        """Return the index of the bar that holds a tick."""
        return max(0, bisect_right(self.bars, tick, key=lambda bar: bar.start) - 1)

    def slot_near(self, tick: int) -> Slot:
        """Return the nearest place in the bar. Just before a bar line, that is in the next bar."""
        slots = self.slots[self.bar_at(tick + self.quarter // 8)]
        return min(slots, key=lambda slot: abs(slot.tick - tick))

    def bars_with(self, notes: Iterable[tuple[int, int, *tuple[object, ...]]]) -> set[int]:
        """Find the bars in which any of the notes sounds. Each begins with its start and end."""
        return {
            bar
            for start, end, *_ in notes
            for bar in range(self.bar_at(start), self.bar_at(max(start, end - 1)) + 1)
        }

    def ticks_in(self, seconds: float, at: int) -> int:
        """Convert seconds to ticks, at the tempo of the tick `at`."""
        return max(1, round(seconds * self.performance.tempo_at(at).bpm / 60 * self.quarter))

    def melody_in(self, start: int, end: int) -> tuple[PlayedNote, ...]:
        """Return the melody's notes that sound between two ticks."""
        first = bisect_right(self.melody, start, key=lambda note: note.end)
        return self.melody[first : bisect_left(self.melody, end, key=lambda note: note.start)]

    def melody_at(self, tick: int) -> PlayedNote | None:
        """Return the note that is heard at a tick, even if it is played a little late."""
        near = self.melody_in(tick, tick + self.quarter // 8 + 1)
        return near[-1] if near else None

    def scale(self, chord: Chord, tick: int) -> dict[int, float]:
        """Return the pitch classes that suit a chord at a tick, each with a cost from 0 to 1."""
        return self.palette_at(tick).scale(chord)

    def palette_at(self, tick: int) -> Palette:
        """Return the notes that the demo uses around a tick."""
        if self.is_chart:
            return Palette(self.key, frozenset(range(12)))
        return self._palettes[self.bar_at(tick)]

    @cached_property
    def _palettes(self) -> list[Palette]:
        played: list[list[int]] = [[] for _ in self.bars]
        for note in {*self.heard.notes, *self.melody}:
            for bar in self.bars_with([note]):
                played[bar].append(note.pitch % 12)
        if self.heard.is_charted:
            for change in self.heard.chords:
                played[self.bar_at(change.tick)] += (
                    change.chord.pitch_classes if change.chord else ()
                )
        return palettes(played, self.key)

    def _as_played(self, chord: Chord, tick: int) -> Chord:
        """Mend a chord that was misheard or proposed. One that the user gave is left alone."""
        if self.heard.is_charted:
            return chord
        return self.palette_at(tick).fitted(chord, may_add=self.heard.is_proposed)

    @property
    def _last_tick(self) -> int:
        last = max(note.end for note in (*self.notes, *self.heard.notes))
        return max(1, min(last, self.bars[-1].end))

    def _rests(self) -> Iterator[range]:
        if self.is_chart:
            return
        is_bare = len(self.notes) <= len(self.melody)
        sounded = 0
        for note in sorted((*self.notes, *self.heard.notes)):
            if note.start > sounded:
                bar = self.bars[self.bar_at(max(0, sounded - 1))]
                if not sounded:
                    yield range(note.start - self.quarter // 8)
                elif is_bare and note.start - bar.end >= (bar.end - bar.start) / 2:
                    yield range(bar.end, note.start)
                elif not is_bare and note.start - sounded >= _BAND_REST_BEATS * self.beat:
                    yield range(sounded, note.start)
            sounded = max(sounded, note.end, 1)


def span_at(spans: Sequence[ChordSpan], tick: int) -> ChordSpan | None:
    """Return the span that holds a tick, or None in a rest."""
    return next(iter(spans_between(spans, tick, tick + 1)), None)


def open_until(spans: Sequence[ChordSpan], start: int, end: int) -> int:
    """Return how far towards `end` a note from `start` may sound before it meets a rest."""
    while start < end and (span := span_at(spans, start)):
        start = span.stop
    return min(start, end)


def _without(spans: Iterable[ChordSpan], holes: Iterable[range]) -> Iterator[ChordSpan]:
    ahead = sorted((hole for hole in holes if hole), key=lambda hole: hole.start, reverse=True)
    for start, end, chord in spans:
        while ahead and ahead[-1].start < end:
            hole = ahead[-1]
            if hole.start > start:
                yield ChordSpan(start, hole.start, chord)
            start = max(start, hole.stop)
            if hole.stop > end:
                break
            ahead.pop()
        if start < end:
            yield ChordSpan(start, end, chord)
