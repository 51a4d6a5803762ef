"""Where a demo's bar lines and beats really are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from generators.analysis.corrections import FirstBar
from generators.analysis.evidence.tracks import TrackNotes
from generators.analysis.inference.downbeats import (
    harmonies_of,
    meter_heard,
    stresses_of,
    upbeat_heard,
    upbeat_played,
)
from generators.music.meter import Meter
from generators.music.performance import Bar, MeterChange, Performance


def real_bars(
    performance: Performance,
    tracks: Sequence[TrackNotes],
    *,
    bare: bool,
    meter: Meter | None = None,
    first_bar: int | None = None,
) -> tuple[Bar, ...]:
    """Find the bars up to the last note. A pickup is a first bar shorter than its meter.

    `meter` replaces all of the file's meters, and `first_bar` is a tick that has to be a bar line.
    """
    beat, meters = performance.resolution, performance.meters
    meters = (meters[0], *(new for old, new in pairwise(meters) if not _restates(old, new, beat)))
    first = meters[0].meter
    if len(meters) > 1 and meters[1].tick <= first.ticks(beat) < meters[1].meter.ticks(beat):
        # Notation programs write a pickup as one short bar in a meter of its own.
        first = meter or meters[1].meter
        meters = (
            MeterChange(0, first),
            MeterChange(meters[1].tick, first),
            *(() if meter else meters[2:]),
        )
    elif meter or len(meters) == 1:
        meters = _as_heard(meter or first, tracks, beat, bare=bare, is_sure=meter is not None)
        first = meters[0].meter
    if first_bar is not None:
        later = (new for old, new in pairwise(meters) if new.meter != old.meter)
        lines = sorted({0, first_bar % first.ticks(beat), first_bar})
        meters = (
            *(MeterChange(tick, first) for tick in lines),
            *(change for change in later if change.tick > first_bar),
        )
    # A last note that rings a little over the bar line makes no new bar.
    end = max(max(note.start + 1, note.end - beat // 2) for t in tracks for note in t.notes)
    bars = replace(performance, meters=meters, length=end).bars
    return tuple(bar for bar in bars if bar.start < end)


def tick_of(first_bar: FirstBar, performance: Performance, meter: Meter | None) -> int:
    """Convert a typed place to a tick. A time goes to the nearest sixteenth note."""
    if first_bar.is_seconds:
        sixteenths = round(performance.tick_at(first_bar.value) * 4 / performance.resolution)
        return sixteenths * performance.resolution // 4
    beat = (meter or performance.meters[0].meter).beat_ticks(performance.resolution)
    return round((first_bar.value - 1) * beat)


def first_full_bar(bars: Sequence[Bar], first_note: int, resolution: int) -> int:
    """Find the index of the bar in which a chart starts: after any silence, count-in and pickup."""
    for index, bar in enumerate(bars):
        is_pickup = index == 0 and has_pickup(bars, resolution)
        if first_note < (bar.start + bar.end - resolution / 4) / 2 and not is_pickup:
            return index
    return len(bars) - 1


def has_pickup(bars: Sequence[Bar], resolution: int) -> bool:
    """Say whether the first bar is shorter than its meter."""
    return len(bars) > 1 and bars[0].end < bars[0].meter.ticks(resolution)


def main_meter(bars: Sequence[Bar]) -> Meter:
    """Give the meter that holds for the most ticks."""
    ticks: Counter[Meter] = Counter()
    for bar in bars:
        ticks[bar.meter] += bar.end - bar.start
    return ticks.most_common(1)[0][0]


def _restates(old: MeterChange, new: MeterChange, resolution: int) -> bool:
    if old.meter != new.meter:
        return False
    return (new.tick - old.tick) % old.meter.ticks(resolution) == 0


def _as_heard(
    meter: Meter, tracks: Sequence[TrackNotes], resolution: int, *, bare: bool, is_sure: bool
) -> tuple[MeterChange, ...]:
    """A file with one meter may never have been given one, and may start on its upbeat."""
    if not any(track.is_pitched for track in tracks):  # a kick alone falls on off-beats too often
        return (MeterChange(0, meter),)
    stresses = stresses_of(tracks, resolution)
    harmonies = {} if bare else harmonies_of(tracks, resolution)
    if meter == Meter() and not is_sure:
        meter = meter_heard(stresses, harmonies)
    starts_at_once = min(track.notes[0].start for track in tracks) <= resolution / 4
    eighths = 0
    if starts_at_once:
        eighths = upbeat_played(tracks, harmonies, meter, resolution)
        eighths = eighths or upbeat_heard(stresses, harmonies, meter, bare=bare)
    return tuple(MeterChange(tick, meter) for tick in sorted({0, eighths * resolution // 2}))
