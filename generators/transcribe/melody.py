"""A whole song's melody, dealt out to its sections with their pickups and the hook's statements."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise
from math import gcd

from generators.music.meter import EIGHTH, QUARTER
from generators.music.score import Note
from generators.music.song import HOOK_VELOCITY, LEAD_VELOCITY, Melody, SongSection
from generators.transcribe.words import SungSyllable

_LONGEST_PICKUP = 2 * QUARTER
_LONG_NOTE = QUARTER + EIGHTH
_FEWEST_HOOK_NOTES = 3
_AGREEING = 0.6
"""This share of the hook's statements have the same rhythm. The others were varied or edited."""


def section_melodies(
    notes: Sequence[Note],
    hook: Collection[int],
    sections: Sequence[SongSection],
    start: int,
    sung: Sequence[SungSyllable] = (),
) -> list[Melody]:
    """Give each section's melody in its own ticks.

    `hook` has the starts of the notes that belong to the hook. The first section begins at the
    tick `start`, and any notes in the bar before that are its pickup. A line of the `sung` words
    that begins in the bar before a section is that section's.
    """
    statement_of = {
        note.start: number
        for number, statement in enumerate(_statements(notes, hook))
        for note in statement
    }
    lines = [start]
    for section in sections:
        lines.append(lines[-1] + section.length)
    cuts = [
        start - sections[0].meters[0].ticks(),
        *(
            _sung_pickup(sung, line, max(line - section.meters[0].ticks(), before + 1))
            or _pickup(notes, line, section.meters[0].ticks(), before, statement_of)
            for (before, line), section in zip(pairwise(lines), sections[1:], strict=False)
        ),
        lines[-1],
    ]
    melodies = []
    for section, line, (first, stop) in zip(sections, lines, pairwise(cuts), strict=False):
        own: dict[int | None, list[Note]] = {None: []}
        for note in notes:
            if first <= note.start < stop:
                statement = statement_of.get(note.start)
                velocity = LEAD_VELOCITY if statement is None else HOOK_VELOCITY
                own.setdefault(statement, []).append(note.later(-line)._replace(velocity=velocity))
        lead, *statements = map(tuple, own.values())
        melody = Melody(section.bars, lead, tuple(statements)).until(section.length)
        melodies.append(melody if melody.notes else Melody(0))
    return melodies


def _sung_pickup(sung: Sequence[SungSyllable], line: int, earliest: int) -> int | None:
    """The start of the line of words, or failing that of the word, which a bar line would cut."""
    last = bisect_left(sung, line, key=lambda syllable: syllable.tick) - 1
    if last < 0 or last + 1 == len(sung) or sung[last].ends_line:
        return None
    starts = [n for n in range(last + 1) if sung[n].tick >= earliest]
    lines = [n for n in starts if n == 0 or sung[n - 1].ends_line]
    words = [n for n in starts if sung[n - 1].ends_word and not sung[last].ends_word]
    return sung[(lines or words)[-1]].tick if lines or words else None


def _pickup(
    notes: Sequence[Note], line: int, bar: int, before: int, statement_of: dict[int, int]
) -> int:
    """The tick from which the notes before a section's first bar line lead into it."""
    earliest = max(line - bar, before)
    played = [note for note in notes if earliest - bar <= note.start < line]
    if not played or played[-1].start < earliest:
        return line
    following = next((note for note in notes if line <= note.start < line + QUARTER), None)
    last = played[-1]
    otherwise = last.start if last.end > line else line
    if (statement := statement_of.get(last.start)) is not None:
        first = min(start for start, number in statement_of.items() if number == statement)
        goes_on = (
            max(start for start, number in statement_of.items() if number == statement) >= line
        )
        return first if goes_on and first >= earliest else otherwise
    if last.end <= line and (not following or line - last.end >= EIGHTH):
        return line
    for index in reversed(range(len(played))):
        note, earlier = played[index], played[index - 1] if index else None
        is_long = note.length > QUARTER and note.end <= line
        if is_long or note.start < max(line - _LONGEST_PICKUP, earliest):
            break
        if not earlier or earlier.start in statement_of:
            return note.start
        if earlier.length >= _LONG_NOTE or note.start - earlier.end >= EIGHTH:
            return note.start
    return otherwise


def _statements(notes: Sequence[Note], hook: Collection[int]) -> Iterator[Sequence[Note]]:
    """The hook may be stated twice in a row: its length is the least at which its rhythm recurs."""
    runs = [list(run) for is_hook, run in groupby(notes, lambda n: n.start in hook) if is_hook]
    whole = gcd(*map(len, runs))
    sizes = [size for size in range(_FEWEST_HOOK_NOTES, whole + 1) if whole % size == 0]
    for size in sizes:
        pieces = [run[first : first + size] for run in runs for first in range(0, len(run), size)]
        shapes = Counter(tuple(map(_step, piece, piece[1:])) for piece in pieces)
        if shapes.most_common(1)[0][1] >= max(2, _AGREEING * len(pieces)):
            yield from pieces
            return
    yield from runs


def _step(note: Note, following: Note) -> tuple[int, int]:
    rise = following.pitch.midi - note.pitch.midi
    return following.start - note.start, (rise > 0) - (rise < 0)
