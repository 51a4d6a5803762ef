"""A demo's key and chords: heard in the band, proposed for a bare melody, or taken from a chart."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby, pairwise

from generators.analysis.beats import beats_in
from generators.analysis.key import Held, key_of_song, key_of_tune, weights_of
from generators.analysis.naming import chord_named
from generators.analysis.proposal import proposed_chords
from generators.analysis.scales import home_scale, is_near, scales_by_bar
from generators.analysis.triads import Stretch, Triad, triads_of
from generators.music.chart import Chart, places_in_bar
from generators.music.chords import ChordChange, Quality, chord_at
from generators.music.meter import QUARTER
from generators.music.performance import Bar, PlayedNote
from generators.music.pitch import Key


@dataclass(frozen=True)
class Demo:
    """What there is to go by."""

    resolution: int
    bars: Sequence[Bar]
    first_bar: int
    notes: Sequence[PlayedNote]
    melody: Sequence[PlayedNote]
    signed: Key | None
    """The key that the file claims."""


Harmony = tuple[Key, tuple[ChordChange, ...]]


def heard(demo: Demo, key: Key | None, *, has_bassist: bool) -> Harmony:
    beats = beats_in(demo.bars, demo.resolution, demo.notes, demo.melody)
    scales = scales_by_bar(beats)
    home = home_scale(scales)
    at_home = [is_near(scale, home) for scale in scales]
    if key:
        scales = [key.signature * 7 % 12 if scale == home else scale for scale in scales]
    stretches = triads_of(beats, scales, has_bassist=has_bassist)
    key = key or _home_key(demo, stretches, at_home)
    changes = []
    for stretch_beats, triad in stretches:
        for bar, group in groupby(stretch_beats, key=lambda beat: beat.bar):
            part = list(group)
            local = key if at_home[bar] else Key.of(scales[bar])
            changes.append(ChordChange(part[0].start, triad and chord_named(triad, part, local)))
    return key, _tidied(changes)


def proposed(demo: Demo, key: Key | None) -> Harmony:
    """A passage in another key is harmonised as a tune of its own."""
    beats = beats_in(demo.bars, demo.resolution, demo.notes, ())
    scales = scales_by_bar(beats)[demo.first_bar :]
    home = home_scale(scales)
    scales = [home if is_near(scale, home) else scale for scale in scales]
    passages = []
    for scale, run in groupby(range(len(scales)), key=scales.__getitem__):
        bars = [demo.bars[demo.first_bar + index] for index in run]
        first = bisect_right(demo.melody, bars[0].start, key=lambda note: note.end)
        stop = bisect_left(demo.melody, bars[-1].end, key=lambda note: note.start)
        passages.append((scale, bars, demo.melody[first:stop] or demo.melody))
    if not key:
        bars = [bar for scale, bars, _ in passages if scale == home for bar in bars]
        tune = [note for scale, _, notes in passages if scale == home for note in notes]
        key = key_of_tune(tune, bars, demo.resolution, demo.signed)
    changes = []
    for scale, bars, notes in passages:
        local = key if scale == home else key_of_tune(notes, bars, demo.resolution, None)
        changes += proposed_chords(notes, local, bars, demo.resolution)
    return key, _with_rests(changes, demo)


def charted(demo: Demo, key: Key | None, chart: Chart) -> Harmony:
    """The chart goes round and round from the first full bar."""
    changes = []
    for bar, chords in zip(demo.bars[demo.first_bar :], cycle(chart)):
        for place, chord in zip(places_in_bar(len(chords), bar.meter), chords, strict=True):
            if (tick := bar.start + place * demo.resolution // QUARTER) < bar.end:
                changes.append(ChordChange(tick, chord))
    if not key:
        weights, held = weights_of(demo.notes), []
        for change, after in pairwise((*changes, ChordChange(demo.bars[-1].end, None))):
            if (chord := change.chord) and (ticks := after.tick - change.tick):
                quality = Quality.MINOR if "b3" in chord.quality.degrees else Quality.MAJOR
                held.append(Held(Triad(chord.root.pitch_class, quality), ticks))
                for pitch_class in chord.pitch_classes:
                    weights[pitch_class] += ticks
        key = key_of_song(weights, weights_of(demo.melody), held, demo.signed)
    return key, _with_rests(changes, demo) if demo.notes else _tidied(changes)


def _home_key(demo: Demo, stretches: Sequence[Stretch], at_home: Sequence[bool]) -> Key:
    """Bars in another key are left out, or they would pull towards one between the two."""
    starts = [bar.start for bar in demo.bars]

    def home(notes: Iterable[PlayedNote]) -> list[PlayedNote]:
        return [note for note in notes if at_home[bisect_right(starts, note.start) - 1]]

    chords = [
        Held(triad, beats[-1].end - beats[0].start)
        for beats, triad in stretches
        if triad and at_home[beats[0].bar]
    ]
    weights, tune = weights_of(home(demo.notes)), weights_of(home(demo.melody))
    return key_of_song(weights, tune, chords, demo.signed)


def _with_rests(changes: Sequence[ChordChange], demo: Demo) -> tuple[ChordChange, ...]:
    """No chord in a bar in which nothing sounds."""
    beats = beats_in(demo.bars, demo.resolution, demo.notes, ())
    sounding = {beat.bar for beat in beats if any(beat.weights)}
    starts = [bar.start for bar in demo.bars]
    return _tidied(
        ChordChange(
            tick, chord_at(changes, tick) if bisect_right(starts, tick) - 1 in sounding else None
        )
        for tick in sorted({*starts, *(change.tick for change in changes)})
    )


def _tidied(changes: Iterable[ChordChange]) -> tuple[ChordChange, ...]:
    """One change at tick 0, and after it only those that change something."""
    by_tick = {0: None} | {change.tick: change.chord for change in changes}
    runs = groupby(by_tick.items(), key=lambda item: item[1])
    return tuple(ChordChange(*next(run)) for _, run in runs)
