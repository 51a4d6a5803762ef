"""What the band is told of live play, just before each bar."""

from dataclasses import dataclass
from enum import Enum, auto

from generators.music.chords import ChordChange


class Soloist(Enum):
    """What the live player is doing."""

    ABSENT = auto()
    """Nobody plays, or has not for long: the band carries on as written."""
    PLAYING = auto()
    """In a phrase: the chord parts thin out, and leave the player's register."""
    PAUSING = auto()
    """In a gap between phrases: an instrument answers."""


@dataclass(frozen=True)
class Live:
    """With nothing given, the band plays as it does in an export."""

    pass_number: int = 1
    """How many times these bars have now come round. Every pass is played differently."""
    lift: float = 0.0
    """Added to the energy, on the scale from 1 to 5 of a direction. Below 0 it is a drop."""
    soloist: Soloist = Soloist.ABSENT
    register: range = range(0)
    """The MIDI notes in which the player's phrase lies."""
    last_notes: tuple[int, ...] = ()
    """The MIDI notes that ended the last phrase, in order, for an answer to echo."""
    gap_from: int = 0
    """The ticks from the bar line after which a pause may be answered."""
    is_sung: bool = True
    """Whether the written melody is heard. If not, the band need not keep clear of it."""
    chords: tuple[ChordChange, ...] = ()
    """As they sound, in order, in ticks from the bar line. The song's chords hold until the first.
    To hold a chord over from the bar before, give it at tick 0."""


NOBODY = Live()
_CALMEST, _WILDEST = 1.55, 5.6
"""The energies that a player can bring any section to. The groove goes on even at the calmest."""


def lift_for(drive: float, energy: int) -> float:
    """Give the lift for a player who drives the band so hard, from -1 to 1, in a section."""
    room = _WILDEST - energy if drive > 0 else energy - _CALMEST
    return drive * max(room, 0)
