"""What a game hands over to be made into a song."""

from dataclasses import dataclass
from enum import Enum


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


class Mood(Enum):
    """What a suit stands for in the music."""

    LOVE = "love"
    GOOD_TIMES = "good times"
    DEFIANCE = "defiance"
    LOSS = "loss"


@dataclass(frozen=True)
class Theme:
    mood: Mood
    words: str
    """What the lyrics are about: the mood's name, unless the player's sheet says otherwise."""


@dataclass(frozen=True)
class SongBrief:
    title: str
    hook: tuple[HookNote, ...]
    """Eight notes; fewer, or none, from an unreleased song."""
    themes: tuple[Theme, ...]
    """Verse 1, verse 2, chorus, bridge and outro; fewer, or none, from an unreleased song."""
