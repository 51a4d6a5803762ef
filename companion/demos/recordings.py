"""A recording as a demo: a band or a player by its spectra, and a voice alone by its notes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from generators.analysis.corrections import Corrections
from generators.analysis.evidence.spectra import Measurements
from generators.analysis.recording import analyze_played, analyze_recording
from generators.analysis.sound import sounding, spectra, voice
from generators.analysis.sound.beats import BeatFinder, TooShortError
from generators.analysis.sound.cues import Cues
from generators.analysis.sound.tracker import Tracker
from generators.analysis.sung import TimedNote, sung_track
from generators.music.errors import CompanionError
from generators.music.performance import Performance, Track
from generators.overdub.demo import Demo
from midi_out.audio import Progress
from midi_out.audio.decode import Recording
from midi_out.audio.loudness import loudness
from midi_out.synth import RATE

_ALONE, _PARTLY_ALONE = 0.62, 0.35
"""The shares of one note at a time from which a recording is taken for a tune, and can be."""
_AN_INSTRUMENT, _STRUCK = 0.7, 0.07
"""A tune that is so well in tune, with onsets that repeat so well, shows its beats in its sound."""
_SHORTEST_SECONDS = 1.5
_FEWEST_NOTES = 4
_HARD_TO_HEAR = 0.1
"""Seconds before which no start is heard: a clip that is cut from a song starts at once."""
_IN_USE: WeakValueDictionary[object, MeasuredRecording] = WeakValueDictionary()


@dataclass
class MeasuredRecording:
    """A recording after its one slow pass. Keep it to try other corrections at once."""

    recording: Recording
    spectra: spectra.Spectra

    @classmethod
    def of(cls, path: Path, progress: Progress | None = None) -> MeasuredRecording:
        """Read and measure a recording, in about a second for each five minutes.

        One that is still held elsewhere, as by the Demo screen, is not measured again.
        """
        recording = Recording(path)
        measured = _IN_USE.get((path, recording.version))
        if measured is None:
            measured = cls(recording, spectra.measure(recording.blocks(spectra.RATE, 1, progress)))
            _IN_USE[path, recording.version] = measured
        return measured

    def demo(self, corrections: Corrections) -> Demo:
        """Analyze it. Raises CompanionError for silence, noise and speech."""
        self._require_music(corrections)
        if self.spectra.alone >= _ALONE and len(self.notes) >= _FEWEST_NOTES:
            return self.tune(corrections)
        is_on, tracker = self._is_on, self._tracker
        found = BeatFinder(tracker, self._span, str(self.recording.path)).found(corrections)
        edges = np.append(found.seconds, 2 * found.seconds[-1] - found.seconds[-2])
        measured = Measurements(
            self.title,
            self.recording.seconds,
            self.spectra.tuning,
            found,
            sounding.beat_pitches(self.spectra, is_on, edges),
            sounding.strikes(tracker.cues, is_on),
        )
        return Demo(
            *analyze_recording(measured, corrections.key, corrections.chart), is_recording=True
        )

    def tune(self, corrections: Corrections) -> Demo:
        """Take it as one voice alone: its notes are the melody, and chords are proposed."""
        self._require_music(corrections)
        notes, tuning = self._tune()
        name = str(self.recording.path)
        if self.spectra.in_tune >= _AN_INSTRUMENT and self._tracker.clarity >= _STRUCK:
            found = BeatFinder(self._tracker, self._span, name).found(corrections)
        else:
            found = BeatFinder.of_notes(_as_accents(notes), name, is_tune=True).found(corrections)
        timed = found.tempo_map(self.title, self.recording.seconds)
        track = self.sung_on(timed, found.ticks())
        performance = replace(
            timed, tracks=(track,), length=max(timed.length, track.events[-1].tick)
        )
        heard = replace(analyze_played(performance, found, corrections), tuning=tuning)
        return Demo(
            replace(performance, key=heard.key, chords=heard.chords), heard, is_recording=True
        )

    def sung_on(self, timed: Performance, beats: range, late: float = 0) -> Track:
        """Write out the voice's notes, `late` seconds on, on a tempo map with these beats."""
        notes = [n._replace(start=n.start + late, end=n.end + late) for n in self._tune()[0]]
        return sung_track([note for note in notes if note.start >= 0], beats, timed)

    @property
    def title(self) -> str:
        return self.recording.title.strip() or self.recording.path.stem

    @cached_property
    def loudness(self) -> float:
        """Decibels below full scale while it sounds, which take a second pass."""
        return loudness(self.recording.blocks(RATE), RATE)

    @cached_property
    def notes(self) -> list[TimedNote]:
        """The notes of one voice, which take a second pass."""
        return voice.sung_notes(self.recording.blocks(spectra.RATE, 1))

    @cached_property
    def _is_on(self) -> NDArray[np.bool_]:
        return sounding.sounding(self.spectra)

    @cached_property
    def _span(self) -> tuple[float, float]:
        return sounding.music_span(self._cues, self._is_on)

    @cached_property
    def _cues(self) -> Cues:
        return Cues(self.spectra)

    @cached_property
    def _tracker(self) -> Tracker:
        is_heard_to_start = not self._is_on[: round(_HARD_TO_HEAR * spectra.PITCH_RATE)].any()
        return Tracker(self._cues, self._span[0] if is_heard_to_start else None)

    def _tune(self) -> tuple[list[TimedNote], float]:
        """The notes that were meant, and the singer's tuning in cents."""
        if self.spectra.alone < _PARTLY_ALONE or len(self.notes) < _FEWEST_NOTES:
            raise CompanionError(
                f"There is no tune alone in {self.recording.path}. "
                "Hum or sing it with nothing else playing."
            )
        return voice.in_tune(self.notes)

    def _require_music(self, corrections: Corrections) -> None:
        path = self.recording.path
        if sounding.is_silent(self.spectra):
            raise CompanionError(f"{path} is silent. Was the right microphone on?")
        if self.recording.seconds < _SHORTEST_SECONDS:
            raise TooShortError(str(path))
        if not corrections.tempo and not sounding.is_music(self.spectra, self._tracker.clarity):
            raise CompanionError(
                f"{path} sounds like speech or noise, with no beat and no notes to follow. "
                "If it is music, give its rough ‹tempo›."
            )


def _as_accents(notes: Sequence[TimedNote]) -> list[TimedNote]:
    """A tune marks its beats by the waits between its notes, whatever their pitch or loudness."""
    ends = [*(note.start for note in notes[1:]), notes[-1].end]
    return [
        TimedNote(note.start, min(end, note.end + 0.5), 45, (1 + note.force) / 2)
        for note, end in zip(notes, ends, strict=True)
    ]
