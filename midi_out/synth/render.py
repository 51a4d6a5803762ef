"""A performance as sound, a block at a time, so that memory does not grow with the song."""

import heapq
import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import numpy as np

from generators.music.messages import letting_go
from generators.music.performance import Performance
from midi_out.smf.write import midi_bytes
from midi_out.synth import RATE, fluid
from midi_out.synth.effects import STEP, Limiter
from midi_out.synth.engine import Engine
from midi_out.synth.levels import Trim
from midi_out.synth.waves import Samples

BLOCK = 1 << 15
"""Frames: enough that numpy does the work and not Python, and few enough to stay in the cache."""
_WORKING_BYTES = 8 << 20
RING_OUT = 2.5
"""Seconds after the last tick, for the last chord and the reverb."""
FADE_OUT = RATE // 2
"""Frames at the very end, in case a cymbal is ringing still."""


def rendered(
    performance: Performance,
    soundfont: Path | None = None,
    progress: Callable[[float], None] | None = None,
) -> Generator[Samples, None, None]:
    """Yield stereo blocks at `RATE`, from the first tick until the last notes have rung out."""
    left = total = frames_of(performance)
    blocks = _sampled(performance, soundfont) if soundfont else synthesise(performance)
    with closing(blocks):
        for whole in chain([next(blocks)[:, STEP:]], blocks):  # without the limiter's delay
            block = whole[:, :left]
            if left - block.shape[1] < FADE_OUT:
                to_go = left - 1 - np.arange(block.shape[1], dtype=np.float32)
                block = block * np.minimum(to_go / FADE_OUT, 1)
            yield block
            left -= block.shape[1]
            if progress:
                progress(1 - left / total)
            if not left:
                break


def frames_of(performance: Performance) -> int:
    """Count the frames that `rendered` yields."""
    return math.ceil((performance.seconds + RING_OUT) * RATE)


def synthesise(performance: Performance, block: int = BLOCK) -> Generator[Samples, None, None]:
    """The built-in synth's blocks, without end."""
    # Once it has freed this much at a time, glibc keeps the memory of a block's arrays for the
    # next block. Handing it back and faulting it in again can take a fifth of the time.
    np.empty(_WORKING_BYTES, np.uint8)
    engine, events = Engine(), _timed(performance)
    coming = next(events, None)
    while True:
        due = []
        while coming and coming[0] < engine.now + block:
            due.append(coming)
            coming = next(events, None)
        yield engine.render(block, due)


def _timed(performance: Performance) -> Iterator[tuple[int, bytes]]:
    tracks = (track.events for track in performance.tracks)
    for tick, message in heapq.merge(*tracks, key=lambda event: event.tick):
        yield round(performance.seconds_at(tick) * RATE), message
    for message in letting_go():
        yield round(performance.seconds * RATE), message


def _sampled(performance: Performance, soundfont: Path) -> Generator[Samples, None, None]:
    """FluidSynth's blocks, without end, through the same limiter."""
    limiter, size = Limiter(), BLOCK * 2 * np.dtype("<f4").itemsize
    with fluid.rendering(midi_bytes(Trim(soundfont).applied_to(performance)), soundfont) as read:
        while True:
            frames = np.frombuffer(read(size).ljust(size, b"\0"), "<f4")
            yield limiter(frames.reshape(-1, 2).T)
