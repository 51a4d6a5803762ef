"""MIDI clock, which lets a DAW or a drum machine follow the song's tempo and place."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress

from midi_out.live.output import OutputLostError, Receiver

PULSES_A_QUARTER = 24
PULSE, START, CONTINUE, STOP = b"\xf8", b"\xfa", b"\xfb", b"\xfc"
SONG_POSITION = 0xF2

PULSES_A_SIXTEENTH = PULSES_A_QUARTER // 4
_POSITIONS = 1 << 14
"""A song position counts sixteenths in 14 bits. After 1024 bars of 4/4 it starts again."""


class MidiClock:
    """Sends pulses, Start and Stop to followers. With none it never has a pulse due.

    While the song stands still the pulses go on, so that the followers know the tempo.
    """

    def __init__(self, followers: Sequence[Receiver] = ()) -> None:
        self.next_tick = math.inf
        """The song's tick of the next pulse."""
        self.idle_due = math.inf
        """When the next pulse is due while the song stands still, in seconds."""
        self._followers = followers
        self._has_run = False
        self._cued: int | None = None
        """The sixteenth that the followers will move on from at the next pulse."""
        self._pulse = 0
        self._resolution = 1

    @property
    def has_followers(self) -> bool:
        return bool(self._followers)

    @property
    def is_running(self) -> bool:
        return self.next_tick != math.inf

    def idle(self, time: float) -> None:
        """Stop the followers, and go on pulsing from a time."""
        self.stop()
        self.idle_due = time if self._followers else math.inf

    def idle_pulse(self, interval: float, now: float) -> None:
        """Send the pulse that is due. Those that a stall has swallowed are not made up for."""
        self._send(PULSE)
        self.idle_due += interval * (1 + max(0, now - self.idle_due) // interval)

    def cue(self, tick: int, resolution: int) -> None:
        """Tell the followers to move from a tick at the next pulse, which is on a sixteenth."""
        sixteenths = -(-tick * 4 // resolution)
        if not self._followers or sixteenths == self._cued:
            return
        self.stop()  # only a follower that stands still may be told a position
        if sixteenths or self._has_run:
            high, low = divmod(sixteenths % _POSITIONS, 128)
            self._send(bytes((SONG_POSITION, low, high)))
            self._send(CONTINUE)
        else:
            self._send(START)
        self._has_run, self._resolution, self._cued = True, resolution, sixteenths
        self.idle_due = math.inf

    def start(self, tick: int, resolution: int) -> None:
        """Pulse with the song from a tick, cueing the followers unless they have been."""
        self.cue(tick, resolution)
        if self._cued is not None:
            self._move_to(self._cued * PULSES_A_SIXTEENTH)
            self._cued = None

    def pulse(self) -> None:
        """Send the pulse at `next_tick`."""
        self._send(PULSE)
        self._move_to(self._pulse + 1)

    def stop(self) -> None:
        """Stop the followers, if they are moving or about to."""
        if self.is_running or self._cued is not None:
            self.next_tick, self._cued = math.inf, None
            self._send(STOP)

    def _move_to(self, pulse: int) -> None:
        self._pulse, self.next_tick = pulse, pulse * self._resolution / PULSES_A_QUARTER

    def _send(self, message: bytes) -> None:
        for follower in self._followers:
            with suppress(OutputLostError):  # the next look at the outputs finds that out
                follower.send(message)
