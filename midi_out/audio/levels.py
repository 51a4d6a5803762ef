"""How loud a sound is, setting it to a level, keeping a mix from clipping, and a click."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from midi_out.audio.blocks import BLOCK, Block, in_blocks_of, shifted
from midi_out.synth import RATE
from midi_out.synth.effects import STEP, Limiter

_MOMENT = BLOCK // 4
_GATE = 0.05
"""Of the mean power. Quieter moments are rests, and do not count."""
_DEEP_HERTZ = 120
_CLICK_SECONDS, _BEAT_HERTZ, _BAR_HERTZ = 0.04, 1400, 2100


@cache
def ear_weights(window: int, rate: int, deep_hertz: float) -> NDArray[np.float64]:
    """Weigh the power in each bin of a window's spectrum: deep bass less, and treble 4 dB more."""
    squared = np.fft.rfftfreq(window, 1 / rate) ** 2
    treble = 1 + 1.5 * squared / (squared + 1700**2)
    return np.asarray(squared / (squared + deep_hertz**2) * treble)


def loudness(blocks: Iterable[Block], *, weighted: bool = True) -> float:
    """Return the usual amplitude of a stream at `RATE` while it sounds, or 0 for silence.

    It is `weighted` as the ear hears it, or else the plain root mean square.
    """
    powers = []
    for block in in_blocks_of(blocks, _MOMENT):
        if weighted:
            spectrum = np.abs(np.fft.rfft(block, _MOMENT, norm="forward")) ** 2
            powers.append(2 * float((spectrum @ ear_weights(_MOMENT, RATE, _DEEP_HERTZ)).mean()))
        else:
            powers.append(float((block * block).mean()))
    every = np.array(powers or [0.0])
    return float(every[every >= _GATE * every.mean()].mean() ** 0.5)


def set_to(blocks: Iterable[Block], level: float) -> Iterator[Block]:
    """Bring stereo blocks to a `loudness`. They wait in a temporary file while it is measured."""
    with tempfile.TemporaryFile() as file:

        def kept() -> Iterator[Block]:
            for block in blocks:
                file.write(block.T.astype(np.float32).tobytes())
                yield block

        gain = np.float32(level / (loudness(kept()) or 1))
        file.seek(0)
        while frames := file.read(BLOCK * 2 * 4):
            yield np.frombuffer(frames, np.float32).reshape(-1, 2).T * gain


def limited(blocks: Iterable[Block]) -> Iterator[Block]:
    """Turn stereo blocks down just ahead of each peak that would clip. Nothing moves in time."""

    def late() -> Iterator[Block]:
        limiter, over = Limiter(), 0
        for block in in_blocks_of(blocks):
            over = -block.shape[1] % STEP
            if over:  # the last
                whole = limiter(np.pad(block, ((0, 0), (0, over + STEP))))
                yield whole[:, : block.shape[1] + STEP]
            else:
                yield limiter(block)
        if not over:
            yield limiter(np.zeros((2, STEP), np.float32))

    return shifted(late(), -STEP)


def clicks(
    beats: Sequence[float], bars: Sequence[float], amplitude: float, rate: int
) -> Iterator[Block]:
    """Yield a mono click at each of `beats`, in seconds, and a higher one if it is among `bars`."""
    times = np.arange(round(_CLICK_SECONDS * rate)) / rate
    fade = amplitude * np.exp(-5 * times / _CLICK_SECONDS)
    starts, done = set(bars), 0
    for beat in beats:
        hertz, force = (_BAR_HERTZ, 1.3) if beat in starts else (_BEAT_HERTZ, 1)
        click = (force * fade * np.sin(2 * np.pi * hertz * times)).astype(np.float32)
        wait = max(0, round(beat * rate) - done)
        yield from shifted([click[None]], wait)
        done += wait + len(click)
