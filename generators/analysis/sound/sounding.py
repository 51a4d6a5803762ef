"""What a recording holds, where its music sounds, and what is struck and held in it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from generators.analysis.sound.cues import LATE, Cues, Seconds, averaged, folded, smoothed
from generators.analysis.sound.spectra import (
    LOWEST_PITCH,
    ONSET_RATE,
    PITCH_RATE,
    PITCHES,
    Floats,
    Spectra,
)

_SILENT = 5e-4
"""An amplitude: 66 dB under full scale."""
_FAINT, _LOUD = 0.025, 0.3
"""Of the music's usual peaks. Between the two, only what has a pitch is music."""
_PITCHED = 0.07
"""The share of the power that stands out as partials. Noise has 0.03, and a guitar 0.4."""
_PULSED, _STEADY, _TUNED = 0.1, 0.3, 0.16
"""Speech stays under all three: it has no beat, holds no pitch and keeps to no semitones."""
_FALSE_START, _PAUSE = 0.6, 1.6
"""Seconds. A sound as short as the first, and as far from the rest as the second, is a cough."""
_STRIKE = 1.3
"""Standard deviations of the onset curve."""

_MIDI = np.arange(PITCHES) + LOWEST_PITCH
_EVENED = 0.4
"""How far the registers are brought level, so that a phone's thin bass matters less."""
_OVERTONES = {19: 0.3, 28: 0.15, 31: 0.1}
"""Semitones above a note, and the share of it that is heard there as another pitch class."""
_REGISTERS = np.interp(_MIDI, (28, 45, 62, 92), (0.5, 1, 1, 0.1)).astype(np.float32)
"""Chords lie around middle C. Above it are the tune and the overtones."""
_FLOOR, _CONTRAST = 0.8, 2.5
"""So much of the middling pitch class is noise, and what is left is raised to this power."""
_BASS_NOTES = np.interp(np.arange(LOWEST_PITCH, 58), (28, 58), (1.3, 1))
_AMONG_LOW_NOTES, _AMONG_ALL = 0.6, 0.3
"""A bass note is clear if it has these shares of the strongest."""


class BeatPitches(NamedTuple):
    chroma: list[float]
    """How much each pitch class sounds, from C. The strongest is 1, and a rest is all 0."""
    bass: int | None
    """The lowest clear note."""
    loudest: list[int]
    """A few notes, the loudest first. All are MIDI note numbers."""


def is_silent(spectra: Spectra) -> bool:
    """Say whether nothing at all can be heard."""
    return bool(_level(spectra).max() < _SILENT)


def is_music(spectra: Spectra, pulse: float) -> bool:
    """Tell music from speech and noise. `pulse` is the clarity of its clearest beat."""
    level = _level(spectra)
    is_loud = level >= 0.2 * np.percentile(level, 95)
    if pulse >= _PULSED or spectra.in_tune >= _TUNED:
        return True
    if np.median(_pitched(spectra)[is_loud]) < _PITCHED:
        return False
    rows = np.nonzero(is_loud[:-5])[0][:: len(level) // 2000 + 1]
    now, then = spectra.pitches[rows], spectra.pitches[rows + 5]
    size = np.linalg.norm(now, axis=1) * np.linalg.norm(then, axis=1) + 1e-12
    is_steady = not len(rows) or np.median((now * then).sum(1) / size) >= _STEADY
    return bool(is_steady)


def sounding(spectra: Spectra) -> NDArray[np.bool_]:
    """Say for each row at `PITCH_RATE` whether music sounds, and not just the room."""
    level = _level(spectra)
    loud = np.percentile(level[level >= 0.01 * level.max()], 90)
    is_pitched = smoothed(_pitched(spectra), 3) > _PITCHED
    is_on: NDArray[np.bool_] = (level > _LOUD * loud) | (is_pitched & (level > _FAINT * loud))
    return is_on


def music_span(cues: Cues, is_on: NDArray[np.bool_]) -> tuple[float, float]:
    """Return the seconds at which the music starts and ends, without a cough or a last click."""
    runs = np.nonzero(np.diff(is_on, prepend=False, append=False))[0].reshape(-1, 2) / PITCH_RATE
    pitched = np.append(0, np.cumsum(_pitched(cues.spectra) > 2 * _PITCHED)) / PITCH_RATE
    notes = np.diff(pitched[np.rint(runs * PITCH_RATE).astype(int)])[:, 0]
    gaps = np.concatenate(([np.inf], runs[1:, 0] - runs[:-1, 1], [np.inf]))
    is_short = runs[:, 1] - runs[:, 0] < _FALSE_START
    is_stray = is_short & (np.minimum(gaps[:-1], gaps[1:]) > _PAUSE)
    if notes.sum() > 0.3 * np.diff(runs).sum():  # unless it is all drums
        is_stray |= notes < 0.1
    kept = runs if is_stray.all() else runs[~is_stray]
    first = max(0, round((kept[0, 0] - 0.12) * ONSET_RATE))
    opening = cues.strength[first : first + round(0.2 * ONSET_RATE)]
    return (first + int(opening.argmax())) / ONSET_RATE + LATE, float(kept[-1, 1])


def strikes(cues: Cues, is_on: NDArray[np.bool_]) -> list[tuple[float, float, float]]:
    """List each onset's start and end in seconds, and its force, where 1 is a hard one.

    It ends at the next onset, or where the music stops.
    """
    strength, levels = cues.strength, cues.spectra.levels
    near = sliding_window_view(np.pad(strength, 5), 11).max(1)
    rows = np.nonzero((strength >= near) & (strength > _STRIKE))[0]
    heard = np.minimum(np.rint(rows * PITCH_RATE / ONSET_RATE).astype(int) + 1, len(is_on) - 1)
    heard -= ~is_on[heard] & (heard > 0)  # a click is over by the next row
    rows, heard = rows[is_on[heard]], heard[is_on[heard]]
    if not len(rows):
        return []
    after = levels[np.minimum(rows[:, None] + np.arange(1, 5), len(levels) - 1)].max(1)
    jump = np.maximum(after - levels[np.maximum(rows - 3, 0)], 0).sum(1)
    force = np.sqrt(jump * np.minimum(strength[rows], 5))
    stops = np.append(np.nonzero(~is_on)[0], len(is_on))
    starts = rows / ONSET_RATE + LATE
    ends = np.minimum(stops[np.searchsorted(stops, heard)] / PITCH_RATE, [*starts[1:], np.inf])
    force = np.minimum(force / (np.percentile(force, 92) + 1e-12), 1.2)
    return list(zip(starts.tolist(), ends.tolist(), force.tolist(), strict=True))


def beat_pitches(spectra: Spectra, is_on: NDArray[np.bool_], edges: Seconds) -> list[BeatPitches]:
    """Say what sounds between each two of `edges`."""
    starts, ends = edges[:-1] + 0.03, edges[1:] - 0.06  # the windows reach into the next beat
    heard = averaged(spectra.pitches, starts, ends)
    usual = smoothed(smoothed(heard.mean(0), 7), 7)
    heard = np.sqrt(heard / (usual + 0.08 * usual.max() + np.float32(1e-12)) ** _EVENED)
    notes = heard.copy()
    for above, share in _OVERTONES.items():
        notes[:, above:] -= share * heard[:, :-above]
    notes = np.maximum(notes, 0) * _REGISTERS
    chroma = folded(notes, range(128), 1)
    chroma = np.maximum(chroma - _FLOOR * np.median(chroma, axis=1, keepdims=True), 0)
    chroma = (chroma / (chroma.max(1, keepdims=True) + 1e-12)) ** _CONTRAST
    chroma[averaged(is_on.astype(np.float32), starts, ends) < 0.3] = 0
    low = heard[:, : len(_BASS_NOTES)] * _BASS_NOTES
    is_clear = (low >= np.roll(low, 1, axis=1)) & (low >= np.roll(low, -1, axis=1))
    is_clear &= low >= _AMONG_LOW_NOTES * low.max(1, keepdims=True)
    is_clear &= (low > _AMONG_ALL * heard.max(1, keepdims=True)) & chroma.any(1, keepdims=True)
    basses = [int(_MIDI[row.argmax()]) if row.any() else None for row in is_clear]
    loudest = _MIDI[np.argsort(-notes, axis=1, kind="stable")[:, :6]].tolist()
    return list(map(BeatPitches, chroma.astype(float).round(3).tolist(), basses, loudest))


def _level(spectra: Spectra) -> Floats:
    """The amplitude in each row at `PITCH_RATE`, without the rumble and the hiss at either end."""
    power = smoothed((spectra.levels[:, :7] ** 2) @ np.array([0.3, *[1] * 6], np.float32), 4)
    rows = np.minimum(
        np.arange(len(spectra.pitches)) * round(ONSET_RATE / PITCH_RATE), len(power) - 1
    )
    level: Floats = np.sqrt(np.abs(power[rows]))
    return level


def _pitched(spectra: Spectra) -> Floats:
    power = np.einsum("rp,rp->r", spectra.pitches, spectra.pitches)
    share: Floats = power / (smoothed(_level(spectra) ** 2, 3) + np.float32(1e-14))
    return share
