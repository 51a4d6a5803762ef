"""A performance as sound, a block at a time, so that memory does not grow with the song."""

from __future__ import annotations

import heapq
import math
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from generators.music.messages import letting_go
from generators.music.performance import Performance
from midi_out.audio import Progress
from midi_out.audio.blocks import BLOCK, in_blocks_of, shifted
from midi_out.audio.mixdown import CEILING
from midi_out.parts import only_parts
from midi_out.synth import RATE, fluid
from midi_out.synth.effects import STEP, Limiter
from midi_out.synth.engine import Engine
from midi_out.synth.waves import Samples

if TYPE_CHECKING:
    from midi_out.audio.song_tracks import TrackMix

_SYNTH_LOUDNESS, _SAMPLED_LOUDNESS = -17.5, -19.0
"""Decibels below full scale at which each plays a whole band, on average over the styles."""
_BLOCKS_AHEAD = 4
_WORKING_BYTES = 8 << 20
RING_OUT = 2.5
"""Seconds after the last tick, for the last chord and the reverb."""
FADE_OUT = RATE // 2
"""Frames at the very end, in case a cymbal is ringing still."""


class Rendering:
    """A performance as stereo blocks at `RATE`: its mix, and each part as it is in that mix."""

    def __init__(
        self, performance: Performance, soundfont: Path | None, tracks: TrackMix | None = None
    ) -> None:
        self._performance, self._soundfont, self._tracks = performance, soundfont, tracks
        self.frames = max(_frames_of(performance), tracks.frames if tracks else 0)

    def blocks(
        self, part: str | None = None, progress: Progress | None = None
    ) -> Generator[Samples, None, None]:
        """Yield the mix or the named part, from the first tick until all has rung out."""
        band = self._performance if part is None else only_parts(self._performance, [part])
        done = 0
        with closing(self._mixed(band, part)) as blocks:
            for block in blocks:
                yield block
                done += block.shape[1]
                if progress:
                    progress(done / self.frames)

    def _mixed(self, band: Performance, part: str | None) -> Generator[Samples, None, None]:
        has_notes = any(track.notes for track in band.tracks) if self._tracks else True
        with closing(_played(band, self._soundfont if has_notes else None)) as blocks:
            if self._tracks:
                loudness = _SAMPLED_LOUDNESS if self._soundfont else _SYNTH_LOUDNESS
                mix = self._tracks.over(blocks, loudness, self.frames + 2 * STEP, part)
                yield from limited(mix, self.frames)
            else:
                yield from blocks


@contextmanager
def rendering(
    performance: Performance, soundfont: Path | None = None, notices: list[str] | None = None
) -> Iterator[Rendering]:
    """Get a performance ready to be rendered. Damage to a track of sound is told in `notices`."""
    if not performance.recorded:
        yield Rendering(performance, soundfont)
        return
    from midi_out.audio.song_tracks import TrackMix

    tracks = TrackMix(performance.recorded, RATE, [] if notices is None else notices)
    with closing(tracks):
        yield Rendering(tracks.giving_way(performance), soundfont, tracks)


def rendered(
    performance: Performance,
    soundfont: Path | None = None,
    progress: Progress | None = None,
    notices: list[str] | None = None,
) -> Generator[Samples, None, None]:
    """Yield a mix that is wanted once. `progress` is told 0 to 1."""
    with rendering(performance, soundfont, notices) as ready:
        yield from ready.blocks(progress=progress)


def limited(blocks: Iterable[Samples], frames: int) -> Iterator[Samples]:
    """Hold a mix under the mixer's ceiling, and give so many frames without the limiter's delay."""
    limiter, headroom = Limiter(), np.float32(Limiter.CEILING / CEILING)
    whole_steps = (block[:, : block.shape[1] // STEP * STEP] for block in in_blocks_of(blocks))
    for block in shifted((limiter(block * headroom) / headroom for block in whole_steps), -STEP):
        if frames > 0:
            yield block[:, :frames]
        frames -= block.shape[1]


def _played(performance: Performance, soundfont: Path | None) -> Generator[Samples, None, None]:
    """Yield the MIDI tracks' sound, from the first tick until the last notes have rung out."""
    left = _frames_of(performance)
    blocks = _sampled(performance, soundfont) if soundfont else synthesise(performance)
    with closing(blocks):
        for whole in chain([next(blocks)[:, STEP:]], blocks):  # without the limiter's delay
            block = whole[:, :left]
            if left - block.shape[1] < FADE_OUT:
                to_go = left - 1 - np.arange(block.shape[1], dtype=np.float32)
                block = block * np.minimum(to_go / FADE_OUT, 1)
            yield block
            left -= block.shape[1]
            if not left:
                break


def _frames_of(performance: Performance) -> int:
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
    # A pipe holds less than a block. Read ahead, FluidSynth goes on while the last one is encoded.
    with ThreadPoolExecutor(1) as reader, fluid.rendering(performance, soundfont) as read:
        coming = deque(reader.submit(read, size) for _ in range(_BLOCKS_AHEAD))
        while True:
            frames = np.frombuffer(coming.popleft().result().ljust(size, b"\0"), "<f4")
            coming.append(reader.submit(read, size))
            yield limiter(frames.reshape(-1, 2).T)
