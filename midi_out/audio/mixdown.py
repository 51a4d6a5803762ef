"""The mixer: lining tracks up, levelling them and adding them together without clipping.

Each sound is decoded once, into a temporary file, and measured on the way. So the gains are known
before the first sample is written, no limiter colours the mix, and memory does not grow with it.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from math import log10
from tempfile import TemporaryFile
from threading import Event
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from generators.music.errors import CompanionError
from midi_out.audio.blocks import BLOCK, Block, in_blocks_of, shifted

CEILING = 10 ** (-1.5 / 20)
"""The highest peak. An .mp3 overshoots its source a little."""
_MOST_BOOST = 10 ** (40 / 20)
"""More would make a track of nothing but hiss as loud as the band."""
_WINDOW = 2048
_DEEP_HERTZ = 60
"""Close to loudness meters, which count a bass guitar nearly in full."""
_GATE = 10 ** (-13 / 10)
"""Of a track's loud windows' power. Softer ones are its rests, and do not count."""
_REST = 10 ** (-18 / 10)
"""Likewise. A soft verse is above it, and a backing that leaks from headphones is below."""
_MOST_THREADS = 4
_STEPS, _SILENCE = 32767, 1e-10


@dataclass(frozen=True)
class MixChannel:
    """Sounds that are levelled as one, so that the balance between them stays."""

    sounds: tuple[Callable[[], Iterable[Block]], ...]
    loudness: float
    """What it is brought to, in decibels below full scale, while it sounds."""
    start: float = 0
    """Seconds. With a negative start, its beginning is left out."""
    level: float = 0
    """Decibels on top of the levelling."""


class Mixdown:
    """Channels that have been measured. Its streams may be read in turn, any number of times."""

    def __init__(
        self, channels: Sequence[MixChannel], spools: Sequence[Sequence[_Spool]], ceiling: float
    ) -> None:
        self._spools, self._ceiling = spools, ceiling
        self._tracks = [
            (spool, _gain(channel, own, ceiling))
            for channel, own in zip(channels, spools, strict=True)
            for spool in own
        ]
        self.frames = max(spool.frames for spool, _ in self._tracks)
        if (peak := self._peak()) > ceiling:
            self._tracks = [(spool, gain * ceiling / peak) for spool, gain in self._tracks]

    def blocks(self, stem: int | None = None) -> Generator[Block, None, None]:
        """Yield the stereo mix, or the sound with this index alone, at its level in the mix."""
        tracks = self._tracks if stem is None else [self._tracks[stem]]
        return (self._sum(tracks, index) for index in range(-(-self.frames // BLOCK)))

    def stretch(self, channels: Iterable[int], first: int, stop: int) -> Iterator[Block]:
        """Yield the mix of the channels with these indexes, from one frame up to another."""
        wanted = [spool for channel in channels for spool in self._spools[channel]]
        tracks = [(spool, gain) for spool, gain in self._tracks if spool in wanted]
        for index in range(first // BLOCK, -(-min(stop, self.frames) // BLOCK)):
            at = index * BLOCK
            yield self._sum(tracks, index)[:, max(0, first - at) : stop - at]

    def frames_sounding(self, channel: int, first: int, stop: int) -> int:
        """Count the frames between two in which a channel plays, and is not at rest."""
        windows = self._sounding[channel][max(0, first // _WINDOW) : max(0, stop // _WINDOW)]
        return int(windows.sum()) * _WINDOW

    @cached_property
    def _sounding(self) -> list[NDArray[np.bool_]]:
        powers = map(_channel_powers, self._spools)
        return [own > _loud_power(own) * _REST for own in powers]

    def _sum(self, tracks: Sequence[tuple[_Spool, float]], index: int) -> Block:
        total = np.zeros((2, min(BLOCK, self.frames - index * BLOCK)), np.float32)
        for spool, gain in tracks:
            if (block := spool.read(index, gain)) is not None:
                total[:, : block.shape[1]] += block
        return total

    def _peak(self) -> float:
        """Of the mix and of every stem. Only blocks that could beat the highest so far are read."""
        bounds, peak = np.zeros(-(-self.frames // BLOCK)), self._ceiling
        for spool, gain in self._tracks:
            bounds[: len(spool.peaks)] += gain * np.array(spool.peaks)
            peak = max(peak, gain * max(spool.peaks, default=0))
        for index in np.argsort(-bounds):
            if bounds[index] <= peak:
                break
            peak = max(peak, _peak_of(self._sum(self._tracks, int(index))))
        return peak


@contextmanager
def mixing(
    channels: Sequence[MixChannel], rate: int, ceiling: float = CEILING
) -> Iterator[Mixdown]:
    """Decode and measure channels whose sounds come at `rate` frames a second.

    The mix is turned down until no peak passes `ceiling`.
    """
    stop = Event()
    with ExitStack() as stack:
        spools = [
            [_Spool(stack.enter_context(TemporaryFile(buffering=0))) for _ in channel.sounds]
            for channel in channels
        ]
        pool = stack.enter_context(ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)))
        stack.callback(stop.set)  # after an error or Ctrl-C, the others need not finish
        jobs = [
            pool.submit(spool.fill, sound, round(channel.start * rate), rate, stop)
            for channel, own in zip(channels, spools, strict=True)
            for sound, spool in zip(channel.sounds, own, strict=True)
        ]
        for job in jobs:
            job.result()
        yield Mixdown(channels, spools, ceiling)


def loudness(blocks: Iterable[Block], rate: int) -> float:
    """Measure how loud a sound is while it sounds, in decibels below full scale."""
    return _loudness(np.concatenate([_powers(block, rate) for block in in_blocks_of(blocks)]))


def gain_to(wanted: float, measured: float) -> float:
    """Give what a sound is multiplied by to bring it from one loudness to another."""
    return float(min(10 ** ((wanted - measured) / 20), _MOST_BOOST))


class _Spool:
    """One sound in a temporary file, from the common start. Silent blocks take no room.

    Each block is kept in 16 bits of its own peak, so a quiet one loses no more than a loud one.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: list[tuple[int, tuple[int, ...]] | None] = []
        self.frames = 0
        self.peaks: list[float] = []
        self.powers: list[NDArray[np.float32]] = []
        """For each block, by window, weighted as the ear does."""

    def fill(self, sound: Callable[[], Iterable[Block]], wait: int, rate: int, stop: Event) -> None:
        for loose in in_blocks_of(shifted(sound(), wait)):
            if stop.is_set():
                return
            block = np.ascontiguousarray(loose)
            self.frames += block.shape[1]
            peak = _peak_of(block)
            if peak <= _SILENCE:
                peak = 0
            self.peaks.append(peak)
            self.powers.append(_powers(block, rate))
            self._places.append((self._file.tell(), block.shape) if peak else None)
            if peak:
                self._write(np.rint(block * np.float32(_STEPS / peak)).astype(np.int16))

    def read(self, index: int, gain: float) -> Block | None:
        if index >= len(self._places) or not (place := self._places[index]):
            return None
        block = np.empty(place[1], np.int16)
        self._file.seek(place[0])
        self._file.readinto(block.data)  # type: ignore[attr-defined]
        return np.multiply(block, gain * self.peaks[index] / _STEPS, dtype=np.float32)

    def _write(self, block: NDArray[np.int16]) -> None:
        try:
            if self._file.write(block.data) == block.nbytes:
                return
        except OSError:
            pass
        raise CompanionError("There is no room to mix in: it needs 11 MB a minute for each track.")


def _gain(channel: MixChannel, spools: Sequence[_Spool], ceiling: float) -> float:
    peak = max(max(spool.peaks, default=0) for spool in spools)
    if not peak:
        return 1.0
    wanted = gain_to(channel.loudness, _loudness(_channel_powers(spools)))
    return float(min(wanted, ceiling / peak) * 10 ** (channel.level / 20))


def _channel_powers(spools: Sequence[_Spool]) -> NDArray[np.float64]:
    powers = np.zeros(max(1, *(len(spool.powers) for spool in spools)) * (BLOCK // _WINDOW))
    for spool in (spool for spool in spools if spool.powers):
        own = np.concatenate(spool.powers)
        powers[: len(own)] += own
    return powers


def _loudness(powers: NDArray[np.floating[Any]]) -> float:
    power = powers[powers >= _loud_power(powers) * _GATE].mean()
    return 10 * log10(max(float(power), 1e-20))


def _loud_power(powers: NDArray[np.floating[Any]]) -> float:
    """Give the power that one window in twenty reaches, of those that are not silent."""
    sounding = np.sort(powers[powers >= powers.max() * 1e-4])
    return float(sounding[len(sounding) * 19 // 20])


@cache
def _ear_weights(rate: int) -> NDArray[np.float64]:
    """Weigh the power in each bin of a window's spectrum: deep bass less, and treble 4 dB more."""
    squared = np.fft.rfftfreq(_WINDOW, 1 / rate) ** 2
    treble = 1 + 1.5 * squared / (squared + 1700**2)
    return np.asarray(squared / (squared + _DEEP_HERTZ**2) * treble)


def _peak_of(block: Block) -> float:
    return float(max(block.max(initial=0), -block.min(initial=0)))


def _powers(block: Block, rate: int) -> NDArray[np.float32]:
    """The spectrum of the block's loudest window stands for all of it."""
    whole = (
        block if block.shape[1] == BLOCK else np.pad(block, ((0, 0), (0, BLOCK - block.shape[1])))
    )
    windows = whole.reshape(len(block), -1, _WINDOW)
    powers: NDArray[np.float32] = np.einsum("cwf,cwf->w", windows, windows) / (len(block) * _WINDOW)
    spectrum = np.abs(np.fft.rfft(windows[:, powers.argmax()].sum(axis=0))) ** 2
    heard = spectrum @ _ear_weights(rate)
    return powers * np.float32((heard + 1e-20) / (spectrum.sum() + 1e-20))
