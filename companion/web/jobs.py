"""Slow work, such as an export, on a thread of its own while the page shows its progress."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from companion.web.memory import give_memory_back
from companion.web.notices import Notice
from generators.music.errors import CompanionError

Progress = Callable[[float], None]
"""Is told how much is done, from 0 to 1."""
Work = Callable[[Progress], dict[str, Any] | Path]
"""Returns what the page is to get, or a file for it to download."""

_KEPT_SECONDS = 600
"""For an outcome that nobody fetches."""
_MOST_AT_ONCE = 4
"""For one visitor."""


class _StoppedError(Exception):
    """Ends the work at its next report of progress."""


@dataclass
class Job:
    item: str | None
    visitor: Hashable
    """Who asked for it, in that game. Nobody else may see it."""
    notices: list[Notice]
    cleanup: ExitStack = field(default_factory=ExitStack)
    progress: float = 0
    outcome: dict[str, Any] | Path | Exception | None = None
    is_stopped: bool = False
    timer: threading.Timer | None = None
    touched: float = field(default_factory=time.monotonic)

    def report(self, progress: float) -> None:
        if self.is_stopped:
            raise _StoppedError
        self.progress, self.touched = progress, time.monotonic()

    def run(self, work: Work) -> None:
        outcome: dict[str, Any] | Path | Exception
        try:
            outcome = work(self.report)
        except _StoppedError:
            outcome = CompanionError("Stopped.")
        except Exception as error:  # whoever asks next is told
            outcome = error
        if not isinstance(outcome, Path):
            self.cleanup.close()
        give_memory_back()
        self.outcome, self.touched = outcome, time.monotonic()


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    def start(self, job: Job, work: Work, cleanup: ExitStack) -> str:
        """Start the work and return its id. `cleanup` is taken over, for the files that it uses."""
        with self._lock:
            running = [each for each in list(self._jobs.values()) if each.outcome is None]
            own = [each for each in running if (each.item, each.visitor) == (job.item, job.visitor)]
            if len(own) >= _MOST_AT_ONCE:
                raise CompanionError("Several things are being made already. Wait for one to end.")
            job.cleanup = cleanup.pop_all()
            name = self._add(job)
            thread = threading.Thread(target=self._run, args=(name, job, work), daemon=True)
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
            thread.start()
        return name

    def _run(self, name: str, job: Job, work: Work) -> None:
        job.run(work)
        if isinstance(job.outcome, Path):
            job.timer = threading.Timer(_KEPT_SECONDS, self.forget, (name,))
            job.timer.daemon = True
            job.timer.start()

    def forget(self, name: str) -> None:
        """Drop a job that has ended, with any file that it made."""
        if job := self._jobs.pop(name, None):
            if job.timer:
                job.timer.cancel()
            job.cleanup.close()

    def finished(self, item: str | None, visitor: Hashable, notices: list[Notice]) -> str:
        """Add a job that has nothing left to do but tell its notices, and return its id."""
        with self._lock:
            return self._add(Job(item, visitor, notices, outcome={}))

    def _add(self, job: Job) -> str:
        for name, old in list(self._jobs.items()):
            if old.outcome is not None and time.monotonic() - old.touched > _KEPT_SECONDS:
                self.forget(name)
        name = secrets.token_urlsafe(12)
        self._jobs[name] = job
        return name

    def find(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def stop(self) -> None:
        """Stop all work, and give it a moment to remove what it had begun to write."""
        for job in list(self._jobs.values()):
            job.is_stopped = True
        for thread in self._threads:
            with suppress(RuntimeError):
                thread.join(2)
