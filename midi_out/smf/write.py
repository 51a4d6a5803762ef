"""A performance as a Standard MIDI File."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from io import BytesIO
from typing import Any

import mido

from generators.music.meter import Meter
from generators.music.performance import Event, Performance, Track
from midi_out.smf.meta import META, Meta, key_events

_CLOCKS_IN_A_WHOLE_NOTE = 96
_THIRTY_SECONDS_IN_A_QUARTER = 8


def midi_bytes(performance: Performance) -> bytes:
    """Write a type 1 file: the title, tempo, meter, key, sections and chords, then the parts."""
    tracks = [_conductor(performance), *map(named_events, performance.tracks)]
    file = mido.MidiFile(
        type=1,
        ticks_per_beat=performance.resolution,
        tracks=[_mido_track(events, performance.length) for events in tracks],
    )
    content = BytesIO()
    file.save(file=content)
    return content.getvalue()


def _conductor(performance: Performance) -> list[Event]:
    keys = key_events(performance.key) if performance.key else []
    events = [
        text_event(0, Meta.TRACK_NAME, performance.title),
        *(meta_event(tick, Meta.TEMPO, tempo.to_bytes(3)) for tick, tempo in performance.tempos),
        *(meta_event(tick, Meta.METER, meter_data(meter)) for tick, meter in performance.meters),
        *(meta_event(0, kind, data) for kind, data in keys),
        *(text_event(tick, Meta.MARKER, name) for tick, name in performance.markers),
        *(text_event(change.tick, Meta.TEXT, change.symbol) for change in performance.chords),
    ]
    return sorted(events, key=lambda event: event.tick)


def named_events(track: Track) -> list[Event]:
    """Give a track's events with its name before them."""
    return [text_event(0, Meta.TRACK_NAME, track.name), *track.events]


def meter_data(meter: Meter) -> bytes:
    """Give the four bytes of a time signature event."""
    is_compound = meter.unit > 4 and meter.beats % 3 == 0
    click = max(1, _CLOCKS_IN_A_WHOLE_NOTE // meter.unit) * (3 if is_compound else 1)
    return bytes((meter.beats, meter.unit.bit_length() - 1, click, _THIRTY_SECONDS_IN_A_QUARTER))


def text_event(tick: int, kind: Meta, text: str) -> Event:
    """Make a meta event of a text, in UTF-8."""
    return meta_event(tick, kind, text.encode("utf-8", "replace"))


def meta_event(tick: int, kind: Meta, data: bytes) -> Event:
    """Make a meta event. Its message is FF, its kind and its data, with no length."""
    return Event(tick, bytes((META, kind)) + data)


def _mido_track(events: Iterable[Event], length: int) -> Any:
    track, now = mido.MidiTrack(), 0
    for tick, message in events:
        track.append(_mido_message(message, tick - now))
        now = tick
    track.append(mido.MetaMessage("end_of_track", time=max(0, length - now)))
    return track


@lru_cache(maxsize=4096)  # music repeats itself, and mido's messages are slow to make
def _mido_message(message: bytes, delta: int) -> Any:
    if message[0] == META:
        # As plain bytes: mido's own meta messages hold only Latin-1, by a global setting.
        return mido.UnknownMetaMessage(message[1], message[2:], time=delta)
    return mido.Message.from_bytes(message, time=delta)
