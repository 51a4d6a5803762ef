"""Choosing a run of notes or voicings as a whole, so that each leads well to the next."""

from collections.abc import Callable, Mapping, Sequence
from math import fsum
from typing import TypeVar

T = TypeVar("T")

_KEPT = 8
"""The best paths so far that are followed further."""


def cheapest(
    choices: Sequence[Mapping[T, float]], move: Callable[[int, T | None, T, T], float]
) -> list[T]:
    """Make one choice for each step, given what each costs by itself (a Viterbi search).

    `move(step, before, last, new)` is the cost of going from `last` to `new` at a step, where
    `before` came before `last`.
    """
    if not choices:
        return []
    costs = dict(choices[0])
    trail: list[dict[T, T]] = [{}]
    for step in range(1, len(choices)):
        best = [(cost, trail[-1].get(last), last) for last, cost in costs.items()]
        best = sorted(best, key=lambda path: path[0])[:_KEPT]
        costs, came_from = {}, {}
        for new, own in choices[step].items():
            totals = [cost + move(step, before, last, new) for cost, before, last in best]
            costs[new] = own + min(totals)
            came_from[new] = best[totals.index(min(totals))][2]
        trail.append(came_from)
    path = [min(costs, key=costs.__getitem__)]
    for came_from in reversed(trail[1:]):
        path.append(came_from[path[-1]])
    return path[::-1]


def as_shares(weights: Sequence[float], least_total: float = 0) -> list[float]:
    """Scale weights to add up to 1, or to less if they come to less than `least_total`."""
    total = max(fsum(weights), least_total) or 1
    return [weight / total for weight in weights]
