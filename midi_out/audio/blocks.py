"""Streams of sound: cutting them to size, shifting them, and making them ahead."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

Block = NDArray[np.float32]
"""Samples from -1 to 1, shaped (channels, frames)."""

BLOCK = 1 << 15
"""Frames: enough that numpy does the work and not Python, and few enough to stay in the cache."""


def in_blocks_of(blocks: Iterable[Block], size: int = BLOCK) -> Iterator[Block]:
    """Cut a stream anew into blocks of `size` frames. The last may be shorter."""
    waiting: list[Block] = []
    count = 0
    for block in blocks:
        waiting.append(block)
        count += block.shape[1]
        if count >= size:
            joined = np.concatenate(waiting, axis=1) if len(waiting) > 1 else block
            whole = count - count % size
            yield from (joined[:, start : start + size] for start in range(0, whole, size))
            count -= whole
            waiting = [joined[:, whole:]] if count else []
    if count:
        yield np.concatenate(waiting, axis=1)


def made_ahead(blocks: Iterator[Block]) -> Generator[Block, None, None]:
    """Make each block on another core while the one before it is used. Close this one first."""
    with ThreadPoolExecutor(1) as maker:
        coming = maker.submit(next, blocks, None)
        while (block := coming.result()) is not None:
            coming = maker.submit(next, blocks, None)
            yield block


def shifted(blocks: Iterable[Block], frames: int) -> Iterator[Block]:
    """Start a stream so many frames later, or with a negative number leave out its first frames."""
    for block in blocks:
        while frames > 0:
            yield np.zeros((len(block), min(frames, BLOCK)), np.float32)
            frames -= min(frames, BLOCK)
        if block.shape[1] > -frames:
            yield block[:, -frames:]
        frames = min(0, frames + block.shape[1])
