"""Slow results, such as a demo's analysis, kept in memory for the items that were used last."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from companion.web.call import Call
from companion.web.memory import give_memory_back
from companion.web.site import Site
from generators.music.errors import CompanionError
from midi_out.audio import is_recording

T = TypeVar("T")

_MOST_SECONDS = 45 * 60
"""Of music in all: a very long item and a few usual ones. A minute takes one or two megabytes."""
_LEAST_SECONDS = 3 * 60
"""No item counts for less, so that their number is limited too."""


class Kept:
    """The slow results of one item. All of them may be forgotten once others have been used."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._results: dict[Hashable, tuple[object, Any]] = {}

    def has(self, name: Hashable, made_from: object) -> bool:
        return name in self._results and self._results[name][0] == made_from

    def result(self, name: Hashable, made_from: object, make: Callable[[], T]) -> T:
        """Return a result, which is made anew only when what it is made from has changed."""
        known = self._results.get(name)
        if known is None or known[0] != made_from:
            known = self._results[name] = made_from, make()
        return cast(T, known[1])


class _LatestItems:
    def __init__(self, _site: Site) -> None:
        self._items: dict[Path, Kept] = {}
        self._lock = threading.Lock()

    def use(self, path: Path, seconds: float | None) -> Kept:
        """Make an item the latest, and forget the oldest ones if there is no room for them."""
        with self._lock:
            kept = self._items.pop(path, Kept())
            self._items[path] = kept
            kept.seconds = seconds or kept.seconds
            while len(self._items) > 1 and self._seconds() > _MOST_SECONDS:
                del self._items[next(iter(self._items))]
                give_memory_back()
            return kept

    def _seconds(self) -> float:
        return sum(max(item.seconds, _LEAST_SECONDS) for item in self._items.values())


def kept_for(call: Call, seconds: float | None = None) -> Kept:
    """Give what is kept for a request's item. Say how long its music is, once that is known."""
    return call.site.shared(_LatestItems).use(call.path, seconds)


def make_room_to_measure(call: Call, path: Path) -> None:
    """Forget other items before the work, if this file is a long recording."""
    if is_recording(path):
        from midi_out.audio.decode import Recording

        with suppress(CompanionError):  # measuring it tells of that
            kept_for(call, Recording(path).seconds)
