"""Playing a recording from any moment, with jumps that land on the sample."""

from __future__ import annotations

import tempfile
from collections import deque
from collections.abc import Callable, Iterable

import numpy as np

from generators.music import messages
from midi_out.audio.blocks import Block
from midi_out.audio.clicks import clicks
from midi_out.audio.speakers import play_from

DELAY = 0.09
"""Seconds by which the sound follows the clock, so that a jump is known before it is due."""

BUFFER_SECONDS = 0.03
_FADE = 128
"""Frames across a jump."""
_ADRIFT = 0.3
"""Seconds by which the device may fall behind the clock, as in a stall, before it catches up."""
_FRAME_BYTES = 4
_ACCENT = 100


class RecordingPlayer:
    """An `Output` that plays a recording as it is cued, and the notes that it is sent as clicks."""

    name = "this computer's audio device"

    def __init__(self, rate: int, now: Callable[[], float]) -> None:
        self._rate, self._now = rate, now
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts until `close`)
        self._cues: deque[tuple[float, float | None]] = deque()
        self._clicks: deque[tuple[float, Block]] = deque()
        self._time: float | None = None
        """The clock's time that the next frame stands for."""
        self._frame: int | None = None
        self._stop: Callable[[], None] = lambda: None

    def load(self, blocks: Iterable[Block]) -> None:
        """Take the whole of a stereo recording. It is kept on disk."""
        for block in blocks:
            self._file.write((block.T.clip(-1, 1) * 32767).astype("<i2").tobytes())

    def start(self) -> None:
        """Open the audio device. Raises NoAudioDeviceError."""
        self._stop = play_from(self.read, self._rate, BUFFER_SECONDS).close

    def cue(self, time: float, seconds: float | None) -> None:
        """From a time on the clock, play the recording from so many seconds, or fall silent."""
        self._cues.append((time, seconds))

    def send(self, message: bytes) -> None:
        if messages.starts_note(message) and messages.channel_of(message) == messages.DRUM_CHANNEL:
            bars = [0.0] if message[2] >= _ACCENT else []
            self._clicks.append((self._now(), next(clicks([0.0], bars, 0.4, self._rate))))

    def is_present(self) -> bool:
        return True

    def close(self) -> None:
        self._stop()
        self._file.close()

    def read(self, count: int) -> Block:
        """Return the next stereo frames. The audio device's thread calls this."""
        due = self._now() - DELAY
        if self._time is None or abs(due - self._time) > _ADRIFT:
            if self._time is not None and self._frame is not None:
                self._frame += round((due - self._time) * self._rate)
            self._time = due
        sound = self._from(self._frame, count)
        while self._cues and (at := round((self._cues[0][0] - self._time) * self._rate)) < count:
            seconds = self._cues.popleft()[1]
            self._frame = None if seconds is None else round(seconds * self._rate) - at
            share = np.clip((np.arange(count) - max(at, 0)) / _FADE, 0, 1).astype(np.float32)
            sound += (self._from(self._frame, count) - sound) * share
        for time, click in list(self._clicks):
            at = round((time - self._time) * self._rate)
            heard = click[:, max(0, -at) : max(0, count - at)]
            sound[:, max(0, at) :][:, : heard.shape[1]] += heard
            if at + click.shape[1] <= count:
                self._clicks.popleft()
        self._time += count / self._rate
        self._frame = None if self._frame is None else self._frame + count
        return sound

    def _from(self, frame: int | None, count: int) -> Block:
        sound = np.zeros((2, count), np.float32)
        if frame is not None and frame + count > 0:
            self._file.seek(max(0, frame) * _FRAME_BYTES)
            content = self._file.read((count + min(0, frame)) * _FRAME_BYTES)
            samples = np.frombuffer(content, "<i2").reshape(-1, 2).T
            sound[:, max(0, -frame) :][:, : samples.shape[1]] = samples / 32768
        return sound
