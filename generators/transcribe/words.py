"""A file's lyric events as lines of words, typed so that each syllable falls on its note again."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from generators.music.performance import Lyric
from generators.music.score import Note
from generators.songwriting.syllables import syllables

_NEW_LINE = re.compile(r"[\r\n]|^\s*[/\\]")
_LONGEST_HOLD = 8  # notes; after more, the words have paused
_LONGEST_LINE = 16  # syllables, in a file that marks no lines


@dataclass
class SungSyllable:
    """A syllable, on the note that starts at a tick."""

    tick: int
    text: str
    ends_word: bool
    ends_line: bool


def sung_on(lyrics: Sequence[Lyric], notes: Sequence[Note]) -> list[SungSyllable]:
    """Put each syllable on the nearest note. Both are in order, and in the same ticks.

    Files part words by a space after or before a syllable, or else join them by hyphens.
    """
    starts = [note.start for note in notes]
    has_spaces = any(text != text.strip(" ") for _, text in lyrics)
    sung: list[SungSyllable] = []
    for tick, text in lyrics if notes else ():
        bare = text.strip().lstrip("/\\").strip()
        before = text[: text.index(bare)] if bare else text
        if sung and before:
            sung[-1].ends_word = True
            sung[-1].ends_line |= bool(_NEW_LINE.search(before))
        if not bare.strip("-_"):
            continue
        after = text[len(before) + len(bare) :]
        index = bisect_left(starts, tick)
        start = min(starts[max(0, index - 1) : index + 1], key=lambda start: abs(start - tick))
        ends_word = not bare.endswith("-") and (bool(after) or not has_spaces)
        sung.append(SungSyllable(start, bare.strip("-_"), ends_word, bool(_NEW_LINE.search(after))))
    return sung


def lines_of(sung: Sequence[SungSyllable], notes: Sequence[Note]) -> tuple[str, ...]:
    """Type the syllables that fall on these notes, which are one section's."""
    places = {note.start: index for index, note in enumerate(notes)}
    own = [syllable for syllable in sung if syllable.tick in places]
    lines: list[list[str]] = [[]]
    word: list[tuple[str, int]] = []
    has_lines, count = any(syllable.ends_line for syllable in sung), 0
    for syllable, following in zip(own, (*own[1:], None), strict=False):
        held = places[following.tick] - places[syllable.tick] - 1 if following else 0
        word.append((syllable.text, max(held, 0)))
        count += 1
        if syllable.ends_word or syllable.ends_line or not following:
            lines[-1].append(_typed(word))
            word = []
            is_full = held > _LONGEST_HOLD or (count >= _LONGEST_LINE and not has_lines)
            if syllable.ends_line or is_full:
                lines.append([])
                count = 0
    return tuple(" ".join(line) for line in lines if line)


def _typed(word: Sequence[tuple[str, int]]) -> str:
    """Hyphens only where the word would not be split like this by itself."""
    texts = [text for text, _ in word]
    last = " _" * word[-1][1]
    if syllables("".join(texts)) == texts and not any(held for _, held in word[:-1]):
        return "".join(texts) + last
    pieces = [re.sub("[ ‿]", "~", text) + "_" * held for text, held in (*word[:-1], (texts[-1], 0))]
    return "-".join(pieces) + "~" * (len(word) == 1 and "~" not in pieces[0]) + last
