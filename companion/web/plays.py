"""Sounds that browsers are in the middle of, and fetch a window at a time.

Firefox and WebKit take all of an answer as fast as it comes, however little of it the page reads.
So a page asks for each few seconds, and the synth or the decoder waits here in between.
"""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field

from companion.library.items import Item
from companion.web.guards import Visitor
from companion.web.notices import Notice
from companion.web.site import Site
from midi_out.synth import RATE

_BYTES_A_SECOND = 4 * RATE
_SHORTEST_WINDOW, _LONGEST_WINDOW = 0.5, 5
"""In seconds of sound."""
_PATIENCE = 0.2
"""Seconds of rendering, after which a window goes out as long as it then is."""
_IDLE_SECONDS = 45
"""A page that asks for nothing this long has gone without saying so."""
_MOST_AT_ONCE = 12
"""For one visitor, whose link may be open on the stands of a whole band."""


@dataclass
class OpenSound:
    found: Item | None
    visitor: Visitor
    """Who asked for it, in that game. Nobody else may hear it."""
    frames: Iterator[bytes]
    notices: list[Notice]
    """Those that have yet to be told. Damage is found only as the sound gets there."""
    cleanup: ExitStack
    lock: threading.Lock = field(default_factory=threading.Lock)
    timer: threading.Timer | None = None

    @property
    def item(self) -> str | None:
        return self.found.name if self.found else None

    def window(self, longest: float) -> tuple[bytes, bool]:
        """Render the next frames, and tell whether more may follow."""
        began, window = time.monotonic(), bytearray()
        with self.lock:
            for frames in self.frames:
                window += frames
                seconds = len(window) / _BYTES_A_SECOND
                is_overdue = time.monotonic() - began > _PATIENCE
                if seconds >= (_SHORTEST_WINDOW if is_overdue else longest):
                    return bytes(window), True
        return bytes(window), False

    def close(self) -> None:
        if self.timer:
            self.timer.cancel()
        with self.lock:
            self.frames = iter(())
            self.cleanup.close()


class OpenSounds:
    def __init__(self, site: Site) -> None:
        self._plays: dict[str, OpenSound] = {}
        site.on_close.callback(self._stop_all)

    def add(self, play: OpenSound) -> str:
        """Keep a play and return its id. Its visitor's oldest make room for it."""
        whose = play.item, play.visitor
        own = [name for name, p in list(self._plays.items()) if (p.item, p.visitor) == whose]
        for old in own[: 1 - _MOST_AT_ONCE]:
            self.stop(old)
        name = secrets.token_urlsafe(12)
        self._plays[name] = play
        return name

    def find(self, name: str) -> OpenSound | None:
        return self._plays.get(name)

    def window(self, name: str, play: OpenSound) -> tuple[bytes, bool]:
        """As `OpenSound.window`. The first is short, so that the sound starts soon."""
        has_more = False
        try:
            window, has_more = play.window(_LONGEST_WINDOW if play.timer else _SHORTEST_WINDOW)
        finally:
            if has_more and name in self._plays:
                self._stop_when_idle(name, play)
            else:
                self.stop(name)
        return window, has_more

    def stop(self, name: str) -> None:
        if play := self._plays.pop(name, None):
            play.close()

    def _stop_when_idle(self, name: str, play: OpenSound) -> None:
        if play.timer:
            play.timer.cancel()
        play.timer = threading.Timer(_IDLE_SECONDS, self.stop, (name,))
        play.timer.daemon = True
        play.timer.start()

    def _stop_all(self) -> None:
        for name in list(self._plays):
            self.stop(name)
