"""Following the MIDI clock of a DAW or a drum machine, which is called the leader.

A line through the latest pulses says when the next one belongs, and the transport plays by that
line. It never gets more than a pulse ahead of the leader, so it stops when the pulses do.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import linear_regression, median

from midi_out.live.midi_clock import (
    CONTINUE,
    PULSE,
    PULSES_A_QUARTER,
    PULSES_A_SIXTEENTH,
    SONG_POSITION,
    START,
    STOP,
)
from midi_out.live.transport import TOO_LATE, Transport

SILENT_AFTER = 0.3
"""Seconds without a pulse after which the leader has gone. At 20 a minute they are 0.125 apart."""
_WINDOWS = (48, 24, 12, 6)
"""Pulses to draw the line through: two beats' worth, or fewer while the tempo changes."""
_LATEST = 5
"""A line has to fit most of this many pulses. One or two may be late by chance."""
_LEAST_JITTER = 0.0005
_INTERVALS = (60 / 600 / PULSES_A_QUARTER, 60 / 15 / PULSES_A_QUARTER)
"""The seconds between pulses that can be a tempo. Anything closer is a burst after a stall."""
_TEMPO_CHANGE = 0.6
"""Beats a minute. Less than this is jitter, and is neither shown nor recorded."""


class PulseTimes:
    """Takes the times of pulses, and gives them back without their jitter."""

    def __init__(self, interval: float) -> None:
        self.interval = interval
        """Seconds from one pulse to the next."""
        self.last = -math.inf
        """When the latest pulse belongs."""
        self.arrived = -math.inf
        """When it came."""
        self._times: deque[float] = deque(maxlen=_WINDOWS[0])

    def add(self, time: float, may_jump: bool) -> None:
        """Take a pulse's time in seconds. The first of a start `may_jump` out of step."""
        is_out_of_step = may_jump and abs(time - self.last - self.interval) > self.interval / 4
        if is_out_of_step or time - self.arrived > SILENT_AFTER:
            self._times.clear()
        self._times.append(time)
        self.arrived = self.last = time
        if len(times := list(self._times)) < 2:
            return
        bends = [abs(a - 2 * b + c) for a, b, c in zip(times, times[1:], times[2:], strict=False)]
        jitter = max(_LEAST_JITTER, median(bends or [0]) * 0.75)
        for size in _WINDOWS:
            interval, last, error = _line_through(times[-size:])
            if error <= jitter:
                break
        if _INTERVALS[0] <= interval <= _INTERVALS[1]:
            self.interval, self.last = interval, last


def _line_through(times: Sequence[float]) -> tuple[float, float, float]:
    """The interval, the last time on the line, and how far the latest pulses lie to one side."""
    interval, last = linear_regression(range(1 - len(times), 1), [t - times[-1] for t in times])
    last += times[-1]
    errors = (time - last + back * interval for back, time in enumerate(times[: -_LATEST - 1 : -1]))
    return interval, last, abs(median(errors))


class Follower:
    """Moves a transport as the leader says.

    The leader's first bar is the place where the transport waits at first. The transport's own
    loops and jumps go on working, until the leader next names a position.
    """

    def __init__(self, transport: Transport, latency: float) -> None:
        """`latency` is how many seconds ahead of its pulse a note has to be sent."""
        transport.is_following = True
        self.is_held = False
        """Whether to stay silent for now, while counting on."""
        self._transport, self._latency = transport, latency
        self._first_tick = round(transport.position)
        self._pulses = PulseTimes(60 / self._written_tempo / PULSES_A_QUARTER)
        self._is_running = self._has_moved = False
        self._coming = 0
        """The leader's position at the next pulse, in pulses."""
        self._turns: set[int] = set()
        """The positions at which the leader has stopped or jumped before."""
        self._entry: tuple[int, float] | None = None
        """The first pulse since the leader moved, and its time, until the song has entered."""
        self._origin = 0.0
        """The played tick of the leader's position 0."""

    def follow(self, received: Iterable[tuple[float, bytes]], now: float) -> None:
        """Take the leader's messages since the last call, each with its time in seconds."""
        transport, has_pulsed = self._transport, False
        for time, message in received:
            if message == PULSE:
                self._count(time)
                has_pulsed = self._is_running
            elif self._obey(message):
                has_pulsed, self._entry = False, None
                transport.wait_at(self._tick_of(self._coming))
        if now - self._pulses.arrived > SILENT_AFTER:
            if not transport.is_paused:
                transport.wait_at(self._tick_of(self._coming))
        elif has_pulsed and not self.is_held and not transport.is_setting_up:
            self._keep_step(now)
        self._show_tempo()

    def _count(self, time: float) -> None:
        self._pulses.add(time, may_jump=self._has_moved)
        if self._is_running:
            if self._has_moved:
                self._entry, self._has_moved = (self._coming, self._pulses.last), False
            self._coming += 1

    def _obey(self, message: bytes) -> bool:
        """Gives whether the song has to stop where it is, or go elsewhere."""
        if message == CONTINUE:
            self._has_moved |= not self._is_running
            self._is_running = True
            return False
        is_position = len(message) == 3 and message[0] == SONG_POSITION
        if not is_position and message not in (START, STOP):
            return False
        if self._is_running:
            self._turns.add(self._coming)
        if is_position:
            self._coming = (message[2] << 7 | message[1]) * PULSES_A_SIXTEENTH
        elif message == START:
            self._coming, self._is_running = 0, True
        else:
            self._is_running = False
        self._has_moved = self._is_running
        return True

    def _keep_step(self, now: float) -> None:
        transport, pulses, latest = self._transport, self._pulses, self._coming - 1
        song = transport.song
        size = song.resolution / PULSES_A_QUARTER
        entry, self._entry = self._entry, None
        if transport.is_paused:
            pulse, time = entry if entry and now - entry[1] < TOO_LATE else (latest, pulses.last)
            if (tick := self._tick_of(pulse)) >= song.length:
                return
            transport.enter_at(tick, time - self._latency)
            self._origin = transport.path.played - pulse * size
        transport.path.keep_time(
            self._origin + latest * size, pulses.last - self._latency, pulses.interval / size
        )
        coming = self._origin + self._coming * size
        ahead = self._latency / pulses.interval * size
        turns = (self._origin + turn * size for turn in self._turns if turn >= self._coming)
        transport.horizon = min(coming + ahead + size / 100, *turns, math.inf)
        # The leader's loop may turn at any bar line, and then the next bar must not have begun.
        # Where notes go out ahead of their pulse, waiting at each one would be heard.
        if not self._latency and transport.is_bar_line_at(round(coming)):
            transport.horizon = coming

    def _show_tempo(self) -> None:
        transport, tempo = self._transport, 60 / self._pulses.interval / PULSES_A_QUARTER
        if abs(tempo - self._written_tempo * transport.wanted.speed) > _TEMPO_CHANGE:
            transport.steer(replace(transport.wanted, speed=round(tempo) / self._written_tempo))

    @property
    def _written_tempo(self) -> float:
        return self._transport.song.tempo_at(self._transport.position).bpm

    def _tick_of(self, pulse: int) -> int:
        """The song's tick at a position of the leader's, round the song's own loop, if any."""
        song, loop = self._transport.song, self._transport.loop
        tick = self._first_tick + round(pulse * song.resolution / PULSES_A_QUARTER)
        if loop and tick >= loop.end:
            return loop.start + (tick - loop.start) % (loop.end - loop.start)
        return min(tick, song.length)
