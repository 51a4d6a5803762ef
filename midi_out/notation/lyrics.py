"""A section's words line by line, with each chord at the syllable where it comes in."""

from collections.abc import Sequence
from typing import NamedTuple

from generators.music.chords import ChordChange
from generators.music.meter import EIGHTH
from generators.music.score import Score, Syllable
from midi_out.notation.bars import PrintedPassage
from midi_out.notation.words import plain


class Piece(NamedTuple):
    chord: str
    """The symbol, or nothing where the line starts under an earlier chord."""
    text: str
    """What is sung until the next chord, with its spaces."""


SungLine = list[Piece]
_MOST_IN_A_BREATH = 2
"""More chords than this with no words are a line of their own."""
_APART = " " * 8


def sung_lines(score: Score, passage: PrintedPassage) -> list[SungLine]:
    """Set a section's chords over its words. A section without words has no lines."""
    section = passage.section
    if not (section and section.words):
        return []
    span = score.span(section)
    after = next((s for s in score.sections if s.bars.start == section.bars.stop), None)
    sung = range(span.start - section.pickup, span.stop - (after.pickup if after else 0))
    syllables = [syllable for syllable in score.syllables if syllable.start in sung]
    if not syllables:
        return [[Piece("", plain(line))] for line in section.words]
    changes = [ChordChange(span.start, passage.bars[0].chords[0].chord)]
    for change in score.chords:
        if change.tick in span and change.chord != changes[-1].chord:
            changes.append(change)
    return _lines(syllables, changes)


def _lines(syllables: Sequence[Syllable], changes: Sequence[ChordChange]) -> list[SungLine]:
    lines: list[SungLine] = [[]]
    waiting = list(changes)
    for syllable, after in zip(syllables, [*syllables[1:], None], strict=True):
        if not lines[-1]:
            passed = [change for change in waiting if change.tick <= syllable.start][:-1]
            if len(passed) > _MOST_IN_A_BREATH:
                lines.insert(-1, [Piece(change.symbol, _APART) for change in passed])
                del waiting[: len(passed)]
        line = lines[-1]
        while waiting and _comes_with(waiting[0].tick, syllable, after):
            change = waiting.pop(0)
            stands_alone = change.tick < syllable.start - EIGHTH and _is_between_words(line)
            line.append(Piece(change.symbol, " " if stands_alone else ""))
        if not line:
            line.append(Piece("", ""))
        text = plain(syllable.text).replace("‿", " ")
        if not syllable.word_goes_on:
            text += " "
        line[-1] = line[-1]._replace(text=line[-1].text + text)
        if syllable.ends_line or not after:
            # Chords in the breath stay on this line, but for the one that the next is sung over.
            gap = [change for change in waiting if not after or change.tick <= after.start]
            is_handed_on = bool(after and gap and gap[-1].tick >= syllable.end)
            gap = gap[: len(gap) - is_handed_on]
            if sum(change.tick >= syllable.end for change in gap) > _MOST_IN_A_BREATH:
                gap = [change for change in gap if change.tick < syllable.end]
            line += (Piece(change.symbol, " ") for change in gap)
            del waiting[: len(gap)]
            lines.append([])
    lines[-1] += (Piece(change.symbol, _APART) for change in waiting)
    return list(filter(None, lines))


def _comes_with(tick: int, syllable: Syllable, after: Syllable | None) -> bool:
    """A syllable that is pushed ahead of the beat takes that beat's chord."""
    is_pushed = tick - syllable.start <= EIGHTH and tick < min(
        syllable.end, after.start if after else tick + 1
    )
    return tick <= syllable.start or is_pushed


def _is_between_words(line: SungLine) -> bool:
    return not line or line[-1].text.endswith(" ")
