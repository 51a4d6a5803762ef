"""A stretch of a performance, to be played by itself."""

from dataclasses import replace
from math import inf

from generators.music.messages import DRUM_CHANNEL, ends_note, starts_note
from generators.music.performance import Event, Performance, TempoChange, Track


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


def _track_excerpt(track: Track, start: int, end: int) -> Track:
    notes = [
        note._replace(start=max(0, note.start - start), end=min(note.end, end) - start)
        for note in track.notes
        if note.start < end
        and (note.start >= start or (note.end > start and note.channel != DRUM_CHANNEL))
    ]
    others = [
        Event(max(0, tick - start), message)
        for tick, message in track.events
        if tick < end and not (starts_note(message) or ends_note(message))
    ]
    return replace(Track.of(track.name, notes, others), role=track.role)
