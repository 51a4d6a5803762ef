"""Curves that tell of beats and bar lines, worked out from a recording's spectra."""

from __future__ import annotations

from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from generators.analysis.sound.spectra import (
    LOWEST_PITCH,
    ONSET_RATE,
    PITCH_RATE,
    PITCHES,
    Floats,
    Spectra,
)

Seconds = NDArray[np.float64]

LOW, MIDDLE, HIGH = slice(0, 2), slice(2, 5), slice(5, 8)
"""The bands of kick and bass, of chords and snare, and of cymbals and picks."""
LATE = 0.008
"""Seconds from the row in which a sound is seen to start, to its start."""

_SURROUNDINGS, _PASSAGE = 43, 689
"""Rows: half a second, and eight seconds."""
_CLEAR_THIRDS = 1.35
"""Onsets a third of the way through the beats, beside those at a quarter or a half, and
those on the beats beside the thirds."""
_PUNCH = 0.3
"""A jump in amplitude, beside one in log units: it tells a loud onset from a clear one."""


class Cues:
    """Each curve has a row for each of the spectra's onsets, and is about 1 at a usual onset."""

    def __init__(self, spectra: Spectra) -> None:
        self.spectra = spectra
        levels = spectra.levels
        self.rises = _standing_out(spectra.onsets)
        """(rows, bands): anything that starts, however quiet."""
        jumps = np.maximum(levels - np.concatenate((0 * levels[:2], levels[:-2])), 0)
        audible = np.minimum(1, 5 * levels.mean(0) / (levels.mean() + 1e-9))
        self.jumps: Floats = _standing_out(jumps) * audible
        """(rows, bands): what starts loudly."""
        total = self.rises.sum(1) + _PUNCH * self.jumps.sum(1)
        total = np.convolve(total, np.array([0.25, 0.5, 1, 0.5, 0.25], np.float32))[2:-2]
        self.strength: Floats = total / (total.std() + np.float32(1e-9))
        """(rows,): all of it together."""

    @cached_property
    def colours(self) -> Floats:
        """(rows, bands): the log level just after each row, against the two seconds around it."""
        levels = self.spectra.levels
        logs = np.log(levels + 0.03 * levels.mean(0) + np.float32(1e-9))
        return np.roll(smoothed(logs - smoothed(logs, 172), 7), -3, axis=0)

    @cached_property
    def chroma(self) -> Floats:
        """(rows at `PITCH_RATE`, 12): the pitch classes above the bass."""
        return folded(self.spectra.pitches, range(40, 96), 0.7)

    @cached_property
    def bass_chroma(self) -> Floats:
        """The same for the bass."""
        return folded(self.spectra.pitches, range(LOWEST_PITCH, 55), 1)

    def rows_at(self, seconds: Seconds) -> NDArray[np.intp]:
        """Return the nearest row to each time."""
        rows = np.rint((seconds - LATE) * ONSET_RATE).astype(np.intp)
        return np.clip(rows, 0, len(self.strength) - 1)

    def peaks_at(self, curve: Floats, seconds: Seconds) -> Floats:
        """Return a curve's highest value within 25 ms of each time."""
        rows = np.clip(self.rows_at(seconds)[:, None] + np.arange(-2, 3), 0, len(curve) - 1)
        highest: Floats = curve[rows].max(1)
        return highest


def between(beats: Seconds, share: float) -> Seconds:
    """Return the times that lie a share of the way from each beat to the next."""
    return beats[:-1] + share * np.diff(beats)


def is_in_thirds(cues: Cues, beats: Seconds) -> bool:
    """Say whether the beats are divided in three, as in 6/8, and not just swung."""
    struck = partial(_struck, cues, beats)
    others = max(struck(1 / 4), struck(1 / 2), 0.4 * struck(2 / 3), 0.12 * struck(0))
    thirds = struck(1 / 3), struck(2 / 3)
    return min(thirds) > _CLEAR_THIRDS * others and struck(0) > _CLEAR_THIRDS * max(thirds)


def is_swung(cues: Cues, beats: Seconds) -> bool:
    """Say whether what is played between the beats is on their last third, and not half-way."""
    struck = partial(_struck, cues, beats)
    return struck(2 / 3) > max(_CLEAR_THIRDS * struck(1 / 2), 0.12 * struck(0))


def _struck(cues: Cues, beats: Seconds, share: float) -> float:
    return float(cues.peaks_at(cues.strength, between(beats, share)).mean())


def averaged(rows: Floats, starts: Seconds, ends: Seconds, rate: float = PITCH_RATE) -> Floats:
    """Average rows, of which there are `rate` a second, from each start to its end."""
    first = np.clip(np.rint(starts * rate + 0.5).astype(int), 0, len(rows) - 1)
    stop = np.clip(np.rint(ends * rate).astype(int), first + 1, len(rows))
    edges = np.stack((first, stop - 1), axis=1).ravel()
    sums = np.add.reduceat(rows, edges)[::2] + (rows[stop - 1].T * (stop - 1 > first)).T
    means: Floats = (sums.T / (stop - first)).T.astype(np.float32)
    return means


def change(rows: Floats, before: Seconds, at: Seconds, after: Seconds) -> Floats:
    """Return from 0 to 1 how unlike the chroma after each time is to that before it."""
    old, new = averaged(rows, before, at), averaged(rows, at, after)
    hush = (0.05 * np.linalg.norm(old, axis=1).mean()) ** 2 + 1e-12
    alike = ((old * new).sum(1) + hush) / np.sqrt((old * old).sum(1) + hush)
    unlike: Floats = 1 - alike / np.sqrt((new * new).sum(1) + hush)
    return unlike


def folded(pitches: Floats, notes: range, power: float) -> Floats:
    """Add up the octaves of these MIDI notes into 12 pitch classes, from C."""
    midi = np.arange(PITCHES) + LOWEST_PITCH
    shares = (midi[:, None] % 12 == np.arange(12)) & np.isin(midi, notes)[:, None]
    parts = np.array_split(pitches, len(pitches) // 2048 + 1)
    return np.concatenate([part**power @ shares.astype(np.float32) for part in parts])


def smoothed(rows: Floats, width: int) -> Floats:
    """Average each column over the `width` rows around each row."""
    at = np.arange(len(rows))
    first, stop = np.maximum(at - width // 2, 0), np.minimum(at + width // 2 + 1, len(rows))
    means = np.empty_like(rows)
    for column, mean in zip(np.atleast_2d(rows.T), np.atleast_2d(means.T), strict=True):
        sums = np.append(0, np.cumsum(column, dtype=np.float64))
        mean[:] = (sums[stop] - sums[first]) / (stop - first)
    return means


def _standing_out(rows: Floats) -> Floats:
    """What rises above its surroundings, scaled so that quiet passages count nearly as much."""
    scaled = np.empty_like(rows)
    for band, column in zip(rows.T, scaled.T, strict=True):
        above = np.maximum(band - smoothed(band, _SURROUNDINGS), 0)
        power = above * above
        scale = np.sqrt(np.abs(smoothed(power, _PASSAGE))) + 0.3 * np.sqrt(power.mean())
        column[:] = above / (scale + np.float32(1e-9))
    return scaled
