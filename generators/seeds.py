"""Repeatable choices. Each has its own name, so making one never disturbs another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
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

    def fractions(self, count: int) -> list[float]:
        """Up to 64 coarse ones, for the price of one."""
        return [byte / 256 for byte in blake2b(self.path.encode(), digest_size=count).digest()]

    def pick(self, choices: Sequence[T], take: int = 1) -> T:
        """One of the choices. Each further take is the next one, so it always differs."""
        return choices[(int(self.fraction * len(choices)) + take - 1) % len(choices)]
