"""Editing a part's rhythm: a list of hits in order, none of which overlap."""

from bisect import bisect_left
from collections.abc import Sequence

from generators.music.meter import SIXTEENTH
from generators.styles.patterns import Hit


def before(hits: Sequence[Hit], tick: int) -> list[Hit]:
    """Keep the hits that start before a tick, cut off there."""
    kept = list(hits[: bisect_left(hits, (tick,))])
    if kept and kept[-1].end > tick:
        kept[-1] = kept[-1]._replace(length=tick - kept[-1].start)
    return kept


def insert(hits: list[Hit], new: Hit) -> None:
    """Put a hit among others, in place of those that start under it or a hair before it.

    One that is still sounding is cut off, and the new one takes over what was left of it.
    """
    first, stop = bisect_left(hits, (new.start - SIXTEENTH + 1,)), bisect_left(hits, (new.end,))
    end = max([new.end, *(hit.end for hit in hits[max(0, first - 1) : stop])])
    hits[first:stop] = [Hit(new.start, end - new.start, new.stroke)]
    if first and hits[first - 1].end > new.start:
        hits[first - 1] = hits[first - 1]._replace(length=new.start - hits[first - 1].start)


def without(hits: Sequence[Hit], index: int) -> list[Hit]:
    """Leave one hit out. If the one before led right up to it, that one is held instead."""
    kept = [*hits[:index], *hits[index + 1 :]]
    if index and kept[index - 1].end == hits[index].start:
        kept[index - 1] = kept[index - 1]._replace(length=hits[index].end - kept[index - 1].start)
    return kept


def spaced(hits: Sequence[Hit], gap: int) -> list[Hit]:
    """Leave out each hit that comes less than `gap` after the last one kept."""
    kept, index = list(hits), 1
    while index < len(kept):
        if kept[index].start - kept[index - 1].start < gap:
            kept = without(kept, index)
        else:
            index += 1
    return kept


def between(hits: Sequence[Hit], start: int, stop: int, opening: str) -> list[Hit]:
    """Take a chord's share of a rhythm. A note held into it is struck again, as `opening`."""
    first = bisect_left(hits, (start,))
    inside = before(hits[first:], stop)
    if first and hits[first - 1].end > start:
        return [Hit(start, min(hits[first - 1].end, stop) - start, opening), *inside]
    return inside
