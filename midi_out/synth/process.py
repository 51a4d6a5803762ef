"""A synth that runs as a program of its own and takes its messages through a pipe."""

import subprocess
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue

from midi_out.child_process import start_apart
from midi_out.live.output import OutputLostError

READY = "ready-to-play"
"""What the program prints once its audio device is running."""
START_TIMEOUT = 60
"""Seconds: a big SoundFont on a slow disk."""
CLOSE_TIMEOUT = 4


class SynthProcess:
    """An `Output`. The program ends when the pipe closes, so it never outlives this one."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        variables: Mapping[str, str],
        encode: Callable[[bytes], bytes],
        farewell: bytes = b"",
    ) -> None:
        self.name = name
        self._encode = encode
        self._farewell = farewell
        self._closed = False
        self._queue: SimpleQueue[bytes | None] = SimpleQueue()
        self._said: list[str] = []
        self._ready = False
        self._answered = threading.Event()
        self._process = start_apart(command, variables, stderr=subprocess.STDOUT)
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def said(self) -> str:
        """What the program printed while starting."""
        return "".join(self._said)

    def started(self, greeting: bytes = b"") -> bool:
        """Wait until it can play. If it cannot, it is ended."""
        self._queue.put(greeting)
        try:
            self._answered.wait(START_TIMEOUT)
        finally:
            if not self._ready:
                self.abandon()
        return self._ready

    def send(self, message: bytes) -> None:
        # Nothing here lets go of the interpreter's lock, so no thread can split a chord.
        if self._closed:
            raise OutputLostError(
                f"The sound from {self.name} has stopped. Check the audio device."
            )
        self._queue.put(self._encode(message))

    def is_present(self) -> bool:
        return not self._closed

    def close(self) -> None:
        self._closed = True
        self._queue.put(self._farewell)
        self._queue.put(None)
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(CLOSE_TIMEOUT)
        finally:
            self.abandon()

    def abandon(self) -> None:
        """End it at once."""
        self._closed = True
        self._queue.put(None)
        self._process.kill()
        self._process.wait()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while True:
                batch = [self._queue.get()]
                batch += [self._queue.get() for _ in range(self._queue.qsize())]
                pipe.write(b"".join(filter(None, batch)))
                pipe.flush()
                if None in batch:
                    return

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            self._listen(line.decode(errors="replace") for line in pipe)
        self._closed = True
        self._answered.set()

    def _listen(self, lines: Iterable[str]) -> None:
        for line in lines:
            if line.strip(">\r\n ") == READY:
                self._ready = True
                self._answered.set()
            elif not self._ready:
                self._said.append(line)
