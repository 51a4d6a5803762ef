"""Finding the hook in what the player played, at any pitch or speed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log2

from generators.music.hook_track import Statement, intervals
from generators.music.meter import QUARTER
from generators.review.solo import Solo, SoloNote

OPENING = 4
"""So many of the hook's first notes make a quote."""
_FEWEST = 3
"""A hook with fewer notes is in every tune."""
_SAME_RHYTHM = 0.62
"""In doublings: how far one gap may be off the others' speed. Swing makes up to 0.58."""
_LONGEST_GAP = 17
"""Beats between two notes of a quote: a whole note at a quarter of its speed."""
_TELLING = 6
"""So many of the hook's pitches in a row are no accident, in whatever rhythm."""


@dataclass(frozen=True)
class Quote:
    notes: tuple[SoloNote, ...]
    is_whole: bool
    is_moved: bool
    """Whether it starts on another note than the hook does, octaves aside."""
    speed: float | None
    """Against the hook's own: 2 is twice as fast. None if it has a rhythm of its own."""


def quotes_in(solo: Solo, hook: Sequence[Statement]) -> list[Quote]:
    """List the quotes in order. No two share a note."""
    openings = {id(phrase[0]) for phrase in solo.phrases}
    found, first = [], 0
    while first < len(solo.tune):
        is_opening = id(solo.tune[first]) in openings
        quotes = filter(None, (_quote(solo, first, each, is_opening) for each in hook))
        quote = max(quotes, key=lambda quote: len(quote.notes), default=None)
        if quote:
            found.append(quote)
        first += len(quote.notes) if quote else 1
    return found


def _quote(solo: Solo, first: int, hook: Statement, is_opening: bool) -> Quote | None:
    """Match the tune from one note on: interval for interval, or step for step along the scale.

    Four notes can meet by chance, so they need the hook's rhythm, or else its very intervals and
    a leap among them or the start of a phrase to set them off.
    """
    notes = solo.tune[first : first + len(hook.pitches)]
    opening = min(OPENING, len(hook.pitches))
    gaps = [solo.beats(a.start, b.start) for a, b in pairwise(notes)]
    notes = notes[: 1 + _run([gap <= _LONGEST_GAP for gap in gaps])]
    exact = _alike([note.pitch for note in notes], hook.pitches)
    size = max(exact, _alike_in_steps(notes, hook))
    if size < max(opening, _FEWEST):
        return None
    speed = _speed(solo, notes[:opening], hook)
    has_leap = max(map(abs, intervals(hook.pitches[:opening]))) > 2
    is_set_off = exact >= OPENING and (has_leap or is_opening)
    if speed is None and size < _TELLING and not is_set_off:
        return None
    is_moved = (notes[0].pitch - hook.pitches[0]) % 12 != 0
    return Quote(tuple(notes[:size]), size == len(hook.pitches), is_moved, speed)


def _alike(played: Sequence[int], stated: Sequence[int]) -> int:
    """Count the notes for which two lines move alike."""
    return 1 + _run([a == b for a, b in zip(intervals(played), intervals(stated), strict=False)])


def _alike_in_steps(notes: Sequence[SoloNote], hook: Statement) -> int:
    """A third of the hook may be major or minor here, as the scale has it."""
    moves = zip(intervals([note.pitch for note in notes]), intervals(hook.pitches), strict=False)
    matches = [
        _steps(played) == _steps(stated) and after.is_in_scale and before.is_in_scale
        for (played, stated), before, after in zip(moves, notes, notes[1:], strict=False)
    ]
    return 1 + _run(matches)


def _steps(semitones: int) -> int:
    """Count the steps of a scale in an interval, up or down. A tritone counts as a fourth."""
    octaves, rest = divmod(abs(semitones), 12)
    steps = 7 * octaves + (0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6)[rest]
    return steps if semitones > 0 else -steps


def _run(checks: Sequence[bool]) -> int:
    return [*checks, False].index(False)


def _speed(solo: Solo, notes: Sequence[SoloNote], hook: Statement) -> float | None:
    played = intervals([note.start * QUARTER // solo.performance.resolution for note in notes])
    stated = intervals(hook.starts[: len(notes)])
    if min(*played, *stated) <= 0:
        return None
    speed = sum(stated) / sum(played)
    strays = (abs(log2(own * speed / gap)) for own, gap in zip(played, stated, strict=True))
    return speed if max(strays) <= _SAME_RHYTHM else None
