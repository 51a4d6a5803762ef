"""Putting right what a readable track says wrongly: impossible settings, and endless notes."""

from __future__ import annotations

from collections import Counter

from generators.music.messages import CONTROL, NOTE_OFF, NOTE_ON, Controller, note_off
from generators.music.performance import Event
from generators.music.pitch import MOST_ACCIDENTALS
from midi_out.smf.meta import META, Meta, sharps_in
from midi_out.smf.track_bytes import FileTrack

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
_USUAL_CLICK = bytes((24, 8))
_SILENCERS = (Controller.ALL_SOUND_OFF, Controller.ALL_NOTES_OFF)


def mend_settings(track: FileTrack) -> None:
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


def end_notes(track: FileTrack, resolution: int) -> None:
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
    if track.end in held.values():
        track.end += resolution  # a note struck at the very end gets a beat to be heard in
    track.events = events + [Event(track.end, note_off(*key)) for key in held]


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
