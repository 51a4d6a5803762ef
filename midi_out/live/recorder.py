"""The song as it was really played, as a MIDI file that can be had at any moment.

Each event is encoded once, so the file of an hour's jam is as quick to get as that of a minute's.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from generators.music import messages
from generators.music.chords import Chord, ChordChange
from generators.music.hook_track import Statement
from generators.music.meter import QUARTER
from generators.music.performance import Event, Marker, MeterChange, Performance, TempoChange
from generators.music.score import KeyChange
from midi_out.live.played_path import PlayedPath, Segment
from midi_out.live.transposing import moved_chord
from midi_out.smf.chunks import END_OF_TRACK, join_chunks
from midi_out.smf.meta import META, Meta, hook_data, key_events
from midi_out.smf.write import encode_events, meta_event, meter_data, text_event

_SLOWEST = (1 << 24) - 1
"""Microseconds a quarter: what a file's three bytes hold."""

_Change = TypeVar("_Change", TempoChange, MeterChange, Marker, ChordChange, KeyChange)


class RecordedTrack:
    def __init__(self, name: str, now: Callable[[], int]) -> None:
        self.last_tick = 0
        self.is_empty = True
        self._now = now
        self._encoded = bytearray(encode_events([text_event(0, Meta.TRACK_NAME, name)], 0))
        self._endings: dict[tuple[int, int], bytes] = {}

    def send(self, message: bytes) -> None:
        self.write(self._now(), message)

    def write(self, tick: int, message: bytes) -> None:
        tick = max(tick, self.last_tick)
        self._encoded += encode_events([Event(tick, message)], self.last_tick)
        self.last_tick, self.is_empty = tick, False
        if messages.is_note(message):
            note = (message[0] & 0x0F, message[1])
            self._endings.pop(note, None)
            if messages.starts_note(message):
                self._endings[note] = messages.note_off(*note)

    def closed_at(self, end: int) -> bytes:
        """Return the whole track so far, with an end for each note that is still held."""
        last = (Event(end, message) for message in (*self._endings.values(), END_OF_TRACK[:2]))
        return bytes(self._encoded) + encode_events(last, self.last_tick)


class Recorder:
    """Takes down what is played, with the tempos, sections and chords as they came."""

    def __init__(self, song: Performance, path: PlayedPath, hook: Sequence[Statement] = ()) -> None:
        """The `hook` is noted for a review, since a looped solo or a muted melody leaves it out."""
        self._path = path
        self._fineness = -(-QUARTER // song.resolution)
        """At 24 ticks a quarter, a song's own grid would move a played note by 10 ms."""
        self._resolution = song.resolution * self._fineness
        self._conductor = RecordedTrack(song.title, self._now)
        self._hook = hook
        self._tracks: dict[str, RecordedTrack] = {}
        self._segment = 0
        self._conducted: int | None = None
        """The tick of that segment up to which the first track is written."""
        self._in_force: dict[bytes, bytes] = {}
        self._led: Chord | None = None
        self._leads: deque[ChordChange] = deque()

    def lead(self, played: int, chord: Chord | None) -> None:
        """Name a player's chord in place of the song's, from a played tick. None ends that."""
        self._leads.append(ChordChange(played, chord))

    def track(self, name: str) -> RecordedTrack:
        """Return the track of this name, which is made if it is new."""
        if name not in self._tracks:
            self._tracks[name] = RecordedTrack(name, self._now)
        return self._tracks[name]

    def tick_of(self, played: float) -> int:
        """Return the file's tick for a played tick."""
        return round(played * self._fineness)

    def content(self) -> bytes:
        """Return a type 1 file of all that has been played so far."""
        self._conduct()
        tracks = [self._conductor, *(t for t in self._tracks.values() if not t.is_empty)]
        end = max(self._now(), *(track.last_tick for track in tracks))
        return join_chunks(self._resolution, [track.closed_at(end) for track in tracks])

    def _now(self) -> int:
        return self.tick_of(self._path.played)

    def _conduct(self) -> None:
        """Bring the tempos, meters, keys, sections and chords up to date."""
        segments = self._path.segments
        while self._segment < len(segments):
            segment = segments[self._segment]
            start = segment.start if self._conducted is None else self._conducted
            stop = self._path.tick if segment.stop is None else segment.stop
            ahead = segment.played - segment.start
            while start < stop:
                while self._leads and self._leads[0].tick - ahead <= start:
                    self._led = self._leads.popleft().chord
                until = min(stop, self._leads[0].tick - ahead) if self._leads else stop
                self._write_changes(segment, range(start, until))
                start = self._conducted = until
            if segment.stop is None:
                return
            self._segment, self._conducted = self._segment + 1, None

    def _write_changes(self, segment: Segment, ticks: range) -> None:
        # The first segment may begin in mid-bar, but the file's tempo and meter stand at its start.
        is_first = self._conductor.is_empty
        for tick, message in sorted(
            _metas(segment, ticks, self._led), key=lambda event: event.tick
        ):
            kind = message[:2]
            is_new_section = kind[1] == Meta.MARKER and tick >= ticks.start
            if self._in_force.get(kind) != message or is_new_section:
                played = segment.played + max(tick, ticks.start) - segment.start
                at_start = is_first and tick <= ticks.start
                self._conductor.write(0 if at_start else self.tick_of(played), message)
                self._in_force[kind] = message
                if kind[1] == Meta.KEY:  # a mode is named again with each signature
                    self._in_force.pop(bytes((META, Meta.PRIVATE)), None)
        for statement in self._hook if is_first else ():
            self._conductor.write(*meta_event(0, Meta.PRIVATE, hook_data(statement)))


def _metas(segment: Segment, ticks: range, led: Chord | None) -> Iterator[Event]:
    """What is in force over some ticks of a segment, as it was played."""
    song = segment.song
    for tick, microseconds in _during(song.tempos, ticks):
        tempo = min(max(1, round(microseconds / segment.speed)), _SLOWEST)
        yield meta_event(tick, Meta.TEMPO, tempo.to_bytes(3))
    for tick, meter in _during(song.meters, ticks):
        yield meta_event(tick, Meta.METER, meter_data(meter))
    keys = (KeyChange(0, song.key), *song.key_changes) if song.key else ()
    for tick, key in _during(keys, ticks):
        for kind, data in key_events(key.moved(segment.transposition)):
            yield meta_event(tick, kind, data)
    for tick, name in _during(song.markers, ticks):
        yield text_event(tick, Meta.MARKER, name)
    if led:
        yield text_event(ticks.start, Meta.TEXT, str(led))
        return
    for change in _during(song.chords, ticks):
        chord = moved_chord(change.chord, song.key_at(change.tick), segment.transposition)
        moved = ChordChange(change.tick, chord)
        yield text_event(moved.tick, Meta.TEXT, moved.symbol)


def _during(changes: Sequence[_Change], ticks: range) -> Sequence[_Change]:
    first, last = (bisect_right(changes, at, key=_tick) for at in (ticks.start, ticks.stop - 1))
    return changes[max(0, first - 1) : last]


def _tick(change: _Change) -> int:
    return change.tick
