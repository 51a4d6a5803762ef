"""How loud a sound is to the ear, and where it rests. It is measured in short windows."""

from collections.abc import Iterable
from functools import cache
from math import log10
from typing import Any

import numpy as np
from numpy.typing import NDArray

from midi_out.audio.blocks import BLOCK, Block, in_blocks_of

Powers = NDArray[np.floating[Any]]
"""One for each window, weighted as the ear does."""

WINDOW = 2048
"""Frames."""
_MOST_BOOST = 10 ** (40 / 20)
"""More would make a track of nothing but hiss as loud as the band."""
_DEEP_HERTZ = 60
"""Close to loudness meters, which count a bass guitar nearly in full."""
_GATE = 10 ** (-13 / 10)
"""Of a track's loud windows' power. Softer ones are its rests, and do not count."""
_REST = 10 ** (-18 / 10)
"""Likewise. A soft verse is above it, and a backing that leaks from headphones is below."""


def loudness(blocks: Iterable[Block], rate: int) -> float:
    """Measure how loud a sound is while it sounds, in decibels below full scale."""
    return decibels(np.concatenate([powers_of(block, rate) for block in in_blocks_of(blocks)]))


def gain_to(wanted: float, measured: float) -> float:
    """Give what a sound is multiplied by to bring it from one loudness to another."""
    return float(min(10 ** ((wanted - measured) / 20), _MOST_BOOST))


def powers_of(block: Block, rate: int) -> Powers:
    """Measure at most `BLOCK` frames. The spectrum of their loudest window stands for them all."""
    whole = (
        block if block.shape[1] == BLOCK else np.pad(block, ((0, 0), (0, BLOCK - block.shape[1])))
    )
    windows = whole.reshape(len(block), -1, WINDOW)
    powers: Powers = np.einsum("cwf,cwf->w", windows, windows) / (len(block) * WINDOW)
    spectrum = np.abs(np.fft.rfft(windows[:, powers.argmax()].sum(axis=0))) ** 2
    heard = spectrum @ _ear_weights(rate)
    return powers * np.float32((heard + 1e-20) / (spectrum.sum() + 1e-20))


def decibels(powers: Powers) -> float:
    """Give the `loudness` of a sound that has been measured."""
    power = powers[powers >= _loud_power(powers) * _GATE].mean()
    return 10 * log10(max(float(power), 1e-20))


def is_sounding(powers: Powers) -> NDArray[np.bool_]:
    """Tell for each window whether the sound plays, and is not at rest."""
    return powers > _loud_power(powers) * _REST


def _loud_power(powers: Powers) -> float:
    """Give the power that one window in twenty reaches, of those that are not silent."""
    sounding = np.sort(powers[powers >= powers.max() * 1e-4])
    return float(sounding[len(sounding) * 19 // 20])


@cache
def _ear_weights(rate: int) -> NDArray[np.float64]:
    """Weigh the power in each bin of a window's spectrum: deep bass less, and treble 4 dB more."""
    squared = np.fft.rfftfreq(WINDOW, 1 / rate) ** 2
    treble = 1 + 1.5 * squared / (squared + 1700**2)
    return np.asarray(squared / (squared + _DEEP_HERTZ**2) * treble)
