"""Notes as the spectra that they would make, so that one beat tracker serves both."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from generators.analysis.sound.cues import LATE
from generators.analysis.sound.spectra import (
    BAND_EDGES,
    LOWEST_PITCH,
    ONSET_RATE,
    PITCH_RATE,
    PITCHES,
    Spectra,
)
from generators.analysis.sung import TimedNote
from generators.music.messages import DRUM_CHANNEL
from generators.music.performance import Performance
from generators.music.sounds import KICKS, SNARES

_BANDS = len(BAND_EDGES) - 1
_RING_SECONDS, _DRUM_SECONDS = 0.8, 0.08
"""In which a note, and a drum, die down to a third."""


def timed_notes(song: Performance) -> list[TimedNote]:
    """List a performance's notes in seconds."""
    at = song.seconds_at
    return [
        TimedNote(at(n.start), at(n.end), n.pitch, n.velocity / 127, n.channel == DRUM_CHANNEL)
        for track in song.tracks
        for n in track.notes
    ]


def spectra_of_notes(notes: Sequence[TimedNote], seconds: float) -> Spectra:
    """Draw the spectra of `seconds` of notes. A long note weighs more, as it does to the ear."""
    rows = round(seconds * ONSET_RATE) + 8
    onsets, levels = np.zeros((2, rows, _BANDS), np.float32)
    pitches = np.zeros((round(seconds * PITCH_RATE) + 2, PITCHES), np.float32)
    for start, end, exact_pitch, force, is_drum in notes:
        pitch = round(exact_pitch)
        row, length = max(0, round((start - LATE) * ONSET_RATE)), min(end - start, 4)
        fade = _DRUM_SECONDS if is_drum else _RING_SECONDS
        weight = force * (1 if is_drum else 0.3 + min(length, 1.5)) * _bands(pitch, is_drum)
        onsets[row : row + 2] += weight**2
        ringing = levels[row : row + round((0.2 if is_drum else length) * ONSET_RATE) + 2]
        ringing += np.outer(np.exp(-2 * np.arange(len(ringing)) / ONSET_RATE / fade), weight**2)
        if not is_drum and 0 <= pitch - LOWEST_PITCH < PITCHES:
            held = slice(round(start * PITCH_RATE), round(end * PITCH_RATE) + 1)
            pitches[held, pitch - LOWEST_PITCH] += force
    return Spectra(np.sqrt(onsets), np.sqrt(levels), pitches, tuning=0.0, in_tune=1.0)


def _bands(pitch: int, is_drum: bool) -> NDArray[np.float64]:
    """A sound's share in each band."""
    if is_drum:
        centre = 0.0 if pitch in KICKS else 4.0 if pitch in SNARES else 7.0
    else:
        centre = (pitch - 39) / 12
    above = np.arange(_BANDS) - centre
    return np.where(above < 0, 0.2**-above, 0.55**above)
