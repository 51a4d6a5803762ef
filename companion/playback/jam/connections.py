"""The devices that a jam is connected to, and the wait for one that was unplugged."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from midi_out.live.follower import Follower
from midi_out.ports.inputs import TimedMessage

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
