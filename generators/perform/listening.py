"""Listening to a live player: how hard and how busily they play, and where their phrases end.

Ticks here are played ticks, which go on through loops and jumps.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import log2
from statistics import median_low

from generators.music.performance import PlayedNote

_NOTES_REMEMBERED = 1024
"""Eight slow bars of the fastest playing."""
_BARS_REMEMBERED = 64
_FEWEST_STROKES = 3
"""Fewer in `_BARS_OF_PATIENCE` may be slips of the hand, and move nothing."""
_BARS_OF_PATIENCE = 4
_TOGETHER = 1 / 14  # of a quarter: notes struck this close are a chord
_FORCE_SHARE = 0.6  # the rest of the drive is how busy the playing is
_QUICKNESS = 0.65  # the share of the way that the band goes in a bar
_SETTLED = 0.1  # a drive that is as good as none


class _OwnRange:
    """A player's own softest and hardest, or sparsest and busiest, once they have shown both."""

    def __init__(self, usual: float, reach: float) -> None:
        """Most players keep within `reach` of the `usual` value."""
        self._usual, self._reach = usual, reach
        self._heard: deque[float] = deque(maxlen=_BARS_REMEMBERED)

    def learn(self, value: float) -> None:
        self._heard.append(value)

    def place(self, value: float) -> float:
        """Place a value in the range, from -1 to 1."""
        low, high = min([value, *self._heard]), max([value, *self._heard])
        trust = min(1.0, (high - low) / self._reach) ** 2
        middle = self._usual + trust * ((low + high) / 2 - self._usual)
        reach = self._reach + trust * (min((high - low) / 2, self._reach) - self._reach)
        return max(-1.0, min(1.0, (value - middle) / reach))


@dataclass
class _Struck:
    start: int
    pitch: int
    velocity: int
    end: int | None = None


class Listener:
    """Remembers a player's latest notes, and says what a band would make of them."""

    def __init__(self, quarter: int) -> None:
        self._quarter = quarter
        self._notes: deque[_Struck] = deque(maxlen=_NOTES_REMEMBERED)
        self._held: dict[int, _Struck] = {}
        self._force = _OwnRange(usual=76, reach=30)
        self._pace = _OwnRange(usual=0.4, reach=1.3)
        """In doublings of one stroke to a quarter."""

    def strike(self, tick: int, pitch: int, velocity: int) -> None:
        self.release(tick, pitch)
        self._held[pitch] = _Struck(tick, pitch, velocity)
        self._notes.append(self._held[pitch])

    def release(self, tick: int, pitch: int) -> None:
        if note := self._held.pop(pitch, None):
            note.end = max(tick, note.start + 1)

    def notes(self, since: int, now: int) -> list[PlayedNote]:
        """List the notes struck since a tick. One that is still held ends `now`."""
        latest = takewhile(lambda note: note.start >= since, reversed(self._notes))
        return [
            PlayedNote(n.start, n.end or max(now, n.start + 1), n.pitch, n.velocity, 0)
            for n in latest
        ][::-1]

    def silence(self, now: int) -> int:
        """Count the ticks since the newest note ended. Others may be an accompaniment's."""
        if not self._notes:
            return now
        end = self._notes[-1].end
        return 0 if end is None else max(0, now - end)

    def is_there(self, now: int, bar: int) -> bool:
        """Tell whether somebody has been playing lately. `bar` is the ticks of one."""
        return len(self._strokes(now - _BARS_OF_PATIENCE * bar, now)) >= _FEWEST_STROKES

    def drive(self, now: int, bar: int, before: float) -> float:
        """Tell how hard the band should play the next bar, from -1 to 1, after the last one's."""
        wanted = 0.0
        if heard := self._effort(now, bar):
            force, pace = self._force.place(heard[0]), self._pace.place(heard[1])
            wanted = _FORCE_SHARE * force + (1 - _FORCE_SHARE) * pace
        elif self.is_there(now, bar) and self.silence(now) < bar:
            wanted = before  # a long note, or a breath
        drive = before + _QUICKNESS * (wanted - before)
        return drive if heard or abs(drive) > _SETTLED else 0.0

    def learn(self, now: int, bar: int) -> None:
        """Take the bar just played as a sample of this player's range."""
        if heard := self._effort(now, bar):
            self._force.learn(heard[0])
            self._pace.learn(heard[1])

    def register(self, now: int, bar: int) -> range:
        """Give the MIDI notes in which the last two bars of playing lie, but for outliers."""
        since = now - self.silence(now) - 2 * bar
        pitches = sorted(note.pitch for note in self.notes(since, now))
        if not pitches:
            return range(0)
        stray = len(pitches) // 8
        return range(pitches[stray], pitches[-1 - stray] + 1)

    def last_pitches(self, now: int, bar: int) -> tuple[int, ...]:
        """Give the notes that the last phrase ended on."""
        return tuple(note.pitch for note in self._strokes(now - 2 * bar, now)[-_FEWEST_STROKES:])

    def last_phrase(self, breath: int, longest: int, now: int) -> list[PlayedNote]:
        """List the notes since the last silence of `breath` ticks, over `longest` ticks at most.

        A note or two after that silence are no phrase, and are passed over.
        """
        phrases: list[list[PlayedNote]] = []
        for note in top_notes(self.notes(0, now), self._quarter):
            if not phrases or note.start - phrases[-1][-1].end >= breath:
                phrases.append([])
            phrases[-1].append(note)
        phrase = next((each for each in reversed(phrases) if len(each) >= _FEWEST_STROKES), [])
        return [note for note in phrase if note.start > phrase[-1].start - longest]

    def _strokes(self, since: int, now: int) -> list[PlayedNote]:
        return top_notes(self.notes(since, now), self._quarter)

    def _effort(self, now: int, bar: int) -> tuple[float, float] | None:
        """Measure the velocity and the pace of the last bar, or of more if it had few notes."""
        if not self.notes(now - bar, now):
            return None
        for bars in range(1, _BARS_OF_PATIENCE + 1):
            strokes = self._strokes(now - bars * bar, now)
            if len(strokes) >= _FEWEST_STROKES:
                pace = len(strokes) * self._quarter / (bars * bar)
                return median_low(note.velocity for note in strokes), log2(pace)
        return None


def top_notes(notes: Sequence[PlayedNote], quarter: int) -> list[PlayedNote]:
    """Put notes in order, and keep only the highest of those that were struck together."""
    line: list[PlayedNote] = []
    for note in sorted(notes):
        if not line or note.start - line[-1].start > quarter * _TOGETHER:
            line.append(note)
        elif note.pitch > line[-1].pitch:
            line[-1] = note._replace(start=line[-1].start)
    return line
