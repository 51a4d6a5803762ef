"""Setting words under a melody, a syllable to a note."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from generators.music.meter import EIGHTH, QUARTER
from generators.music.score import Note, Syllable
from generators.music.song import SongSection
from generators.songwriting.syllables import syllables

_BREATH = EIGHTH
_SHORTEST_LINE, _LONGEST_LINE = 3, 12
"""In notes."""
_BETWEEN_LINES = QUARTER + EIGHTH
"""A line's last note starts at least this long before the next line."""
_HYPHENS = "-‐‑"


class _Sung(NamedTuple):
    text: str
    word_goes_on: bool
    notes: int = 1


class Underlay(NamedTuple):
    syllables: tuple[Syllable, ...]
    misfits: tuple[str, ...]
    """A sentence for each place where words and notes differ in number."""


def lines_of(section: SongSection) -> list[Sequence[Note]]:
    """Part a section's melody into the lines that are sung in one breath. The hook ends a line."""
    notes = list({note.start: note for note in section.notes}.values())  # a chord has one syllable
    hook_ends = {notes[-1] for notes in section.melody.statements} if section.melody else set()
    lines: list[list[Note]] = [notes[:1]] if notes else []
    for before, note in pairwise(notes):
        breathes = (
            note.start - before.end >= _BREATH and note.start - before.start >= _BETWEEN_LINES
        )
        if (breathes or before in hook_ends) and len(lines[-1]) >= _SHORTEST_LINE:
            lines.append([])
        lines[-1].append(note)
    if len(lines) > 1 and len(lines[-1]) < _SHORTEST_LINE:
        lines[-2:] = [lines[-2] + lines[-1]]
    return [part for line in lines for part in _singable(line)]


def plain_line(typed: str) -> str:
    """Give a line of words as it is read, without the marks that say how it is sung."""
    words = "".join(sung.text + " " * (not sung.word_goes_on) for sung in _read(typed))
    return words.replace("‿", " ").strip()


def count_syllables(typed: str) -> int:
    """Count the notes that a line of words needs."""
    return sum(sung.notes for sung in _read(typed))


def underlay(section: SongSection) -> Underlay:
    """Set a section's words under its notes, in ticks from its start. No word is left out.

    Where each line of words is about as long as a line of the melody, it starts with that line,
    so that a syllable too many moves no other line. Otherwise the words run on.
    """
    words = [line for line in map(_read, section.lyrics) if line]
    if not words:
        return Underlay((), ())
    lines = _without_first(lines_of(section), _wordless(section.lyrics[0]))
    if not lines:
        return Underlay((), (f"{section.name} has words, but no melody to sing them to.",))
    notes = [note for line in lines for note in line]
    needs = [sum(sung.notes for sung in line) for line in words]
    is_by_line = sum(needs) != len(notes) and len(words) <= len(lines)
    is_by_line &= all(
        abs(need - len(line)) <= max(2, len(line) // 3)
        for need, line in zip(needs, lines, strict=False)
    )
    if not is_by_line:
        misfit = _misfit(section.name, sum(needs), notes, section)
        return Underlay(_set(words, notes), misfit)
    placed: list[Syllable] = []
    misfits: list[str] = []
    for number, (line, need, own) in enumerate(zip(words, needs, lines, strict=False), 1):
        placed += _set([line], own)
        misfits += _misfit(f"{section.name}, line {number} of the words", need, own, section)
    if spare := sum(map(len, lines[len(words) :])):
        place = section.place_of(lines[len(words)][0].start)
        misfits.append(f"{section.name}: {_count(spare, 'note')} from {place} on without words.")
    return Underlay(tuple(placed), tuple(misfits))


def _wordless(first_line: str) -> int:
    """Each `_` before a section's first word is a note that has none."""
    return len(list(takewhile(lambda word: word == "_", first_line.split())))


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
    """A long line is parted after its longest note, as near to its middle as may be."""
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


def _read(typed: str) -> list[_Sung]:
    """`-` parts syllables, `_` holds one for another note, and `~` puts two on one note."""
    line: list[_Sung] = []
    opening = ""
    for word in typed.split():
        is_split_by_hand = re.search(f"[{_HYPHENS}~]", word) is not None
        for piece in re.findall(rf"_|[{_HYPHENS}]+|[^{_HYPHENS}_]+", word):
            if line and piece == "_":
                line[-1] = line[-1]._replace(notes=line[-1].notes + 1)
            elif line and piece[0] in _HYPHENS and word.strip(_HYPHENS):
                line[-1] = line[-1]._replace(word_goes_on=True)
            elif any(map(str.isalnum, piece)):
                parts = [_joined(piece)] if is_split_by_hand else syllables(piece)
                parts[0], opening = opening + parts[0], ""
                line += [_Sung(part, n < len(parts)) for n, part in enumerate(parts, 1)]
            elif line:  # a sign that stands alone is not sung
                line[-1] = line[-1]._replace(text=line[-1].text + " " * (piece == word) + piece)
            elif piece != "_":
                opening += piece + " " * (piece == word)
    return [*line[:-1], line[-1]._replace(word_goes_on=False)] if line else []


def _joined(piece: str) -> str:
    """`fire~` is one syllable, and `the~old` two words on one note."""
    return piece.strip("~").replace("~", "‿")


def _set(words: Sequence[Sequence[_Sung]], notes: Sequence[Note]) -> tuple[Syllable, ...]:
    """Whatever is left when the notes run out is sung on the last one."""
    waiting = [(sung, n == len(line)) for line in words for n, sung in enumerate(line, 1)]
    placed: list[Syllable] = []
    index = 0
    for (text, goes_on, held), ends_line in waiting:
        if index == len(notes):
            crowd = (
                sung.text + " " * (not sung.word_goes_on) for sung, _ in waiting[len(placed) - 1 :]
            )
            placed[-1] = Syllable(*placed[-1][:2], "".join(crowd).rstrip(), ends_line=True)
            break
        start, index = notes[index].start, min(len(notes), index + held)
        placed.append(Syllable(start, notes[index - 1].end, text, goes_on, ends_line))
    return tuple(placed)


def _misfit(place: str, needs: int, notes: Sequence[Note], section: SongSection) -> tuple[str, ...]:
    if needs == len(notes):
        return ()
    counts = f"{place}: {_count(needs, 'syllable')} for {_count(len(notes), 'note')}"
    if needs > len(notes):
        bar = section.place_of(notes[-1].start)
        return (f"{counts}, {needs - len(notes)} too many. They share the last note, in {bar}.",)
    bar = section.place_of(notes[needs].start)
    return (f"{counts}, {len(notes) - needs} too few from {bar}. A _ holds a syllable.",)


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
