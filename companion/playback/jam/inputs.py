"""What a jam hears: the player's instrument and a leader's clock, either of which may go away."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import Protocol

from companion.wording import unused_name
from generators.music import messages
from generators.music.messages import CHANNELS, DRUM_CHANNEL
from generators.music.mpe import MpeKeyboard
from generators.music.score import TAKE_TRACK
from midi_out.live.follower import Follower
from midi_out.live.played_path import PlayedPath
from midi_out.live.recorder import Recorder
from midi_out.live.routes import Route
from midi_out.live.sounding import Sounding
from midi_out.parts import PerformedPart
from midi_out.ports.inputs import TimedMessage

_PIANO = 0

PATIENCE = 10.0
"""Seconds to wait for a port when nobody is there who could end the wait."""
_RETRY_INTERVAL = 0.5


class Device(Protocol):
    @property
    def name(self) -> str: ...

    def is_present(self) -> bool: ...

    def reconnect(self) -> bool: ...


class Input(Device, Protocol):
    def receive(self) -> list[TimedMessage]: ...


class ClockInput(Input, Protocol):
    def clock_messages(self) -> list[TimedMessage]: ...


class Outage:
    """The wait for a port that was unplugged."""

    def __init__(self, lost: Device, now: float, was_playing: bool) -> None:
        self.lost = lost
        self.was_playing = was_playing
        self._began = now
        self._retry_at = now + _RETRY_INTERVAL

    def is_over(self, now: float) -> bool:
        """Try to reconnect now and then, which takes too long for while the music plays."""
        if now < self._retry_at:
            return False
        self._retry_at = now + _RETRY_INTERVAL
        return self.lost.reconnect()

    def is_too_long(self, now: float) -> bool:
        return now - self._began > PATIENCE


class Leader:
    """The DAW or drum machine whose MIDI clock a jam follows."""

    def __init__(self, source: ClockInput, follower: Follower, now: Callable[[], float]) -> None:
        self.source, self.follower = source, follower
        self._now = now

    def poll(self, player: Input | None) -> None:
        """Obey what has come in. The player's port may be the same one, and was read just now."""
        if player is not self.source:
            self.source.receive()
        self.follower.follow(self.source.clock_messages(), self._now())


class PlayerInput:
    """The player's notes, on a channel that the band leaves free. Pads on 10 stay drums."""

    def __init__(
        self,
        source: Input,
        band: Sequence[PerformedPart],
        path: PlayedPath,
        thru: Route | None,
        latency: float,
    ) -> None:
        """`latency` is how late the player hears the band, and so how late they play."""
        self.source = source
        self._path, self._latency = path, latency
        taken = {DRUM_CHANNEL, *(channel for part in band for channel in part.channels)}
        # From the top, since another take may bring in a part from below.
        self._free = max(set(range(CHANNELS)) - taken, default=None)
        self._channel = 0 if self._free is None else self._free
        self._track_name = unused_name(TAKE_TRACK, [part.name for part in band])
        # The player's own buttons may change the sound, even where the song's may not.
        self._thru = thru and replace(thru, programs=True)
        self._sets_sound = thru is not None and thru.programs and thru.channel is None
        self._keyboard = MpeKeyboard()
        self._sounding = Sounding()
        self._recorder: Recorder | None = None
        self._recorded = Sounding()
        self._tick = 0
        self.on_note: Callable[[float, int, bytes], None] = lambda *_: None
        """Gets the time, the played tick and the message of each start and end, but for pads."""
        self._keys: set[int] = set()
        self.notes_recorded = 0

    def start(self, recorder: Recorder | None) -> None:
        self._recorder = recorder
        for _, early in self.source.receive():  # it came while the outputs were being opened
            self._keyboard.plain(early)
        if self._thru and self._sets_sound and self._free is not None:
            self._thru.output.send(messages.program(self._channel, _PIANO))

    def poll(self) -> None:
        """Sound and take down what has come in since the last call."""
        for time, sent in self.source.receive():
            received = self._keyboard.plain(sent)
            if received is None:
                continue
            is_pad = messages.channel_of(received) == DRUM_CHANNEL
            status = messages.kind_of(received) | (DRUM_CHANNEL if is_pad else self._channel)
            message = bytes((status,)) + received[1:]
            if self._thru and (carried := self._thru.carried(message)):
                self._sounding.send(self._thru.output, carried)
            played = self._path.played_at(time - self._latency)
            if messages.is_note(message) and not is_pad:
                self._pass_on(time, self._path.played if played is None else played, message)
            if played is not None or not messages.starts_note(message):
                self._take_down(message, self._path.played if played is None else played)

    def let_go(self) -> None:
        """End what the player holds: for a lost keyboard, Ctrl-Z, or the end."""
        self._sounding.silence()
        for pitch in sorted(self._keys):
            self._pass_on(inf, self._path.played, messages.note_off(self._channel, pitch))
        if self._recorder:
            self._tick = self._recorder.tick_of(self._path.played)
            self._recorded.release()

    def send(self, message: bytes) -> None:
        """Write a message into the recording. `_recorded` calls this."""
        if self._recorder:
            self._recorder.track(self._track_name).write(self._tick, message)

    def _pass_on(self, time: float, played: float, message: bytes) -> None:
        if messages.starts_note(message):
            self._keys.add(message[1])
        else:
            self._keys.discard(message[1])
        self.on_note(time, round(played), message)

    def _take_down(self, message: bytes, played: float) -> None:
        if self._recorder:
            self._tick = self._recorder.tick_of(played)
            self._recorded.send(self, message)
            self.notes_recorded += messages.starts_note(message)
