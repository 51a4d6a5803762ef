"""A file's time, brought to one kind: tracks that run together, counted in ticks of a beat."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.performance import Event, MeterChange, Performance, TempoChange
from midi_out.smf.meta import META, Meta
from midi_out.smf.track_bytes import FileTrack

DEFAULT_TEMPO = TempoChange.from_bpm(0, 120)
SMPTE_RESOLUTION = 960
"""Half a millisecond a tick at 120, as fine as SMPTE files are."""

_TEMPO = re.compile(rb"\xff\x51(?=\x80{0,3}[\x03-\x7f](...))", re.DOTALL)
_FRAME_RATES = {24: 24.0, 25: 25.0, 29: 30000 / 1001, 30: 30.0}


def metas(tracks: Sequence[FileTrack], kind: Meta) -> Iterator[tuple[int, bytes]]:
    """The tick and the data of each meta event of a kind, in order of time."""
    head = bytes((META, kind))
    found = [event for track in tracks for event in track.events if event.message[:2] == head]
    return ((tick, message[2:]) for tick, message in sorted(found, key=lambda event: event.tick))


def tempos(tracks: Sequence[FileTrack]) -> tuple[TempoChange, ...]:
    """Of several at one tick, the last holds."""
    found = {tick: int.from_bytes(data[:3]) for tick, data in metas(tracks, Meta.TEMPO)}
    return tuple(TempoChange(*item) for item in ({0: DEFAULT_TEMPO.microseconds} | found).items())


def meters(tracks: Sequence[FileTrack]) -> tuple[MeterChange, ...]:
    found = {tick: Meter(data[0], 1 << data[1]) for tick, data in metas(tracks, Meta.METER)}
    return tuple(MeterChange(*item) for item in ({0: Meter()} | found).items())


def most_ticks_in(seconds: float, chunks: Iterable[bytes], division: int) -> float:
    """How far a file can get in this time, at the fastest of all that looks like a tempo in it."""
    if division >= 0x8000:
        return inf
    found = (match[1] for chunk in chunks for match in _TEMPO.finditer(chunk))
    fastest = int.from_bytes(min(found, default=b"\xff\xff\xff")) or 1
    return seconds * 1e6 / min(fastest, DEFAULT_TEMPO.microseconds) * division + 1


def resolve_division(tracks: Sequence[FileTrack], division: int) -> int:
    """The ticks in a quarter note. Tracks in SMPTE time are moved to ticks, at the same seconds."""
    if 0 < division < 0x8000:
        return division
    frames, parts = 256 - (division >> 8), division & 0xFF
    if frames not in _FRAME_RATES or not parts:
        raise CompanionError("its header does not say how time is counted. Save it again")
    second = _FRAME_RATES[frames] * parts
    changes, previous, tick = [DEFAULT_TEMPO], 0, 0.0
    for frame, microseconds in tempos(tracks):
        tick += (frame - previous) / second * 1e6 / changes[-1].microseconds * SMPTE_RESOLUTION
        changes.append(TempoChange(round(tick), microseconds))
        previous = frame
    clock = Performance("", SMPTE_RESOLUTION, 0, tuple(changes), (), ())
    for track in tracks:
        _move(track, lambda frame: round(clock.tick_at(frame / second)))
    return SMPTE_RESOLUTION


def one_after_another(tracks: Sequence[FileTrack]) -> None:
    """In a type 2 file each track is a piece of its own, which starts when the last has ended."""
    for index in range(1, len(tracks)):
        _move(tracks[index], tracks[index - 1].end.__add__)


def _move(track: FileTrack, moved: Callable[[int], int]) -> None:
    track.events = [Event(moved(tick), message) for tick, message in track.events]
    track.end = moved(track.end)
    track.original = None
