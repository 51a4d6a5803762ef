"""A line of words as it is typed, with the marks that say how it is sung.

`-` parts syllables, `_` holds one for another note, and `~` puts two on one note. A hyphen between
whole words is printed, and so is `--`. `[7 notes]` at the end keeps that many notes for the line.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from generators.songwriting.numbers import spelled_out
from generators.songwriting.pronunciation import is_compound
from generators.songwriting.syllables import syllables

_HYPHENS = "-‐‑"
_PIECE = re.compile(rf"_|[{_HYPHENS}]+|[^{_HYPHENS}_]+")
_NO_SYLLABLE = re.compile(r"[0-9]|^[\"“(]?[b-df-hj-np-tv-xz][,.!?]?$", re.IGNORECASE)
"""A number or a lone consonant, as in 24-7 and T-shirt, is never split off a word."""
_NOTE_COUNT = re.compile(r"\s*\[([0-9]{1,5}) notes?\]$")


class TypedSyllable(NamedTuple):
    text: str
    word_goes_on: bool
    end: int
    """Where its letters end in the typed line, with its numbers spelled out."""
    notes: int = 1


def without_count(typed: str) -> tuple[str, int | None]:
    """Part a line into its words and the number of notes that it keeps, if it says."""
    found = _NOTE_COUNT.search(typed)
    return (typed[: found.start()], int(found[1])) if found else (typed, None)


def with_count(words: str, notes: int) -> str:
    """Mark a line as keeping so many notes."""
    return f"{words} [{notes} {'note' if notes == 1 else 'notes'}]".lstrip()


def as_read(line: Sequence[TypedSyllable]) -> str:
    """Join syllables into words."""
    return "".join(sung.text if sung.word_goes_on else f"{sung.text} " for sung in line).strip()


def notes_needed(line: Sequence[TypedSyllable]) -> int:
    """Count a note for each syllable and each `_`."""
    return sum(sung.notes for sung in line)


def first_notes(line: Sequence[TypedSyllable]) -> list[int]:
    """Give the place, among a line's notes, at which each syllable starts."""
    return list(accumulate((sung.notes for sung in line), initial=0))[:-1]


def wordless_notes(first_line: str) -> int:
    """Count the `_` before a section's first word. Each is a note that has no word."""
    return len(list(takewhile(lambda word: word == "_", first_line.split())))


@lru_cache(1024)
def read_line(typed: str, splits_compounds: bool = True) -> tuple[TypedSyllable, ...]:
    """Read a line's syllables. Unless it `splits_compounds`, twenty-one has two, and 21 one."""
    typed = spelled_out(typed) if splits_compounds else typed
    line: list[TypedSyllable] = []
    opening = ""
    for found in re.finditer(r"\S+", typed):
        word = found[0]
        has_real_hyphens = _has_real_hyphens(word)
        is_split_by_hand = re.search(f"[{_HYPHENS}~]", word) is not None
        if has_real_hyphens and splits_compounds:
            is_split_by_hand = False
        for match in _PIECE.finditer(word):
            piece, end = match[0], found.start() + match.start()
            space = " " if piece == word else ""
            if line and piece == "_":
                line[-1] = line[-1]._replace(notes=line[-1].notes + 1)
            elif line and piece[0] in _HYPHENS and word.strip(_HYPHENS):
                hyphen = "-" if has_real_hyphens or len(piece) == 2 else ""
                line[-1] = line[-1]._replace(text=line[-1].text + hyphen, word_goes_on=True)
            elif any(map(str.isalnum, piece)):
                parts = [piece] if is_split_by_hand else syllables(piece)
                for number, part in enumerate(parts, 1):
                    end += len(part)
                    line.append(TypedSyllable(opening + _joined(part), number < len(parts), end))
                    opening = ""
            elif line:  # a sign that stands alone is not sung
                line[-1] = line[-1]._replace(text=line[-1].text + space + piece)
            elif piece != "_":
                opening += piece + space
    return (*line[:-1], line[-1]._replace(word_goes_on=False)) if line else ()


def words_of(line: Sequence[TypedSyllable]) -> list[range]:
    """Give the places of each word's syllables. Each half of twenty-one is a word."""
    words, first = [], 0
    for stop, sung in enumerate(line, 1):
        if not sung.word_goes_on or sung.text.endswith("-"):
            words.append(range(first, stop))
            first = stop
    return words


def with_holds(typed: str, holds: Sequence[int]) -> str:
    """Type so many more `_` after each syllable. A word with one inside it is split by hand."""
    typed = spelled_out(typed) if any(holds) else typed
    line = read_line(typed)
    marks = ["_" * count for count in holds]
    for word in re.finditer(r"\S+", typed):
        own = [n for n, sung in enumerate(line) if word.start() < sung.end <= word.end()]
        if not any(holds[n] for n in own[:-1]):
            continue
        is_compound_word = _has_real_hyphens(word[0])
        for n in own[:-1]:
            following = typed[line[n].end :].lstrip("_")
            is_single = following[0] in _HYPHENS and following[1] not in _HYPHENS
            if following[0] not in _HYPHENS or (is_compound_word and is_single):
                marks[n] += "-"
    for sung, mark in reversed(list(zip(line, marks, strict=True))):
        ends_word = not typed[sung.end : sung.end + 1].strip()
        spaced = " _" * len(mark) if ends_word else mark
        typed = typed[: sung.end] + spaced + typed[sung.end :]
    return typed


def _has_real_hyphens(word: str) -> bool:
    """Whether all of a word's hyphens stand between whole words."""
    hyphens = re.findall(f"[{_HYPHENS}]+", word)
    pieces = re.split(f"[{_HYPHENS}]+", word.replace("_", ""))
    if not hyphens or "~" in word or not all(pieces):
        return False
    if any(map(_NO_SYLLABLE.search, pieces)):
        return True
    return all(len(hyphen) == 2 for hyphen in hyphens) or is_compound(pieces)


def _joined(piece: str) -> str:
    """`fire~` is one syllable, and `the~old` two words on one note."""
    return piece.strip("~").replace("~", "‿")
