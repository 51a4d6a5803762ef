"""Reading a recording, or a video's sound, a block at a time.

FFmpeg takes some names for addresses, and some files for playlists that name other files. So it
is handed an open file with no name, and only the containers that hold their own sound.
"""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, groupby
from math import inf
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import av
import numpy as np
from av.container import InputContainer

from generators.music.errors import CompanionError
from generators.music.times import clock_time
from generators.music.typed_text import printable
from midi_out.audio import LARGEST_BYTES, LONGEST_MINUTES, Progress
from midi_out.audio.blocks import BLOCK, Block, in_blocks_of, shifted

_UNINDEXED = ("mp3", "aac", "amr", "ac3", "eac3", "mpeg", "mpegts")
"""FFmpeg can only estimate the length of these."""
_CONTAINERS = ",".join(["mov,wav,w64,flac,ogg,aiff,caf,asf,matroska,avi,flv,wv,au", *_UNINDEXED])
_OPTIONS = {
    "format_whitelist": _CONTAINERS,
    "protocol_whitelist": "none",
    "max_size": "131072",  # bytes in a packet of a .wav, each of which costs a round of Python
    "max_probe_packets": "2",  # or it searches 32 of those for a hidden codec, which takes 0.2 s
}
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)
"""Tags are often not in UTF-8. Before its version 19, PyAV has to be told to bear with that."""
_LOUDEST = 1 << 24
"""A file of floats may pass full scale by far, but beyond this its samples are damage."""
_RATES = range(100, 768_001)
"""Frames a second. Any other is damage, and would take gigabytes to resample."""
_GAP_SECONDS = 0.04
"""Sound that is stamped this much later than it is due follows a gap. Less is a clock's jitter."""
_RUN_UP_SECONDS = 0.5
"""A codec needs what comes just before a sound to decode it rightly."""
_LEFT, _RIGHT = ("FL", "BL", "SL", "FLC"), ("FR", "BR", "SR", "FRC")
"""Of many channels. Any other goes to both sides."""
_SLACK_SECONDS = 0.5
"""Encoders pad the end, so a stated length is only this exact."""
_UNKNOWN_SIZES = (0, 0x7FFFFFFF, 0xFFFFFFFF)
"""What a recorder writes in a header when it cannot go back to put the size in."""


class _Run(NamedTuple):
    """Frames of one kind with no gap. Files that were joined may change their kind on the way."""

    seconds: float
    """At which it starts."""
    kind: tuple[int, str, str]


class Recording:
    """A sound file that has been checked. It is only ever read, and is not kept open.

    Raises CompanionError for a file that is missing, past the limits, or holds no sound.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[str] = []
        """Whole sentences. Damage is known once the blocks have been read to their end."""
        self._bytes_at: dict[int, tuple[float, int]] = {}
        """An .mp3 has no index, so reading it makes one: a frame's time and byte in each second."""
        with self._opened() as (container, stream, file):
            facts = os.fstat(file.fileno())
            self.version = facts.st_size, facts.st_mtime_ns
            """It tells this file from a later one of the same name."""
            self.rate: int = stream.codec_context.sample_rate
            self.channels: int = stream.codec_context.layout.nb_channels
            self.title: str = printable(container.metadata.get("title", ""))
            self.seconds = _stated_seconds(container, stream)
            """As the file states it, and exact once the blocks have been read to their end."""
            self._is_length_stated = container.format.name not in _UNINDEXED
            self.is_cut_off = _is_cut_off(file)
            """It is only certain once the blocks have been read to their end."""
            self._may_be_too_loud = self.channels > 2 or stream.codec_context.name[:5] == "pcm_f"
            if (count := len(container.streams.audio)) > 1:
                self._warn(f"has {count} sound tracks. Only its main one is used")
        if self.seconds > LONGEST_MINUTES * 60 + _SLACK_SECONDS:
            raise self._too_long()

    def blocks(
        self,
        rate: int,
        channels: int = 2,
        progress: Progress | None = None,
        size: int = BLOCK,
        start: float = 0,
        *,
        may_pass_full_scale: bool = False,
    ) -> Generator[Block, None, None]:
        """Yield the sound from `start` seconds on, at `rate` frames a second, in 1 or 2 channels.

        Every block but the last has `size` frames. A gap or a damaged stretch becomes silence of
        the same length, so that what follows stays in time. A file that passes full scale is turned
        down, which takes a reading of its own, unless it `may_pass_full_scale`.
        """
        skipped = frames = round(start * rate)
        gain = np.float32(1 if may_pass_full_scale else 1 / self._peak)
        likeness = np.zeros((2, 2))
        for whole in in_blocks_of(self._resampled(rate, skipped), size):
            frames += whole.shape[1]
            block = whole * gain
            if len(block) > channels:
                likeness += block @ block.T
                # With one side wired the wrong way round, the sum of the two would be silence.
                is_inverted = likeness[0, 1] < -likeness.trace() / 4
                block = (block[:1] - block[1:] if is_inverted else block[:1] + block[1:]) / 2
            yield block if len(block) == channels else np.repeat(block, channels, axis=0)
            if progress and self.seconds:
                progress(min(1.0, frames / rate / self.seconds))
        if skipped and frames == skipped:
            return
        if not frames:
            raise CompanionError(f"{self.path} holds no sound. Record or copy it again.")
        if self._is_length_stated and frames / rate < self.seconds - _SLACK_SECONDS:
            self.is_cut_off = True
        if not skipped:
            self.seconds = frames / rate
        if self.is_cut_off:
            self._warn(f"is cut off at {clock_time(frames / rate)}. Copy it again to get the rest")

    @cached_property
    def _peak(self) -> float:
        """The highest sample, if that is over full scale, or else 1."""
        if not self._may_be_too_loud:
            return 1
        return max([1, *(float(np.abs(block).max()) for block in self._resampled(self.rate))])

    def _resampled(self, rate: int, skipped: int = 0) -> Iterator[Block]:
        """Yield mono or stereo blocks of any size after so many frames, with silence in gaps."""
        done = skipped
        with self._opened() as (container, stream, _):
            # FFmpeg seeks in ADPCM by the header's bytes a second, which are often wrong.
            can_seek = not stream.codec_context.name.startswith("adpcm")
            leap = skipped / rate - _RUN_UP_SECONDS if can_seek else 0
            decoded = self._frames(container, stream, leap)
            for run, stamped in groupby(decoded, itemgetter(0)):
                frames = _joined(frame for _, frame in stamped)
                blocks = self._converted(frames, rate)
                wait = round(run.seconds * rate) - done
                for block in shifted(blocks, wait if done == skipped else max(0, wait)):
                    done += block.shape[1]
                    if done > (LONGEST_MINUTES * 60 + _SLACK_SECONDS) * rate:
                        raise self._too_long()
                    yield block

    def _converted(self, frames: Iterator[av.AudioFrame], rate: int) -> Iterator[Block]:
        """FFmpeg would drop some of many channels, such as a desk's fourth input."""
        layout = {1: "mono", 2: "stereo"}.get(self.channels)
        resampler = av.AudioResampler("fltp" if layout else "flt", layout, rate)
        for frame in chain(frames, [None]):
            for converted in resampler.resample(frame):
                block = cast(Block, converted.to_ndarray())
                if not np.abs(block).max() <= _LOUDEST:
                    self._warn("is damaged in places, which are left silent")
                    block = np.zeros_like(block)
                yield block if layout else _in_stereo(block, converted.layout)

    def _frames(
        self, container: InputContainer, stream: av.AudioStream, leap: float
    ) -> Iterator[tuple[_Run, av.AudioFrame]]:
        """Decode each frame, and say to which run it belongs.

        The first frame tells what the stamps count from. After it comes a `leap` to that second.
        """
        start: float | None = None
        run_start = due = 0.0
        is_lost, kind = False, None
        known = self._bytes_at.get(int(leap)) if leap > 0 else None
        makes_an_index = leap <= 0 and container.format.name == "mp3"
        for packet in self._packets(container, stream):
            try:
                frames = packet.decode()
            except av.FFmpegError:
                is_lost = True
                continue
            for frame in frames:
                if frame.sample_rate not in _RATES:
                    continue
                if is_lost and due:
                    self._warn("is damaged in places, which are left silent")
                stamp = frame.time or 0
                start = stamp if start is None else start
                is_late = stamp - start - due > (0 if is_lost else _GAP_SECONDS)
                if is_late and stamp - start < (self.seconds or inf):
                    run_start = due = stamp - start
                now = frame.sample_rate, frame.format.name, frame.layout.name
                if now != kind:
                    run_start, kind = due, now
                if known and packet.pos == known[1]:  # after a leap by bytes the stamps are lost
                    run_start = due = known[0]
                is_lost = False
                if makes_an_index and packet.pos is not None:
                    self._bytes_at.setdefault(int(due), (due, packet.pos))
                due += frame.samples / frame.sample_rate
                yield _Run(run_start, now), frame
            if start is not None and leap > due + _RUN_UP_SECONDS:
                with suppress(av.FFmpegError):  # then it is decoded all the way there
                    if known and (place := self._bytes_at.get(int(leap) - 1)):
                        container.seek(place[1], unsupported_byte_offset=True)
                    else:
                        container.seek(
                            round((start + leap) / (stream.time_base or 1)), stream=stream
                        )
                leap = 0

    def _packets(self, container: InputContainer, stream: av.AudioStream) -> Iterator[Any]:
        try:
            yield from container.demux(stream)
        except (av.FFmpegError, IndexError):  # PyAV raises the latter if a stream starts midway
            self.is_cut_off = True

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, av.AudioStream, BinaryIO]]:
        path = self.path
        try:
            _check_file(path)
            with (
                path.open("rb") as file,
                av.open(_Nameless(file), "r", container_options=_OPTIONS, **_ANY_TAGS) as container,
            ):
                if not container.streams.audio:
                    raise CompanionError(f"{path} has no sound track. Name another file.")
                stream = cast(av.AudioStream | None, container.streams.best("audio"))
                codec = stream and stream.codec_context
                if not (
                    stream and codec and codec.sample_rate in _RATES and codec.layout.nb_channels
                ):
                    raise _unreadable(path)
                yield container, stream, file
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


def _stated_seconds(container: InputContainer, stream: av.AudioStream) -> float:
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


def _joined(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A codec's frames are so short that a call for each would cost more than decoding them."""
    fifo = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        fifo.write(frame)
        while joined := fifo.read(BLOCK):
            yield joined
    if rest := fifo.read():
        yield rest


def _in_stereo(interleaved: Block, layout: av.AudioLayout) -> Block:
    """Add up many channels, each on its side or in the middle."""
    names = [channel.name for channel in layout.channels]
    sides = [[name not in other for name in names] for other in (_RIGHT, _LEFT)]
    return np.array(sides, np.float32) @ interleaved.reshape(-1, len(names)).T
