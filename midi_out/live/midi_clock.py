"""MIDI clock, which lets a DAW or a drum machine follow the song's tempo and place."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress

from midi_out.live.output import OutputLostError, Receiver

PULSES_A_QUARTER = 24
PULSE, START, CONTINUE, STOP = b"\xf8", b"\xfa", b"\xfb", b"\xfc"
SONG_POSITION = 0xF2

_PULSES_A_SIXTEENTH = PULSES_A_QUARTER // 4
_POSITIONS = 1 << 14
"""A song position counts sixteenths in 14 bits. After 1024 bars of 4/4 it starts again."""


class MidiClock:
    """Sends pulses, Start and Stop to followers. With none it never has a pulse due."""

    def __init__(self, followers: Sequence[Receiver] = ()) -> None:
        self.next_tick = math.inf
        """The song's tick of the next pulse."""
        self._followers = followers
        self._has_run = False
        self._pulse = 0
        self._resolution = 1

    @property
    def is_running(self) -> bool:
        return self.next_tick != math.inf

    def start(self, tick: int, resolution: int) -> None:
        """Start the followers at a tick. They move on the next pulse, which is on a sixteenth."""
        if not self._followers:
            return
        self.stop()  # only a follower that stands still may be told a position
        sixteenths = -(-tick * 4 // resolution)
        if sixteenths or self._has_run:
            high, low = divmod(sixteenths % _POSITIONS, 128)
            self._send(bytes((SONG_POSITION, low, high)))
            self._send(CONTINUE)
        else:
            self._send(START)
        self._has_run, self._resolution = True, resolution
        self._move_to(sixteenths * _PULSES_A_SIXTEENTH)

    def pulse(self) -> None:
        self._send(PULSE)
        self._move_to(self._pulse + 1)

    def stop(self) -> None:
        if self.is_running:
            self.next_tick = math.inf
            self._send(STOP)

    def _move_to(self, pulse: int) -> None:
        self._pulse, self.next_tick = pulse, pulse * self._resolution / PULSES_A_QUARTER

    def _send(self, message: bytes) -> None:
        for follower in self._followers:
            with suppress(OutputLostError):  # the next look at the outputs finds that out
                follower.send(message)
