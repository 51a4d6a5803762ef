"""Beats that were found in seconds, as a tempo map on which they fall on whole ticks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, gcd

from generators.music.chords import ChordChange
from generators.music.meter import QUARTER, Meter
from generators.music.performance import (
    Bar,
    Event,
    Marker,
    MeterChange,
    Performance,
    TempoChange,
    Track,
)

BAR_ONE = "Bar 1"
"""The marker at the end of a part's opening silence."""

_AT_ONCE = 0.025
"""Seconds. A first beat this near the start is on it: no DAW takes the tempo of a shorter wait."""
_NEARLY_A_BEAT = 0.7


@dataclass(frozen=True)
class FoundBeats:
    """The beats of a demo that has no click, from the music's first to its last."""

    seconds: tuple[float, ...]
    """At least two."""
    downbeats: tuple[int, ...]
    """The indexes of those that start a bar. The first starts bar 1."""
    meter: Meter
    beat_chance: float = 1.0
    bar_chance: float = 1.0
    """From 0 to 1: how likely the beats are to be right, and the bar lines."""

    def tempo_map(self, title: str, seconds: float, resolution: int = QUARTER) -> Performance:
        """Make a performance with no tracks, whose tick 0 is time 0 and which lasts `seconds`.

        The wait for the first beat is filled with beats at about the same tempo. A first bar that
        is not whole gets a meter of its own, so that a DAW's bar lines fall on the music's.
        """
        step, lead = beat_ticks(self.meter, resolution), self._lead(resolution)
        points = [(lead + n * step, time) for n, time in enumerate(self.seconds)]
        points[: not lead] = [(0, 0.0)]
        tempos = tuple(
            TempoChange(tick, round((later - time) / (next_tick - tick) * resolution * 1e6))
            for (tick, time), (next_tick, later) in pairwise(points)
        )
        lines = [lead + n * step for n in self.downbeats]
        meters: list[MeterChange] = []
        whole = self.meter.ticks(resolution)
        edges = [*sorted({0, lines[0] % whole}), *lines, lines[-1] + whole]
        for start, end in pairwise(edges):
            is_whole = end - start == whole or (end == lines[0] and (end - start) % whole == 0)
            meter = self.meter if is_whole else self._meter_of(end - start, resolution)
            if end > start and (not meters or meters[-1].meter != meter):
                meters.append(MeterChange(start, meter))
        markers = (Marker(lines[0], BAR_ONE),) if lines[0] else ()
        empty = Performance(title, resolution, 0, tempos, tuple(meters), (), markers=markers)
        return replace(empty, length=max(ceil(empty.tick_at(seconds)), points[-1][0] + 1))

    def ticks(self, resolution: int = QUARTER) -> range:
        """Return each beat's tick in the tempo map."""
        step, lead = beat_ticks(self.meter, resolution), self._lead(resolution)
        return range(lead, lead + step * len(self.seconds), step)

    def bars(self, tempo_map: Performance) -> tuple[Bar, ...]:
        """Return the bars up to the last beat, with a short first one as a pickup."""
        last = self.ticks(tempo_map.resolution)[-1]
        first, *others = (bar for bar in tempo_map.bars if bar.start <= last)
        return first._replace(meter=self.meter), *others

    def _lead(self, resolution: int) -> int:
        """The first beat's tick: whole beats if the wait is long enough, or else sixteenths."""
        wait, step = self.seconds[0], beat_ticks(self.meter, resolution)
        beats, sixteenth = wait / (self.seconds[1] - wait), resolution // 4
        if beats >= _NEARLY_A_BEAT:
            return round(beats) * step
        return 0 if wait < _AT_ONCE else max(1, round(beats * step / sixteenth)) * sixteenth

    def _meter_of(self, ticks: int, resolution: int) -> Meter:
        beat = gcd(ticks, self.meter.beat_ticks(resolution))
        return Meter(ticks // beat, 4 * resolution // beat)


def beat_ticks(meter: Meter, resolution: int = QUARTER) -> int:
    """Return the length of the beat that is tracked: a quarter, or in 6/8 a dotted one."""
    return meter.pulse_ticks(resolution) if meter.counts_short_notes else resolution


def _moved_tick(tick: int, old: Performance, new: Performance) -> int:
    """Return the tick of `new` that comes at the same second as a tick of `old`."""
    return round(new.tick_at(old.seconds_at(tick)))


def moved_track(track: Track, old: Performance, new: Performance) -> Track:
    """Put a track on another tempo map, where it sounds just the same."""
    events = (Event(_moved_tick(tick, old, new), message) for tick, message in track.events)
    return replace(track, events=tuple(events))


def moved_chords(
    chords: tuple[ChordChange, ...], old: Performance, new: Performance
) -> tuple[ChordChange, ...]:
    """Put chords on another tempo map, where they come at the same seconds."""
    return tuple(ChordChange(_moved_tick(change.tick, old, new), change.chord) for change in chords)


def retimed(performance: Performance, tempo_map: Performance) -> Performance:
    """Put a performance on another tempo map, with that map's bars. It sounds just the same."""
    tracks = tuple(moved_track(track, performance, tempo_map) for track in performance.tracks)
    markers = (
        Marker(_moved_tick(t, performance, tempo_map), name) for t, name in performance.markers
    )
    lyrics = (
        lyric._replace(tick=_moved_tick(lyric.tick, performance, tempo_map))
        for lyric in performance.lyrics
    )
    length = max(tempo_map.length, _moved_tick(performance.length, performance, tempo_map))
    return replace(
        tempo_map,
        title=performance.title,
        length=length,
        tracks=tracks,
        key=performance.key,
        markers=tuple(markers),
        lyrics=tuple(lyrics),
    )
