"""The raw material: single cycles built from harmonics, so that nothing aliases, and noise."""

from functools import cache, lru_cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from midi_out.synth import RATE
from midi_out.synth.patches import Layer

Samples = NDArray[np.float32]
Exact = NDArray[np.float64]
Cycle = NDArray[np.complex64]
"""Each point's value and, as the imaginary part, the step to the next: one look-up gets both."""

HIGHEST_HARMONIC = 15_000
"""In hertz: far enough under half the sample rate to leave room for vibrato."""
MOST_HARMONICS = 128
POINTS_A_HARMONIC = 16
"""Enough that reading between the points adds nothing audible."""
NOISE_FRAMES = 1 << 16


@lru_cache(maxsize=512)
def cycle(layer: Layer, hertz: float, brightness: float) -> Cycle:
    """One cycle of a layer's wave, as loud at any pitch. Its length is a power of two."""
    count = min(MOST_HARMONICS, max(1, int(HIGHEST_HARMONIC / hertz)))
    if layer.slope is None:
        strengths = np.array(layer.harmonics[:count], np.float64)
    else:
        strengths = np.arange(1.0, count + 1) ** -layer.slope
    numbers = np.arange(1, len(strengths) + 1, dtype=np.float64)
    strengths[1::2] *= layer.even
    if layer.pluck:
        strengths *= 0.15 + np.abs(np.sin(np.pi * layer.pluck * numbers))
    strengths *= _filter(layer, numbers * hertz, brightness)
    strengths /= np.sqrt(np.sum(strengths**2) / 2)
    if hertz > HIGHEST_HARMONIC:
        strengths[:] = 0

    size = max(512, 1 << (len(numbers) * POINTS_A_HARMONIC - 1).bit_length())
    # Spread phases keep the peaks low. All layers share them, so that they add up.
    phases = 0.13 * (numbers - 1) ** 2 - np.pi / 2
    wave = np.fft.irfft(np.append(0, strengths * np.exp(1j * phases)), size) * (size / 2)
    points: Cycle = (wave + 1j * (np.append(wave[1:], wave[0]) - wave)).astype(np.complex64)
    return points


def read_cycle(points: Cycle, turns: Exact) -> Samples:
    """The wave after so many cycles."""
    place = turns * len(points)
    whole = place.astype(np.intp)
    place -= whole
    whole &= len(points) - 1
    found = points.take(whole, mode="wrap")
    samples = place.astype(np.float32)
    samples *= found.imag
    samples += found.real
    return samples


@cache
def noise(band: tuple[float, float], metal: float) -> Samples:
    """A seamless loop of noise, the same every time."""
    hertz = np.fft.rfftfreq(NOISE_FRAMES, 1 / RATE)[1:]
    low, high = band
    strengths = 1 / np.sqrt((1 + (low / hertz) ** 6) * (1 + (hertz / high) ** 6))
    phases, peaks = _chance()
    spectrum = np.append(0, strengths * np.exp(metal * peaks) * np.roll(phases, int(low + high)))
    loop = np.fft.irfft(spectrum)
    samples: Samples = (loop / loop.std()).astype(np.float32)
    return samples


def read_noise(loop: Samples, start: int, count: int) -> Samples:
    return loop.take(np.arange(start, start + count) & (NOISE_FRAMES - 1), mode="wrap")


@cache
def _chance() -> tuple[NDArray[np.complex128], Exact]:
    """A phase for each frequency of the noise, and a height from 0 to 2 that is seldom great."""
    draws = np.frombuffer(Random(0).randbytes(2 * NOISE_FRAMES), "<u2").reshape(2, -1) / 65536
    return np.exp(2j * np.pi * draws[0]), 2 * draws[1] ** 60


def _filter(layer: Layer, hertz: Exact, brightness: float) -> Exact:
    response = np.ones(len(hertz))
    if layer.below:
        response /= np.sqrt(1 + (hertz / (layer.below * brightness)) ** 7)
    if layer.above:
        response /= np.sqrt(1 + (layer.above / hertz) ** 4)
    for centre, width, boost in layer.formants:
        response *= 1 + boost / (1 + ((hertz - centre) / width) ** 2)
    return response
