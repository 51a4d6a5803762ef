"""A JACK server with no sound card, for the benchmarks and the live tests."""

from __future__ import annotations

import getpass
import os
import subprocess
import tempfile
import time
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

RATE = 48_000
_SECONDS_TO_START, _SECONDS_TO_END = 60, 10


class JackServer:
    """It waits for a slow client, so that lateness shows as time and no message is lost."""

    def __init__(self, period: int) -> None:
        self._name = f"companion-{uuid.uuid4().hex[:8]}"
        self.variables = {
            "JACK_DEFAULT_SERVER": self._name,
            "JACK_NO_START_SERVER": "1",
            "JACK_NO_AUDIO_RESERVATION": "1",
        }
        """With these in its environment, a program finds this server and no other."""
        self._cleanup = ExitStack()
        with self._cleanup:
            self._cleanup.enter_context(_one_at_a_time())
            self._process = subprocess.Popen(
                [
                    *("jackd", "-n", self._name, "--no-realtime", "--sync", "--timeout", "500"),
                    *("-d", "dummy", "-r", str(RATE), "-p", str(period)),
                ],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | self.variables,
                restore_signals=False,  # if it dies of SIGPIPE, it keeps one of JACK's eight slots
            )
            self._cleanup.callback(end, self._process)
            self._observer = self._first_client()
            self._cleanup = self._cleanup.pop_all()

    def client(self, name: str) -> Any:
        """From the JACK-Client package, which shares no code with what is measured."""
        import jack

        client = jack.Client(name, servername=self._name, no_start_server=True)
        self._cleanup.callback(client.close)
        return client

    def port_names(self) -> list[str]:
        return [port.name for port in self._observer.get_ports()]

    def close(self) -> None:
        self._cleanup.close()

    def _first_client(self) -> Any:
        import jack

        jack.set_error_function(lambda _: None)  # it complains until the server is up
        deadline = time.monotonic() + _SECONDS_TO_START
        while self._process.poll() is None and time.monotonic() < deadline:
            with suppress(jack.JackError):
                return self.client("observer")
            time.sleep(0.02)
        raise RuntimeError("jackd did not start.")


def _one_at_a_time() -> FileLock:
    """JACK names a client's socket without its server's name, so two servers mix up clients."""
    return FileLock(Path(tempfile.gettempdir(), f"companion-jack-{getpass.getuser()}.lock"))


def end(process: subprocess.Popen[Any]) -> None:
    process.terminate()
    try:
        process.wait(_SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
