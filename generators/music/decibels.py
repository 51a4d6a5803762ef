"""Levels in decibels: how they are typed, how far they go, and what they are in MIDI."""

import re
from math import inf

OFF = -inf
"""The level of a part or a track that is left out."""
QUIETEST, LOUDEST = -60, 24
_DECIBELS_A_DECADE = 40
"""General MIDI's curve: a tenth of a volume or a velocity is 40 dB less."""


def read_decibels(text: str) -> float | None:
    """Read a level such as -3, +2,5 or "-3 dB". None if it is no number of decibels."""
    typed = "".join(text.lower().split()).replace("−", "-").replace(",", ".").removesuffix("db")
    return float(typed) if re.fullmatch(r"[+-]?[0-9]{1,3}(\.[0-9]{1,3})?", typed) else None


def is_level(decibels: float) -> bool:
    """Tell whether something can be set so far up or down."""
    return QUIETEST <= decibels <= LOUDEST


def midi_factor(decibels: float) -> float:
    """Give what a volume or a velocity is multiplied by to change it by so many decibels."""
    return 10 ** (decibels / _DECIBELS_A_DECADE)
