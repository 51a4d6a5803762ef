"""The pitch of a sound with one period, by de Cheveigné and Kawahara's YIN method."""

import numpy as np
from numpy.typing import NDArray

_LOWEST_HERTZ, _HIGHEST_HERTZ = 68, 1800
"""From a bass voice to a whistle."""
_GOOD_ENOUGH = 0.08
"""The first dip that comes this near to the deepest is the period: later ones are multiples."""


def periodicity(windows: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
    """Return three rows, with a value for each window of samples.

    They are the pitch as a MIDI note with its fraction, the roughness from 0 (one exact period) to
    1 (noise), and the amplitude.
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
