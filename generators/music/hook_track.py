"""The hook's statements, as they can be told from the notes of a performance's Hook track."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from generators.music.meter import QUARTER
from generators.music.performance import Performance
from generators.music.score import Role

_GAMES_NOTES = 8
_OTHER_SIZES = range(3, 33)
"""An unfinished game's hook is shorter, and a typed one may be longer."""


class Statement(NamedTuple):
    """The hook, played once."""

    starts: tuple[int, ...]
    """In ticks from its first note, at QUARTER to a quarter note."""
    pitches: tuple[int, ...]


def statements_in(performance: Performance) -> tuple[Statement, ...]:
    """List the hook's first statement, and each later one whose intervals were bent to a chord."""
    tracks = (t for t in performance.tracks if t.name.casefold() == Role.HOOK.value)
    notes = [note for track in tracks for note in track.notes]
    pitches = [note.pitch for note in notes]
    size = _size(pitches)
    found: dict[tuple[int, ...], Statement] = {}
    for first in range(len(notes) - size + 1 if notes else 0):
        own = notes[first : first + size]
        stated = tuple(pitches[first : first + size])
        if _contour(stated) == _contour(pitches[:size]):
            starts = ((n.start - own[0].start) * QUARTER // performance.resolution for n in own)
            found.setdefault(intervals(stated), Statement(tuple(starts), stated))
    return tuple(found.values())


def intervals(pitches: Sequence[int]) -> tuple[int, ...]:
    """Give the distance from each note to the next."""
    return tuple(after - before for before, after in pairwise(pitches))


def _size(pitches: Sequence[int]) -> int:
    """Count the notes after which the contour starts again."""
    for size in (_GAMES_NOTES, *_OTHER_SIZES):
        if len(pitches) >= 2 * size and _contour(pitches[:size]) == _contour(pitches[size:][:size]):
            return size
    return min(len(pitches), _GAMES_NOTES)


def _contour(pitches: Sequence[int]) -> list[int]:
    """Give each note's line on the game's staff, which fitting it to a chord does not change."""
    lines = sorted(set(pitches))
    return [lines.index(pitch) for pitch in pitches]
