"""A short sheet, on which a section that comes again is written only the first time."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil

from generators.music.chords import ChordChange, chord_at
from generators.music.score import Note, Score
from midi_out.notation.bars import PrintedBar, PrintedPassage, passages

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
    """Choose the passages to engrave, and give the score without the pickups of the others.

    A passage that follows one which is left out starts with a short bar for its own pickup.
    With `skips_open`, those that leave bars to the player are not chosen.
    """
    pairs = with_first_times(score)
    is_chosen = [
        first is passage and not (skips_open and passage.turns) for passage, first in pairs
    ]
    music = [pairs[0][0]] if is_chosen[0] else []
    for index, ((before, _), (passage, _)) in enumerate(pairwise(pairs), 1):
        line = passage.bars[0].ticks.start
        pickup = range(line - (passage.section.pickup if passage.section else 0), line)
        if is_chosen[index] and pickup and not is_chosen[index - 1]:
            bar = _pickup_bar(score, before.bars[-1], passage.bars[0], len(pickup))
            score = _silent(score, range(bar.ticks.start, pickup.start))
            music.append(replace(passage, bars=(bar, *passage.bars)))
        elif is_chosen[index]:
            music.append(passage)
        elif is_chosen[index - 1]:
            score = _silent(score, pickup)
    return score, music


def _outline(passage: PrintedPassage) -> object:
    section = passage.section
    asked = section and (section.kind, section.key, section.directions)
    return asked, [(bar.meter, bar.chords, bar.is_open) for bar in passage.bars]


def _pickup_bar(score: Score, last: PrintedBar, first: PrintedBar, length: int) -> PrintedBar:
    """The whole beats at the end of the bar `last` that hold the pickup into `first`."""
    beat, line = last.meter.pulse_ticks(), first.ticks.start
    ticks = range(line - min(ceil(length / beat) * beat, len(last.ticks)), line)
    chords = (ChordChange(0, chord_at(score.chords, ticks.start)),)
    return replace(
        last, ticks=ticks, chords=chords, section=first.section, is_open=False, ends_repeat=False
    )


def _silent(score: Score, ticks: range) -> Score:
    """The score with no melody or words in these ticks."""

    def cut(notes: Sequence[Note]) -> tuple[Note, ...]:
        return tuple(
            note._replace(length=ticks.start - note.start)
            if note.start < ticks.start < note.end
            else note
            for note in notes
            if note.start not in ticks
        )

    return replace(
        score,
        parts=tuple(replace(p, notes=cut(p.notes)) if p.role.is_melody else p for p in score.parts),
        syllables=tuple(syllable for syllable in score.syllables if syllable.start not in ticks),
    )
