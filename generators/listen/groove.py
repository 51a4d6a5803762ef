"""A demo's groove: its accents, its swing and its breaks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Groove:
    accents: tuple[int, ...] = (0,)
    """The accented places in a bar of the main meter, in order: ticks from the bar line, as they
    are played (so already swung)."""
    swing: float = 0.5
    """How far into a pair of `swing_unit` notes the second comes: 0.5 is straight, 0.67 triplets."""
    swing_unit: int = 8
    """Whether eighths (8) or sixteenths (16) are what swings."""
    breaks: tuple[range, ...] = ()
    """The ticks for which the band stops. The melody may go on alone."""
