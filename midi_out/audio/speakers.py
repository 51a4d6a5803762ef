"""Playing a stream of blocks on this computer's audio device."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Event

import miniaudio
import numpy as np

from generators.music.errors import CompanionError
from midi_out.audio.blocks import Block, in_blocks_of
from midi_out.live.output import NoAudioDeviceError
from midi_out.sound_card import start_device

_BUFFER_SECONDS = 0.2
"""Nobody plays along with their fingers here, so a long buffer costs nothing and never gaps."""
_BLOCK = 4096
_BLOCKS_AHEAD = 32
_FRAME_BYTES = 8
_PATIENCE = 10
"""Seconds without a block being taken, after which the device counts as gone."""


def play_blocks(blocks: Iterable[Block], rate: int) -> None:
    """Play mono or stereo blocks at `rate` frames a second, to their end or until Ctrl-C.

    Raises NoAudioDeviceError, before it takes a block, if there is nothing to play on.
    """
    waiting: Queue[bytes | None] = Queue(_BLOCKS_AHEAD)
    ended = Event()
    device = _open_device(rate, _BUFFER_SECONDS, lambda: _frames(waiting, ended))
    try:
        for block in in_blocks_of(blocks, _BLOCK):
            stereo = np.broadcast_to(block, (2, block.shape[1]))
            waiting.put(np.clip(stereo.T, -1, 1).astype(np.float32).tobytes(), timeout=_PATIENCE)
        waiting.put(None, timeout=_PATIENCE)
        ended.wait(_PATIENCE + _BLOCKS_AHEAD * _BLOCK / rate)
        time.sleep(3 * _BUFFER_SECONDS)  # what the device holds still
    except Full:
        raise CompanionError("The audio device has stopped. Connect it, and play again.") from None
    finally:
        device.close()


def _open_device(
    rate: int, buffer_seconds: float, source: Callable[[], Generator[bytes, int, None]]
) -> miniaudio.PlaybackDevice:
    """Start the device on a generator that is sent a number of frames and yields stereo floats."""
    if device := start_device(source, rate, round(1000 * buffer_seconds), floats=True):
        return device
    raise NoAudioDeviceError(
        "There is no audio device to play through. Connect one, or write a file."
    )


def _frames(waiting: Queue[bytes | None], ended: Event) -> Generator[bytes, int, None]:
    """As miniaudio wants it: sent a number of frames, it yields them. It never waits."""
    held, size = b"", _FRAME_BYTES * (yield b"")
    while True:
        with suppress(Empty):
            while len(held) < size and not ended.is_set():
                if (more := waiting.get_nowait()) is None:
                    ended.set()
                held += more or b""
        given, held = held[:size].ljust(size, b"\0"), held[size:]
        size = _FRAME_BYTES * (yield given)


def play_from(
    read: Callable[[int], Block], rate: int, buffer_seconds: float
) -> miniaudio.PlaybackDevice:
    """Start the device, whose thread then asks `read` for so many stereo frames at a time."""

    def frames() -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            count = yield read(count).T.tobytes()

    return _open_device(rate, buffer_seconds, frames)
