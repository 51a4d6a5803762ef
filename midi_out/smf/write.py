"""A performance as a Standard MIDI File. mido writes every track that we make."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from io import BytesIO

import mido

from generators.music.meter import Meter
from generators.music.performance import Event, Lyric, Performance, Track
from midi_out.smf.chunks import END_OF_TRACK, join_chunks
from midi_out.smf.meta import META, Meta, key_events

_LONGEST_DELTA = (1 << 28) - 1
_BEFORE_EVENTS, _AFTER_EVENTS = 22, -4
"""mido saves only whole files: two chunk headers, the events, and an end of its own."""
_CLOCKS_IN_A_WHOLE_NOTE = 96
_THIRTY_SECONDS_IN_A_QUARTER = 8


def midi_bytes(performance: Performance) -> bytes:
    """Write a type 1 file: the title, tempo, meter, key, sections and chords, then the parts."""
    tracks = [_conductor(performance), *map(named_events, performance.tracks)]
    return join_chunks(
        performance.resolution, [encode_track(events, performance.length) for events in tracks]
    )


def encode_track(events: Sequence[Event], end: int) -> bytes:
    """Encode a whole track, which ends at the tick `end` or with its last event."""
    end = max(end, events[-1].tick if events else 0)
    return encode_events((*events, Event(end, END_OF_TRACK[:2])), 0)


def encode_events(events: Iterable[Event], now: int) -> bytes:
    """Encode events that carry on a track whose last one was at the tick `now`."""
    track = mido.MidiTrack()
    for tick, message in events:
        while tick - now > _LONGEST_DELTA:  # an empty text bridges a gap too long for one delta
            track.append(mido.UnknownMetaMessage(Meta.TEXT, time=_LONGEST_DELTA))
            now += _LONGEST_DELTA
        track.append(_mido_message(message, tick - now))
        now = tick
    file = BytesIO()
    mido.MidiFile(tracks=[track]).save(file=file)
    return file.getvalue()[_BEFORE_EVENTS:_AFTER_EVENTS]


def _conductor(performance: Performance) -> list[Event]:
    keys = {0: performance.key, **dict(performance.key_changes)}
    events = [
        text_event(0, Meta.TRACK_NAME, performance.title),
        *(meta_event(tick, Meta.TEMPO, tempo.to_bytes(3)) for tick, tempo in performance.tempos),
        *(meta_event(tick, Meta.METER, meter_data(meter)) for tick, meter in performance.meters),
        *(meta_event(tick, *said) for tick, key in keys.items() if key for said in key_events(key)),
        *(text_event(tick, Meta.MARKER, name) for tick, name in performance.markers),
        *(text_event(change.tick, Meta.TEXT, change.symbol) for change in performance.chords),
        *_lyric_events(performance.lyrics),
    ]
    return sorted(events, key=lambda event: event.tick)


def _lyric_events(lyrics: Iterable[Lyric]) -> Iterator[Event]:
    """By RP-017, the carriage return that ends a line is an event of its own."""
    for tick, text in lyrics:
        yield text_event(tick, Meta.LYRIC, text.removesuffix("\r"))
        if text.endswith("\r"):
            yield text_event(tick, Meta.LYRIC, "\r")


def named_events(track: Track) -> list[Event]:
    """Give a track's events with its name before them."""
    return [text_event(0, Meta.TRACK_NAME, track.name), *track.events]


def meter_data(meter: Meter) -> bytes:
    """Give the four bytes of a time signature event."""
    click = max(1, _CLOCKS_IN_A_WHOLE_NOTE // meter.unit) * (3 if meter.is_compound else 1)
    return bytes((meter.beats, meter.unit.bit_length() - 1, click, _THIRTY_SECONDS_IN_A_QUARTER))


def text_event(tick: int, kind: Meta, text: str) -> Event:
    """Make a meta event of a text, in UTF-8."""
    return meta_event(tick, kind, text.encode("utf-8", "replace"))


def meta_event(tick: int, kind: Meta, data: bytes) -> Event:
    """Make a meta event. Its message is FF, its kind and its data, with no length."""
    return Event(tick, bytes((META, kind)) + data)


@lru_cache(maxsize=4096)
def _mido_message(message: bytes, delta: int) -> mido.Message | mido.UnknownMetaMessage:
    """Make a message for mido to save. Music repeats itself, so most have been made before."""
    if message[0] == META:
        # As plain bytes: mido's own meta messages hold only Latin-1, by a global setting.
        return mido.UnknownMetaMessage(message[1], message[2:], time=delta)
    return mido.Message.from_bytes(message, time=delta)
