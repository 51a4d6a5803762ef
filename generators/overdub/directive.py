"""A directive for one added track: what it should do, on what, and through which effects."""

from dataclasses import dataclass
from enum import Enum


class Do(Enum):
    """What the track does for the song."""

    MIMIC = "mimic"
    AMBIANCE = "ambiance"
    COUNTERPOINT = "counterpoint"
    RHYTHM = "rhythm"
    OPPOSE = "oppose"


class Instrument(Enum):
    """The family that plays the track. `ALTER` changes a track that is there already."""

    STRINGS = "strings"
    THROAT = "throat"
    ALTER = "alter"
    KEYBOARD = "keyboard"
    ETC = "etc"


class Effect(Enum):
    """How the track is treated."""

    CLEAN = "clean"
    OVERDRIVEN = "overdriven"
    LAGGED = "lagged"
    OTHERWORLDLY = "otherworldly"


@dataclass(frozen=True)
class Directive:
    """One effect, or two different ones. Clean with another means a light dose of it."""

    do: Do
    instrument: Instrument
    effects: tuple[Effect, ...]
