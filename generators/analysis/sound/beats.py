"""The beats and bars of a demo that has no click, with the user's corrections.

The demo is first heard with no help. Each correction then changes only what it names: a meter keeps
the tempo, a tempo keeps the meter, and the place of the first bar keeps both.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log2

import numpy as np

from generators.analysis.corrections import Corrections, FirstBar
from generators.analysis.report import LIKELY
from generators.analysis.sound.cues import Cues, Seconds, between, is_in_thirds, is_swung
from generators.analysis.sound.downbeats import Downbeats, find_bars
from generators.analysis.sound.notes import spectra_of_notes
from generators.analysis.sound.pulse import TEMPOS
from generators.analysis.sound.tracker import USUAL_TEMPOS, Beats, Tracker
from generators.analysis.sung import TimedNote
from generators.analysis.tempo_map import FoundBeats, beat_ticks
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, Meter
from generators.music.times import clock_time

_ON_THE_BEAT = 0.08
"""Seconds."""
_LAST_BEAT = 0.4
"""The music has to last through this much of a beat for that beat to count."""
_FEWEST_BEATS = 4
_FASTEST_WALTZ = 178
"""Threes that go faster are the eighths of 6/8 or 12/8."""
_ROUGHLY, _CLOSELY = 1.15, 1.03
"""How far the beat may be from a tempo that the user gives, and from one that was heard."""


class TooShortError(CompanionError):
    """There is not enough music for a beat."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} has too little music to find a beat in. Record a few bars.")


@dataclass(frozen=True)
class BeatFinder:
    """Finds the beats and bars of one demo."""

    tracker: Tracker
    span: tuple[float, float]
    """The seconds at which its music starts and ends."""
    name: str
    """For errors."""
    tune: Sequence[TimedNote] = ()
    """The notes of a melody that is all there is."""

    @classmethod
    def of_notes(
        cls, notes: Sequence[TimedNote], name: str, *, is_tune: bool = False
    ) -> BeatFinder:
        """Listen to notes that were played or sung with no click."""
        start, end = min(note.start for note in notes), max(note.end for note in notes)
        last = max(note.start for note in notes)
        tracker = Tracker(Cues(spectra_of_notes(notes, end + 1.5)), opening=start)
        return cls(tracker, (start, max(end, last + 0.4)), name, notes if is_tune else ())

    def found(self, said: Corrections) -> FoundBeats:
        """Find the beats and bars, as far as the corrections leave them open."""
        heard = self._unaided()
        if not (said.meter or said.first_bar or said.moves_the_beat):
            return heard
        meter = said.meter or heard.meter
        beats, chance = self._at_tempo(heard, said, meter)
        if said.offbeat:
            beats = self.tracker.off_beats(beats)
        seconds, first = self._within(beats, self.span[0]), None
        if said.first_bar:
            time = self._time_of(said.first_bar, seconds, meter)
            beats = self._through(beats, time)
            if said.first_bar.is_seconds:
                beats[np.abs(beats - time).argmin()] = time
                seconds = self._within(beats, time)
            else:
                seconds = self._within(beats, min(time, self.span[0]))
            first = int(np.abs(seconds - time).argmin())
        if said.tempo and (said.first_bar or said.offbeat):
            chance = 1
        bars = self._bars(seconds, [meter.ticks() // beat_ticks(meter)], first)
        if not said.meter and meter != Meter():  # an unusual meter is no surer than it was
            bars = bars._replace(chance=min(bars.chance, max(heard.bar_chance, LIKELY)))
        return _found(seconds, bars, meter, chance)

    def _unaided(self) -> FoundBeats:
        beats = self._tracked(USUAL_TEMPOS)
        seconds = self._within(beats.seconds, self.span[0])
        in_thirds = is_in_thirds(self.tracker.cues, seconds)
        bars = self._bars(seconds, (4, 3, 2) if in_thirds else (4, 3))
        is_long_waltz = bars.beats == 3 and len(bars.downbeats) >= 2 * _FEWEST_BEATS
        if is_long_waltz and _beats_a_minute(seconds) > _FASTEST_WALTZ:
            seconds, in_thirds = seconds[bars.downbeats], True
            bars = self._bars(seconds, (4, 2))
        meter = Meter(3 * bars.beats, 8) if in_thirds else Meter(bars.beats, 4)
        return _found(seconds, bars, meter, beats.chance)

    def _at_tempo(self, heard: FoundBeats, said: Corrections, meter: Meter) -> Beats:
        """Find the beats of a meter at the tempo that is said, or else at the one that is heard."""
        old, step = np.array(heard.seconds), beat_ticks(meter)
        rate, ratio = _beats_a_minute(old), beat_ticks(heard.meter) / step
        if said.tempo:
            wanted = said.tempo * QUARTER / step
            ratio = 2 ** round(log2(wanted / rate))
            if not 1 / _CLOSELY < wanted / (ratio * rate) < _CLOSELY:
                return self._near(wanted * said.tempo_factor, _ROUGHLY)
        elif meter.is_compound and is_swung(self.tracker.cues, old):
            ratio = 1  # these very beats are the new meter's, as when a shuffle is called 12/8
        ratio *= said.tempo_factor
        if ratio == 1:
            return Beats(self._to_both_ends(old), heard.beat_chance)
        if ratio == 0.5:
            return Beats(self._to_both_ends(old[heard.downbeats[0] % 2 :: 2]), heard.beat_chance)
        if ratio * rate > TEMPOS[-1] and ratio == int(ratio):  # too quick to follow, so counted
            places = np.arange(0, len(old) - 1, 1 / ratio)
            parts = np.interp(places, np.arange(len(old)), old)
            return Beats(self._to_both_ends(parts), heard.beat_chance)
        beats = self._near(ratio * rate, _CLOSELY)
        return Beats(beats.seconds, min(beats.chance, heard.beat_chance))

    def _near(self, rate: float, leeway: float) -> Beats:
        if not TEMPOS[0] / _ROUGHLY < rate < TEMPOS[-1] * _ROUGHLY:
            raise CompanionError(
                f"That makes {rate:.0f} beats a minute, which cannot be followed. "
                "Give another ‹tempo› or ‹meter›."
            )
        return self._tracked((rate / leeway, rate * leeway))

    def _tracked(self, tempos: tuple[float, float]) -> Beats:
        if not (beats := self.tracker.beats(tempos)):
            raise TooShortError(self.name)
        return beats

    def _to_both_ends(self, beats: Seconds) -> Seconds:
        """Count on through the silence before and after the music."""
        if len(beats) < _FEWEST_BEATS:
            raise TooShortError(self.name)
        gap, end = np.median(np.diff(beats)), self.tracker.cues.spectra.seconds
        before = np.arange(beats[0] - gap, 0, -gap)[::-1]
        return np.concatenate((before, beats, np.arange(beats[-1] + gap, end, gap)))

    def _through(self, beats: Seconds, time: float) -> Seconds:
        """Move the beats so that one is near a time, unless nothing is played where they land."""
        cues = self.tracker.cues
        for choice in (beats, self.tracker.off_beats(beats)):
            if np.abs(choice - time).min() <= _ON_THE_BEAT:
                return choice.copy()
        gap = np.median(np.diff(beats))
        padded = np.concatenate(([beats[0] - gap], beats, [beats[-1] + gap]))
        places = np.arange(len(padded))
        moved = between(padded, float(np.interp(time, padded, places)) % 1)
        if cues.peaks_at(cues.strength, moved).mean() < cues.strength.mean():
            return beats.copy()
        return moved[moved > -_ON_THE_BEAT]

    def _within(self, beats: Seconds, start: float) -> Seconds:
        """Keep the beats from the one in which `start` lies to the end of the music."""
        first = max(0, int(np.searchsorted(beats, start + _ON_THE_BEAT)) - 1)
        stop = int(np.searchsorted(beats, self.span[1] - _LAST_BEAT * np.median(np.diff(beats))))
        if stop - first < _FEWEST_BEATS:
            raise TooShortError(self.name)
        return np.maximum(beats[first:stop], 0)

    def _bars(self, beats: Seconds, sizes: Sequence[int], first: int | None = None) -> Downbeats:
        opening = self.tracker.opening
        opens = opening is not None and abs(beats[0] - opening) < _ON_THE_BEAT
        return find_bars(self.tracker.cues, beats, sizes, first, opens=opens, tune=self.tune)

    def _time_of(self, place: FirstBar, beats: Seconds, meter: Meter) -> float:
        if place.is_seconds:
            if place.value <= beats[-_FEWEST_BEATS]:
                return place.value
        elif place.value % 0.5:
            raise CompanionError(
                f"‹first-bar› {place.value:g} is no beat. For a time, write {place.value:g}s."
            )
        else:
            index = (place.value - 1) * meter.beat_ticks() / beat_ticks(meter)
            if ceil(index) < len(beats):
                return float(np.interp(index, range(len(beats)), beats))
        raise CompanionError(
            "‹first-bar› lies at or past the end, which is at "
            f"{clock_time(self.tracker.cues.spectra.seconds)}. Give an earlier beat or time."
        )


def _found(seconds: Seconds, bars: Downbeats, meter: Meter, chance: float) -> FoundBeats:
    times = tuple(seconds.round(4).tolist())
    return FoundBeats(times, tuple(bars.downbeats), meter, chance, bars.chance * chance)


def _beats_a_minute(beats: Seconds) -> float:
    return 60 / float(np.median(np.diff(beats)))
