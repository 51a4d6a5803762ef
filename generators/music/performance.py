"""A performance is what sounds: a tempo map and tracks of timed MIDI messages."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from generators.music.chords import ChordChange
from generators.music.messages import ends_note, is_note, note_off, note_on, starts_note
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.score import KeyChange, Role, key_at
from generators.music.song_track import SoundPart

MICROSECONDS_A_MINUTE = 60_000_000


class Event(NamedTuple):
    """One whole MIDI message, as a port would carry it, at a tick from the start."""

    tick: int
    message: bytes


class PlayedNote(NamedTuple):
    start: int
    end: int
    pitch: int
    velocity: int
    channel: int = 0


class TempoChange(NamedTuple):
    tick: int
    microseconds: int
    """For one quarter note, as MIDI files store it."""

    @classmethod
    def from_bpm(cls, tick: int, bpm: float) -> TempoChange:
        return cls(tick, round(MICROSECONDS_A_MINUTE / bpm))

    @property
    def bpm(self) -> float:
        return MICROSECONDS_A_MINUTE / self.microseconds


class MeterChange(NamedTuple):
    tick: int
    meter: Meter


class Marker(NamedTuple):
    """The start of a section."""

    tick: int
    name: str


class Lyric(NamedTuple):
    """A syllable as MIDI files hold it: a space follows a word, and a carriage return a line."""

    tick: int
    text: str


class Bar(NamedTuple):
    start: int
    end: int
    meter: Meter


@dataclass(frozen=True)
class Track:
    name: str
    events: tuple[Event, ...]
    """In the order in which they are sent."""
    role: Role | None = field(default=None, compare=False)
    """Known where the track was performed from a score. A file has only the name to go by."""
    file_channel: int | None = field(default=None, compare=False)
    """The channel that it has in its file, if the reader moved it to another."""

    @classmethod
    def of(cls, name: str, notes: Iterable[PlayedNote], others: Iterable[Event] = ()) -> Track:
        """Put notes and other events in the order that every synth takes well.

        At one tick notes end, then the other events go as given, then notes start. A note is cut
        where its pitch is struck again, since a pitch cannot overlap itself on a channel.
        """
        ranked = [(tick, rank, message) for rank, (tick, message) in enumerate(others, 1)]
        last = len(ranked) + 1
        struck_next: dict[tuple[int, int], int] = {}
        for start, end, pitch, velocity, channel in sorted(notes, reverse=True):
            end = min(end, struck_next.get((channel, pitch), end))
            if end > start:
                struck_next[channel, pitch] = start
                ranked.append((end, 0, note_off(channel, pitch)))
                ranked.append((start, last, note_on(channel, pitch, velocity)))
        ranked.sort()
        return cls(name, tuple([Event(tick, message) for tick, _, message in ranked]))

    def with_notes(self, notes: Iterable[PlayedNote]) -> Track:
        """Give this part with other notes. Its sounds and controllers stay."""
        others = (event for event in self.events if not is_note(event.message))
        return replace(Track.of(self.name, notes, others), role=self.role)

    @cached_property
    def notes(self) -> tuple[PlayedNote, ...]:
        """The notes in order. One that never ends lasts to the track's last event."""
        held: defaultdict[tuple[int, int], deque[tuple[int, int]]] = defaultdict(deque)
        notes = []
        for tick, message in self.events:
            if starts_note(message):
                held[message[0] & 0x0F, message[1]].append((tick, message[2]))
            elif ends_note(message) and (waiting := held[message[0] & 0x0F, message[1]]):
                start, velocity = waiting.popleft()
                notes.append(PlayedNote(start, tick, message[1], velocity, message[0] & 0x0F))
        for (channel, pitch), waiting in held.items():
            end = self.events[-1].tick
            notes += [PlayedNote(start, end, pitch, loud, channel) for start, loud in waiting]
        return tuple(sorted(notes))


@dataclass(frozen=True)
class Performance:
    title: str
    resolution: int
    """Ticks in a quarter note."""
    length: int
    """The last tick. No event comes after it."""
    tempos: tuple[TempoChange, ...]
    """In order, the first at tick 0."""
    meters: tuple[MeterChange, ...]
    """In order, the first at tick 0."""
    tracks: tuple[Track, ...]
    key: Key | None = None
    markers: tuple[Marker, ...] = ()
    chords: tuple[ChordChange, ...] = ()
    lyrics: tuple[Lyric, ...] = ()
    key_changes: tuple[KeyChange, ...] = ()
    """In order. `key` holds until the first, which may be at tick 0."""
    recorded: tuple[SoundPart, ...] = ()
    """The song's tracks of sound, which play beside the MIDI ones."""

    def key_at(self, tick: float) -> Key | None:
        """The key in force at a tick."""
        return key_at(self.key_changes, tick) or self.key

    @property
    def seconds(self) -> float:
        return self.seconds_at(self.length)

    def tempo_at(self, tick: float) -> TempoChange:
        return self.tempos[self._tempo_index(tick)]

    def seconds_at(self, tick: float) -> float:
        index = self._tempo_index(tick)
        tempo = self.tempos[index]
        return self._tempo_seconds[index] + (tick - tempo.tick) * self._tick_seconds(tempo)

    def tick_at(self, seconds: float) -> float:
        index = max(0, bisect_right(self._tempo_seconds, seconds) - 1)
        tempo = self.tempos[index]
        return tempo.tick + (seconds - self._tempo_seconds[index]) / self._tick_seconds(tempo)

    @cached_property
    def bars(self) -> tuple[Bar, ...]:
        """Every bar. A change of meter starts a new one, even in mid-bar."""
        bars = []
        stops = [*(change.tick for change in self.meters[1:]), None]
        for (first, meter), stop in zip(self.meters, stops, strict=True):
            size = meter.ticks(self.resolution)
            for start in range(first, max(self.length, 1) if stop is None else stop, size):
                bars.append(Bar(start, min(start + size, stop or start + size), meter))
        return tuple(bars)

    def bar_at(self, tick: float) -> int:
        """The index in `bars` of the bar that holds a tick."""
        return max(0, bisect_right(self.bars, tick, key=lambda bar: bar.start) - 1)

    def _tempo_index(self, tick: float) -> int:
        return max(0, bisect_right(self.tempos, tick, key=lambda tempo: tempo.tick) - 1)

    def _tick_seconds(self, tempo: TempoChange) -> float:
        return tempo.microseconds / 1e6 / self.resolution

    @cached_property
    def _tempo_seconds(self) -> list[float]:
        starts = [0.0]
        for tempo, following in pairwise(self.tempos):
            starts.append(starts[-1] + (following.tick - tempo.tick) * self._tick_seconds(tempo))
        return starts
