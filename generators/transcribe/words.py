"""A file's lyric events as lines of words, typed so that each syllable falls on its note again."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from generators.music.meter import EIGHTH, QUARTER
from generators.music.performance import Lyric
from generators.music.score import Note
from generators.songwriting.sung_text import read_line
from generators.songwriting.syllables import syllables

_LONGEST_HOLD = 8  # notes; after more, the words have paused
_LONGEST_LINE = 16  # syllables, in a file that marks no lines
_FURTHEST = 4 * QUARTER
"""A syllable that is further than this from every note is not sung to the melody."""
_PAUSE = 6 * QUARTER
_MISFITS = 0.3
"""With this share of the syllables on no note of their own, the words are not this melody's."""
_WORD = re.compile(r"(\S+?(?:[,;!?](?=[^\W\d_])|(?=\s|$)))(\s*)")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff]")
"""Thai, Chinese and Japanese have no spaces between words."""


@dataclass(frozen=True)
class SungSyllable:
    tick: int
    text: str
    ends_word: bool
    ends_line: bool


class SetWords(NamedTuple):
    """A file's words, set to a melody."""

    sung: list[SungSyllable]
    is_on_the_notes: bool
    """Whether each has the tick of a note of its own. Otherwise it has the file's."""
    strays: str = ""
    """The words that are far from any note, such as credits."""


def set_to(lyrics: Sequence[Lyric], notes: Sequence[Note], *, are_syllables: bool) -> SetWords:
    """Put the words on the notes, a syllable to each. Both are in order, and in the same ticks.

    Unless they `are_syllables`, an event with a word or a line is spread over the notes it spans.
    """
    events = _events(lyrics)
    starts = [note.start for note in notes]
    places = [_place(event, starts) for event in events]
    strays = [event for event, place in zip(events, places, strict=True) if place is None]
    placed = [(e, place) for e, place in zip(events, places, strict=True) if place is not None]
    stops = [*(place for _, place in placed[1:]), len(notes)]
    sung: list[SungSyllable] = []
    free = crowded = 0
    for (event, place), stop in zip(placed, stops, strict=False):
        pieces = [event] if are_syllables else _spread(event, stop - max(place, free))
        # One that finds its note taken moves to the next, unless that is another's.
        first = max(place, free) if max(place, free) < stop or place >= free else None
        if first is None:
            sung[-1] = _joined(sung[-1], event)
            crowded += 1
            continue
        sung += [replace(piece, tick=starts[first + n]) for n, piece in enumerate(pieces)]
        free = first + len(pieces)
    if len(strays) + crowded > _MISFITS * len(events):
        return SetWords(events, is_on_the_notes=False)
    return SetWords(sung, is_on_the_notes=True, strays=_as_read(strays))


def line_spans(sung: Sequence[SungSyllable]) -> list[tuple[int, int]]:
    """Give the ticks of the first and the last syllable of each line that the file marks."""
    if not any(syllable.ends_line for syllable in sung):
        return []
    return [(sung[line[0]].tick, sung[line[-1]].tick) for line in _lines(sung, has_marks=True)]


def lines_on(sung: Sequence[SungSyllable], notes: Sequence[Note], *, holds_last: bool) -> list[str]:
    """Type the syllables that fall on these notes, which are one section's.

    Where `holds_last`, a few notes after the last syllable are sung to it.
    """
    places = {note.start: index for index, note in enumerate(notes)}
    own = [syllable for syllable in sung if syllable.tick in places]
    if not own:
        return []
    indexes = [places[syllable.tick] for syllable in own]
    is_held = holds_last and len(notes) - indexes[-1] <= _LONGEST_HOLD
    stops = [*indexes[1:], len(notes) if is_held else indexes[-1] + 1]
    holds = [stop - index - 1 for index, stop in zip(indexes, stops, strict=True)]
    lines = []
    for line in _lines(own, has_marks=any(syllable.ends_line for syllable in sung)):
        words, word = [], []
        for index in line:
            word.append((own[index].text, holds[index]))
            if own[index].ends_word or index == line[-1]:
                words.append(_typed(word))
                word = []
        lines.append(" ".join(words))
    lines[0] = "_ " * indexes[0] + lines[0]
    return lines


def lines_within(sung: Sequence[SungSyllable], ticks: range) -> list[str]:
    """Type the lines that start in these ticks as plain words, with no regard to any notes."""
    lines = _lines(sung, has_marks=any(syllable.ends_line for syllable in sung))
    return [
        _as_read(sung[line.start : line.stop]) for line in lines if sung[line.start].tick in ticks
    ]


def _events(lyrics: Sequence[Lyric]) -> list[SungSyllable]:
    """Files part words by a space after a syllable, or else join syllables by hyphens.

    Where most syllables are joined without one, a hyphen is part of the spelling, and is kept.
    """
    has_spaces = any(text.endswith(" ") for _, text in lyrics)
    joins = [text.endswith("-") for _, text in lyrics if text == text.rstrip()]
    spells_hyphens = has_spaces and 2 * sum(joins) < len(joins)
    events: list[SungSyllable] = []
    for tick, text in lyrics:
        bare = text.strip()
        is_parted = has_spaces or _UNSPACED_SCRIPT.search(bare)
        ends_line = text.endswith("\r")
        is_hyphenated = bare.endswith("-") and not spells_hyphens
        ends_word = ends_line or not (is_hyphenated or (is_parted and bare == text))
        if bare := bare.strip("-_ "):
            if events and not any(map(str.isalnum, bare)):  # a sign alone is not sung
                events[-1] = _joined(events[-1], SungSyllable(tick, bare, ends_word, ends_line))
            else:
                hyphen = "-" if spells_hyphens and text.endswith("-") else ""
                events.append(SungSyllable(tick, bare + hyphen, ends_word, ends_line))
    return events


def _place(event: SungSyllable, starts: Sequence[int]) -> int | None:
    """The index of the nearest note. A whole line may be shown well before its first one."""
    following = bisect_left(starts, event.tick)
    near = range(max(0, following - 1), min(following + 1, len(starts)))
    if not near:
        return None
    index = min(near, key=lambda index: abs(starts[index] - event.tick))
    if event.text.count(" ") > 1 and abs(starts[index] - event.tick) > EIGHTH:
        return near[-1] if abs(starts[near[-1]] - event.tick) <= 2 * _FURTHEST else None
    return index if abs(starts[index] - event.tick) <= _FURTHEST else None


def _spread(event: SungSyllable, notes: int) -> list[SungSyllable]:
    """An event's syllables, in no more pieces than there are notes, and in at least one."""
    pieces: list[SungSyllable] = []
    for word, gap in _WORD.findall(event.text):
        parts = [part for half in word.split("-") if half for part in syllables(half)]
        if pieces and not any(map(str.isalnum, word)):
            pieces[-1] = _joined(pieces[-1], SungSyllable(event.tick, word, True, "\r" in gap))
        elif parts:
            pieces += [SungSyllable(event.tick, part, False, False) for part in parts[:-1]]
            pieces.append(SungSyllable(event.tick, parts[-1], True, "\r" in gap))
    if not pieces:
        return [event]
    hyphen = "-" if event.text.endswith("-") else ""
    pieces[-1] = replace(event, text=pieces[-1].text + hyphen)
    while len(pieces) > max(notes, 1):
        # The syllables of a word share a note sooner than two words do.
        at = max(range(len(pieces) - 1), key=lambda index: (not pieces[index].ends_word, index))
        pieces[at : at + 2] = [_joined(*pieces[at : at + 2])]
    return pieces


def _joined(first: SungSyllable, second: SungSyllable) -> SungSyllable:
    gap = " " if first.ends_word else ""
    return replace(second, tick=first.tick, text=first.text + gap + second.text)


def _lines(sung: Sequence[SungSyllable], *, has_marks: bool) -> list[range]:
    """Each line's indexes. Where the file marks no lines, a pause or a line's length ends one."""
    lines, first = [], 0
    for stop, syllable in enumerate(sung, 1):
        is_full = stop - first >= _LONGEST_LINE
        pauses = stop == len(sung) or sung[stop].tick - syllable.tick >= _PAUSE
        can_end = syllable.ends_word or bool(_UNSPACED_SCRIPT.search(syllable.text))
        breaks = not has_marks and can_end and (is_full or pauses)
        if syllable.ends_line or breaks or stop == len(sung):
            lines.append(range(first, stop))
            first = stop
    return lines


def _as_read(sung: Sequence[SungSyllable]) -> str:
    spaced = (syllable.text + " " if syllable.ends_word else syllable.text for syllable in sung)
    return " ".join("".join(spaced).split())


def _typed(word: Sequence[tuple[str, int]]) -> str:
    """Hyphens only where the word would not be split like this by itself."""
    texts = [re.sub(r"[\s‿_]+|-+(?!$)", "~", text) for text, _ in word]
    holds = [held for _, held in word]
    last = " _" * holds[-1]
    whole = "".join(texts)
    has_marks_or_digits = re.search("[~0-9]", whole)
    splits_so = [syllable.text for syllable in read_line(whole)] == texts
    if splits_so and not has_marks_or_digits and not any(holds[:-1]):
        return whole + last
    if len(texts) == 1:
        return (whole if "~" in whole else whole + "~") + last
    pieces = (
        text.removesuffix("-") + "_" * held + ("--" if text.endswith("-") else "-")
        for text, held in zip(texts[:-1], holds, strict=False)
    )
    return "".join(pieces) + texts[-1] + last
