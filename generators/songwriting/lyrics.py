"""Setting words under a melody, a syllable to a note."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from generators.music.meter import EIGHTH, QUARTER
from generators.music.score import Note, Syllable
from generators.music.song import SongSection
from generators.songwriting.sung_text import (
    TypedSyllable,
    as_read,
    notes_needed,
    read_line,
    with_count,
    without_count,
    wordless_notes,
)

BREATH = EIGHTH
_SHORTEST_LINE, _LONGEST_LINE = 3, 12
"""In notes."""
_BETWEEN_LINES = QUARTER + EIGHTH
"""A line's last note starts at least this long before the next line."""


class LyricLine(NamedTuple):
    """A line of words with the notes that it is sung to. It may lack either."""

    text: str
    syllables: tuple[TypedSyllable, ...]
    notes: tuple[Note, ...]

    @property
    def is_misfit(self) -> bool:
        return bool(self.syllables) and notes_needed(self.syllables) != len(self.notes)


class Underlay(NamedTuple):
    syllables: tuple[Syllable, ...]


def lines_of(section: SongSection) -> list[Sequence[Note]]:
    """Part a section's melody into the lines that are sung in one breath. The hook ends a line."""
    notes = list({note.start: note for note in section.notes}.values())  # a chord has one syllable
    hook_ends = {notes[-1] for notes in section.melody.statements} if section.melody else set()
    lines: list[list[Note]] = [notes[:1]] if notes else []
    for before, note in pairwise(notes):
        if (breathes(before, note) or before in hook_ends) and len(lines[-1]) >= _SHORTEST_LINE:
            lines.append([])
        lines[-1].append(note)
    if len(lines) > 1 and len(lines[-1]) < _SHORTEST_LINE:
        lines[-2:] = [lines[-2] + lines[-1]]
    return [part for line in lines for part in _singable(line)]


def breathes(before: Note, note: Note) -> bool:
    """Tell whether a singer has time to end a line on one note and start another on the next."""
    return note.start - before.end >= BREATH and note.start - before.start >= _BETWEEN_LINES


def plain_line(typed: str) -> str:
    """Give a line of words as it is read, without the marks that say how it is sung."""
    return as_read(read_line(without_count(typed)[0], splits_compounds=False)).replace("‿", " ")


def lyric_lines(section: SongSection) -> list[LyricLine]:
    """Give each line of a section's words its notes. Then come the melody's lines that have none.

    A line that says how many notes it keeps has those. If none says, and each is about as long as
    a line of the melody, it has that line, so that a syllable too many moves no other. Otherwise
    the words run on.
    """
    typed = [without_count(line) for line in section.lyrics]
    phrases = _without_first(lines_of(section), wordless_notes(typed[0][0]) if typed else 0)
    notes = [note for phrase in phrases for note in phrase]
    needs = [notes_needed(read_line(text)) for text, _ in typed]
    # Where the tune has just a note for each half of "twenty-one", that is how it is sung.
    unsplit = [notes_needed(read_line(text, splits_compounds=False)) for text, _ in typed]
    if any(count is not None for _, count in typed):
        pairs = zip(needs, typed, strict=True)
        counts = [need if count is None else count for need, (_, count) in pairs]
    elif sum(unsplit) == len(notes):
        counts = unsplit
    else:
        counts = _shares(needs, phrases)
    lines, used = [], 0
    for (text, _), fewest, count in zip(typed, unsplit, counts, strict=True):
        syllables = read_line(text, splits_compounds=count != fewest)
        lines.append(LyricLine(text, syllables, tuple(notes[used : used + count])))
        used += count
    left = set(notes[used:])
    spare = (tuple(note for note in phrase if note in left) for phrase in phrases)
    return [*lines, *(LyricLine("", (), phrase) for phrase in spare if phrase)]


def with_lines(section: SongSection, lines: Sequence[tuple[str, int]]) -> SongSection:
    """Give a section these lines of words, each on so many notes.

    The numbers are typed into the lines only if the words would otherwise fall elsewhere.
    """
    lines = [(text, count) for text, count in lines if text or count]
    while lines and not lines[-1][0]:
        lines.pop()
    plain = replace(section, lyrics=tuple(text for text, _ in lines if text))
    found = [(line.text, len(line.notes)) for line in lyric_lines(plain)]
    if found[: len(lines)] == lines:
        return plain
    marked = [
        text if text and notes_needed(read_line(text)) == count else with_count(text, count)
        for text, count in lines
    ]
    if tuple(marked) == plain.lyrics:
        marked[-1] = with_count(*lines[-1])
    return replace(section, lyrics=tuple(marked))


def underlay(section: SongSection) -> Underlay:
    """Set a section's words under its notes, in ticks from its start.

    No word is left out: a line that has no notes shares the last note of the line before it.
    """
    groups: list[tuple[list[Sequence[TypedSyllable]], Sequence[Note]]] = []
    waiting: list[Sequence[TypedSyllable]] = []
    for line in lyric_lines(section) if section.lyrics else ():
        if line.notes:
            groups.append(([*waiting, line.syllables], line.notes))
            waiting = []
        else:
            (groups[-1][0] if groups else waiting).append(line.syllables)
    return Underlay(tuple(sung for words, notes in groups for sung in _set(words, notes)))


def _shares(needs: Sequence[int], phrases: Sequence[Sequence[Note]]) -> list[int]:
    """How many notes each line of words gets, where none of them says."""
    sung = [place for place, need in enumerate(needs) if need]
    notes = [note for phrase in phrases for note in phrase]
    shares, total = list(needs), sum(needs)
    if not sung or total == len(notes):
        return shares
    pairs = list(zip(sung, map(len, phrases), strict=False))
    is_near = all(abs(needs[place] - size) <= max(2, size // 3) for place, size in pairs)
    if is_near and len(sung) <= len(phrases):
        for place, size in pairs:
            shares[place] = size
        return shares
    if total < len(notes) and not breathes(notes[total - 1], notes[total]):
        ends = accumulate(map(len, phrases))
        shares[sung[-1]] += next(end for end in ends if end >= total) - total  # its phrase's rest
    return shares


def _without_first(lines: list[Sequence[Note]], notes: int) -> list[Sequence[Note]]:
    """The lines less their first so many notes. The last note is always left for the words."""
    notes = min(notes, sum(map(len, lines)) - 1)
    rest = []
    for line in lines:
        if len(line) > notes:
            rest.append(line[notes:])
        notes = max(notes - len(line), 0)
    return rest


def _singable(line: Sequence[Note]) -> list[Sequence[Note]]:
    """Part a long line after its longest note, as near to its middle as may be."""
    parts, waiting = [], [line]
    while waiting:
        notes = waiting.pop()
        if len(notes) <= _LONGEST_LINE:
            parts.append(notes)
            continue
        cut = max(
            range(_SHORTEST_LINE, len(notes) - _SHORTEST_LINE + 1),
            key=lambda n: (notes[n].start - notes[n - 1].start, -abs(2 * n - len(notes))),
        )
        waiting += [notes[cut:], notes[:cut]]
    return parts


def _set(words: Sequence[Sequence[TypedSyllable]], notes: Sequence[Note]) -> list[Syllable]:
    """Whatever is left when the notes run out is sung on the last one."""
    waiting = [(sung, n == len(line)) for line in words for n, sung in enumerate(line, 1)]
    placed: list[Syllable] = []
    index = 0
    for sung, ends_line in waiting:
        if index == len(notes):
            crowd = as_read([late for late, _ in waiting[len(placed) - 1 :]])
            placed[-1] = Syllable(*placed[-1][:2], crowd, ends_line=True)
            break
        start, index = notes[index].start, min(len(notes), index + sung.notes)
        end = notes[index - 1].end
        placed.append(Syllable(start, end, sung.text, sung.word_goes_on, ends_line))
    return placed
