"""From notes as they were played to notes as they are written: swing and touch, undone.

Every tick here is a score's, with QUARTER to a quarter note.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import fsum, inf
from typing import NamedTuple

from generators.harmony.search import cheapest
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH, Meter
from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.music.score import STRAIGHT, Score, Swing
from generators.perform.feel import held, swung

_TRIPLET = QUARTER // 3
_RARITY = {QUARTER: 0.0, EIGHTH: 0.3, SIXTEENTH: 1.5, _TRIPLET: 1.8, 60: 4.5, 80: 5.0}
"""How much less likely than a beat a place is, by the longest note value that leads to it."""
_MIXED = 2.5
"""Against a triplet beside an even note between the beats."""
_LAST_OF_THREE = 2.6
"""The last note of a triplet sounds like a swung eighth, and is one unless it has company."""
_MACHINE, _HAND = 6, 28
"""Ticks by which a program's notes, even if humanised, and a player's usually miss their place."""
_FAR = 4.0
"""No note counts for more than this against a swing: it may be a flam or a strum."""
_SWINGS = (
    *(Swing(percent / 100, unit) for unit in (EIGHTH, SIXTEENTH) for percent in range(52, 73)),
    Swing(2 / 3, EIGHTH),
    Swing(2 / 3, SIXTEENTH),
)
_SURELY_SWUNG = 0.9
"""A swing has to bring the cost of the notes down to this share of playing them straight."""
_FEWEST_SWUNG, _BARS_FOR_EACH = 3, 4
"""Swing is a habit. It takes this many notes between the beats, and one for so many bars."""
_NEARLY_ALL = 0.8
_CANDIDATES = 6  # on either side of a note
_BREATH = 150
"""Ticks. A shorter gap is only a finger lifting, and no rest."""


class GridPoint(NamedTuple):
    played: int
    written: int
    rarity: float
    is_triplet: bool


class Grid:
    """Where notes may start and end in some bars, and where a swing makes those places fall."""

    def __init__(self, meters: Sequence[Meter], swing: Swing, spread: float) -> None:
        self.swing, self._spread = swing, spread
        by_meter = {meter: _places(meter, swing) for meter in dict.fromkeys(meters)}
        self._places: list[GridPoint] = []
        line = 0
        for meter in meters:
            self._places += (
                place._replace(played=line + place.played, written=line + place.written)
                for place in by_meter[meter]
            )
            line += meter.ticks()
        self._places.append(GridPoint(line, line, 0, False))
        self._played = [place.played for place in self._places]

    @classmethod
    def of(
        cls, meters: Sequence[Meter], parts: Sequence[Sequence[int]], line: Sequence[int]
    ) -> Grid:
        """Find the swing from each part's note starts, and from a `line`'s how exact it is."""
        score = Score("", Key.of(0), 0, tuple(meters), ())
        onsets = [tick for part in parts for tick in part]
        phases: Counter[int] = Counter()
        off_beats = set()
        for part in parts:
            triplets = _in_triplets(part)
            for tick in part:
                bar = min(bisect_right(score.bar_lines, tick), len(meters)) - 1
                if tick not in triplets and not meters[bar].counts_short_notes:
                    phase = (tick - score.bar_lines[bar]) % QUARTER
                    phases[phase] += 1
                    if _is_between_beats(phase):
                        off_beats.add(tick // EIGHTH)
        if len(off_beats) < max(_FEWEST_SWUNG, len(meters) / _BARS_FOR_EACH):
            phases.clear()
        fits = {}
        for spread in (_MACHINE, _HAND):
            costs = {swing: _misfit(phases, swing, spread) for swing in (STRAIGHT, *_SWINGS)}
            best = min(costs, key=costs.__getitem__)
            fits[spread] = best if costs[best] < _SURELY_SWUNG * costs[STRAIGHT] else STRAIGHT
        exact = cls(meters, fits[_MACHINE], _MACHINE)
        swing = fits[_MACHINE if exact._is_kept_to(onsets) else _HAND]
        return (
            exact if swing == exact.swing and exact._is_kept_to(line) else cls(meters, swing, _HAND)
        )

    @classmethod
    def for_a_hand(cls, meters: Sequence[Meter], swing: Swing) -> Grid:
        """Give the grid of a player over a band whose swing is known."""
        return cls(meters, swing, _HAND)

    def nearest(self, tick: int) -> int:
        """Give the written tick that a single played one most likely stands for."""
        choices = self._choices(tick)
        return min(choices, key=choices.__getitem__).written

    def written(self, line: Sequence[PlayedNote]) -> list[PlayedNote]:
        """Give a line's notes, in order, with their written starts and ends.

        A note that finds no place of its own, such as a grace note, is left out.
        """

        def move(_step: int, _before: GridPoint | None, last: GridPoint, new: GridPoint) -> float:
            if new.written <= last.written:
                return 2 * max(_RARITY.values()) if new == last else inf
            are_between = new.written % QUARTER and last.written % QUARTER
            is_near = new.played - last.played <= 2 * _TRIPLET
            return _MIXED if are_between and is_near and new.is_triplet != last.is_triplet else 0

        starts = cheapest([self._choices(note.start) for note in line], move)
        placed = [
            (note, start, following)
            for note, start, following in zip(
                line, starts, (*starts[1:], self._places[-1]), strict=False
            )
            if following.written > start.written
        ]
        exact = [self._exact_end(start, note.end, following) for note, start, following in placed]
        usual = sum(end is not None and end.rarity <= _LAST_OF_THREE for end in exact)
        if self._spread != _MACHINE or usual < _NEARLY_ALL * len(placed):
            exact = [None] * len(placed)  # where lengths are free, a fit is only chance
        return [
            note._replace(
                start=start.written, end=(end or self._end(start, note.end, following)).written
            )
            for (note, start, following), end in zip(placed, exact, strict=True)
        ]

    def _choices(self, tick: int) -> dict[GridPoint, float]:
        index = bisect_left(self._played, tick)
        near = self._places[max(0, index - _CANDIDATES) : index + _CANDIDATES]
        return {place: _cost(place, tick, self._spread) for place in near}

    def _ends_near(self, start: GridPoint, end: int, following: GridPoint) -> list[GridPoint]:
        first, stop = (bisect_left(self._played, t) for t in (end - QUARTER, end + QUARTER))
        return [
            p for p in self._places[first:stop] if start.written < p.written <= following.written
        ]

    def _exact_end(self, start: GridPoint, end: int, following: GridPoint) -> GridPoint | None:
        """Our band lets each note go a little early, by a rule that can be run backwards."""
        near = self._ends_near(start, end, following)
        ours = [p for p in near if abs(start.played + held(p.played - start.played) - end) <= 1]
        fitting = ours or [place for place in near if place.played == end]
        return min(fitting, key=lambda p: (p != following, _rarity_after(start, p)), default=None)

    def _end(self, start: GridPoint, end: int, following: GridPoint) -> GridPoint:
        """A note lasts to the next one unless a rest is plain, and then ends on a plain place."""
        gap, wait = following.played - end, following.played - start.played
        if wait <= EIGHTH or gap < _BREATH:
            return following
        near = [
            place
            for place in self._ends_near(start, end, following)
            if place.written % (_TRIPLET if start.is_triplet else SIXTEENTH) == 0
        ]
        meant = end + SIXTEENTH / 2
        return min(
            near, key=lambda p: abs(p.played - meant) / (2 * _HAND) + p.rarity, default=following
        )

    def _is_kept_to(self, onsets: Sequence[int]) -> bool:
        """Whether nearly every note is on a sixteenth or a triplet, as only a program has them."""
        usual = [p.played for p in self._places if p.rarity <= _RARITY[_TRIPLET]]
        hits = [
            bisect_left(usual, tick - 2 * _MACHINE) < bisect_right(usual, tick + 2 * _MACHINE)
            for tick in onsets
        ]
        return sum(hits) >= _NEARLY_ALL * len(hits)


def _places(meter: Meter, swing: Swing) -> list[GridPoint]:
    """In one bar, in the order in which they are played."""
    score = Score("", Key.of(0), 0, (meter,), (), swing=swing)
    rarities = dict(_RARITY)
    if meter.counts_short_notes:
        rarities = {EIGHTH: 0.0, SIXTEENTH: 1.5, 60: 4.5, 80: 5.0}
    elif swing.unit == EIGHTH and swing != STRAIGHT:  # swung eighths lead to triplets
        rarities[SIXTEENTH], rarities[_TRIPLET] = _RARITY[_TRIPLET], _RARITY[SIXTEENTH]
    places: dict[int, GridPoint] = {}
    for step, rarity in sorted(rarities.items(), key=lambda item: item[1]):
        for tick in range(0, meter.ticks(), step):
            places.setdefault(tick, GridPoint(swung(score, tick), tick, rarity, tick % 60 > 0))
    if swing.unit == EIGHTH and swing != STRAIGHT and not meter.counts_short_notes:
        for tick in range(2 * _TRIPLET, meter.ticks(), QUARTER):
            places[tick] = places[tick]._replace(rarity=_LAST_OF_THREE)
    return sorted(places.values())


def _in_triplets(starts: Sequence[int]) -> set[int]:
    """The second and third notes of a part's triplets, of any value. They say nothing of swing."""
    ticks, found = sorted(set(starts)), set()
    for second, third in pairwise(ticks):
        for step in (_TRIPLET // 2, _TRIPLET, 2 * _TRIPLET, 4 * _TRIPLET):
            beat = min(3 * step, QUARTER)
            first = round((second - step) / beat) * beat
            if max(abs(second - first - step), abs(third - first - 2 * step)) <= min(
                _HAND, step / 6
            ):
                found |= {second, third}
    return found


def _is_between_beats(phase: int) -> bool:
    return SIXTEENTH / 2 < phase < QUARTER - SIXTEENTH / 2


def _cost(place: GridPoint, tick: int, spread: float) -> float:
    return ((tick - place.played) / spread) ** 2 / 2 + place.rarity


def _rarity_after(start: GridPoint, end: GridPoint) -> float:
    is_mixed = end.written % QUARTER and start.is_triplet != end.is_triplet
    return end.rarity + _MIXED if is_mixed else end.rarity


def _misfit(phases: Counter[int], swing: Swing, spread: float) -> float:
    """How unlikely these places in a beat are, under a swing."""
    places = [p for p in _places(Meter(1, 4), swing) if p.rarity <= _RARITY[_TRIPLET]]
    places.append(GridPoint(QUARTER, QUARTER, 0, False))
    return fsum(
        count * min(_FAR, *(_cost(place, phase, spread) for place in places))
        for phase, count in phases.items()
        if _is_between_beats(phase)
    )
