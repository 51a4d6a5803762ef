"""Seeded chance, in which an outcome depends only on the seed and its place in the game.

So no undo rolls a die anew. Outcomes come from SHA-256 and not from `random`, whose shuffle may
change with Python: a seed deals the same cards on every machine and in every version.
"""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from companion.storage.records import Record
from generators.music.errors import CompanionError

T = TypeVar("T")

REAL_DECK = "real"
"""The `deck:` header of a game that is played with real cards."""

_DRAWN_SEEDS = 1_000_000  # short enough to read out to a friend


@dataclass(frozen=True)
class Chance:
    seed: int

    def roll(self, sides: int, *place: str | int) -> int:
        """A die, from 1: `roll(6, "round", 2, "seat", 0)`."""
        return self._number(place) % sides + 1

    def shuffled(self, items: Sequence[T], *place: str | int) -> list[T]:
        order = sorted(range(len(items)), key=lambda index: self._number((*place, index)))
        return [items[index] for index in order]

    def _number(self, place: tuple[str | int, ...]) -> int:
        name = "/".join(map(str, (self.seed, *place)))
        return int.from_bytes(hashlib.sha256(name.encode()).digest())


def new_seed() -> int:
    return int.from_bytes(os.urandom(8)) % _DRAWN_SEEDS


def seed_of(record: Record) -> int | None:
    """The record's `seed:` header, if it has one."""
    text = record.header("seed")
    if text is None:
        return None
    with record.reading_header("seed"):
        if not re.fullmatch(r"[+-]?\d{1,100}", text):
            raise CompanionError(f"'{text}' is not a seed. Write a whole number, as in 'seed: 7'.")
    return int(text)


def seeded(record: Record, seed: int | None = None) -> Record:
    """Return the record with a seed: its own, else the one given, else a new one."""
    if seed_of(record) is None:
        return record.with_header("seed", str(new_seed() if seed is None else seed))
    return record


def has_real_deck(record: Record) -> bool:
    deck = record.header("deck")
    with record.reading_header("deck"):
        if deck and deck.lower() != REAL_DECK:
            raise CompanionError(f"write 'deck: {REAL_DECK}' for real cards, or remove the line.")
    return deck is not None
