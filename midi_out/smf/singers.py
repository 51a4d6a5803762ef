"""One line of words from a file that has them for several singers, or for several verses."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from generators.music.performance import Lyric
from midi_out.smf.karaoke import TrackWords

_LEAD = re.compile(r"(?i)lead|melod|main|solo|sopran|words|lyric")
_BACKING = re.compile(r"(?i)\bback|harmon|choir|\bbg?vs?\b|\bbgv|echo")
_NO_WORD = re.compile(r"(?i)\W*(?:[aou]+h*|h?m+|[dl](?:a+|oo+)|wo+a?h?)\W*")
_BREATH = 4
"""Quarters from one syllable to the next, after which a new phrase has begun."""
_AT_ONCE = 1 / 32  # quarters
_STACKED_IN_A_ROW, _MOST_VERSES = 4, 8
_THE_SAME = 0.8
"""A track with this share of its syllables among the lead's only repeats them."""


class LeadingWords(NamedTuple):
    lyrics: tuple[Lyric, ...] = ()
    left_out: tuple[str, ...] = ()
    """What else is sung, each as a sentence."""


def leading_words(
    words: Sequence[TrackWords], resolution: int, track: int | None = None
) -> LeadingWords:
    """Give the lead singer's words, and those of any singer who takes turns with the lead.

    `track` is the place in the file of the lead's track, if that is known.
    """
    if not words:
        return LeadingWords()
    lead, *others = sorted(words, key=lambda own: (own.track != track, -_claim(own)))
    lyrics, verses = _first_verse(lead.lyrics, resolution)
    left_out, singers = [], 0
    if verses > 1:
        more = "a second verse" if verses == 2 else f"{verses - 1} more verses"
        verb = "is" if verses == 2 else "are"
        left_out.append(f"The file has {more} under the same notes, which {verb} left out.")
    for other in others:
        theirs, _ = _first_verse(other.lyrics, resolution)
        if _repeats(theirs, lyrics, resolution):
            continue
        turns = [] if _is_backing(other) else _in_the_rests(theirs, lyrics, resolution)
        singers += len(turns) < len(theirs)
        lyrics = _with_turns(lyrics, turns)
    if singers:
        who = "a second singer, who is" if singers == 1 else f"{singers} more singers, who are"
        where = " where they sing together" if len(lyrics) > len(lead.lyrics) else ""
        left_out.append(f"The file has {who} left out{where}.")
    return LeadingWords(tuple(lyrics), tuple(left_out))


def _claim(words: TrackWords) -> float:
    """The lead has the most to say, unless the tracks' names say otherwise."""
    said = len({text.strip().casefold() for _, text in words.lyrics})
    if _is_backing(words):
        return said / 100
    return 3 * said if _LEAD.search(words.name) else said


def _is_backing(words: TrackWords) -> bool:
    hummed = sum(bool(_NO_WORD.fullmatch(text)) for _, text in words.lyrics)
    return bool(_BACKING.search(words.name)) or 2 * hummed > len(words.lyrics)


def _first_verse(lyrics: Sequence[Lyric], resolution: int) -> tuple[list[Lyric], int]:
    """Each syllable once. Notation programs write all verses under each note: count those too."""
    stacks: list[list[Lyric]] = []
    for lyric in lyrics:
        if stacks and lyric.tick - stacks[-1][0].tick <= _AT_ONCE * resolution:
            stacks[-1].append(lyric)
        else:
            stacks.append([lyric])
    sizes = [
        size
        for size, run in groupby(map(len, stacks))
        if 1 < size <= _MOST_VERSES and len(list(run)) >= _STACKED_IN_A_ROW
    ]
    waits = sorted(b[0].tick - a[0].tick for a, b in pairwise(stacks))
    # Whole lines may also be written at once, with a line's time between them.
    if not sizes or waits[len(waits) // 2] >= _BREATH * resolution:
        return [each for stack in stacks for each in _undoubled(stack)], 1
    verses = max(
        len({text.strip() for _, text in stack}) for stack in stacks if len(stack) in sizes
    )
    return [_top_of(stack) for stack in stacks], verses


def _undoubled(stack: list[Lyric]) -> list[Lyric]:
    return [_top_of(stack)] if len({text.strip() for _, text in stack}) == 1 else stack


def _top_of(stack: list[Lyric]) -> Lyric:
    """A line's end that is an event of its own comes after all the verses' syllables."""
    top = stack[0]
    is_last = stack[-1].text.endswith("\r") and not top.text.endswith("\r")
    return top._replace(text=top.text + "\r") if is_last else top


def _repeats(theirs: Sequence[Lyric], lyrics: Sequence[Lyric], resolution: int) -> bool:
    ticks = [lyric.tick for lyric in lyrics]
    same = 0
    for tick, text in theirs:
        first = bisect_left(ticks, tick - resolution)
        near = lyrics[first : min(bisect_right(ticks, tick + resolution), first + 16)]
        same += any(_letters(text) == _letters(lyric.text) for lyric in near)
    return same >= _THE_SAME * len(theirs)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _in_the_rests(theirs: Sequence[Lyric], lyrics: Sequence[Lyric], resolution: int) -> list[Lyric]:
    """Their phrases during which the lead sings nothing."""
    ticks = [lyric.tick for lyric in lyrics]
    turns = []
    for phrase in _phrases(theirs, resolution):
        first = bisect_left(ticks, phrase[0].tick - resolution // 4)
        if first == bisect_right(ticks, phrase[-1].tick + resolution // 4):
            turns += phrase
    return turns


def _phrases(lyrics: Sequence[Lyric], resolution: int) -> Iterator[list[Lyric]]:
    phrase: list[Lyric] = []
    for lyric in lyrics:
        last = phrase[-1] if phrase else None
        if last and (last.text.endswith("\r") or lyric.tick - last.tick > _BREATH * resolution):
            yield phrase
            phrase = []
        phrase.append(lyric)
    yield phrase


def _with_turns(lyrics: list[Lyric], turns: list[Lyric]) -> list[Lyric]:
    """Both singers' words in order, with a new line wherever the other takes over."""
    if not turns:
        return lyrics
    theirs, both = set(turns), []
    for _, run in groupby(
        sorted(lyrics + turns, key=lambda lyric: lyric.tick), theirs.__contains__
    ):
        *rest, last = run
        both += [*rest, last._replace(text=last.text.removesuffix("\r") + "\r")]
    return both
