"""Where a demo's bar lines and beats really are."""

from collections import Counter
from collections.abc import Sequence

from generators.meter import Meter
from generators.performance import Bar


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
