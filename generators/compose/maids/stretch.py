"""A section of the piece, ready to be set after the one before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from generators.arrange.ensemble import Playing
from generators.music.chords import ChordChange
from generators.music.meter import Meter
from generators.music.score import SectionKind


@dataclass(frozen=True)
class Stretch:
    """Bars and ticks count from its own start, as it is played."""

    kind: SectionKind
    meters: Sequence[Meter]
    chords: Sequence[ChordChange]
    playing: Playing
    idea: str
    """What to try, for whoever plays along."""
    player: str = ""
    repeats: Sequence[range] = ()
    rests: Sequence[range] = ()
    open_bars: Sequence[int] = ()

    @property
    def length(self) -> int:
        return sum(meter.ticks() for meter in self.meters)
