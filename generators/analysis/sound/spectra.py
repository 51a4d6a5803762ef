"""One pass over a recording, which measures what starts when, and which pitches sound."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE = 22050
"""Frames a second at which a recording is measured."""
ONSET_RATE = RATE / 256
PITCH_RATE = RATE / 1024
"""Rows a second, of the short spectra and of the long ones. Row 0 is centred on time 0."""
BAND_EDGES = (30, 110, 220, 440, 880, 1760, 3520, 7040, 11025)
"""Hertz: the kick drum's band, and then octaves."""
LOWEST_PITCH, PITCHES = 28, 72
"""Six octaves from a bass guitar's low E, as MIDI notes."""

_SHORT, _LONG = 1024, 4096
_BINS = 512
"""All of a short spectrum, and of a long one as far as notes go."""
_FILTERS_AN_OCTAVE = 12
_STEPS = 3
"""In a semitone, for as long as the tuning is unknown."""
_KNEE = 1e-3
"""Of the recent peak: quieter sound than this is not heard to start."""
_PEAK_HALF_LIFE = 10 * ONSET_RATE
_ONE_NOTE = 0.08
"""The roughness under which a sound is one note."""
_LOWEST_HERTZ, _HIGHEST_HERTZ = 68, 1800
"""From a bass voice to a whistle."""
_GOOD_ENOUGH = 0.08
"""The first dip that comes this near to the deepest is the period: later ones are multiples."""
_NOISE_BINS = 32
_ABOVE_NOISE = 1.5
"""A partial counts for as much as it stands out above this many times its surroundings."""


@dataclass(frozen=True)
class Spectra:
    """What is kept of a recording: about a megabyte a minute."""

    onsets: Floats
    """(rows, bands) at `ONSET_RATE`: by how much each band has just grown, in log units."""
    levels: Floats
    """(rows, bands) at `ONSET_RATE`: amplitudes, where a sine at full scale is about 1."""
    pitches: Floats
    """(rows, `PITCHES`) at `PITCH_RATE`: the amplitudes of the partials, by semitone."""
    tuning: float
    """Cents from A = 440, between -50 and 50. `pitches` has it taken out."""
    in_tune: float
    """From 0 to 1: how well the partials keep to one set of semitones. Speech is near 0."""
    alone: float = 0.0
    """The share of the loud moments in which one note sounds alone."""

    @property
    def seconds(self) -> float:
        return len(self.onsets) / ONSET_RATE


class Windows:
    """Cuts a stream into overlapping windows, the first centred on its first sample."""

    def __init__(self, size: int, hop: int) -> None:
        self._size, self._hop = size, hop
        self._waiting = np.zeros(size // 2, np.float32)

    def __call__(self, samples: Floats | None) -> Floats:
        """Return the windows that these samples complete. None ends the stream."""
        more = np.zeros(self._size // 2, np.float32) if samples is None else samples
        joined = np.concatenate((self._waiting, more))
        count = max(0, (len(joined) - self._size) // self._hop + 1)
        self._waiting = joined[count * self._hop :]
        if not count:
            return np.zeros((0, self._size), np.float32)
        return sliding_window_view(joined, self._size)[:: self._hop]


def measure(blocks: Iterable[Floats]) -> Spectra:
    """Measure mono blocks at `RATE`."""
    onsets, partials = _Onsets(), _Partials()
    for block in blocks:
        samples = block[0] - block[0].mean()  # an offset from zero is no sound
        onsets.add(samples)
        partials.add(samples)
    onsets.add(None)
    partials.add(None)
    tuning = float(np.angle(partials.pull)) / (2 * np.pi)
    return Spectra(
        np.frombuffer(onsets.rises, np.float32).reshape(-1, len(BAND_EDGES) - 1),
        np.frombuffer(onsets.levels, np.float32).reshape(-1, len(BAND_EDGES) - 1),
        partials.by_semitone(tuning),
        100 * tuning,
        abs(partials.pull) / (partials.weight or 1),
        partials.alone(),
    )


def periodicity(windows: Floats, rate: int) -> Floats:
    """Measure each window of samples by de Cheveigné and Kawahara's YIN method.

    The three rows are the pitch as a MIDI note with its fraction, the roughness from 0 (one exact
    period) to 1 (noise), and the amplitude.
    """
    size, lags = windows.shape[1], rate // _LOWEST_HERTZ
    start, width = (size - lags) // 4, (size - lags) * 3 // 4
    sound = windows[:, start:]
    whole, first = (np.fft.rfft(part, size, norm="ortho") for part in (sound, sound[:, :width]))
    spectrum = whole * first.conj() * size
    sums = np.cumsum(sound * sound, axis=1)
    power = sums[:, width - 1 : width - 1 + lags] - np.pad(sums[:, : lags - 1], ((0, 0), (1, 0)))
    apart = np.abs(power[:, :1] + power - 2 * np.fft.irfft(spectrum)[:, :lags]) + 1e-12
    rough = apart * np.arange(lags) / np.cumsum(apart, axis=1)
    rough[:, : rate // _HIGHEST_HERTZ] = 9
    inner = rough[:, 1:-1]
    is_dip = (inner <= rough[:, 2:]) & (inner <= inner.min(1, keepdims=True) + _GOOD_ENOUGH)
    rows, lag = np.arange(len(windows)), is_dip.argmax(1) + 1
    before, at, after = (apart[rows, lag + side] for side in (-1, 0, 1))
    exact = lag + np.clip(
        (before - after) / (2 * np.abs(before - 2 * at + after) + 1e-12), -0.5, 0.5
    )
    pitch = 69 + 12 * np.log2(rate / exact / 440)
    found = (pitch, np.minimum(rough[rows, lag], 1), np.sqrt(np.abs(power[:, 0]) / width))
    return np.array(found, np.float32)


def _magnitudes(windows: Floats) -> Floats:
    """With any other `norm`, numpy works in double precision, and takes three times as long."""
    spectra = np.fft.rfft(windows * _taper(windows.shape[1]), norm="forward")
    return np.abs(spectra[:, :_BINS]).astype(np.float32, copy=False)


@cache
def _taper(size: int) -> Floats:
    return (np.hanning(size + 1)[:-1] * 4).astype(np.float32)


class _Onsets:
    """Spectral flux. Each filter is compared with its neighbours too, so vibrato starts nothing."""

    def __init__(self) -> None:
        self.rises, self.levels = bytearray(), bytearray()
        """Rows of floats. Thousands of small arrays would leave the heap full of holes."""
        self._windows = Windows(_SHORT, round(RATE / ONSET_RATE))
        hertz = BAND_EDGES[0] * 2 ** np.arange(0, 8.5, 1 / _FILTERS_AN_OCTAVE)
        self._filters = np.unique(np.rint(hertz * _SHORT / RATE).astype(int))
        self._bands = np.searchsorted(self._filters * RATE / _SHORT, np.array(BAND_EDGES[:-1]) - 9)
        self._bands[0] = 0
        self._sizes = np.diff(self._bands, append=len(self._filters)).astype(np.float32)
        self._before = np.zeros((2, len(self._filters)), np.float32)
        self._peak = 1e-5

    def add(self, samples: Floats | None) -> None:
        if not len(windows := self._windows(samples)):
            return
        power = np.add.reduceat(_magnitudes(windows) ** 2, self._filters, axis=1)
        self.levels += np.sqrt(np.add.reduceat(power, self._bands, axis=1)).tobytes()
        heard = np.concatenate((self._before, np.sqrt(power)))
        self._before = heard[-2:]
        fade = 0.5 ** (len(windows) / _PEAK_HALF_LIFE)
        self._peak = max(float(heard.max()), self._peak * fade, 1e-5)
        heard = np.log1p(heard / np.float32(_KNEE * self._peak))
        was = heard[:-2].copy()
        np.maximum(was[:, 1:], heard[:-2, :-1], out=was[:, 1:])
        np.maximum(was[:, :-1], heard[:-2, 1:], out=was[:, :-1])
        rise = np.maximum(heard[2:] - was, 0)
        self.rises += (np.add.reduceat(rise, self._bands, axis=1) / self._sizes).tobytes()


class _Partials:
    """The peaks of long spectra, each at its exact frequency."""

    def __init__(self) -> None:
        self.pull, self.weight = 0j, 0.0
        """The partials' distances from the semitones, added up around a circle, and their sum."""
        self._windows = Windows(_LONG, round(RATE / PITCH_RATE))
        self._rows = bytearray()
        self._periods: list[Floats] = []

    def add(self, samples: Floats | None) -> None:
        if not len(windows := self._windows(samples)):
            return
        heard = _magnitudes(windows) + np.float32(1e-9)
        self._sample_periods(windows[::11], heard[::11])
        logs = np.log(heard)
        sums = np.cumsum(np.pad(logs, ((0, 0), (_NOISE_BINS // 2,) * 2), "reflect"), axis=1)
        noise = np.exp((sums[:, _NOISE_BINS:] - sums[:, :-_NOISE_BINS]) / _NOISE_BINS)
        clear = (heard - _ABOVE_NOISE * noise)[:, 1:-1]
        is_peak = (logs[:, 1:-1] > logs[:, :-2]) & (logs[:, 1:-1] >= logs[:, 2:]) & (clear > 0)
        rows, bins = np.nonzero(is_peak)
        low, top, high = (logs[rows, bins + side] for side in range(3))
        hertz = (bins + 1 + (low - high) / (2 * (low - 2 * top + high) - 1e-9)) * RATE / _LONG
        pitch, height = 69 + 12 * np.log2(hertz / 440), clear[rows, bins]
        trust = height * np.clip((pitch - 45) / 12, 0, 1)  # low bins are too wide to tune by
        self.pull += complex((trust * np.exp(2j * np.pi * pitch)).sum())
        self.weight += float(trust.sum())
        width = (PITCHES + 2) * _STEPS
        step = (pitch - LOWEST_PITCH + 1) * _STEPS
        inside = (step >= 0) & (step < width - 1)
        share, below = np.modf(step[inside])
        at, size = rows[inside] * width + below.astype(int), len(windows) * width
        grid = np.bincount(at, height[inside] * (1 - share), size)
        grid = grid + np.bincount(at + 1, height[inside] * share, size)
        self._rows += np.sqrt(grid).astype(np.float16).tobytes()

    def _sample_periods(self, windows: Floats, heard: Floats) -> None:
        """A major chord has one period too, but nothing sounds at that pitch or its octave."""
        found = periodicity(windows[:, (_LONG - _SHORT) // 2 :][:, :_SHORT], RATE)
        octave = 880 * 2 ** ((found[0] - 69) / 12) * _LONG / RATE
        lowest = (heard * (np.arange(heard.shape[1]) < 1.1 * octave[:, None])).max(1)
        found[1, lowest < 0.15 * heard.max(1)] = 1
        self._periods.append(found)

    def alone(self) -> float:
        _, roughness, level = np.concatenate(self._periods, axis=1)
        return float((roughness[level >= 0.3 * np.percentile(level, 95)] < _ONE_NOTE).mean())

    def by_semitone(self, tuning: float) -> Floats:
        steps = np.arange((PITCHES + 2) * _STEPS) / _STEPS - 1 - tuning
        away = np.abs(steps[:, None] - np.arange(PITCHES))
        shares = np.clip(1.25 - 2 * away, 0, 1).astype(np.float32)
        rows = np.frombuffer(self._rows, np.float16).reshape(-1, len(steps))
        pitches = np.empty((len(rows), PITCHES), np.float32)
        for start in range(0, len(rows), 512):
            pitches[start : start + 512] = (
                rows[start : start + 512].astype(np.float32) ** 2 @ shares
            )
        return pitches
