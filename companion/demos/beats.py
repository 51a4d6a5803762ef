"""The beats and bars of a demo that has no click, with the user's corrections."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

import numpy as np

from generators.analysis.corrections import Corrections, FirstBar
from generators.analysis.tempo_map import FoundBeats, beat_ticks
from generators.music.errors import CompanionError
from generators.music.messages import DRUM_CHANNEL
from generators.music.meter import QUARTER, Meter
from generators.music.performance import Performance
from generators.music.typed_text import clock_time
from midi_out.audio.beats import USUAL_TEMPOS, Beats, Tracker
from midi_out.audio.cues import Cues, Seconds, is_in_thirds
from midi_out.audio.downbeats import Downbeats, find_bars
from midi_out.audio.notes import TimedNote, spectra_of_notes

_COMPOUND_TEMPOS, _EIGHTHS_TEMPOS = (40.0, 140.0), (150.0, 315.0)
_ON_THE_BEAT = 0.08
"""Seconds."""
_LAST_BEAT = 0.4
"""The music has to last through this much of a beat for that beat to count."""
_FEWEST_BEATS = 4
_FASTEST_WALTZ = 178
"""Threes that go faster are the eighths of 6/8 or 12/8."""


class TooShortError(CompanionError):
    """There is not enough music for a beat."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} has too little music to find a beat in. Record a few bars.")


def found_beats(
    tracker: Tracker,
    span: tuple[float, float],
    corrections: Corrections,
    name: str,
    tune: Sequence[TimedNote] = (),
) -> FoundBeats:
    """Find the beats of the music that lies within `span`, in seconds.

    `name` is for errors. `tune` is the notes of a melody that is all there is.
    """
    meter, cues = corrections.meter, tracker.cues
    beats = _tracked(tracker, corrections, name, offbeat=corrections.offbeat)
    seconds, first = _within(beats.seconds, span, name), None
    if place := corrections.first_bar:
        time = _time_of(place, seconds, meter or Meter(), cues.spectra.seconds)
        if not place.is_seconds and np.abs(seconds - time).min() > _ON_THE_BEAT:
            beats = _tracked(tracker, corrections, name, offbeat=not corrections.offbeat)
        nearest = beats.seconds[np.abs(beats.seconds - time).argmin()]
        start = nearest if place.is_seconds else min(nearest, span[0])
        seconds = _within(beats.seconds, (start, span[1]), name)
        first = int(np.abs(seconds - time).argmin())
    in_thirds = not meter and is_in_thirds(cues, seconds)
    sizes = (meter.ticks() // beat_ticks(meter),) if meter else (4, 3, 2) if in_thirds else (4, 3)

    def bars_of(beats: Seconds, sizes: tuple[int, ...]) -> Downbeats:
        opens = tracker.opening is not None and abs(beats[0] - tracker.opening) < _ON_THE_BEAT
        return find_bars(cues, beats, sizes, first, opens=opens, tune=tune)

    bars = bars_of(seconds, sizes)
    is_free = not (meter or corrections.moves_the_beat) and len(bars.downbeats) >= 2 * _FEWEST_BEATS
    if is_free and bars.beats == 3 and 60 / np.median(np.diff(seconds)) > _FASTEST_WALTZ:
        seconds, in_thirds, first = seconds[bars.downbeats], True, first and 0
        bars = bars_of(seconds, (4, 2))
    return FoundBeats(
        tuple(seconds.round(4).tolist()),
        tuple(index for index in bars.downbeats if index >= (first or 0)),
        meter or (Meter(3 * bars.beats, 8) if in_thirds else Meter(bars.beats, 4)),
        beats.chance,
        bars.chance * beats.chance,
    )


def timed_notes(song: Performance) -> list[TimedNote]:
    """List a performance's notes in seconds."""
    at = song.seconds_at
    return [
        TimedNote(at(n.start), at(n.end), n.pitch, n.velocity / 127, n.channel == DRUM_CHANNEL)
        for track in song.tracks
        for n in track.notes
    ]


def beats_of_notes(
    notes: Sequence[TimedNote], corrections: Corrections, name: str, *, is_tune: bool = False
) -> FoundBeats:
    """The same for notes that were played or sung with no click."""
    start, end = min(note.start for note in notes), max(note.end for note in notes)
    last = max(note.start for note in notes)
    tracker = Tracker(Cues(spectra_of_notes(notes, end + 1.5)), opening=start)
    return found_beats(
        tracker, (start, max(end, last + 0.4)), corrections, name, notes if is_tune else ()
    )


def _tracked(tracker: Tracker, corrections: Corrections, name: str, *, offbeat: bool) -> Beats:
    meter = corrections.meter or Meter()
    within = _EIGHTHS_TEMPOS if meter.counts_short_notes else USUAL_TEMPOS
    within = _COMPOUND_TEMPOS if meter.is_compound else within
    tempo = corrections.tempo and corrections.tempo * QUARTER / beat_ticks(meter)
    beats = tracker.beats(tempo, corrections.tempo_factor, offbeat=offbeat, within=within)
    if not beats:
        raise TooShortError(name)
    return beats


def _within(beats: Seconds, span: tuple[float, float], name: str) -> Seconds:
    """From the beat in which the music starts. One that would lie before time 0 is left out."""
    first = max(0, int(np.searchsorted(beats, span[0] + _ON_THE_BEAT)) - 1)
    stop = int(np.searchsorted(beats, span[1] - _LAST_BEAT * np.median(np.diff(beats))))
    if stop - first < _FEWEST_BEATS:
        raise TooShortError(name)
    return np.maximum(beats[first:stop], 0)


def _time_of(place: FirstBar, beats: Seconds, meter: Meter, length: float) -> float:
    if not place.is_seconds and place.value % 0.5:
        raise CompanionError(
            f"‹first-bar› {place.value:g} is no beat. For a time, write {place.value:g}s."
        )
    index = (place.value - 1) * meter.beat_ticks() / beat_ticks(meter)
    is_late = place.value > beats[-_FEWEST_BEATS] if place.is_seconds else ceil(index) >= len(beats)
    if is_late:
        raise CompanionError(
            f"‹first-bar› lies at or past the end, which is at {clock_time(length)}. "
            "Give an earlier beat or time."
        )
    return place.value if place.is_seconds else float(np.interp(index, range(len(beats)), beats))
