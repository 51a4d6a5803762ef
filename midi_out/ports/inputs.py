"""A port that a player's instrument, or a leader's clock, sends to.

It is polled. RtMidi's callbacks would wait for the interpreter's lock in the MIDI system's own
thread, which stalls JACK, and deadlocks when the port is closed meanwhile.
"""

from __future__ import annotations

import time
from typing import NamedTuple

from generators.music.errors import CompanionError
from generators.music.messages import is_for_a_channel
from midi_out.ports.binding import MidiSystemError
from midi_out.ports.devices import Connection, connected, survey
from midi_out.ports.names import Port, find_again

POLL_SECONDS = 0.002
"""The longest that a key waits to be passed on: less than sound takes to cross a metre."""
CLOCK_POLL_SECONDS = 0.001


class TimedMessage(NamedTuple):
    time: float
    """By `time.perf_counter`."""
    message: bytes


class PortInput:
    def __init__(self, port: Port, *, with_clock: bool = False) -> None:
        self.port = port
        self.name = port.name
        self._with_clock = with_clock
        self._clock_messages: list[TimedMessage] = []
        self._connection = self._connect(port)
        self._polled = self._last = time.perf_counter()

    def receive(self) -> list[TimedMessage]:
        """Return the channel messages since the last call.

        Each came between that call and this one. After a stall, the gaps that the MIDI system
        measured say where.
        """
        since, self._polled = self._polled, time.perf_counter()
        played = []
        try:
            while arrival := self._connection.client.receive():
                message, gap = arrival
                self._last = min(max(self._last + gap, since), time.perf_counter())
                if is_for_a_channel(message):
                    played.append(TimedMessage(self._last, message))
                elif self._with_clock:
                    self._clock_messages.append(TimedMessage(self._last, message))
        except MidiSystemError:
            self._connection.close()
        return played

    def clock_messages(self) -> list[TimedMessage]:
        """Return the system messages that `receive` has come across since the last call."""
        messages, self._clock_messages = self._clock_messages, []
        return messages

    def is_present(self) -> bool:
        return self._connection.is_present()

    def reconnect(self) -> bool:
        """Try once."""
        self._connection.close()
        if (port := find_again(self.port, survey(inputs=True).ports)) is None:
            return False
        try:
            self._connection = self._connect(port)
        except CompanionError:
            return False
        return True

    def close(self) -> None:
        self._connection.close()

    def _connect(self, port: Port) -> Connection:
        client = connected(port, inputs=True)
        if self._with_clock:
            client.let_clock_in()
        return Connection(client, port)
