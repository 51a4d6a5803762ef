"""What lies ahead of the player, by the way that the song will really go."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

from companion.playback.jam.steering import Practice, Steering
from generators.music.chords import Chord, chord_at
from generators.music.pitch import Key, NoteName
from midi_out.live.beats import beat_ticks
from midi_out.live.transposing import moved_chord, moved_key

_BARS_AHEAD = 16
_CUE_BARS = 2
"""Time to lift the instrument and breathe."""
_C_MAJOR = Key(NoteName(0))


class Stop(NamedTuple):
    """A bar on the way, and the semitones by which it will be moved."""

    bar: int
    transposition: int


class Harmony(NamedTuple):
    chord: Chord | None
    key: Key | None

    @property
    def scale(self) -> tuple[NoteName, ...]:
        """From the chord's root."""
        if self.chord is None:
            return self.key.scale if self.key else ()
        root = self.chord.root.pitch_class
        names = self.chord.scale(self.key or _C_MAJOR)
        return tuple(sorted(names, key=lambda name: (name.pitch_class - root) % 12))


@dataclass(frozen=True)
class Outlook:
    steering: Steering
    tick: float
    way: tuple[Stop, ...]
    """This bar, and those that follow it through loops and jumps."""

    @classmethod
    def of(cls, steering: Steering, practice: Practice) -> Outlook:
        tick = steering.transport.position
        return cls(steering, tick, tuple(islice(_way(steering, tick, practice), _BARS_AHEAD)))

    @property
    def bar(self) -> int:
        return self.way[0].bar

    @property
    def beats(self) -> tuple[int, int]:
        """This beat, from 0, and the number in the bar. A count-in has beats too."""
        transport = self.steering.transport
        bar = transport.song.bars[self.bar]
        size, beats = beat_ticks(transport.song, bar), bar.meter.beats
        return int((self.tick - (transport.count_left or 0) - bar.start) // size) % beats, beats

    def harmonies(self) -> Iterator[Harmony]:
        """This chord, and each change that is to come."""
        ahead = (
            self._harmony(chord, stop)
            for index, stop in enumerate(self.way)
            for chord in self._chords(stop.bar, None if index else self.tick)
        )
        return (harmony for harmony, _ in groupby(ahead))

    def chords_of(self, stop: Stop) -> list[Chord | None]:
        return [self._harmony(chord, stop).chord for chord in self._chords(stop.bar, None)]

    def turn_changes_in(self) -> int | None:
        """In how many bars the player's turn begins or ends, counting this one, if that is soon."""
        is_open = [stop.bar in self.steering.form.open_bars for stop in self.way[: _CUE_BARS + 1]]
        return next((bars for bars, it in enumerate(is_open) if it != is_open[0]), None)

    def _chords(self, bar: int, since: float | None) -> list[Chord | None]:
        chords, lines = self.steering.transport.song.chords, self.steering.form.bar_lines
        start = lines[bar] if since is None else since
        first, last = (
            bisect_left(chords, tick, key=lambda change: change.tick)
            for tick in (int(start) + 1, lines[bar + 1])
        )
        return [chord_at(chords, start), *(change.chord for change in chords[first:last])]

    def _harmony(self, chord: Chord | None, stop: Stop) -> Harmony:
        key = self.steering.transport.song.key
        moved = moved_chord(chord, key, stop.transposition)
        return Harmony(moved, key and moved_key(key, stop.transposition))


def _way(steering: Steering, tick: float, practice: Practice) -> Iterator[Stop]:
    transport, form = steering.transport, steering.form
    bar, jump, loop = form.bar_at(tick), transport.jump, transport.loop
    yield Stop(bar, transport.course.transposition)
    transposition = transport.wanted.transposition
    while True:
        if jump is not None:
            bar, jump = form.bar_at(jump), None
        elif loop and form.bar_lines[bar + 1] == loop.end:
            bar, transposition = form.bar_at(loop.start), transposition + practice.modulate
        elif (bar := bar + 1) == form.bar_count:
            return
        yield Stop(bar, transposition)
