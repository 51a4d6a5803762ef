"""A DAW's MIDI clock over JACK, for the benchmarks and the live tests. It uses none of our code."""

from __future__ import annotations

from collections import deque
from random import Random
from typing import Any, NamedTuple

START, CONTINUE, STOP, PULSE = b"\xfa", b"\xfb", b"\xfc", b"\xf8"


class Step(NamedTuple):
    """A message, and its frame from the start of the script."""

    frame: int
    message: bytes


class Script:
    """What a leader is to send. `pulse_frames` has each pulse of the song, without its jitter."""

    def __init__(self, rate: int, jitter: float = 0.0) -> None:
        self.steps: list[Step] = []
        self.pulse_frames: list[float] = []
        self._rate, self._jitter, self._chance = rate, jitter, Random(1)
        self._frame = jitter * rate

    def send(self, *messages: bytes, late: float = 0.0) -> Script:
        frame = max(
            round(self._frame + late * self._rate), self.steps[-1].frame if self.steps else 0
        )
        self.steps += [Step(frame, message) for message in messages]
        return self

    def pulses(self, beats: int, tempo: float, *, is_playing: bool = True) -> Script:
        for _ in range(24 * beats):
            self.pulse_frames += [self._frame] * is_playing
            self.send(PULSE, late=self._chance.uniform(-self._jitter, self._jitter))
            self._frame += self._rate * 60 / tempo / 24
        return self

    def go_to(self, sixteenth: int) -> Script:
        return self.send(STOP, bytes((0xF2, sixteenth % 128, sixteenth // 128)), CONTINUE)


class JackLeader:
    """Sends each message at its very frame, as a DAW does."""

    def __init__(self, client: Any) -> None:
        self.began = 0
        """JACK's frame at which the last script started."""
        self._client = client
        self._port = client.midi_outports.register("out")
        self.name: str = self._port.name
        self._waiting: deque[Step] = deque()
        client.set_process_callback(self._process)
        client.activate()

    @property
    def is_done(self) -> bool:
        return not self._waiting

    def play(self, script: Script) -> None:
        self.began = self._client.last_frame_time + self._client.samplerate // 10
        self._waiting.extend(script.steps)

    def _process(self, frames: int) -> None:
        self._port.clear_buffer()
        first = self._client.last_frame_time - self.began
        while self._waiting and self._waiting[0].frame < first + frames:
            frame, message = self._waiting.popleft()
            self._port.write_midi_event(max(0, frame - first), message)
