"""A demo as a session player takes it in: where to play, over which chord, against which tune."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from generators.analysis.analysis import Analysis
from generators.analysis.tempo_map import retimed
from generators.music.chords import Chord, ChordChange, Quality
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import Bar, Performance, PlayedNote
from generators.music.pitch import Key
from generators.overdub.grid import Slot, slots_of

PHRASE_BARS = 4
_NEARBY_BARS = 4
_SLIP = 0.005
"""A pitch class with no greater share of the notes is a wrong note or an ornament."""
_PLAYED_ELSEWHERE = 0.3
_FEWEST_PITCH_CLASSES = 4
"""A demo with fewer has not chosen a scale, and leaves a part nothing to move on."""
_BAND_REST_BEATS = 2
"""A band that is silent this long has stopped. A lone melody may only be taking a breath."""


class DemoSpan(NamedTuple):
    """A stretch of one chord, in ticks."""

    start: int
    end: int
    chord: Chord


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

    @cached_property
    def pitched(self) -> tuple[PlayedNote, ...]:
        return tuple(note for note in self.notes if note.channel != DRUM_CHANNEL)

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
    def spans(self) -> tuple[DemoSpan, ...]:
        """The chords, wherever the demo sounds and the part is wanted."""
        changes = self.heard.chords
        if not any(change.chord for change in changes):
            changes = (ChordChange(0, home_chord(self.key)),)
        end = self.bars[-1].end if self.is_chart else self._last_tick
        whole = (
            DemoSpan(change.tick, min(following.tick, end), self._as_played(change.chord))
            for change, following in pairwise((*changes, ChordChange(end, None)))
            if change.chord
        )
        return tuple(_without(whole, [*self._rests(), *self.left_alone]))

    @cached_property
    def band_spans(self) -> tuple[DemoSpan, ...]:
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
        """Return the pitch classes that suit a chord at a tick, each with a cost from 0 to 1.

        They are the key's, except where the demo plays another form of a degree: G for G# in
        F# minor. A note that the demo does not play nearby costs more, and most if it never does.
        """
        in_key = {name.pitch_class for name in chord.scale(self.key)} | chord.pitch_classes
        near, anywhere = self._played_near[self.bar_at(tick)], self._played_anywhere
        if self.is_chart or len(anywhere) < _FEWEST_PITCH_CLASSES:
            return dict.fromkeys(in_key, 0.0)
        costs = dict.fromkeys(chord.pitch_classes, 0.0)
        for degree in sorted(in_key - chord.pitch_classes):
            played = near if {degree, *_beside(degree) - in_key} & near else anywhere
            rivals = () if degree in played else _beside(degree) & played - in_key
            for pitch_class in rivals or (degree,):
                costs[pitch_class] = (pitch_class not in near) * (
                    _PLAYED_ELSEWHERE if pitch_class in anywhere else 1.0
                )
        return costs

    def _as_played(self, chord: Chord) -> Chord:
        """A chart names a third even where the band never plays one. A part leaves it out too."""
        played, heard = self._played_anywhere, self.heard
        if heard.is_charted or heard.is_proposed or len(played) < _FEWEST_PITCH_CLASSES:
            return chord
        thirds = {(chord.root.pitch_class + n) % 12 for n in (3, 4)} & chord.pitch_classes
        is_open = thirds and not thirds & played and 7 in chord.quality.semitones
        return Chord(chord.root, Quality.POWER) if is_open else chord

    @cached_property
    def _played_near(self) -> tuple[frozenset[int], ...]:
        """For each bar, the pitch classes that are more than a slip in the bars around it."""
        counts: list[Counter[int]] = [Counter() for _ in self.bars]
        for note in self.heard.notes:
            counts[self.bar_at(note.start)][note.pitch % 12] += 1
        return tuple(
            _in_use(sum(counts[max(0, bar - _NEARBY_BARS) : bar + _NEARBY_BARS + 1], Counter()))
            for bar in range(len(counts))
        )

    @cached_property
    def _played_anywhere(self) -> frozenset[int]:
        return _in_use(Counter(note.pitch % 12 for note in self.heard.notes))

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


def home_chord(key: Key) -> Chord:
    """Return the triad on the key's tonic."""
    return Chord(key.tonic, Quality.MINOR if key.mode.has_minor_third else Quality.MAJOR)


def span_at(spans: Sequence[DemoSpan], tick: int) -> DemoSpan | None:
    """Return the span that holds a tick, or None in a rest."""
    index = bisect_right(spans, tick, key=lambda span: span.start) - 1
    return spans[index] if index >= 0 and tick < spans[index].end else None


def open_until(spans: Sequence[DemoSpan], start: int, end: int) -> int:
    """Return how far towards `end` a note from `start` may sound before it meets a rest."""
    while start < end and (span := span_at(spans, start)):
        start = span.end
    return min(start, end)


def _in_use(counts: Counter[int]) -> frozenset[int]:
    return frozenset(pitch for pitch, count in counts.items() if count > _SLIP * counts.total())


def _beside(pitch_class: int) -> set[int]:
    return {(pitch_class - 1) % 12, (pitch_class + 1) % 12}


def _without(spans: Iterable[DemoSpan], holes: Iterable[range]) -> Iterator[DemoSpan]:
    ahead = sorted((hole for hole in holes if hole), key=lambda hole: hole.start, reverse=True)
    for start, end, chord in spans:
        while ahead and ahead[-1].start < end:
            hole = ahead[-1]
            if hole.start > start:
                yield DemoSpan(start, hole.start, chord)
            start = max(start, hole.stop)
            if hole.stop > end:
                break
            ahead.pop()
        if start < end:
            yield DemoSpan(start, end, chord)
