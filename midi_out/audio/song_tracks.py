"""A song's tracks of sound, levelled against the band that they play with.

A file is measured once, and after that only the stretch that is heard is decoded.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from generators.music.errors import CompanionError
from generators.music.performance import Performance, PlayedNote, Track
from generators.music.song_track import Clip, SoundPart
from midi_out.audio.blocks import Block
from midi_out.audio.decode import Recording
from midi_out.audio.loudness import WINDOW, Powers, decibels, gain_to, is_sounding, powers_of
from midi_out.audio.mixdown import added

BAND_LOUDNESS, VOCAL_LOUDNESS, INSTRUMENT_LOUDNESS = -22.0, -18.5, -25.0
"""Decibels below full scale. A vocal is on top, and an instrument is one of the band."""
_FADE = 0.005
"""Seconds at each cut, so that it does not click."""
_BREATH = 0.25
"""Seconds on either side of a guide note in which a voice is singing that note."""
_LEAST_SUNG = 0.1
"""Seconds. Anything shorter is a knock."""


class _Measured(NamedTuple):
    recording: Recording
    powers: Powers


class _LevelledTrack:
    """One track, with its gain and the moments of the song in which it sounds."""

    def __init__(self, part: SoundPart, file: _Measured, rate: int) -> None:
        self.part, self._recording, self._rate = part, file.recording, rate
        self.clips = [clip for clip in part.clips if clip.start < file.recording.seconds]
        ends = (min(c.until, c.at + file.recording.seconds - c.start) for c in self.clips)
        self.seconds = max(ends, default=0)
        powers = np.zeros(self._window(self.seconds) + 1)
        for clip in self.clips:
            own = file.powers[self._window(clip.start) : self._window(clip.end)]
            at = self._window(clip.at)
            placed = powers[max(0, at) : max(0, at + len(own))]
            placed += own[max(0, -at) :][: len(placed)]
        wanted = VOCAL_LOUDNESS if part.is_vocal else INSTRUMENT_LOUDNESS
        self._gain = np.float32(gain_to(wanted, decibels(powers)) * 10 ** (part.level / 20))
        self._is_sounding = is_sounding(powers)

    def seconds_sounding(self, start: float, end: float) -> float:
        """Count the seconds between two in which it plays, and is not at rest."""
        windows = self._is_sounding[max(0, self._window(start)) : max(0, self._window(end))]
        return int(windows.sum()) * WINDOW / self._rate

    def blocks(self, clip: Clip, skipped: int, notices: list[str]) -> Generator[Block, None, None]:
        """Yield a clip without its first frames, and faded where it is cut."""
        rate, fade = self._rate, round(_FADE * self._rate)
        done, frames = skipped, round((clip.end - clip.start) * rate)
        blocks = _decoded(self._recording, rate, clip.start + skipped / rate)
        try:
            while done < frames and (whole := next(blocks, None)) is not None:
                block = whole[:, : frames - done] * self._gain
                if (clip.start and done < fade) or done + block.shape[1] > frames - fade:
                    places = np.arange(done, done + block.shape[1])
                    from_cut = np.minimum(places if clip.start else fade, frames - places)
                    block *= np.minimum(from_cut / fade, 1).astype(np.float32)
                yield block
                done += block.shape[1]
        except CompanionError as error:
            _tell(notices, self.part, [str(error)])
        finally:
            blocks.close()

    def _window(self, seconds: float) -> int:
        return round(seconds * self._rate) // WINDOW


class TrackMix:
    """At least one track of a performance, levelled, from its first moment.

    Any damage is told in `notices`, and the rest plays.
    """

    def __init__(self, parts: tuple[SoundPart, ...], rate: int, notices: list[str]) -> None:
        self._rate, self._notices, self._streams = rate, notices, ExitStack()
        self._tracks = []
        for part in parts:
            try:
                file = _measured(part.path, Recording(part.path).version, rate)
            except CompanionError as error:
                _tell(notices, part, [str(error)])
            else:
                _tell(notices, part, file.recording.warnings)
                self._tracks.append(_LevelledTrack(part, file, rate))
        self._skipped, until = parts[0].heard
        self._first = round(self._skipped * rate)
        seconds = max((track.seconds for track in self._tracks), default=0)
        self.frames = max(0, round(min(seconds, until) * rate) - self._first)

    def over(
        self, band: Iterable[Block], loudness: float, frames: int, name: str | None = None
    ) -> Iterator[Block]:
        """Add the tracks, or the named one, to a band of this loudness, for so many frames.

        The sum is in stereo, and may pass full scale.
        """
        gain = np.float32(10 ** ((BAND_LOUDNESS - loudness) / 20))
        tracks = [track for track in self._tracks if name in (None, track.part.name)]
        clips = []
        for track in tracks:
            for clip in track.clips:
                wait = round(clip.at * self._rate) - self._first
                blocks = track.blocks(clip, max(0, -wait), self._notices)
                clips.append((max(0, wait), self._streams.enter_context(closing(blocks))))
        levelled = (block * gain for block in band)
        return added([(0, levelled), (0, added(clips, self.frames))], frames)

    def sings(self, part: SoundPart, start: float, end: float) -> bool:
        """Tell whether a track is a vocal that sings a guide note between these seconds."""
        start, end = self._skipped + start - _BREATH, self._skipped + end + _BREATH
        vocals = (track for track in self._tracks if track.part is part and part.is_vocal)
        return any(vocal.seconds_sounding(start, end) >= _LEAST_SUNG for vocal in vocals)

    def giving_way(self, performance: Performance) -> Performance:
        """Take out the guide melody's notes wherever a vocal sings."""

        def is_sung(note: PlayedNote) -> bool:
            start, end = performance.seconds_at(note.start), performance.seconds_at(note.end)
            return any(self.sings(track.part, start, end) for track in self._tracks)

        def unsung(track: Track) -> Track:
            if not (track.role and track.role.is_melody):
                return track
            return track.with_notes(note for note in track.notes if not is_sung(note))

        return replace(performance, tracks=tuple(map(unsung, performance.tracks)))

    def close(self) -> None:
        """Close the files of any sound that was not read to its end."""
        self._streams.close()


@lru_cache(64)
def _measured(path: Path, _version: object, rate: int) -> _Measured:
    recording = Recording(path)
    powers = [powers_of(block, rate) for block in _decoded(recording, rate, 0)]
    return _Measured(recording, np.concatenate(powers))


def _decoded(recording: Recording, rate: int, start: float) -> Generator[Block, None, None]:
    channels = min(recording.channels, 2)
    return recording.blocks(rate, channels, start=start, may_pass_full_scale=True)


def _tell(notices: list[str], part: SoundPart, troubles: list[str]) -> None:
    named = [text.replace(str(part.path), f"The track {part.name}") for text in troubles]
    notices += [text for text in named if text not in notices]
