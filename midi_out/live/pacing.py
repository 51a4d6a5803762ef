"""Waiting for deadlines, and fitting other work into the gaps between them."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Protocol

LONGEST_SLEEP = 0.02
"""How long a command or a key may have to wait."""
CHORE_INTERVAL = 0.1
CHORE_ROOM = 0.004
"""Chores wait for a gap of this many seconds, so that they make no note late..."""
CHORE_PATIENCE = 1.0
"""...but no longer than this, in music that has no gaps."""


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> float:
        return time.perf_counter()  # monotonic() moves in steps of 16 ms on Windows

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class Pacer:
    """Spends the time until the next deadline on sleep, or on chores such as drawing."""

    def __init__(self, clock: Clock) -> None:
        self.longest_sleep = LONGEST_SLEEP
        self.on_waking: Callable[[], None] | None = None
        """Called after every sleep, to look for keys and notes. It has to be quick."""
        self._clock = clock
        self._chores_due = clock.now()

    def hurry(self) -> None:
        """Do the chores in the next gap."""
        self._chores_due = min(self._chores_due, self._clock.now())

    def spend(self, seconds: float, chores: Callable[[], None]) -> None:
        """Use up to so many seconds on chores, if they are due, or else on sleep."""
        now = self._clock.now()
        if now - self._chores_due >= (0 if seconds >= CHORE_ROOM else CHORE_PATIENCE):
            self._chores_due = now + CHORE_INTERVAL
            chores()
            return
        self._clock.sleep(min(seconds, self.longest_sleep))
        if self.on_waking:
            self.on_waking()
