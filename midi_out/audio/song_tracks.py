"""A song's tracks of sound in the mixer, levelled against the band that they play with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from math import inf

import numpy as np

from generators.music.errors import CompanionError
from generators.music.performance import Performance, PlayedNote, Track
from generators.music.song_track import Clip, SoundPart
from midi_out.audio.blocks import BLOCK, Block, in_blocks_of, shifted
from midi_out.audio.decode import Recording
from midi_out.audio.mixdown import MixChannel, Mixdown, mixing

BAND_LOUDNESS, VOCAL_LOUDNESS, INSTRUMENT_LOUDNESS = -22.0, -18.5, -25.0
"""Decibels below full scale. A vocal is on top, and an instrument is one of the band."""
_FADE = 0.005
"""Seconds at each cut, so that it does not click."""
_BREATH = 0.25
"""Seconds on either side of a guide note in which a voice is singing that note."""
_LEAST_SUNG = 0.1
"""Seconds. Anything shorter is a knock."""


class TrackMix:
    """The tracks of a performance, from its first moment."""

    def __init__(self, parts: tuple[SoundPart, ...], mixdown: Mixdown, rate: int) -> None:
        self._parts, self._mixdown, self._rate = parts, mixdown, rate
        self._skipped, until = parts[0].heard
        self._first = round(self._skipped * rate)
        self.frames = max(0, round(min(mixdown.frames, until * rate)) - self._first)

    def blocks(self, name: str | None = None) -> Iterator[Block]:
        """Yield all the tracks in stereo, or the one of this name. They may pass full scale."""
        channels = [n for n, part in enumerate(self._parts) if name in (None, part.name)]
        heard = self._mixdown.stretch(channels, max(0, self._first), self._first + self.frames)
        return shifted(heard, max(0, -self._first))

    def over(
        self, band: Iterable[Block], loudness: float, frames: int, name: str | None = None
    ) -> Iterator[Block]:
        """Add the tracks, or the named one, to a band of this loudness, for so many frames."""
        gain = np.float32(10 ** ((BAND_LOUDNESS - loudness) / 20))
        levelled = (block * gain for block in in_blocks_of(band))
        streams = levelled, in_blocks_of(self.blocks(name))
        for first in range(0, frames, BLOCK):
            total = np.zeros((2, min(BLOCK, frames - first)), np.float32)
            for stream in streams:
                block = next(stream, total[:, :0])
                total[:, : block.shape[1]] += block
            yield total

    def giving_way(self, performance: Performance) -> Performance:
        """Take out the guide melody's notes wherever a vocal sings."""
        vocals = [n for n, part in enumerate(self._parts) if part.is_vocal]

        def is_sung(note: PlayedNote) -> bool:
            start = self._skipped + performance.seconds_at(note.start) - _BREATH
            end = self._skipped + performance.seconds_at(note.end) + _BREATH
            frames = round(start * self._rate), round(end * self._rate)
            sung = (self._mixdown.frames_sounding(vocal, *frames) for vocal in vocals)
            return max(sung, default=0) >= _LEAST_SUNG * self._rate

        def unsung(track: Track) -> Track:
            if not (track.role and track.role.is_melody):
                return track
            return track.with_notes(note for note in track.notes if not is_sung(note))

        return replace(performance, tracks=tuple(map(unsung, performance.tracks)))


@contextmanager
def mixing_tracks(
    parts: tuple[SoundPart, ...], rate: int, notices: list[str]
) -> Iterator[TrackMix]:
    """Decode and level at least one track. Any damage is told in `notices`, and the rest plays."""
    channels = [
        MixChannel(
            tuple(partial(_placed, part, clip, rate, notices) for clip in part.clips),
            VOCAL_LOUDNESS if part.is_vocal else INSTRUMENT_LOUDNESS,
            level=part.level,
        )
        for part in parts
    ]
    with mixing(channels, rate, ceiling=inf) as mixdown:
        notices[:] = dict.fromkeys(notices)
        yield TrackMix(parts, mixdown, rate)


def _placed(part: SoundPart, clip: Clip, rate: int, notices: list[str]) -> Iterator[Block]:
    """Yield one clip, after silence from the start of the song."""
    try:
        recording = Recording(part.path)
        with closing(recording.blocks(rate, min(recording.channels, 2))) as blocks:
            yield from shifted(_cut(blocks, clip, rate), round(clip.at * rate))
        troubles = recording.warnings
    except CompanionError as error:
        troubles = [str(error)]
    notices += (text.replace(str(part.path), f"The track {part.name}") for text in troubles)


def _cut(blocks: Iterator[Block], clip: Clip, rate: int) -> Iterator[Block]:
    done, frames = 0, round((clip.end - clip.start) * rate)
    fade = round(_FADE * rate)
    for whole in in_blocks_of(shifted(blocks, -round(clip.start * rate))):
        block = whole[:, : frames - done]
        if (clip.start and done < fade) or done + block.shape[1] > frames - fade:
            places = np.arange(done, done + block.shape[1])
            from_cut = np.minimum(places if clip.start else fade, frames - places)
            block = block * np.minimum(from_cut / fade, 1).astype(np.float32)
        yield block
        done += block.shape[1]
        if block.shape[1] < whole.shape[1]:
            return
