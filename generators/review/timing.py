"""Where on the band's grid each of the player's notes was meant to be, and how far off it came."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from math import exp, fsum, log
from statistics import median
from typing import NamedTuple

from generators.music.performance import Bar, Performance

_BEAT, _EIGHTH, _SIXTEENTH, _RARE = 1.0, 0.6, 0.25, 0.08
"""How likely a player is to aim at each kind of place. Triplets are among the rare ones."""
_SWUNG_EIGHTHS, _SWUNG_SIXTEENTHS = (0.46, 0.73), (0.23, 0.35)
"""The shares of a beat between which the band's second eighth, and second sixteenth, may fall."""
_SPREAD = 0.022
"""Seconds: how far a good player strays."""
_STRAY = 0.002
"""The odds of a note that is aimed nowhere."""
_LONGEST_LAG, _LAG_STEP = 0.22, 0.01
"""In beats. A player who is later than this all the time is on the next sixteenth."""
_LAG_COST = 12
"""Against each note, for a lag squared: of two readings, the one with less lag is likelier."""
_MOST_STRIKES_TRIED = 200

_Grid = tuple[tuple[float, float], ...]
"""Places, as shares of a beat, each with its likelihood."""
_COMPOUND: _Grid = (
    *((0, _BEAT), (1 / 3, _EIGHTH), (2 / 3, _EIGHTH)),
    *((1 / 6, _SIXTEENTH), (1 / 2, _SIXTEENTH), (5 / 6, _SIXTEENTH)),
)


class Timing(NamedTuple):
    place: int
    """The tick that was aimed at."""
    late: float
    """In seconds, and negative if early."""
    is_usual: bool
    """Whether the place is a beat, or one of the band's eighths or sixteenths."""


class _Beat(NamedTuple):
    """The beat in which a note was struck."""

    start: int
    ticks: int
    seconds: float
    share: float
    """How much of it had passed."""


def timings(performance: Performance, band: Sequence[int], struck: Sequence[int]) -> list[Timing]:
    """Place each tick at which the player struck. `band` is the ticks of the band's notes.

    The player's usual lag is found first, or a late eighth would pass for an early triplet.
    """
    grids = _grids(performance, band)
    beats = [(_beat_at(performance, tick), grids[performance.bar_at(tick)]) for tick in struck]
    tried = beats[:: len(beats) // _MOST_STRIKES_TRIED + 1]

    def merit(lag: float) -> float:
        odds = (exp(_aim(beat, grid, lag)[0]) for beat, grid in tried)
        return fsum(log(_STRAY + each) - _LAG_COST * lag**2 for each in odds)

    steps = round(_LONGEST_LAG / _LAG_STEP)
    lag = max((step * _LAG_STEP for step in range(-steps, steps + 1)), key=merit)
    found = []
    for tick, (beat, grid) in zip(struck, beats, strict=True):
        _, share, likelihood = _aim(beat, grid, lag)
        place = beat.start + share * beat.ticks
        late = performance.seconds_at(tick) - performance.seconds_at(place)
        found.append(Timing(round(place), late, likelihood > _RARE))
    return found


def beat_ticks(performance: Performance, bar: Bar) -> int:
    """Give the length of what a player feels as a beat: a quarter, or in 6/8 a dotted quarter."""
    is_compound = bar.meter.is_compound
    return bar.meter.pulse_ticks(performance.resolution) if is_compound else performance.resolution


def _beat_at(performance: Performance, tick: int) -> _Beat:
    bar = performance.bars[performance.bar_at(tick)]
    ticks = beat_ticks(performance, bar)
    passed = (tick - bar.start) % ticks
    seconds = ticks / performance.resolution * 60 / performance.tempo_at(tick).bpm
    return _Beat(tick - passed, ticks, seconds, passed / ticks)


def _aim(beat: _Beat, grid: _Grid, lag: float) -> tuple[float, float, float]:
    """Find the likeliest place for a note: its log odds, its share of the beat, its likelihood."""
    aims = []
    for share, likelihood in grid:
        nearest = share + round(beat.share - lag - share)
        off = (beat.share - lag - nearest) * beat.seconds / _SPREAD
        aims.append((log(likelihood) - off * off / 2, nearest, likelihood))
    return max(aims)


def _grids(performance: Performance, band: Sequence[int]) -> list[_Grid]:
    """Give each bar's grid. A file does not name its swing, so each section's band is measured."""
    markers = [marker.tick for marker in performance.markers]
    shares: defaultdict[int, list[float]] = defaultdict(list)
    for tick in set(band):
        shares[bisect_right(markers, tick)].append(_beat_at(performance, tick).share)
    usual = _swing([share for each in shares.values() for share in each]) or (0.5, 0.25)
    grids = [_grid(*(_swing(shares[section]) or usual)) for section in range(len(markers) + 1)]
    return [
        _COMPOUND if bar.meter.is_compound else grids[bisect_right(markers, bar.start)]
        for bar in performance.bars
    ]


def _swing(shares: Sequence[float]) -> tuple[float, float] | None:
    """Find where the second eighth and sixteenth fall. None if nothing is played off the beat."""
    eighths = [share for share in shares if _SWUNG_EIGHTHS[0] < share < _SWUNG_EIGHTHS[1]]
    if not eighths:
        return None
    eighth = median(eighths)
    halves = (share % 0.5 for share in shares)
    sixteenths = [half for half in halves if _SWUNG_SIXTEENTHS[0] < half < _SWUNG_SIXTEENTHS[1]]
    is_even = abs(eighth - 0.5) < 0.02
    return eighth, median(sixteenths) if sixteenths and is_even else eighth / 2


def _grid(eighth: float, sixteenth: float) -> _Grid:
    last = eighth + sixteenth * (1 - eighth) / eighth
    usual = ((0.0, _BEAT), (eighth, _EIGHTH), (sixteenth, _SIXTEENTH), (last, _SIXTEENTH))
    # Over any swing, a fast run may be played evenly.
    return (*usual, *((share, _RARE) for share in (1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4)))
