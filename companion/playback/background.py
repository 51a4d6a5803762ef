"""Work that is done by a process of its own, because a thread would make notes late.

Python's threads share one lock, and on Windows a thread waits for it in steps of 16 ms. RtMidi
also keeps that lock while it waits for the MIDI system.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from generators.music.errors import CompanionError
from midi_out.child_process import own_import_path, own_python, start_apart

T = TypeVar("T", covariant=True)


def start_serving(module: str) -> subprocess.Popen[bytes]:
    """Start a process that calls a module's `serve`, with a pipe each way."""
    command = own_python("-c", f"from {module} import serve; serve()")
    return start_apart(command, own_import_path(), stderr=subprocess.DEVNULL)


class BackgroundJob(Generic[T]):
    """A job that is under way in another process. It and its result have to be picklable."""

    def __init__(self, job: Callable[[], T]) -> None:
        self.job = job
        self._reply: Future[bytes] = Future()
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def is_done(self) -> bool:
        return self._reply.done()

    def result(self) -> T:
        """Wait for what the job returns. Raises the `CompanionError` that it raised."""
        if not (reply := self._reply.result()):
            raise CompanionError("That did not work. Try it again.")
        outcome: T
        outcome, error = pickle.loads(reply)
        if error:
            raise CompanionError(error)
        return outcome

    def _run(self) -> None:
        reply = b""
        try:
            with start_serving(__name__) as process:
                reply, _ = process.communicate(pickle.dumps(self.job))
        finally:
            self._reply.set_result(reply)


def serve() -> None:
    """Do one job from standard input, and write its outcome to standard output."""
    outcome: tuple[object, str | None]
    try:
        outcome = pickle.load(sys.stdin.buffer)(), None
    except CompanionError as error:
        outcome = None, str(error)
    sys.stdout.buffer.write(pickle.dumps(outcome))
