"""What is still to do on a hook: the pairs of eighths to make, and the notes that a trend needs."""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from companion.games.notebook.cards import FACES
from companion.games.notebook.settings import LINES
from companion.games.notebook.sheet import EIGHTH, FITS, HALF, MEASURES, NOTE_POINTS, QUARTER, WHOLE

_REMEMBERED = 20_000  # hooks: more than a game's look-ahead meets
_EDITS_TO_QUARTER = {WHOLE: 2, HALF: 1, QUARTER: 0}
_LINE_SHARE = 0.22  # of the deck's cards, about this many fit any one line


class PairPlan(NamedTuple):
    measures: tuple[int, ...]
    """Those to become eighths, from 1."""
    steps: int
    """The edits and beams that it takes."""
    demand: tuple[int, ...]
    """Those steps by line, as far as their notes are written."""
    waiting: float
    """The turns to expect in which neither card can take one of those steps."""
    points: int
    """For all eight notes once it is done, with the others as they stand."""
    halves: int
    """Outside the pairs. Each takes a spare edit at no cost."""
    wholes: int
    """Outside the pairs. Each takes two spare edits, for 40 points."""


class TrendPlan(NamedTuple):
    short: int
    """The notes that the hook lacks to fit the trend."""
    gaps: tuple[int, ...]
    """The lines without a note."""
    spare: int
    """The measures left over once both are made good; negative if they cannot be."""


@lru_cache(_REMEMBERED)
def pair_plans(lines: tuple[int, ...], lengths: tuple[int, ...]) -> tuple[PairPlan, ...]:
    """The quickest way to two pairs, to one and to none. A released song has no room for three."""
    return tuple(
        min((_plan(lines, lengths, starts) for starts in choices), key=lambda plan: plan.waiting)
        for choices in _quickest_pairs(lengths)
    )


@lru_cache(_REMEMBERED)
def trend_plans(lines: tuple[int, ...], every_line: bool) -> tuple[TrendPlan, ...]:
    """Work out what the hook still needs to follow each of the trends J, Q and K."""
    gaps = tuple(line for line in LINES if line not in lines) if every_line else ()
    plans = []
    for fit in (FITS[face] for face in FACES):
        short = max(0, fit.notes - sum(line in fit.lines for line in lines))
        inside = sum(line in fit.lines for line in gaps)
        needed = max(short, inside) + len(gaps) - inside
        plans.append(TrendPlan(short, gaps, MEASURES - len(lines) - needed))
    return tuple(plans)


@lru_cache(_REMEMBERED)
def _quickest_pairs(lengths: tuple[int, ...]) -> list[list[tuple[int, ...]]]:
    """For each number of pairs still to make, most first, where they could start (from 0)."""
    full = lengths + (WHOLE,) * (MEASURES - len(lengths))
    edits = {
        start: _EDITS_TO_QUARTER[full[start]] + _EDITS_TO_QUARTER[full[start + 1]]
        for start in range(MEASURES - 1)
        if EIGHTH not in full[start : start + 2]
    }
    quickest = []
    for count in range(max(0, 2 - full.count(EIGHTH) // 2), -1, -1):
        costs = {
            starts: sum(edits[start] for start in starts)
            for starts in combinations(edits, count)
            if count < 2 or starts[1] - starts[0] > 1
        }
        least = min(costs.values())
        quickest.append([starts for starts, cost in costs.items() if cost == least][:3])
    return quickest


def _plan(lines: tuple[int, ...], lengths: tuple[int, ...], starts: tuple[int, ...]) -> PairPlan:
    full = [*lengths, *(WHOLE,) * (MEASURES - len(lengths))]
    demand = [0] * len(LINES)
    steps = len(starts)
    measures: tuple[int, ...] = ()
    for start in starts:
        measures += (start + 1, start + 2)
        for index in (start, start + 1):
            steps += _EDITS_TO_QUARTER[full[index]]
            if index < len(lines):
                demand[lines[index] - 1] += _EDITS_TO_QUARTER[full[index]]
            full[index] = EIGHTH
    for start in starts:
        if pair := lines[start : start + 2]:  # a card for either line can beam
            demand[min(pair, key=lambda line: demand[line - 1]) - 1] += 1
    waiting = _waiting(tuple(sorted(demand)))
    points = sum(NOTE_POINTS[length] for length in full)
    halves, wholes = full.count(HALF), full.count(WHOLE)
    return PairPlan(measures, steps, tuple(demand), waiting, points, halves, wholes)


@cache
def _waiting(demand: tuple[int, ...]) -> float:
    """The idle turns to expect, if each turn serves the neediest line that a card fits."""
    if not any(demand):
        return 0.0
    unserved, later, share = 1.0, 0.0, 0.0
    for index in reversed(range(len(demand))):
        if demand[index]:
            share = min(1.0, share + _LINE_SHARE)
            rest = (*demand[:index], demand[index] - 1, *demand[index + 1 :])
            later += (unserved - (1 - share) ** 2) * _waiting(tuple(sorted(rest)))
            unserved = (1 - share) ** 2
    return (unserved + later) / (1 - unserved)
