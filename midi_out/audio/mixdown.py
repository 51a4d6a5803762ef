"""The mixer: lining tracks up, levelling them and adding them together without clipping.

`mixing` decodes each sound once, into a temporary file, and measures it on the way. So the gains
are known before the first sample is written, no limiter colours the mix, and memory does not grow
with it. A song must sound before its band has been made to the end, so its tracks come levelled,
and are `added` as they play.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryFile
from threading import Event, Lock
from typing import IO

import numpy as np
from numpy.typing import NDArray

from generators.music.errors import CompanionError
from midi_out.audio.blocks import BLOCK, Block, in_blocks_of, shifted
from midi_out.audio.loudness import WINDOW, Powers, decibels, gain_to, powers_of

CEILING = 10 ** (-1.5 / 20)
"""The highest peak. An .mp3 overshoots its source a little."""
_MOST_THREADS = 4
_STEPS, _SILENCE = 32767, 1e-10
_DECODING = Lock()
"""Threads that decode at once hand Python's lock to and fro at every packet, which is slow.
So mixes read their recordings in turn, and one is encoded while the next is read."""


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
    is_synthesized: bool = False
    """Such sounds are made side by side, and recordings are read in turn."""


class Mixdown:
    """Channels that have been measured. Its streams may be read in turn, any number of times."""

    def __init__(self, channels: Sequence[MixChannel], spools: Sequence[Sequence[_Spool]]) -> None:
        self._tracks = [
            (spool, _gain(channel, own))
            for channel, own in zip(channels, spools, strict=True)
            for spool in own
        ]
        self.frames = max(spool.frames for spool, _ in self._tracks)
        if (peak := self._peak()) > CEILING:
            self._tracks = [(spool, gain * CEILING / peak) for spool, gain in self._tracks]

    def blocks(self, stem: int | None = None) -> Generator[Block, None, None]:
        """Yield the stereo mix, or the sound with this index alone, at its level in the mix."""
        tracks = self._tracks if stem is None else [self._tracks[stem]]
        return (self._sum(tracks, index) for index in range(-(-self.frames // BLOCK)))

    def _sum(self, tracks: Sequence[tuple[_Spool, float]], index: int) -> Block:
        blocks = (spool.read(index, gain) for spool, gain in tracks)
        return summed(blocks, self.frames - index * BLOCK)

    def _peak(self) -> float:
        """Of the mix and of every stem. Only blocks that could beat the highest so far are read."""
        bounds, peak = np.zeros(-(-self.frames // BLOCK)), CEILING
        for spool, gain in self._tracks:
            bounds[: len(spool.peaks)] += gain * np.array(spool.peaks)
            peak = max(peak, gain * max(spool.peaks, default=0))
        for index in np.argsort(-bounds):
            if bounds[index] <= peak:
                break
            peak = max(peak, _peak_of(self._sum(self._tracks, int(index))))
        return peak


@contextmanager
def mixing(channels: Sequence[MixChannel], rate: int) -> Iterator[Mixdown]:
    """Decode and measure channels whose sounds come at `rate` frames a second.

    The mix is turned down until no peak passes `CEILING`.
    """
    stop = Event()
    with ExitStack() as stack:
        spools = [
            [_Spool(stack.enter_context(TemporaryFile(buffering=0))) for _ in channel.sounds]
            for channel in channels
        ]
        pool = stack.enter_context(ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)))
        stack.callback(stop.set)  # after an error or Ctrl-C, the others need not finish
        synthesized, recorded = [], []
        for channel, own in zip(channels, spools, strict=True):
            for sound, spool in zip(channel.sounds, own, strict=True):
                fill = partial(spool.fill, sound, round(channel.start * rate), rate, stop)
                if channel.is_synthesized:
                    synthesized.append(pool.submit(fill))
                else:
                    recorded.append(fill)
        with _DECODING:
            for fill in recorded:
                fill()
        for job in synthesized:
            job.result()
        yield Mixdown(channels, spools)


def added(sounds: Sequence[tuple[int, Iterable[Block]]], frames: int) -> Iterator[Block]:
    """Add up sounds in stereo, each from a frame on. None is read before it is due."""
    due = [(at // BLOCK * BLOCK, in_blocks_of(shifted(sound, at % BLOCK))) for at, sound in sounds]
    for first in range(0, frames, BLOCK):
        blocks = (next(stream, None) for start, stream in due if start <= first)
        yield summed(blocks, frames - first)


def summed(blocks: Iterable[Block | None], frames_left: int = BLOCK) -> Block:
    """Add blocks that start together into one in stereo. None is a silent one."""
    total = np.zeros((2, min(BLOCK, frames_left)), np.float32)
    for block in blocks:
        if block is not None:
            total[:, : block.shape[1]] += block[:, :frames_left]
    return total


class _Spool:
    """One sound in a temporary file, from the common start. Silent blocks take no room.

    Each block is kept in 16 bits of its own peak, so a quiet one loses no more than a loud one.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: list[tuple[int, tuple[int, ...]] | None] = []
        self.frames = 0
        self.peaks: list[float] = []
        self.powers: list[Powers] = []
        """For each block."""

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
            self.powers.append(powers_of(block, rate))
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


def _gain(channel: MixChannel, spools: Sequence[_Spool]) -> float:
    peak = max(max(spool.peaks, default=0) for spool in spools)
    if not peak:
        return 1.0
    wanted = gain_to(channel.loudness, decibels(_channel_powers(spools)))
    return float(min(wanted, CEILING / peak) * 10 ** (channel.level / 20))


def _channel_powers(spools: Sequence[_Spool]) -> Powers:
    powers = np.zeros(max(1, *(len(spool.powers) for spool in spools)) * (BLOCK // WINDOW))
    for spool in (spool for spool in spools if spool.powers):
        own = np.concatenate(spool.powers)
        powers[: len(own)] += own
    return powers


def _peak_of(block: Block) -> float:
    return float(max(block.max(initial=0), -block.min(initial=0)))
