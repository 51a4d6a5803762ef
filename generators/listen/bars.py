"""Where a demo's bar lines and beats really are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from generators.listen.players import Player
from generators.meter import Meter
from generators.performance import Bar, MeterChange, Performance

_FEWEST_BARS = 4
"""With less music than this, the file's own bar lines are the best guess."""
_CLEARLY_BETTER = 1.5
"""The file's bar lines stand unless others carry this much more weight."""
_OTHER_STRONG_BEATS, _OTHER_BEATS = 0.5, 0.25  # beside the downbeat


def real_bars(performance: Performance, players: Sequence[Player]) -> tuple[Bar, ...]:
    """The bars up to the last note. A pickup is a first bar that is shorter than its meter."""
    beat, meters = performance.resolution, performance.meters
    meters = tuple(new for old, new in pairwise((None, *meters)) if not _restates(old, new, beat))
    first = meters[0].meter
    if len(meters) == 1:
        if pickup := _unmarked_pickup(players, first, beat):
            meters = (meters[0], MeterChange(pickup, first))
    elif meters[1].tick <= first.ticks(beat) < meters[1].meter.ticks(beat):
        # Notation programs write a pickup as one short bar in a meter of its own.
        meters = (MeterChange(0, meters[1].meter), *meters[1:])
    # A last note that rings a little over the bar line makes no new bar.
    end = max(max(note.start + 1, note.end - beat // 2) for p in players for note in p.notes)
    bars = replace(performance, meters=meters, length=end).bars
    return tuple(bar for bar in bars if bar.start < end)


def first_full_bar(bars: Sequence[Bar], first_note: int, resolution: int) -> int:
    """The index of the bar in which a chart starts: after any silence, count-in and pickup."""
    for index, bar in enumerate(bars):
        is_pickup = index == 0 and has_pickup(bars, resolution)
        if first_note < (bar.start + bar.end - resolution / 4) / 2 and not is_pickup:
            return index
    return len(bars) - 1


def has_pickup(bars: Sequence[Bar], resolution: int) -> bool:
    return len(bars) > 1 and bars[0].end < bars[0].meter.ticks(resolution)


def main_meter(bars: Sequence[Bar]) -> Meter:
    ticks: Counter[Meter] = Counter()
    for bar in bars:
        ticks[bar.meter] += bar.end - bar.start
    return ticks.most_common(1)[0][0]


def beats_of(bar: Bar, resolution: int) -> list[int]:
    """The ticks that a foot taps: quarters, or in 6/8 and 7/8 each group of eighths."""
    if bar.meter.unit > 4:
        places: Sequence[int] = bar.meter.strong_beats(resolution)
    else:
        places = range(0, bar.meter.ticks(resolution), resolution)
    return sorted({bar.start + place for place in places if bar.start + place < bar.end})


def _restates(old: MeterChange | None, new: MeterChange, resolution: int) -> bool:
    if old is None or old.meter != new.meter:
        return False
    return (new.tick - old.tick) % old.meter.ticks(resolution) == 0


def _unmarked_pickup(players: Sequence[Player], meter: Meter, resolution: int) -> int:
    """The length of an upbeat that was put at the very start of the file, or 0.

    Long notes, and above all long low ones, start on strong beats.
    """
    size, eighth = meter.ticks(resolution), resolution / 2
    starts = [note.start for player in players for note in player.notes]
    if min(starts) > eighth / 2 or max(starts) < _FEWEST_BARS * size or size % eighth:
        return 0
    places = round(size / eighth)
    weights = [0.0] * places
    for player in players:
        if player.is_pitched:
            for note in player.notes:
                place = round(note.start / eighth)
                if abs(note.start - place * eighth) <= eighth / 4:
                    depth = 2 ** ((60 - note.pitch) / 24)
                    weights[place % places] += min(note.end - note.start, size) * depth
    stress = dict.fromkeys(beats_of(Bar(0, size, meter), resolution), _OTHER_BEATS)
    stress |= dict.fromkeys(meter.strong_beats(resolution), _OTHER_STRONG_BEATS) | {0: 1.0}

    def weight(shift: int) -> float:
        return sum(s * weights[(shift + round(at / eighth)) % places] for at, s in stress.items())

    best = max(range(places), key=weight)
    return round(best * eighth) if weight(best) > _CLEARLY_BETTER * weight(0) else 0
