"""A probe that listens to a JACK server, a player for it, and a terminal to play in."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from jack_server import JackServer
from timing import Command

PORT, KEYBOARD = "probe:in", "probe-keys:out"
_TICKS_A_SECOND = 100
"""In /proc, whatever the kernel counts in."""


class Probe:
    """Times are by the wall clock. JACK's own falls behind whenever a client is late."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self.messages: list[tuple[float, bytes]] = []
        self.cycles: list[float] = []
        self.is_silent: list[bool] = []
        self.ear = client.inports.register("ear")
        self._port = client.midi_inports.register("in")
        client.set_process_callback(self._process)
        client.activate()

    def _process(self, _frames: int) -> None:
        now = time.perf_counter()
        self.cycles.append(now)
        self.is_silent.append(not bytes(self.ear.get_buffer()).strip(b"\0"))
        self.messages += [(now, bytes(data)) for _, data in self._port.incoming_midi_events()]


def _noodle(client: Any, notes_a_second: float) -> None:
    """A player who never tires of scales, and goes from soft to loud and back."""
    port, cycles = client.midi_outports.register("out"), count()
    cycles_a_note = round(client.samplerate / client.blocksize / notes_a_second)

    def process(_frames: int) -> None:
        port.clear_buffer()
        note, cycle = divmod(next(cycles), cycles_a_note)
        if cycle in (0, cycles_a_note // 2):
            velocity = 40 + abs(note // 2 % 160 - 80)
            port.write_midi_event(0, (0x80 if cycle else 0x90, 60 + note % 12, velocity))

    client.set_process_callback(process)
    client.activate()


@contextmanager
def probing(period: int, notes_a_second: float = 5) -> Iterator[Probe]:
    with closing(JackServer(period)) as server:
        os.environ.update(server.variables)
        _noodle(server.client("probe-keys"), notes_a_second)
        yield Probe(server.client("probe"))


class Terminal:
    """A command in a terminal of 80 by 24, whose output is read and counted."""

    process: subprocess.Popen[bytes]
    shown: bytearray
    _window: int
    _reader: threading.Thread

    def __init__(self, command: Command) -> None:
        if sys.platform == "win32":
            sys.exit("This benchmark needs Linux.")
        import termios

        self._window, inside = os.openpty()
        termios.tcsetwinsize(inside, (24, 80))
        environment = os.environ | {"TERM": "xterm-256color"}
        self.process = subprocess.Popen(
            command, stdin=inside, stdout=inside, stderr=inside, env=environment
        )
        os.close(inside)
        self.shown = bytearray()
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    @property
    def cpu_seconds(self) -> float:
        """Of all its threads, but not of the processes that it starts."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / _TICKS_A_SECOND

    def press(self, key: str) -> None:
        os.write(self._window, key.encode())

    def check(self) -> None:
        if self.process.poll():
            sys.exit(f"It failed:\n{self.shown[-2000:].decode(errors='replace')}")

    def wait(self) -> None:
        self.process.wait()
        self._reader.join()
        os.close(self._window)
        self.check()

    def _read(self) -> None:
        with suppress(OSError):
            while shown := os.read(self._window, 1 << 16):
                self.shown += shown
