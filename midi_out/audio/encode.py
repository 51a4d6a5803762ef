"""Writing sound as .wav, .mp3, .flac or .m4a, a block at a time."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import BinaryIO, NamedTuple, cast

import av
import numpy as np

from midi_out.audio.blocks import Block


class _Format(NamedTuple):
    container: str
    codec: str
    bits_a_second: int = 0
    """For each channel. None is set for a lossless codec."""
    least_rate: int = 0
    """Below 32 kHz, FFmpeg 9 misstates an .mp3's delay, and the sound comes back late."""


_FORMATS = {
    ".wav": _Format("wav", "pcm_s16le"),
    ".mp3": _Format("mp3", "libmp3lame", 96_000, 32_000),
    ".flac": _Format("flac", "flac"),
    ".m4a": _Format("ipod", "aac", 96_000),
}
_OPTIONS = {"fflags": "+bitexact"}
"""No date or version goes into the file."""
_MP3_OPTIONS = {"id3v2_version": "3"}
"""The kind of tag that Windows reads too."""


class _HeldErrors:
    """A file whose first error waits for `check`. PyAV would print any that came after it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._error: OSError | None = None

    def write(self, data: bytes) -> int:
        return self._tried(lambda: self._file.write(data), otherwise=len(data))

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._tried(lambda: self._file.seek(offset, whence), otherwise=offset)

    def tell(self) -> int:
        return self._file.tell()

    def check(self) -> None:
        if self._error:
            raise self._error

    def _tried(self, step: Callable[[], int], otherwise: int) -> int:
        try:
            return otherwise if self._error else step()
        except OSError as error:
            self._error = error
            return otherwise


def encode(
    file: BinaryIO,
    suffix: str,
    blocks: Iterable[Block],
    rate: int,
    tags: Mapping[str, str] | None = None,
) -> None:
    """Encode at least one block into an open file that can seek. `suffix` is such as ".mp3"."""
    kind, coming = _FORMATS[suffix], iter(blocks)
    first = next(coming)
    layout = "mono" if len(first) == 1 else "stereo"
    options = _OPTIONS | (_MP3_OPTIONS if suffix == ".mp3" else {})
    held = _HeldErrors(file)
    container = av.open(cast(BinaryIO, held), "w", format=kind.container, container_options=options)
    try:
        container.metadata.update({name: _tag(text) for name, text in (tags or {}).items() if text})
        own = max(rate, kind.least_rate)
        stream = cast(av.AudioStream, container.add_stream(kind.codec, rate=own, layout=layout))
        if kind.bits_a_second:
            stream.codec_context.bit_rate = kind.bits_a_second * len(first)
        if kind.codec == "aac":
            stream.codec_context.options = {"aac_coder": "fast"}  # as good at this rate

        def write(frame: av.AudioFrame | None) -> None:
            container.mux(stream.encode(frame))
            held.check()

        # PyAV would swallow a Ctrl-C that came as it wrote. Signals reach only the main thread.
        with ThreadPoolExecutor(1) as writer:
            written = 0
            for block in chain([first], coming):
                if block.shape[1]:
                    samples = np.ascontiguousarray(block.clip(-1, 1), np.float32)
                    frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
                    frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), written
                    written += frame.samples
                    writer.submit(write, frame).result()
            writer.submit(write, None).result()
            writer.submit(container.close).result()
    except BaseException:
        with suppress(av.FFmpegError, OSError):  # the first trouble is the one to tell
            container.close()
        raise
    held.check()


def _tag(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()
