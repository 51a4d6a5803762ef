"""A passage: the chart of one section, as the band reads it in the key that it works in."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from generators.arrange.placing import Placing
from generators.arrange.transposing import moved_pitch
from generators.harmony.voicing import Voices, clashing_with
from generators.music.chords import Chord, ChordChange
from generators.music.directions import Directions
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH, Meter
from generators.music.pitch import Key, Pitch
from generators.music.score import Note, SectionKind
from generators.music.song import SongSection
from generators.seeds import Seed
from generators.styles.patterns import Hit
from generators.styles.style import Ending, Style, Transition

_BUILD_FROM, _BUILD_TO = 0.8, 1.12
_FADE_TO = 0.55
_FADE_BARS = 4
_SWUNG = 0.55
_HOOK_HITS = (SectionKind.INTRO, SectionKind.CHORUS, SectionKind.POST_CHORUS, SectionKind.OUTRO)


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


@dataclass(frozen=True, eq=False)
class Passage:
    """Ticks count from its own start. Only its last bar depends on what comes next.

    What stands between repeat signs is in it once.
    """

    placing: Placing
    style: Style
    directions: Directions
    key: Key
    fifths: int
    """From that key to the one that it sounds in."""
    meters: Sequence[Meter]
    chords: Sequence[ChordChange]
    melody: Sequence[Note]
    """As it sounds, like `hook` and `voices`."""
    hook: Sequence[Note]
    """The notes of the melody whose accents the band plays."""
    voices: Sequence[Note]
    """All that is sung: melody, harmony, and the next section's pickup."""
    pushes: frozenset[int] = frozenset()
    """Strong beats that the band takes an eighth early, with the melody."""
    accents: frozenset[int] = frozenset()
    """Other ticks at which it strikes with the hook."""
    fill: Seed | None = None
    """Chooses the fill that it ends with, if it ends with one."""
    tutti: Tutti | None = None

    @classmethod
    def of(cls, placing: Placing) -> Passage:
        """Read a section's chart, so far without anything that the band plays as one."""
        section, key = placing.directed.section, placing.directed.key
        fifths = key.tonic.fifths - placing.home.tonic.fifths
        bars = printed_bars(section)
        again = {bar + len(repeat) for repeat in section.repeats for bar in repeat}
        once = [bar for bar in range(section.bars) if bar not in again]
        meters = [section.meters[bar] for bar in once]
        lines = [0, *accumulate(meter.ticks() for meter in meters)]
        places = {bar: lines[bars[bar]] - section.bar_lines[bar] for bar in once}

        def moved_by(tick: int) -> int | None:
            return places.get(max(0, bisect_right(section.bar_lines, tick) - 1))

        def printed(notes: Iterable[Note]) -> list[Note]:
            if not section.repeats:
                return sorted(notes)
            return sorted(n.later(by) for n in notes if (by := moved_by(n.start)) is not None)

        chords = [
            ChordChange(change.tick + by, change.chord and change.chord.transposed(-fifths))
            for change in section.chords or ()
            if (by := moved_by(change.tick)) is not None
        ]
        hook = section.melody.hook if section.melody and section.kind in _HOOK_HITS else ()
        pickup = placing.onward.pickup if placing.onward else ()
        return cls(
            placing, placing.style, section.directions, key.transposed(-fifths), fifths, meters,
            chords, printed(section.notes), printed(hook),
            [*printed(placing.directed.voices), *(note.later(lines[-1]) for note in pickup)],
        )  # fmt: skip

    @cached_property
    def section(self) -> SongSection:
        return self.placing.directed.section

    @cached_property
    def seed(self) -> Seed:
        """Chooses the patterns, which stay when the section comes round again."""
        return self.placing.seed / self.section.kind.value / "band"

    @cached_property
    def visit(self) -> Seed:
        """Tells this time round from the others, for the small things that players vary."""
        return self.seed / self.section.id

    @cached_property
    def takes(self) -> dict[str, int]:
        return dict(self.placing.takes)

    @cached_property
    def _picks(self) -> dict[tuple[str, str], float]:
        return {}

    def pick(self, part: str, lane: str) -> float:
        """Give the throw of the dice, from 0 to 1, that picks a part's patterns for the section."""
        if (part, lane) not in self._picks:
            self._picks[part, lane] = (self.seed / part / lane).fraction
        return self._picks[part, lane]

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
    def turn(self) -> int:
        """The tick at which it turns to the next section's key, or else its length."""
        turn = self.placing.directed.turn
        return self.length - (self.section.length - turn.tick if turn else 0)

    @cached_property
    def next_chord(self) -> Chord | None:
        """The first of the section after it."""
        onward = self.placing.onward
        return onward.chord.transposed(-self.fifths) if onward and onward.chord else None

    @cached_property
    def spans(self) -> list[ChordSpan]:
        """The chords as the band plays them, early where it pushes."""
        return spans_of(self.chords, self.pushes, self.length)

    @cached_property
    def walking_spans(self) -> list[ChordSpan]:
        """The chords for a walking bass, which stays on the beat until the tutti."""
        pushes = frozenset(tick for tick in self.pushes if tick - EIGHTH >= self.groove_end)
        return spans_of(self.chords, pushes, self.length)

    def key_at(self, tick: int) -> Key:
        turn = self.placing.directed.turn
        return turn.key.transposed(-self.fifths) if turn and tick >= self.turn else self.key

    def pushed(self, tick: int) -> int:
        """Tell when the band plays a beat: an eighth early if it is one of `pushes`."""
        return tick - EIGHTH if tick in self.pushes else tick

    def chord_at(self, tick: int) -> Chord | None:
        """Find the chord that the band is playing at a tick."""
        found = spans_between(self.spans, tick, tick + 1)
        return found[0].chord if found else None

    def sung(self, start: int, stop: int) -> tuple[int, ...]:
        """Give the pitches that are sung between two ticks, in the key that the band works in."""
        first = max(0, bisect_right(self.bar_lines, start) - 1)
        bars = self._sung_by_bar[first : bisect_left(self.bar_lines, stop)]
        return tuple(sorted({m for bar in bars for a, b, m in bar if a < stop and b > start}))

    @cached_property
    def _sung_by_bar(self) -> list[list[tuple[int, int, int]]]:
        bars: list[list[tuple[int, int, int]]] = [[] for _ in self.meters]
        for start, length, pitch, _ in self.voices:
            first = max(0, bisect_right(self.bar_lines, start) - 1)
            for bar in bars[first : bisect_left(self.bar_lines, start + length)]:
                bar.append((start, start + length, pitch.midi - self.placing.semitones))
        return bars

    @cached_property
    def rubs(self) -> dict[int, list[tuple[int, int]]]:
        """By MIDI note as it sounds: the ticks, in order, between which it would clash."""
        rubs: dict[int, list[tuple[int, int]]] = {}
        for start, length, pitch, _ in sorted(self.voices):
            span = start, start + length
            for midi in clashing_with((pitch.midi,)):
                rubs.setdefault(midi, []).append(span)
        return rubs

    def pitches(self, notes: Voices, chord: Chord) -> Sequence[Pitch]:
        """Name MIDI notes that were worked out over a chord, and move them to where they sound."""
        named = _named(chord, self.key, self.placing.semitones, self.fifths)
        return [named[midi] for midi in notes]

    def swell(self, tick: int) -> float:
        """Tell what a build or a fade multiplies a velocity by at a tick."""
        if self.tutti and self.tutti.kind is Transition.BUILD and tick >= self.tutti.start:
            share = (tick - self.tutti.start) / (self.length - self.tutti.start)
            return _BUILD_FROM + (_BUILD_TO - _BUILD_FROM) * share
        if self.tutti and self.tutti.kind is Ending.FADE:
            first = self.bar_lines[max(0, len(self.meters) - _FADE_BARS)]
            return 1 - (1 - _FADE_TO) * max(0, tick - first) / (self.length - first)
        return 1


def printed_bars(section: SongSection) -> list[int]:
    """Give, for each bar as it is played, which bar of the passage it is."""
    again = {bar + len(bars): len(bars) for bars in section.repeats for bar in bars}
    printed: list[int] = []
    count = 0
    for bar in range(section.bars):
        if bar in again:
            printed.append(printed[bar - again[bar]])
        else:
            printed.append(count)
            count += 1
    return printed


def spans_of(chords: Sequence[ChordChange], pushes: frozenset[int], end: int) -> list[ChordSpan]:
    """Give the chords' ticks, each an eighth early if it changes at one of `pushes`."""
    starts = [c.tick - EIGHTH if c.tick in pushes else c.tick for c in chords]
    edges = zip(starts, [*starts[1:], end], chords, strict=False)
    return [ChordSpan(a, b, change.chord) for a, b, change in edges if change.chord and a < b]


def spans_between(spans: Sequence[ChordSpan], start: int, stop: int) -> Sequence[ChordSpan]:
    """Give those of some spans in order that sound between two ticks."""
    first = bisect_left(spans, (start,))
    if first and spans[first - 1].stop > start:
        first -= 1
    return spans[first : bisect_left(spans, (stop,), first)]


class _Named(dict[int, Pitch]):
    """The pitch that each MIDI note sounds at over one chord, worked out when first wanted."""

    def __init__(self, chord: Chord, key: Key, semitones: int, fifths: int) -> None:
        self._chord, self._key, self._interval = chord, key, (semitones, fifths)
        self._moved = chord.transposed(fifths).readable(), key.transposed(fifths)

    def __missing__(self, midi: int) -> Pitch:
        self[midi] = moved_pitch(self._chord.spell(midi, self._key), *self._interval, *self._moved)
        return self[midi]


_named = lru_cache(512)(_Named)
