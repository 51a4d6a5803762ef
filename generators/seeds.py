"""Repeatable choices. Each has its own name, so making one never disturbs another."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import accumulate
from random import Random
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Seed:
    """`seed / "chorus" / "bass"` is a seed of its own, the same on every machine."""

    path: str

    def __truediv__(self, name: object) -> Seed:
        return Seed(f"{self.path}/{name}")

    @property
    def fraction(self) -> float:
        """From 0 up to 1."""
        return int.from_bytes(blake2b(self.path.encode(), digest_size=6).digest()) / 2**48

    def pick(self, choices: Sequence[T], take: int = 1) -> T:
        """One of the choices. Each further take is the next one, so it always differs."""
        return choices[(int(self.fraction * len(choices)) + take - 1) % len(choices)]


class Dice:
    """A run of choices from one seed. `random()` gives the same numbers on every Python."""

    def __init__(self, seed: Seed) -> None:
        self.fraction = Random(int(seed.fraction * 2**48)).random

    def chance(self, odds: float) -> bool:
        """True so often, from 0 (never) to 1 (always)."""
        return self.fraction() < odds

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.fraction()

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.fraction() * len(choices))]

    def draw(self, weights: Mapping[T, float]) -> T:
        """One of the keys, each as often as its weight. With no weight at all, the last."""
        totals = list(accumulate(weights.values()))
        index = bisect_right(totals, self.fraction() * totals[-1])
        return list(weights)[min(index, len(totals) - 1)]
