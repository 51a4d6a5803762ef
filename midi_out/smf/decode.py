"""From a track's bytes to its events, whatever state the bytes are in.

Here an event's message may also be a meta event (FF, its kind, its data) or a packet of system
exclusive data (F0 or F7, its data), each without the length that the file gives it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from math import inf

from generators.music.errors import CompanionError
from generators.music.messages import PRESSURE, PROGRAM, SYSEX, starts_note
from generators.music.performance import Event, TempoChange
from midi_out.smf.chunks import END_OF_TRACK, Chunks
from midi_out.smf.meta import META, Meta

ESCAPE = 0xF7
"""Ends a system exclusive message, and in a file also starts a later packet of one."""
DEFAULT_TEMPO = TempoChange.from_bpm(0, 120)
LONGEST_HOURS = 3
TOO_LONG = f"it lasts over {LONGEST_HOURS} hours. Save a shorter part of it"
MOST_EVENTS = 2_000_000
"""Three hours of a busy band take a quarter of this. It bounds a file's time and memory."""

_SYSTEM_EVENT_WEIGHT = 10
"""A tempo or a text costs as much to read as this many notes, and counts as that many."""
_TOO_MANY_EVENTS = "it has too many events. Save a shorter part of it"
_WITH_A_LENGTH = re.compile(rb"(?:\xff.|\xf0|\xf7)([\x80-\xff]{0,3}[\x00-\x7f])", re.DOTALL)
_TEMPO = re.compile(rb"\xff\x51(?=\x80{0,3}[\x03-\x7f](...))", re.DOTALL)
_HIGH_BYTES = bytes(range(0x80, 0x100))
_PORT_ONLY_DATA_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1}


@dataclass
class FileTrack:
    events: list[Event]
    """Without the end-of-track event."""
    end: int
    original: bytes | None = None
    """The bytes as they were read, for as long as they say the same as the events."""
    mended: set[str] = field(default_factory=set)
    cut: float = inf
    """The last tick that is played. Any events after it stay in the file, as strays."""

    def mend(self, what: str) -> None:
        """Note a repair, as a phrase. The track will then be written from its events."""
        self.mended.add(what)
        self.original = None


def metas(tracks: Sequence[FileTrack], kind: Meta) -> Iterator[tuple[int, bytes]]:
    """Give the tick and the data of each meta event of a kind, in order of time."""
    head = bytes((META, kind))
    found = [
        event
        for track in tracks
        for event in track.events
        if event.message[:2] == head and event.tick <= track.cut
    ]
    return ((tick, message[2:]) for tick, message in sorted(found, key=lambda event: event.tick))


def whole_messages(events: Iterable[Event]) -> Iterator[Event]:
    """Join the packets of each system exclusive message, at the tick of its last one."""
    packets = bytearray()
    for event in events:
        tick, message = event
        if message[0] < SYSEX or message[0] == META:
            yield event
            continue
        if message[0] == SYSEX:
            packets.clear()
        packets += message if message[0] == SYSEX else message[1:]
        if packets.endswith(ESCAPE.to_bytes()):
            if packets[0] == SYSEX and packets[1:-1].isascii():
                yield Event(tick, bytes(packets))
            packets.clear()


def decode_tracks(chunks: Chunks) -> list[FileTrack]:
    """Decode each track's bytes to events at the file's own ticks.

    Raises CompanionError at the first channel message that must lie past LONGEST_HOURS.
    """
    _refuse_too_many(chunks.tracks)
    last_tick = _most_ticks_in(LONGEST_HOURS * 3600, chunks.tracks, chunks.division)
    tracks = []
    room = MOST_EVENTS
    for chunk in chunks.tracks:
        decoder = _Decoder(chunk, room)
        try:
            decoder.decode(last_tick)
        except IndexError:
            decoder.track.mend("a track that broke off was closed")
        tracks.append(decoder.track)
        room = decoder.room
        if decoder.step_back:
            _step_back(decoder.track, *decoder.step_back, chunks.division)
    return tracks


def _step_back(track: FileTrack, index: int, ticks: int, division: int) -> None:
    """Take a negative delta at its word if that puts more of the later notes on an eighth."""
    starts = [tick for tick, message in track.events[index:] if starts_note(message)]
    on_eighths = [sum(2 * (t - back) % (division or 1) == 0 for t in starts) for back in (0, ticks)]
    if on_eighths[1] > on_eighths[0]:
        floor = track.events[index].tick
        track.events[index:] = [Event(max(t - ticks, floor), m) for t, m in track.events[index:]]
        track.end = max(track.end - ticks, floor)


def _most_ticks_in(seconds: float, chunks: Iterable[bytes], division: int) -> float:
    """How far a file can get in this time, at the fastest of all that looks like a tempo in it."""
    if not 0 < division < 0x8000:
        return inf
    found = (match[1] for chunk in chunks for match in _TEMPO.finditer(chunk))
    fastest = int.from_bytes(min(found, default=b"\xff\xff\xff")) or 1
    return seconds * 1e6 / min(fastest, DEFAULT_TEMPO.microseconds) * division + 1


def _refuse_too_many(chunks: Sequence[bytes]) -> None:
    """Count events without decoding, so that a huge file costs neither time nor memory.

    Outside texts and system exclusive data, an event has at most seven bytes, and at most three of
    them are under 128: the last of its delta, and two of data. So the count is in thirds.
    """
    if sum(map(len, chunks)) <= 3 * MOST_EVENTS:
        return
    room = 3 * MOST_EVENTS
    for chunk in chunks:
        position = 0
        while room >= 0:
            found = _WITH_A_LENGTH.search(chunk, position)
            plain = chunk[position : found.start() if found else None]
            room -= max(len(plain.translate(None, _HIGH_BYTES)), len(plain) * 3 // 7)
            if not found or found[0] == END_OF_TRACK:
                room += 1  # the delta before the end is no event
                break
            room -= 3 * _SYSTEM_EVENT_WEIGHT - 1
            position = found.end() + reduce(lambda size, byte: size << 7 | byte & 0x7F, found[1], 0)
    if room < 0:
        raise CompanionError(_TOO_MANY_EVENTS)


class _Decoder:
    """Raises IndexError where the bytes run out."""

    def __init__(self, data: bytes, room: int) -> None:
        self.data = data
        self.room = room
        self.position = 0
        self.running = 0
        self.after_sysex = False
        self.track = FileTrack([], 0, data)
        self.step_back: tuple[int, int] | None = None
        """The index of the first event whose delta is negative, and by how many ticks."""

    def decode(self, last_tick: float) -> None:
        track, data, tick = self.track, self.data, 0
        shared: dict[bytes, bytes] = {}  # most messages recur, and need to be held only once
        while True:
            if (delta := data[self.position]) < 0x80:
                self.position += 1
            else:
                delta = self._delta()
            tick += delta
            if data[self.position] == META and data[self.position + 1] == Meta.END_OF_TRACK:
                track.end = tick
                self._check_ending()
                return
            self.room -= 1
            if message := self._message():
                track.events.append(Event(tick, shared.setdefault(message, message)))
                track.end = tick
                if tick > last_tick and message[0] < SYSEX:
                    raise CompanionError(TOO_LONG)
            if self.room < 0:
                raise CompanionError(_TOO_MANY_EVENTS)

    def _check_ending(self) -> None:
        rest = len(self.data) - self.position
        if rest > len(END_OF_TRACK):
            self.track.mend("data after the end of a track was skipped")
        elif not self.data.endswith(END_OF_TRACK):
            self.track.mend("a track that broke off was closed")

    def _message(self) -> bytes | None:
        status = self.data[self.position]
        if status >= 0x80:
            self.position += 1
            if status >= SYSEX:
                return self._system_message(status)
            self.running = status
        elif not self.running:
            self.position += 1
            self.track.mend("bytes that belong to no message were skipped")
            return None
        elif self.after_sysex:
            self.track.mend("a message after system exclusive data lacked its status byte")
        self.after_sysex = False
        data = self._take(1 if PROGRAM <= self.running <= PRESSURE | 0x0F else 2)
        if not data.isascii():
            self.track.mend("values over 127 were lowered to 127")
            data = bytes(min(value, 127) for value in data)
        return self.running.to_bytes() + data

    def _system_message(self, status: int) -> bytes | None:
        self.room -= _SYSTEM_EVENT_WEIGHT - 1
        if status == META:
            return bytes((META, self._take(1)[0])) + self._take(self._quantity())
        if status in (SYSEX, ESCAPE):
            self.after_sysex = True
            return status.to_bytes() + self._take(self._quantity())
        self._take(_PORT_ONLY_DATA_BYTES.get(status, 0))
        self.track.mend("clock and other messages that only a port carries were skipped")
        return None

    def _delta(self) -> int:
        """Ableton Live has written a negative one, as 32 bits in five bytes. It counts as 0."""
        start = self.position
        delta = self._quantity(most_bytes=5)
        if self.position - start == 5:
            self.track.mend("a time that was written wrongly was put right")
        if delta >> 31 == 1 and not self.step_back:
            self.step_back = len(self.track.events), (1 << 32) - delta
        return 0 if delta >> 28 else delta

    def _quantity(self, most_bytes: int = 4) -> int:
        """A number with seven bits in each of its bytes."""
        value = 0
        for _ in range(most_bytes):
            byte = self.data[self.position]
            self.position += 1
            value = value << 7 | byte & 0x7F
            if byte < 0x80:
                return value
        raise IndexError  # nothing after this can be trusted

    def _take(self, count: int) -> bytes:
        start = self.position
        self.position += count
        if self.position > len(self.data):
            raise IndexError
        return self.data[start : self.position]
