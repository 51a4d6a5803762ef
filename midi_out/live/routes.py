"""The way from a part to an instrument: its channel, its sounds, and the wait for slower ones."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from generators.music import messages
from generators.music.messages import Controller, on_channel
from midi_out.live.output import OutputLostError, Receiver
from midi_out.live.sounding import PEDALS

_GESTURES = (*PEDALS, Controller.MODULATION)
"""The controllers that a player's hands and feet send. Any other may edit a synth's patch."""


@dataclass(frozen=True)
class Route:
    output: Receiver
    channel: int | None = None
    """From 0. With none, each message stays on its own."""
    programs: bool = True
    """Without, only what a keyboard would send gets through, and the synth keeps its sound."""
    delay: float = 0.0
    """Seconds to hold messages back, so that they sound with those of a slower instrument."""

    def carried(self, message: bytes) -> bytes | None:
        """Return a message as it arrives, if it does."""
        kind = messages.kind_of(message)
        if not self.programs and (
            kind in (messages.PROGRAM, messages.SYSEX)
            or (kind == messages.CONTROL and message[1] not in _GESTURES)
        ):
            return None
        if self.channel is None or kind == messages.SYSEX:
            return message
        return on_channel(message, self.channel)


class DelayLine:
    """Messages that are being held back. Those of one route keep their order."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._held: list[tuple[float, int, Receiver, bytes]] = []
        self._numbers = count()
        self._entrances: dict[tuple[Receiver, float], Receiver] = {}

    @property
    def next_due(self) -> float:
        return self._held[0][0] if self._held else math.inf

    def entrance(self, route: Route) -> Receiver:
        """Return where to send a route's messages. Routes with one output and delay share it."""
        if not route.delay:
            return route.output
        way = (route.output, route.delay)
        if way not in self._entrances:
            self._entrances[way] = _Entrance(self, route)
        return self._entrances[way]

    def hold(self, route: Route, message: bytes) -> None:
        due = self._now() + route.delay
        heappush(self._held, (due, next(self._numbers), route.output, message))

    def send_next(self) -> None:
        _, _, output, message = heappop(self._held)
        with suppress(OutputLostError):  # the next look at the outputs finds that out
            output.send(message)


@dataclass(frozen=True, eq=False)
class _Entrance:
    line: DelayLine
    route: Route

    def send(self, message: bytes) -> None:
        self.line.hold(self.route, message)
