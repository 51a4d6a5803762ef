"""A short sheet, on which a section that comes again is written only the first time."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from generators.music.score import Note, Score, Section
from midi_out.notation.bars import PrintedPassage, passages

_ALIKE = 0.5
"""The share of notes that two verses have in common, although new words have changed some."""


def with_first_times(score: Score) -> list[tuple[PrintedPassage, PrintedPassage]]:
    """Pair each passage with the first that has its chords and much its melody, or with itself."""
    music, melody = passages(score), score.melody
    firsts: list[tuple[PrintedPassage, set[tuple[int, int]]]] = []
    pairs = []
    for passage in music:
        span = range(passage.bars[0].ticks.start, passage.bars[-1].ticks.stop)
        notes = {(n.start - span.start, n.pitch.midi) for n in melody if n.start in span}
        alike = (
            first
            for first, known in firsts
            if _outline(first) == _outline(passage)
            and len(notes & known) >= _ALIKE * max(len(notes), len(known))
        )
        pairs.append((passage, next(alike, passage)))
        if pairs[-1][1] is passage:
            firsts.append((passage, notes))
    return pairs


def has_same_words(one: PrintedPassage, other: PrintedPassage) -> bool:
    """Say whether two passages are sung to the same words, or both to none."""
    return (one.section and one.section.words) == (other.section and other.section.words)


def shortened(score: Score, skips_open: bool = False) -> tuple[Score, list[PrintedPassage]]:
    """Choose the passages to engrave, and give the score with each led into by its own pickup.

    With `skips_open`, those that leave bars to the player are not chosen.
    """
    music = [
        passage
        for passage, first in with_first_times(score)
        if first is passage and not (skips_open and passage.turns)
    ]
    ends: list[Section | None] = [passage.section for passage in music if passage.section]
    for section, following in pairwise([*ends, None]):
        after = next(
            (s for s in score.sections if section and s.bars.start == section.bars.stop), None
        )
        if after and after is not following:
            score = _with_pickup_of(score, after, following)
    return score, music


def _outline(passage: PrintedPassage) -> object:
    kind = passage.section and passage.section.kind
    return kind, [(bar.meter, bar.chords, bar.is_open) for bar in passage.bars]


def _with_pickup_of(score: Score, left_out: Section, following: Section | None) -> Score:
    """Put the next printed section's pickup in the place of that of a section which is left out."""
    end = score.span(left_out).start
    start, pickup = (score.span(following).start, following.pickup) if following else (end, 0)
    cleared, copied = range(end - max(left_out.pickup, pickup), end), range(start - pickup, start)

    def moved(notes: Sequence[Note]) -> tuple[Note, ...]:
        kept = (note for note in notes if note.start not in cleared)
        # A note that is tied over the bar line goes on in the bars that follow it in the song.
        new = (n._replace(length=min(n.end, start) - n.start) for n in notes if n.start in copied)
        return tuple(sorted([*kept, *(note.later(end - start) for note in new)]))

    syllables = [syllable for syllable in score.syllables if syllable.start not in cleared] + [
        syllable._replace(start=syllable.start + end - start, end=syllable.end + end - start)
        for syllable in score.syllables
        if syllable.start in copied
    ]
    return replace(
        score,
        parts=tuple(
            replace(p, notes=moved(p.notes)) if p.role.is_melody else p for p in score.parts
        ),
        syllables=tuple(sorted(syllables)),
    )
