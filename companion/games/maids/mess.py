"""The Mess: five stacks, or a heap in which each card lies across two others."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from companion.games.maids.cards import Cards, MaidsCard
from companion.games.maids.settings import Layout

STACKS = 5
HEAP_BASE = 11
"""Cards in the heap's bottom layer. Each layer has one fewer, which makes room for 66."""


class Spot(NamedTuple):
    layer: int
    place: int
    """From 1, left to right. No two uncovered cards share a place."""


@dataclass(frozen=True)
class Mess:
    layout: Layout
    lying: tuple[tuple[Spot, MaidsCard], ...] = ()

    @classmethod
    def laid(cls, layout: Layout, cards: Cards) -> Mess:
        """Layer by layer, from the bottom and from the left."""
        spots: list[Spot] = []
        while len(spots) < len(cards):
            layer = spots[-1].layer + 1 if spots else 0
            if layout is Layout.STACKS:
                spots += [Spot(layer, place + 1) for place in range(STACKS)]
            else:
                count = min(HEAP_BASE - layer, len(cards) - len(spots))
                first = layer + (HEAP_BASE - layer - count) // 2 * 2 + 1
                spots += [Spot(layer, first + 2 * n) for n in range(count)]
        return cls(layout, tuple(zip(spots, cards, strict=False)))

    @property
    def places(self) -> range:
        return range(1, STACKS + 1 if self.layout is Layout.STACKS else 2 * HEAP_BASE)

    @cached_property
    def uncovered(self) -> dict[int, MaidsCard]:
        """What can be taken, by its place."""
        return dict(sorted((s.place, card) for s, card in self.lying if not self.is_covered(s)))

    def is_covered(self, spot: Spot) -> bool:
        across = (0,) if self.layout is Layout.STACKS else (-1, 1)
        return any((spot.layer + 1, spot.place + side) in self._spots for side in across)

    def without(self, place: int) -> Mess:
        top = max(spot for spot in self._spots if spot.place == place)
        return replace(self, lying=tuple(item for item in self.lying if item[0] != top))

    def __len__(self) -> int:
        return len(self.lying)

    @cached_property
    def _spots(self) -> frozenset[Spot]:
        return frozenset(spot for spot, _ in self.lying)
