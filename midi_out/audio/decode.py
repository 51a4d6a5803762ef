"""Reading a recording, or a video's sound, a block at a time.

FFmpeg takes some names for addresses, and some files for playlists that name other files. So it
is handed an open file with no name, and only the containers that hold their own sound.
"""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO, cast

import av
import numpy as np
from av.container import InputContainer

from generators.music.errors import CompanionError
from generators.music.typed_text import clock_time, printable
from midi_out.audio import LARGEST_BYTES, LONGEST_MINUTES, Progress
from midi_out.audio.blocks import BLOCK, Block, in_blocks_of

_CONTAINERS = "mov,mp3,wav,w64,flac,ogg,aiff,aac,caf,asf,amr,matroska,avi"
_OPTIONS = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)
"""Tags are often not in UTF-8. Before its version 19, PyAV has to be told to bear with that."""
_LOUDEST = 16.0
"""A file of floats may pass full scale, but beyond this its samples are damage."""
_SLACK_SECONDS = 0.5
"""Encoders pad the end, so a stated length is only this exact."""
_UNKNOWN_SIZES = (0, 0x7FFFFFFF, 0xFFFFFFFF)
"""What a recorder writes in a header when it cannot go back to put the size in."""
_DECODING = Lock()


class Recording:
    """A sound file that has been checked. It is only ever read, and is not kept open.

    Raises CompanionError for a file that is missing, past the limits, or holds no sound.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[str] = []
        """Whole sentences about damage, known once the blocks have been read to their end."""
        with self._opened() as (container, file):
            stream = container.streams.audio[0]
            self.rate: int = stream.codec_context.sample_rate
            self.channels: int = stream.codec_context.layout.nb_channels
            self.title: str = printable(container.metadata.get("title", ""))
            self.seconds = _stated_seconds(container)
            """As the file states it, and exact once the blocks have been read to their end."""
            # Without an index, FFmpeg can only guess the length of these from their first frames.
            self._is_length_stated = container.format.name not in ("mp3", "aac", "amr")
            self._is_cut_off = _is_cut_off(file)
        if self.seconds > LONGEST_MINUTES * 60 + _SLACK_SECONDS:
            raise self._too_long()

    def blocks(
        self, rate: int, channels: int = 2, progress: Progress | None = None, size: int = BLOCK
    ) -> Generator[Block, None, None]:
        """Yield the sound from its first sample at `rate` frames a second, in 1 or 2 channels.

        Every block but the last has `size` frames. A damaged stretch becomes silence of the same
        length, so that what follows stays in time.
        """
        frames = 0
        for block in in_blocks_of(self._resampled(rate, min(self.channels, 2)), size):
            frames += block.shape[1]
            if frames > (LONGEST_MINUTES * 60 + _SLACK_SECONDS) * rate:
                raise self._too_long()
            if not np.abs(block).max() <= _LOUDEST:
                block = np.where(np.abs(block) <= _LOUDEST, block, np.float32(0))
            if len(block) > channels:
                block = (block[:1] + block[1:]) * np.float32(0.5)
            yield block if len(block) == channels else np.repeat(block, channels, axis=0)
            if progress and self.seconds:
                progress(min(1.0, frames / rate / self.seconds))
        if not frames:
            raise CompanionError(f"{self.path} holds no sound. Record or copy it again.")
        is_short = self._is_length_stated and frames / rate < self.seconds - _SLACK_SECONDS
        self.seconds = frames / rate
        if is_short or self._is_cut_off:
            self._warn(f"is cut off at {clock_time(self.seconds)}. Copy it again to get the rest")

    def _resampled(self, rate: int, channels: int) -> Iterator[Block]:
        """Files that were joined may change their rate or their channels on the way."""
        layout, kind = "mono" if channels == 1 else "stereo", None
        resampler = av.AudioResampler("fltp", layout, rate)
        with self._opened() as (container, _):
            for frame in _in_turn(_joined(self._frames(container))):
                if kind not in (None, now := _kind(frame)):
                    yield from map(_samples, resampler.resample(None))
                    resampler = av.AudioResampler("fltp", layout, rate)
                kind = now
                yield from map(_samples, resampler.resample(frame))
            yield from map(_samples, resampler.resample(None))

    def _frames(self, container: InputContainer) -> Iterator[av.AudioFrame]:
        stream, last, lost = container.streams.audio[0], None, 0
        packets = container.demux(stream)
        while True:
            try:
                packet = next(packets)
            except StopIteration:
                return
            except av.FFmpegError:
                self._is_cut_off = True
                return
            try:
                frames = packet.decode()
            except av.FFmpegError:
                lost += 1
                continue
            if lost and last is not None and frames:
                self._warn("is damaged in places, which are left silent")
                yield from (_silence_like(last) for _ in range(lost))
            for last in frames:
                lost = 0
                yield last

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, BinaryIO]]:
        path = self.path
        try:
            _check_file(path)
            with (
                path.open("rb") as file,
                av.open(_Nameless(file), "r", container_options=_OPTIONS, **_ANY_TAGS) as container,
            ):
                if not container.streams.audio:
                    raise CompanionError(f"{path} has no sound track. Name another file.")
                codec = container.streams.audio[0].codec_context
                if codec is None or not codec.sample_rate or not codec.layout.nb_channels:
                    raise _unreadable(path)
                yield container, file
        except av.FFmpegError as error:
            raise _unreadable(path) from error
        except FileNotFoundError:
            raise CompanionError(f"There is no file {path}. Check its name and folder.") from None
        except OSError as error:
            raise CompanionError(f"Cannot read {path}: {error.strerror or error}.") from error

    def _warn(self, trouble: str) -> None:
        if (sentence := f"{self.path} {trouble}.") not in self.warnings:
            self.warnings.append(sentence)

    def _too_long(self) -> CompanionError:
        return CompanionError(
            f"{self.path} lasts over {LONGEST_MINUTES} minutes. Cut it down to one song."
        )


class _Nameless:
    """An open file without its name, so that FFmpeg goes by the content alone."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.tell, self._file = file.read, file.tell, file

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, OverflowError):  # a damaged file may point anywhere
            return -1


def _check_file(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a device or a pipe"
        raise CompanionError(f"{path} is {kind}, not a recording. Name a file.")
    if size > LARGEST_BYTES:
        raise CompanionError(
            f"{path} is over {LARGEST_BYTES >> 30} GB. Cut it down, or save it as .m4a or .mp3."
        )
    if not size:
        raise CompanionError(f"{path} is empty. Record or copy it again.")


def _unreadable(path: Path) -> CompanionError:
    with path.open("rb") as file:
        head = file.read(12)
    if head[4:8] == b"ftyp" or head.startswith((b"RIFF", b"FORM", b"ID3", b"fLaC", b"OggS")):
        return CompanionError(
            f"{path} is cut off, damaged or copy-protected, and cannot be read. Copy it again."
        )
    return CompanionError(
        f"{path} is not a recording that can be read, whatever its name says. "
        "Save it as .wav, .mp3 or .m4a."
    )


def _stated_seconds(container: InputContainer) -> float:
    stream = container.streams.audio[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base


def _is_cut_off(file: BinaryIO) -> bool:
    """Whether a .wav, .aiff, .mp3 or .ogg is shorter than it says. FFmpeg passes over that."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(12)
    if head[:4] in (b"RIFF", b"FORM"):
        stated = int.from_bytes(head[4:8], "little" if head[:4] == b"RIFF" else "big")
        return stated not in _UNKNOWN_SIZES and size < stated
    if head[:4] == b"OggS":
        file.seek(max(0, size - (1 << 16)))
        last_page = file.read().rpartition(b"OggS\0")[2]
        return not (last_page and last_page[0] & 4)  # the flag of a stream's end
    tags = 10 + sum(b << 7 * n for n, b in enumerate(head[9:5:-1])) if head[:3] == b"ID3" else 0
    file.seek(tags)
    frame = file.read(64)
    index = frame.replace(b"Info", b"Xing").partition(b"Xing")[2]
    has_size = frame[:1] == b"\xff" and len(index) >= 12 and index[3] & 3 == 3
    return has_size and size < 0.99 * int.from_bytes(index[8:12], "big")


def _kind(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.format.name, frame.layout.name


def _joined(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A codec's frames are so short that a call for each would cost more than decoding them."""
    for _, run in groupby(frames, _kind):
        fifo = av.AudioFifo()
        for frame in run:
            frame.pts = None
            fifo.write(frame)
            while fifo.samples >= BLOCK:
                yield from filter(None, [fifo.read(BLOCK)])
        yield from filter(None, [fifo.read()] if fifo.samples else [])


def _in_turn(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Threads that decode at once hand Python's lock to and fro at every packet, which is slow."""
    while True:
        with _DECODING:
            frame = next(frames, None)
        if frame is None:
            return
        yield frame


def _samples(frame: av.AudioFrame) -> Block:
    return cast(Block, frame.to_ndarray())


def _silence_like(frame: av.AudioFrame) -> av.AudioFrame:
    silence = av.AudioFrame(frame.format.name, frame.layout.name, frame.samples)
    silence.sample_rate = frame.sample_rate
    if frame.time_base:
        silence.time_base = frame.time_base
    for plane in silence.planes:
        plane.update(bytes(plane.buffer_size))
    return silence
