"""A performance's bars as a song can have them, and its ticks as a score counts them."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import ceil

from generators.analysis.inference.bars import has_pickup
from generators.music.meter import METERS, QUARTER, Meter
from generators.music.performance import Bar

_SHORTEST, _USUAL, _LONGEST = 2, 4, 7  # quarters in a bar


class Barring:
    """Bars in the meters that the band plays. A pickup becomes a whole bar that starts with rests.

    A piece in 5/8 or 3/8 is written in quarters at twice the tempo, 2/2 as 4/4, and a long bar as
    several. A stray bar that no meter fits, such as 7/8 among 4/4, gets a rest at its end.
    """

    def __init__(self, bars: Sequence[Bar], resolution: int) -> None:
        usual = Counter(bar.meter for bar in bars).most_common(1)[0][0]
        self.stretch = usual.unit // 4 if usual.counts_short_notes and usual not in METERS else 1
        """How many times longer every note is written, and so how much quicker the tempo is."""
        self._scale = Fraction(QUARTER * self.stretch, resolution)
        self.meters: list[Meter] = []
        self.first_of: list[int] = []
        """For each of the performance's bars, the index of the one that it starts."""
        self.filled_out = 0
        """How many bars were made longer."""
        self._starts = [bar.start for bar in bars]
        self._moves: list[Fraction] = []
        line = 0
        for index, bar in enumerate(bars):
            is_pickup = index == 0 and has_pickup(bars, resolution)
            ticks = (
                bar.meter.ticks(resolution) if is_pickup else bar.end - bar.start
            ) * self._scale
            meters = _playable(bar.meter, ticks)
            length = sum(meter.ticks() for meter in meters)
            self.filled_out += length > ticks + 1
            anchor = (line + length, bar.end) if is_pickup else (line, bar.start)
            self._moves.append(anchor[0] - anchor[1] * self._scale)
            self.first_of.append(len(self.meters))
            self.meters += meters
            line += length
        self.lines = [0, *accumulate(meter.ticks() for meter in self.meters)]
        """The score's tick at which each bar starts, and then the end of the last one."""

    def tick(self, played: int) -> int:
        """Convert a tick of the performance to one of the score."""
        bar = max(0, bisect_right(self._starts, played) - 1)
        return round(self._moves[bar] + played * self._scale)

    def bar_at(self, tick: int) -> int:
        """Give the index of the bar that holds a tick of the score."""
        return min(max(0, bisect_right(self.lines, tick) - 1), len(self.meters) - 1)

    def nearest_line(self, tick: int) -> int:
        """Give the index of the bar line that is nearest to a tick of the score."""
        bar = self.bar_at(tick)
        return bar + (2 * tick > self.lines[bar] + self.lines[bar + 1])


def _playable(meter: Meter, ticks: Fraction) -> list[Meter]:
    if meter in METERS and meter.ticks() == round(ticks):
        return [meter]
    quarters, meters = max(_SHORTEST, ceil(round(ticks) / QUARTER)), []
    while quarters > _LONGEST:
        meters.append(Meter(_USUAL))
        quarters -= _USUAL
    return [*meters, Meter(quarters)]
