"""Waiting for a port that was unplugged."""

from __future__ import annotations

from typing import Protocol

PATIENCE = 10.0
"""Seconds to wait when there is no terminal, and so nobody who could end the wait."""
_RETRY_INTERVAL = 0.5


class Pluggable(Protocol):
    @property
    def name(self) -> str: ...

    def is_present(self) -> bool: ...

    def reconnect(self) -> bool: ...


class Outage:
    def __init__(self, lost: Pluggable, now: float, was_playing: bool) -> None:
        self.lost = lost
        self.was_playing = was_playing
        self._began = now
        self._retry_at = now + _RETRY_INTERVAL

    def is_over(self, now: float) -> bool:
        """Tries to reconnect now and then, which takes too long for while the music plays."""
        if now < self._retry_at:
            return False
        self._retry_at = now + _RETRY_INTERVAL
        return self.lost.reconnect()

    def is_too_long(self, now: float) -> bool:
        return now - self._began > PATIENCE
