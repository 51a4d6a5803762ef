"""Putting decoded tracks right: impossible settings, other kinds of time, and endless notes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import inf

from generators.music.errors import CompanionError
from generators.music.messages import (
    CONTROL,
    NOTE_OFF,
    NOTE_ON,
    SYSEX,
    Controller,
    is_note,
    note_off,
    starts_note,
)
from generators.music.meter import Meter
from generators.music.performance import Event, MeterChange, Performance, TempoChange
from generators.music.pitch import MOST_ACCIDENTALS
from midi_out.smf.chunks import Chunks
from midi_out.smf.decode import DEFAULT_TEMPO, LONGEST_HOURS, TOO_LONG, FileTrack, metas
from midi_out.smf.meta import META, Meta, sharps_in

MOST_BARS = 100_000
"""Twice what three hours of 1/4 at the fastest tempo come to."""
SMPTE_RESOLUTION = 960
"""Half a millisecond a tick at 120, as fine as SMPTE files are."""

_LONGEST_SILENCE = 10
"""Seconds. A file that runs on for longer after its music was saved with its project's length."""
_CHORD_SYMBOL = re.compile(rb"\xff\x01(?:[A-G][-+#()/,0-9A-Gabdgijlmstu]{0,16}|N\.C\.)")
_FRAME_RATES = {24: 24.0, 25: 25.0, 29: 30000 / 1001, 30: 30.0}
_SIZES: dict[int, int] = {
    Meta.SEQUENCE_NUMBER: 2,
    Meta.CHANNEL_PREFIX: 1,
    Meta.PORT: 1,
    Meta.TEMPO: 3,
    Meta.SMPTE_OFFSET: 5,
    Meta.METER: 4,
    Meta.KEY: 2,
}
_SHORTEST_BEAT = 6
"""A meter's lower number is a power of two, and none counts in less than sixty-fourths."""
_A_HAIR = 1 / 48
"""Quarters. Some programs, such as abc2midi, write every setting a tick late."""
_USUAL_CLICK = bytes((24, 8))
_SILENCERS = (Controller.ALL_SOUND_OFF, Controller.ALL_NOTES_OFF)


def mend_tracks(tracks: Sequence[FileTrack], chunks: Chunks) -> Performance:
    """Mend the tracks in place, and give their length, tempos and meters as an empty performance.

    Afterwards the tracks run together and count in ticks of a quarter note, whatever the file's
    type and division. A file that is too long is refused.
    """
    for track in tracks:
        _mend_settings(track)
    resolution = _resolve_division(tracks, chunks.division)
    if chunks.kind != 2:
        _cut_closing_silence(tracks, resolution)  # for now: endless notes will end there
    _timing(tracks, resolution)  # refuse a file that is too long before any more work
    for track in tracks:
        _end_notes(track, resolution)
    if chunks.kind == 2:
        _one_after_another(tracks)
    _cut_closing_silence(tracks, resolution)
    return _timing(tracks, resolution)


def _mend_settings(track: FileTrack) -> None:
    """Leave out each tempo, meter, key and the like that cannot be."""
    events = []
    for event in track.events:
        if event.message[0] == META:
            kind, data = event.message[1], event.message[2:]
            if kind == Meta.METER and len(data) in (2, 3):
                track.mend("an incomplete meter was completed")
                data = data[:2] + _USUAL_CLICK
                event = Event(event.tick, event.message[:2] + data)
            if not _is_possible(kind, data):
                name = Meta(kind).name.lower().replace("_", " ") if kind in _SIZES else "event"
                track.mend(f"an empty or impossible {name} was left out")
                continue
        events.append(event)
    track.events = events


def _is_possible(kind: int, data: bytes) -> bool:
    if kind == Meta.SEQUENCE_NUMBER and not data:
        return True
    if kind > 127 or len(data) < _SIZES.get(kind, 0):
        return False
    match kind:
        case Meta.TEMPO:
            return any(data[:3])
        case Meta.METER:
            return data[0] > 0 and data[1] <= _SHORTEST_BEAT
        case Meta.KEY:
            return abs(sharps_in(data)) <= MOST_ACCIDENTALS and data[1] <= 1
        case Meta.SMPTE_OFFSET:
            return data[0] < 128 and max(data[1:3]) < 60 and data[4] < 100
    return True


def _end_notes(track: FileTrack, resolution: int) -> None:
    """End each note that the track never does: where it is struck again, or with the track."""
    endless = _endless(track.events)
    if not endless:
        return
    track.mend("notes that never ended were ended")
    held: dict[tuple[int, int], int] = {}
    events = []
    for event in track.events:
        tick, message = event
        kind, channel = message[0] & 0xF0, message[0] & 0x0F
        if kind == CONTROL and message[1] in _SILENCERS:
            for key in [(channel, pitch) for pitch in range(128) if (channel, pitch) in held]:
                del held[key]
                events.append(Event(tick, note_off(*key)))
        elif kind in (NOTE_ON, NOTE_OFF) and (key := (channel, message[1])) in endless:
            was_held = held.pop(key, None) is not None
            if kind == NOTE_ON and message[2]:
                held[key] = tick
                if was_held:
                    events.append(Event(tick, note_off(*key)))
            elif not was_held:
                continue
        events.append(event)
    end = int(min(track.end, track.cut))
    if end in held.values():
        end += resolution  # a note struck at the very end gets a beat to be heard in
    track.end = max(track.end, end)
    events += [Event(end, note_off(*key)) for key in held]
    track.events = sorted(events, key=lambda event: event.tick)


def _endless(events: list[Event]) -> set[tuple[int, int]]:
    """Each channel and pitch that is struck more often than it is let go."""
    sounding: Counter[tuple[int, int]] = Counter()
    for _, message in events:
        if message[0] < NOTE_ON + 16:
            key = message[0] & 0x0F, message[1]
            if message[0] >= NOTE_ON and message[2]:
                sounding[key] += 1
            elif sounding[key]:
                sounding[key] -= 1
    return set(+sounding)


def _cut_closing_silence(tracks: Sequence[FileTrack], resolution: int) -> None:
    """End the tracks with the bar in which the music does, if the file runs on long after it."""
    for track in tracks:
        track.cut = inf
    last = max((_last_music(track) for track in tracks), default=0)
    clock = _clock(tracks, resolution, last)
    silent = clock.tick_at(clock.seconds + _LONGEST_SILENCE)
    if not last or max(track.end for track in tracks) <= silent:
        return
    # The pedal may hold the last chord, and a fade may follow it.
    ticks = (t for track in tracks for t, m in track.events if m[0] < SYSEX and t <= silent)
    last = max(last, max(ticks, default=0))
    start, meter = next(change for change in reversed(clock.meters) if change.tick < last)
    end = last + (start - last) % meter.ticks(resolution)
    for track in tracks:
        track.cut = end


def _last_music(track: FileTrack) -> int:
    """The tick of its last note, or of its last chord symbol: a stem may end in a long rest."""
    for tick, message in reversed(track.events):
        if is_note(message) or _CHORD_SYMBOL.fullmatch(message):
            return tick + starts_note(message)
    return 0


def _timing(tracks: Sequence[FileTrack], resolution: int) -> Performance:
    """The file's length, tempos and meters, if they are within the limits."""
    length = int(max(min(track.end, track.cut) for track in tracks))
    timing = _clock(tracks, resolution, length)
    if timing.seconds > LONGEST_HOURS * 3600:
        raise CompanionError(TOO_LONG)
    stops = [*(change.tick for change in timing.meters[1:]), length]
    bars = sum(
        1 + (stop - start) // meter.ticks(resolution)
        for (start, meter), stop in zip(timing.meters, stops, strict=True)
    )
    if bars > MOST_BARS:
        raise CompanionError(f"it has over {MOST_BARS:,} bars. Save a shorter part of it")
    return timing


def _resolve_division(tracks: Sequence[FileTrack], division: int) -> int:
    """The ticks in a quarter note. Tracks in SMPTE time are moved to ticks, at the same seconds."""
    if 0 < division < 0x8000:
        return division
    frames, parts = 256 - (division >> 8), division & 0xFF
    if frames not in _FRAME_RATES or not parts:
        raise CompanionError("its header does not say how time is counted. Save it again")
    second = _FRAME_RATES[frames] * parts
    changes, previous, tick = [DEFAULT_TEMPO], 0, 0.0
    for frame, microseconds in _tempos(tracks):
        tick += (frame - previous) / second * 1e6 / changes[-1].microseconds * SMPTE_RESOLUTION
        changes.append(TempoChange(round(tick), microseconds))
        previous = frame
    clock = Performance("", SMPTE_RESOLUTION, 0, tuple(changes), (), ())
    for track in tracks:
        _move(track, lambda frame: round(clock.tick_at(frame / second)))
    return SMPTE_RESOLUTION


def _one_after_another(tracks: Sequence[FileTrack]) -> None:
    """In a type 2 file each track is a piece of its own, which starts when the last has ended."""
    for index in range(1, len(tracks)):
        _move(tracks[index], tracks[index - 1].end.__add__)


def _move(track: FileTrack, moved: Callable[[int], int]) -> None:
    track.events = [Event(moved(tick), message) for tick, message in track.events]
    track.end = moved(track.end)
    track.original = None


def _clock(tracks: Sequence[FileTrack], resolution: int, length: int) -> Performance:
    tempos = _tempos(tracks, late=_A_HAIR * resolution)
    return Performance("", resolution, length, tempos, _meters(tracks, resolution), ())


def _tempos(tracks: Sequence[FileTrack], late: float = 0) -> tuple[TempoChange, ...]:
    """Of several at one tick, the last holds. One that is only `late` holds from the start."""
    found = {tick: int.from_bytes(data[:3]) for tick, data in metas(tracks, Meta.TEMPO)}
    first = min(found, default=0)
    opening = found.pop(first) if found and first <= late else DEFAULT_TEMPO.microseconds
    return tuple(TempoChange(*item) for item in ({0: opening} | found).items())


def _meters(tracks: Sequence[FileTrack], resolution: int) -> tuple[MeterChange, ...]:
    """One that comes a hair after a bar line belongs to that bar."""
    changes = [MeterChange(0, Meter())]
    for tick, data in metas(tracks, Meta.METER):
        since, meter = changes[-1]
        late = (tick - since) % meter.ticks(resolution)
        if late <= _A_HAIR * resolution:
            tick -= late
        if tick == since:
            changes.pop()
        changes.append(MeterChange(tick, Meter(data[0], 1 << data[1])))
    return tuple(changes)
