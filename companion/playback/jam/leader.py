"""The DAW or drum machine whose MIDI clock a jam follows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from companion.playback.jam.player_input import Input
from midi_out.live.follower import Follower
from midi_out.ports.inputs import TimedMessage


class ClockInput(Input, Protocol):
    def clock_messages(self) -> list[TimedMessage]: ...


class Leader:
    def __init__(self, source: ClockInput, follower: Follower, now: Callable[[], float]) -> None:
        self.source, self.follower = source, follower
        self._now = now

    def poll(self, player: Input | None) -> None:
        """Obey what has come in. The player's port may be the same one, and was read just now."""
        if player is not self.source:
            self.source.receive()
        self.follower.follow(self.source.clock_messages(), self._now())
