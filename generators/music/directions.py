"""What a writer asks of the band in one section."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Directions:
    """Whatever is left open, the arranger chooses."""


NO_DIRECTIONS = Directions()
