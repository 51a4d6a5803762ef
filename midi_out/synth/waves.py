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
    floor = np.floor(place)
    place -= floor
    whole = floor.astype(np.intp)
    whole &= len(points) - 1
    found = points.take(whole, mode="clip")
    samples = place.astype(np.float32)
    samples *= found.imag
    samples += found.real
    return samples


@cache
def noise(band: tuple[float, float], metal: float) -> Samples:
    """A seamless loop of noise, the same every time."""
    hertz = np.arange(1, NOISE_FRAMES // 2 + 1, dtype=np.float32) * (RATE / NOISE_FRAMES)
    low, high = band
    under, over = np.square(low / hertz), np.square(hertz / high)
    strengths = 1 / np.sqrt((1 + under * under * under) * (1 + over * over * over))
    phases, peaks = _chance()
    spectrum = strengths * np.exp(metal * peaks) * np.roll(phases, int(low + high))
    loop = np.fft.irfft(np.append(np.complex64(0), spectrum))
    samples: Samples = (loop / loop.std()).astype(np.float32)
    return samples


def read_noise(loop: Samples, start: int, count: int) -> Samples:
    """At most a loop's length, from any frame on."""
    first = loop[start % NOISE_FRAMES :][:count]
    return np.concatenate((first, loop[: count - len(first)]))


@cache
def _chance() -> tuple[NDArray[np.complex64], Samples]:
    """A phase for each frequency of the noise, and a height from 0 to 2 that is seldom great."""
    draws = np.frombuffer(Random(0).randbytes(2 * NOISE_FRAMES), "<u2").reshape(2, -1) / 65536
    phases, peaks = np.exp(2j * np.pi * draws[0]), 2 * draws[1] ** 60
    return phases.astype(np.complex64), peaks.round(4).astype(np.float32)


def _filter(layer: Layer, hertz: Exact, brightness: float) -> Exact:
    response = np.ones(len(hertz))
    if layer.below:
        response /= np.sqrt(1 + (hertz / (layer.below * brightness)) ** 7)
    if layer.above:
        response /= np.sqrt(1 + (layer.above / hertz) ** 4)
    for centre, width, boost in layer.formants:
        response *= 1 + boost / (1 + ((hertz - centre) / width) ** 2)
    return response
