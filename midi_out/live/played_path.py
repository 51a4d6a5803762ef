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
class Segment:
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
        self._anchor = self.began, self.song.seconds_at(self.start), self.speed
        """A time, the song's seconds then, and how many of those pass in a second."""

    def time_of(self, tick: float) -> float:
        """Return when a tick of the song is due, in seconds of the transport's clock."""
        time, seconds, rate = self._anchor
        return time + (self.song.seconds_at(tick) - seconds) / rate

    def tick_at(self, time: float) -> float:
        """Return the song's tick that is due at a time."""
        then, seconds, rate = self._anchor
        return self.song.tick_at(seconds + (time - then) * rate)

    def keep_time(self, tick: float, time: float, tick_seconds: float) -> None:
        """Go by another clock, on which a tick is due at a time and each takes so many seconds."""
        seconds = self.song.seconds_at(tick)
        self._anchor = time, seconds, (self.song.seconds_at(tick + 1) - seconds) / tick_seconds


class PlayedPath:
    """The segments played so far, which turn a time into a played tick."""

    def __init__(self) -> None:
        self.segments: list[Segment] = []
        self.tick = 0
        """The song's tick of what is being done now, in the last segment."""

    @property
    def played(self) -> int:
        """The played tick of what is being done now."""
        if not self.segments:
            return 0
        segment = self.segments[-1]
        return segment.played + self.tick - segment.start

    def begin(
        self, song: Performance, tick: int, time: float, speed: float, transposition: int
    ) -> Segment:
        """Go on from a tick. A bar that was left half-way is filled up, so that bars stay bars."""
        self.end()
        played, (wanted, _) = self.played, _place_in_bar(song, tick)
        reached, size = (
            _place_in_bar(self.segments[-1].song, self.tick) if self.segments else (0, 1)
        )
        if wanted != reached:
            played += -reached % size + wanted
        self.segments.append(Segment(song, tick, time, speed, transposition, played))
        self.tick = tick
        return self.segments[-1]

    def tick_of(self, played: float) -> float:
        """Return the song's tick at a played tick, if the last segment goes straight on."""
        return self.segments[-1].start + played - self.segments[-1].played

    def keep_time(self, played: float, time: float, tick_seconds: float) -> None:
        """Time the last segment by another clock, on which a played tick is due at a time."""
        self.segments[-1].keep_time(self.tick_of(played), time, tick_seconds)

    def end(self) -> None:
        """Close the last segment, for a pause."""
        if self.segments and self.segments[-1].stop is None:
            self.segments[-1].stop = self.tick

    def played_at(self, time: float) -> float | None:
        """Return the played tick that was due at a time. None if no music was playing."""
        following = None
        for segment in reversed(self.segments):
            if segment.began <= time:
                tick = segment.tick_at(time)
                if tick <= (math.inf if segment.stop is None else segment.stop):
                    return segment.played + tick - segment.start
                break
            following = segment
        return following.played if following and following.began - time <= _EARLY else None


def _place_in_bar(song: Performance, tick: int) -> tuple[int, int]:
    """How far into its bar a tick lies, and that bar's length."""
    bar = song.bars[song.bar_at(tick)]
    return (tick - bar.start) % (bar.end - bar.start), bar.end - bar.start
