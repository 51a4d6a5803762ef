"""What a user may say about a demo, to overrule what is found in it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from generators.music.chart import Chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key

_BEAT = re.compile(r"(?:beat)?(\d{1,5}(?:\.\d{1,9})?)(&?)")
_TIME = re.compile(r"(\d{1,3}):([0-5]?\d(?:\.\d{0,9})?)s?|(\d{1,4}(?:\.\d{0,9})?|\.\d{1,9})s")


class FirstBar(NamedTuple):
    """Where the first full bar starts: on a beat, counted from 1, or at a time in seconds."""

    value: float
    is_seconds: bool = False

    def __str__(self) -> str:
        return f"{self.value:.3f}s" if self.is_seconds else f"{self.value:g}"

    @classmethod
    def parse(cls, text: str) -> FirstBar:
        """Read a beat, such as 2, 2.5 or 2&, or a time, such as 0:04.2 or 4.2s."""
        typed = "".join(text.lower().replace("：", ":").replace(",", ".").split())
        if (beat := _BEAT.fullmatch(typed)) and float(beat[1]) >= 1:
            return cls(float(beat[1]) + (0.5 if beat[2] else 0))
        if time := _TIME.fullmatch(typed):
            return cls(60 * int(time[1] or 0) + float(time[2] or time[3]), is_seconds=True)
        raise CompanionError(
            f"'{text}' is not a place in the demo. Write a beat, counted from 1, such as 2, "
            "or a time, such as 0:04.2."
        )


@dataclass(frozen=True)
class Corrections:
    """Whatever is None is left to be found."""

    key: Key | None = None
    chart: Chart | None = None
    melody_track: str | None = None
    meter: Meter | None = None
    first_bar: FirstBar | None = None
    drums: str | None = None
    """The tracks or channels of a MIDI file that are kits. Its reader takes this."""
    encoding: str | None = None
    """That of a MIDI file's text, such as cp1251. Its reader takes this too."""
    tempo: float | None = None
    """Roughly, in quarter notes a minute, for a demo that has no click."""
    tempo_factor: float = 1
    """0.5 or 2, for half or double the tempo that is found."""
    offbeat: bool = False
    """Whether the beats that are found are the off-beats, and go half a beat later."""

    @property
    def moves_the_beat(self) -> bool:
        """Whether it says anything of beats that have to be found."""
        return self.tempo is not None or self.tempo_factor != 1 or self.offbeat

    def names_the_click(self, own_tempo: float) -> bool:
        """Say whether the tempo given is a MIDI file's own, which says that its click was kept."""
        return not self.offbeat and abs((self.tempo or 0) - own_tempo) <= 0.5


NO_CORRECTIONS = Corrections()
