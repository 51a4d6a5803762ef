"""A stretch of a performance, to be played by itself."""

from bisect import bisect_left
from dataclasses import replace
from math import inf

from generators.music.messages import BEND, CONTROL, DRUM_CHANNEL, KEY_PRESSURE, Controller, kind_of
from generators.music.performance import Event, Performance, TempoChange, Track

_SWEPT = frozenset(
    (
        Controller.MODULATION,
        Controller.VOLUME,
        Controller.PAN,
        Controller.EXPRESSION,
        Controller.SUSTAIN,
    )
)
"""Controllers that may move thousands of times, and whose last value is all that counts."""


def excerpt(performance: Performance, start: int, end: int) -> Performance:
    """Cut out the ticks from `start` to `end`, with the sounds as set and held notes sounding."""
    later = (t._replace(tick=t.tick - start) for t in performance.tempos if t.tick > start)
    first = performance.seconds_at(start)
    last = performance.seconds_at(end) if end < performance.length else inf
    return Performance(
        performance.title,
        performance.resolution,
        end - start,
        (TempoChange(0, performance.tempo_at(start).microseconds), *later),
        performance.meters[:1],
        tuple(_track_excerpt(track, start, end) for track in performance.tracks),
        recorded=tuple(part.between(first, last) for part in performance.recorded),
    )


def excerpt_of_seconds(performance: Performance, start: float, end: float) -> Performance:
    """Cut out a stretch between two times, as `excerpt` does. It stops at the end of the music."""
    first = min(round(performance.tick_at(start)), performance.length)
    last = min(round(performance.tick_at(end)), performance.length)
    return excerpt(performance, first, last)


def _track_excerpt(track: Track, start: int, end: int) -> Track:
    notes = [
        note._replace(start=max(0, note.start - start), end=min(note.end, end) - start)
        for note in track.notes
        if note.start < end
        and (note.start >= start or (note.end > start and note.channel != DRUM_CHANNEL))
    ]
    settings = [event for event in track.events if event.message[0] >= KEY_PRESSURE]
    first, stop = (bisect_left(settings, tick, key=lambda e: e.tick) for tick in (start, end))
    others = [Event(0, message) for message in _in_force(settings[:first])]
    others += [Event(tick - start, message) for tick, message in settings[first:stop]]
    return replace(Track.of(track.name, notes, others), role=track.role)


def _in_force(events: list[Event]) -> list[bytes]:
    """List the messages in order, without the bends and sweeps that later ones replace."""
    kept, replaced = [], set[bytes]()
    for _, message in reversed(events):
        if message[:2] in replaced or message[:1] in replaced:
            continue
        kept.append(message)
        if kind_of(message) == BEND:
            replaced.add(message[:1])
        elif kind_of(message) == CONTROL and message[1] in _SWEPT:
            replaced.add(message[:2])
    return kept[::-1]
