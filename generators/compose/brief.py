"""What a game hands over to be made into a song."""

from dataclasses import dataclass
from enum import Enum

from generators.music.song import Theme


class Value(Enum):
    """A note's length, in eighths."""

    WHOLE = 8
    HALF = 4
    QUARTER = 2
    EIGHTH = 1

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class HookNote:
    line: int
    """From 1, the bottom line of the staff, to 5."""
    value: Value


@dataclass(frozen=True)
class SongBrief:
    title: str
    hook: tuple[HookNote, ...]
    """Eight notes; fewer, or none, from an unreleased song."""
    themes: tuple[Theme, ...]
    """Verse 1, verse 2, chorus, bridge and outro; fewer, or none, from an unreleased song."""


LETTERS = "ABCDEFG"


@dataclass(frozen=True)
class CardRhythm:
    """What one card sounds like: its letters share its beats, and a rest has none."""

    beats: int
    letters: str = ""


@dataclass(frozen=True)
class Phrase:
    """A claimed meter. Its measures are all of one length."""

    measures: tuple[tuple[CardRhythm, ...], ...]
    repeat: bool = False
    points: int = 0


@dataclass(frozen=True)
class Stack:
    """A claimed chord: figures of one value that sound together, from the root up."""

    figures: tuple[CardRhythm, ...]


@dataclass(frozen=True)
class Claimant:
    """One player, with what they claimed, in order."""

    name: str
    claims: tuple[Phrase | Stack, ...] = ()


@dataclass(frozen=True)
class TableBrief:
    title: str
    players: tuple[Claimant, ...]


Brief = SongBrief | TableBrief


def climb(letters: str) -> list[int]:
    """Each letter's scale steps above the first, always going up: ACEA is 0, 2, 4, 7."""
    steps: list[int] = []
    for letter in letters:
        step = (LETTERS.index(letter) - LETTERS.index(letters[0])) % 7
        steps.append(steps[-1] + (step - steps[-1] - 1) % 7 + 1 if steps else 0)
    return steps
