"""The way that playback has really taken through a song, with its loops, jumps and tempos.

Ticks of the song go back and forth. Played ticks only go on: they count the music that has been
heard, and stand still in a pause.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from generators.music.performance import Performance

_EARLY = 0.1
"""Seconds. A note struck this little before the music starts was meant for its first beat."""


@dataclass
class Leg:
    """A stretch of a song, at one speed and in one key."""

    song: Performance
    start: int
    began: float
    """When `start` was due. Every deadline counts from here, so errors cannot add up."""
    speed: float
    transposition: int
    played: int
    """The played tick at `start`."""
    stop: int | None = None

    def __post_init__(self) -> None:
        self._seconds_before = self.song.seconds_at(self.start)

    def time_of(self, tick: float) -> float:
        return self.began + (self.song.seconds_at(tick) - self._seconds_before) / self.speed

    def tick_at(self, time: float) -> float:
        return self.song.tick_at(self._seconds_before + (time - self.began) * self.speed)


class Journey:
    def __init__(self) -> None:
        self.legs: list[Leg] = []
        self.tick = 0
        """The song's tick of what is being done now, in the last leg."""

    @property
    def played(self) -> int:
        """The played tick of what is being done now."""
        if not self.legs:
            return 0
        leg = self.legs[-1]
        return leg.played + self.tick - leg.start

    def begin(
        self, song: Performance, tick: int, time: float, speed: float, transposition: int
    ) -> Leg:
        """Go on from a tick. A bar that was left half-way is filled up, so that bars stay bars."""
        self.end()
        played, (wanted, _) = self.played, _place_in_bar(song, tick)
        reached, size = _place_in_bar(self.legs[-1].song, self.tick) if self.legs else (0, 1)
        if wanted != reached:
            played += -reached % size + wanted
        self.legs.append(Leg(song, tick, time, speed, transposition, played))
        self.tick = tick
        return self.legs[-1]

    def end(self) -> None:
        if self.legs and self.legs[-1].stop is None:
            self.legs[-1].stop = self.tick

    def played_at(self, time: float) -> float | None:
        """The played tick that was due at a time. None if no music was playing."""
        following = None
        for leg in reversed(self.legs):
            if leg.began <= time:
                tick = leg.tick_at(time)
                if tick <= (math.inf if leg.stop is None else leg.stop):
                    return leg.played + tick - leg.start
                break
            following = leg
        return following.played if following and following.began - time <= _EARLY else None


def _place_in_bar(song: Performance, tick: int) -> tuple[int, int]:
    """How far into its bar a tick lies, and that bar's length."""
    bar = song.bars[song.bar_at(tick)]
    return (tick - bar.start) % (bar.end - bar.start), bar.end - bar.start
