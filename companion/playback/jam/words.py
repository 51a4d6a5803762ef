"""The words as a singer reads them: a line at a time, with the next in view."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from generators.music.performance import Lyric
from generators.music.typed_text import printable

_LONGEST_LINE = 56
"""Characters. Some files never break their lines."""
_QUARTERS_HELD, _QUARTERS_AHEAD = 2, 8
"""How long a line stays after its last syllable has begun, and how early the next may come."""


class Words(NamedTuple):
    line: tuple[str, ...] = ()
    """The syllables of the line that is being sung or comes next, with a space after each word."""
    sung: int = 0
    """How many of them have begun."""
    following: str = ""


class Lyrics:
    """A song's syllables, in lines."""

    def __init__(self, lyrics: Sequence[Lyric], resolution: int) -> None:
        self._resolution = resolution
        self.ticks = [lyric.tick for lyric in lyrics]
        self._texts = [printable(text) + " " * text[-1:].isspace() for _, text in lyrics]
        self._line_starts, size = [0], 0
        for index, (_, text) in enumerate(lyrics, 1):
            size += len(text)
            is_full = size > (_LONGEST_LINE if text[-1:].isspace() else 2 * _LONGEST_LINE)
            if text.endswith(("\r", "\n")) or is_full or index == len(lyrics):
                self._line_starts.append(index)
                size = 0

    def at(self, tick: float, way: Iterable[tuple[float, float]]) -> Words:
        """Choose the words for a tick. `way` is the spans of ticks that are played from there."""
        last = bisect_right(self.ticks, tick) - 1
        coming = list(self._entries(last, way))
        goes_on = bool(coming) and coming[0][1] == last + 1 and last + 1 not in self._line_starts
        if goes_on:
            del coming[0]
        wait = coming[0][0] / self._resolution if coming else _QUARTERS_AHEAD + 1
        since = (tick - self.ticks[last]) / self._resolution if last >= 0 else _QUARTERS_HELD
        if goes_on or since < min(_QUARTERS_HELD, wait):
            shown = last + 1, self._line_of(last)
        elif wait <= _QUARTERS_AHEAD:
            first = coming.pop(0)[1]
            shown = first, self._line_of(first)
        else:
            return Words()
        begun, line = shown
        following = self._line_of(coming[0][1]) if coming else range(0)
        return Words(
            tuple(self._texts[line.start : line.stop]),
            begun - line.start,
            "".join(self._texts[following.start : following.stop]).rstrip(),
        )

    def _entries(
        self, last: int, way: Iterable[tuple[float, float]]
    ) -> Iterator[tuple[float, int]]:
        """The next syllable, and each later one that begins a line or follows a jump.

        Each comes as the ticks until then, and its index.
        """
        passed, before = 0.0, None
        for start, end in way:
            first = bisect_left(self.ticks, start) if passed else last + 1
            for index in range(first, bisect_left(self.ticks, end)):
                if index - 1 != before or self._line_of(index).start == index:
                    yield passed + self.ticks[index] - start, index
                before = index
            passed += end - start

    def _line_of(self, index: int) -> range:
        number = bisect_right(self._line_starts, index)
        return range(self._line_starts[number - 1], self._line_starts[number])
