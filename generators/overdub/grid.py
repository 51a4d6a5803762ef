"""The places in a bar where a player would put a note, in the demo's own swing."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

from generators.analysis.inference.groove import HeardGroove
from generators.music.meter import Meter
from generators.music.performance import Bar


class Rank(IntEnum):
    """How weak a place in the bar is."""

    DOWNBEAT = 0
    STRONG = 1
    BEAT = 2
    EIGHTH = 3
    SIXTEENTH = 4


class Slot(NamedTuple):
    tick: int
    place: int
    """In sixteenths from the bar line."""
    rank: Rank


def slots_of(bar: Bar, resolution: int, groove: HeardGroove, is_first: bool) -> tuple[Slot, ...]:
    """List a bar's places in order. A short first bar is a pickup: the end of a whole one."""
    origin = bar.end - bar.meter.ticks(resolution) if is_first else bar.start
    swing = 0.5 if bar.meter.counts_short_notes else groove.swing
    pair = 32 // groove.swing_unit
    slots: dict[int, Slot] = {}
    for place, rank in sorted(enumerate(_ranks(bar.meter)), key=lambda item: item[1]):
        sixteenths: float = place
        if place % pair == pair // 2:
            sixteenths += pair * (swing - 0.5)
        elif place % pair and swing != 0.5:
            continue  # nobody plays sixteenths between swung eighths
        tick = origin + round(sixteenths * resolution / 4)
        if bar.start <= tick < bar.end:
            slots.setdefault(tick, Slot(tick, place, rank))
    return tuple(sorted(slots.values())) or (Slot(bar.start, 0, Rank.DOWNBEAT),)


@cache
def _ranks(meter: Meter) -> tuple[Rank, ...]:
    strong = set(meter.strong_beats(resolution=4))
    if meter.unit < 4:
        strong = set(range(0, meter.ticks(4), 8))

    def rank(place: int) -> Rank:
        if place in strong:
            return Rank.STRONG if place else Rank.DOWNBEAT
        if place % 4 == 0 and not meter.counts_short_notes:
            return Rank.BEAT
        return Rank.SIXTEENTH if place % 2 else Rank.EIGHTH

    return tuple(map(rank, range(meter.ticks(4))))
