"""When written notes really start and end: swing, touch and humanising."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import ceil, inf
from random import Random

from generators.music.meter import QUARTER, WHOLE
from generators.music.performance import PlayedNote
from generators.music.score import Note, Part, Role, Score

LIFT_SHARE = 1 / 12
"""A player lets go this much of a note early, so that the next one is heard to start."""
LONGEST_LIFT = QUARTER // 16
"""Long notes lift no earlier than this, or a held line would have holes."""
SHORTER_VALUE_SHARE = 0.8
"""A hook note sounds for at most this share of any that is written longer."""
LOOSEST_SECONDS = 0.008
"""Humanising stays under this: more is heard as a mistake, not as feel."""


@dataclass(slots=True)
class _Stroke:
    """A written note, and the ticks between which it sounds."""

    note: Note
    start: int
    end: int


def swung(score: Score, tick: int) -> int:
    """Find where a written tick falls in the score's swing.

    Pairs are counted from each bar line. Written triplets keep their place, and so do an odd
    note at the end of a bar and the beats of 6/8 or 7/8, which have a lilt of their own.
    """
    if not 0 <= tick < score.length:
        return tick
    bar = bisect_right(score.bar_lines, tick) - 1
    ratio, unit = score.swings[bar].ratio, score.swings[bar].unit
    if ratio == 0.5:
        return tick
    pair = 2 * unit
    offset = (tick - score.bar_lines[bar]) % pair
    first = tick - offset
    is_triplet = offset * 3 % pair == 0
    swings_beats = WHOLE // score.bars[bar].unit <= unit < QUARTER
    if is_triplet or swings_beats or first + pair > score.bar_lines[bar + 1]:
        return tick
    if offset <= unit:
        return first + round(2 * offset * ratio)
    return first + pair - round(2 * (pair - offset) * (1 - ratio))


def played_notes(
    score: Score, parts: Sequence[Part], channels: Sequence[int], humanize: bool
) -> list[list[PlayedNote]]:
    """Give the notes of each part as they sound, in ticks, on that part's channel."""
    swing = cache(partial(swung, score))  # the parts share most of their ticks
    played = [_strokes(part, swing) for part in parts]
    by_role: defaultdict[Role, list[_Stroke]] = defaultdict(list)
    for part, strokes in zip(parts, played, strict=True):
        if humanize:
            _loosen(score, part.name, strokes)
            _keep_apart(strokes)
        by_role[part.role] += strokes
    _keep_apart(by_role[Role.HOOK] + by_role[Role.LEAD])
    _keep_order_of_lengths(by_role[Role.HOOK])
    _give_way(by_role[Role.LEAD], by_role[Role.HOOK])
    return [
        [
            PlayedNote(s.start, s.end, s.note.pitch.midi, _playable(s.note.velocity), on)
            for s in strokes
            if s.end > s.start
        ]
        for strokes, on in zip(played, channels, strict=True)
    ]


def _strokes(part: Part, swing: Callable[[int], int]) -> list[_Stroke]:
    strokes = []
    for note in part.heard:
        start = swing(note.start)
        strokes.append(_Stroke(note, start, start + held(swing(note.end) - start)))
    return strokes


@cache
def held(length: int) -> int:
    """Give the ticks for which a note of so many ticks is held down."""
    return max(1, length - min(int(length * LIFT_SHARE), LONGEST_LIFT))


@cache
def _playable(velocity: int) -> int:
    return min(max(velocity, 1), 127)


def _loosen(score: Score, part_name: str, strokes: list[_Stroke]) -> None:
    """Move each onset a little, a chord as one, and never out of its bar.

    The draw depends only on the part and the place in the section, so that another key, or
    another take of something else, leaves it alone.
    """
    most = ceil(LOOSEST_SECONDS * score.tempo / 60 * QUARTER) - 1
    sections = {bar: section for section in score.sections for bar in section.bars}
    lines = score.bar_lines
    for stroke in strokes:
        bar = min(bisect_right(lines, stroke.start), len(score.bars)) - 1
        section = sections.get(bar)
        name, first = (section.name, lines[section.bars.start]) if section else ("", 0)
        dice = Random(f"{part_name}/{name}/{stroke.note.start - first}")
        moved = stroke.start + round(dice.triangular(-most, most))
        last = max(stroke.start, min(lines[bar + 1], stroke.end) - 1)
        stroke.start = min(max(moved, lines[bar]), last)


def _keep_apart(strokes: list[_Stroke]) -> None:
    """Shorten any stroke that would sound into the note that is written after it."""
    ordered = sorted(strokes, key=lambda stroke: (stroke.note.start, stroke.start))
    written_starts = [stroke.note.start for stroke in ordered]
    for stroke in ordered:
        index = bisect_left(written_starts, stroke.note.end)
        if index < len(ordered):
            stroke.end = max(min(stroke.end, ordered[index].start), stroke.start + 1)


def _keep_order_of_lengths(hook: list[_Stroke]) -> None:
    """Swing can make an off-beat eighth as short as a sixteenth: clip the sixteenth, then."""
    longest = inf
    for length in sorted({stroke.note.length for stroke in hook}, reverse=True):
        alike = [stroke for stroke in hook if stroke.note.length == length]
        for stroke in alike:
            stroke.end = stroke.start + max(1, int(min(stroke.end - stroke.start, longest)))
        longest = min(stroke.end - stroke.start for stroke in alike) * SHORTER_VALUE_SHARE


def _give_way(lead: list[_Stroke], hook: list[_Stroke]) -> None:
    """The lead stops where the hook comes in, and does not come in while the hook sounds."""
    hook = sorted(hook, key=lambda stroke: stroke.end)
    ends = [stroke.end for stroke in hook]
    for stroke in lead:
        index = bisect_right(ends, stroke.start)
        if index < len(hook):
            stroke.end = min(stroke.end, hook[index].start)
