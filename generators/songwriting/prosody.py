"""How the stresses of words meet the strong and weak places of a tune."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from generators.music.meter import EIGHTH
from generators.music.score import Note
from generators.music.song import SongSection
from generators.songwriting.lyrics import LyricLine, plain_line
from generators.songwriting.pronunciation import bare, is_english, stress_patterns
from generators.songwriting.sung_text import (
    TypedSyllable,
    as_read,
    first_notes,
    read_line,
    words_of,
)
from generators.songwriting.syllables import syllables

SIXTEENTH_PLACE, OFFBEAT, BEAT, STRONG_BEAT, DOWNBEAT = range(5)
"""The strengths of the places in a bar."""

_SLIGHT_WORDS = (
    "a an the and or but of to in on at by for from with as than that if is am are was were be "
    "been has have had do does can could will would shall should my your his her its our their "
    "it it's me him them us"
)
_EITHER_WAY_WORDS = (
    "i you he she we they i'm i'll i've i'd you're you'll you've we're we'll we've they're they've "
    "he's she's that's there's there this these those so not no when where what who how why all "
    "some up out then just like through till while oh"
)
_SLIGHT, _EITHER_WAY = (set(words.split()) for words in (_SLIGHT_WORDS, _EITHER_WAY_WORDS))


class Stress(IntEnum):
    WEAK = -1
    EITHER = 0
    """Also of a word that the dictionary lacks, and of every word in another language."""
    STRONG = 1


_DIGITS = {"0": Stress.WEAK, "1": Stress.STRONG, "2": Stress.EITHER}


def is_in_english(section: SongSection) -> bool:
    """Tell whether a section has words, and the dictionary can speak for them."""
    text = " ".join(map(plain_line, section.lyrics)).replace("-", " ")
    words = [bare(word) for word in text.split() if any(map(str.isalpha, word))]
    return bool(words) and is_english(words)


def stresses_of(line: Sequence[TypedSyllable]) -> list[Stress]:
    """Give the stress of each syllable of an English line."""
    found = []
    for places in words_of(line):
        word = bare(as_read(line[places.start : places.stop]).partition(" ")[0])
        found += _stresses(word, len(places))
    return found


def as_pronounced(typed: str) -> str:
    """Split by hand each word of an English line whose spelling misleads: se-sa-me."""

    def respelled(found: re.Match[str]) -> str:
        parts = syllables(found[0])
        counts = {len(pattern) for pattern in stress_patterns(bare(found[0]))}
        if not counts or len(parts) in counts:
            return found[0]
        if len(parts) - 1 in counts:
            parts = _one_fewer(parts)
        elif len(parts) + 1 in counts:
            parts = _one_more(parts)
        if len(parts) not in counts:
            return found[0]
        return "-".join(parts) if len(parts) > 1 else f"{parts[0]}~"

    return re.sub(r"(?<!\S)[\"“(]?[A-Za-z'’]+[.,;:!?\"”)]*(?!\S)", respelled, typed)


def strength_at(section: SongSection, tick: int) -> tuple[int, int | None]:
    """Give the strength of a place, and the beat that a note held from there would anticipate."""
    bar = min(max(bisect_right(section.bar_lines, tick) - 1, 0), section.bars - 1)
    meter = section.meters[bar]
    within = (tick - section.bar_lines[bar]) % meter.ticks()
    to_next_beat = -within % meter.pulse_ticks()
    if not within:
        return DOWNBEAT, None
    if not to_next_beat:
        return (STRONG_BEAT if within in meter.strong_beats() else BEAT), None
    strength = SIXTEENTH_PLACE if within % EIGHTH else OFFBEAT
    return strength, (tick + to_next_beat if to_next_beat <= EIGHTH else None)


def strengths_of(section: SongSection, notes: Sequence[Note]) -> list[int]:
    """Give the strength of each note's place. One held over the next beat counts as that beat."""
    found = []
    for note in notes:
        strength, beat = strength_at(section, note.start)
        is_pushed = beat is not None and note.end > beat
        found.append(strength_at(section, beat or 0)[0] if is_pushed else strength)
    return found


def strong_notes(section: SongSection, notes: Sequence[Note]) -> list[bool]:
    """Tell which of a line's notes are heard as strong beside those around them."""
    strengths = strengths_of(section, notes)
    strong = []
    for place, strength in enumerate(strengths):
        around = strengths[max(0, place - 1) : place + 2]
        stands_out = strength == max(around) > min(around)
        strong.append(strength >= STRONG_BEAT or (stands_out and strength >= OFFBEAT))
    return strong


def fighting_stresses(section: SongSection, line: LyricLine) -> set[int]:
    """Find the stressed syllables that are on a weaker note than a weak one beside them."""
    stresses, strengths = stresses_of(line.syllables), strengths_of(section, line.notes)
    firsts = first_notes(line.syllables)
    sung_at = [strengths[first] for first in firsts if first < len(strengths)]
    found = set()
    for place in range(1, len(sung_at)):  # THE light
        is_rising = stresses[place] - stresses[place - 1] == 2
        if is_rising and sung_at[place - 1] >= STRONG_BEAT and sung_at[place] < BEAT:
            found.add(place)
    for word in words_of(line.syllables):
        for pair in pairwise(place for place in word if place < len(sung_at)):
            weak, strong = sorted(pair, key=stresses.__getitem__)
            if stresses[strong] - stresses[weak] == 2 and sung_at[strong] < sung_at[weak]:
                found.add(strong)
    return found


def last_word(typed: str) -> str:
    """Give the word of a line that a rhyme answers, or nothing if it has none."""
    line = read_line(typed)
    if not line:
        return ""
    word = as_read(line[words_of(line)[-1].start :])
    return bare(word.partition(" ")[0].rpartition("‿")[2])


def _stresses(word: str, count: int) -> list[Stress]:
    patterns = [pattern for pattern in stress_patterns(word) if len(pattern) == count]
    if not patterns or word in _EITHER_WAY:
        return [Stress.EITHER] * count
    if count == 1:
        return [Stress.WEAK if word in _SLIGHT else Stress.STRONG]
    if len({pattern.find("1") for pattern in patterns}) > 1:  # REcord or reCORD
        return [Stress.EITHER] * count
    pattern = re.sub("(?<=1)2|2(?=1)", "0", patterns[0])  # beside the main stress, it is weak
    if word.endswith("y") and word[-2:] not in ("ay", "fy", "ly", "by"):
        pattern = re.sub("2$", "0", pattern)  # nobody, but not holiday or satisfy
    return [_DIGITS[digit] for digit in pattern]


def _one_fewer(parts: list[str]) -> list[str]:
    """Join the syllable whose e is silent, or else the last one, to the one before it."""
    later = range(1, len(parts))
    at = next((n for n in later if re.fullmatch("[^aeiouy]*e[^aeiouy]?", parts[n])), later[-1])
    return [*parts[: at - 1], parts[at - 1] + parts[at], *parts[at + 1 :]]


def _one_more(parts: list[str]) -> list[str]:
    """Part a syllable between two vowels, or before a last e. "Desire" is sung as it is spelled."""
    for cut in ("[aeiouy](?=[aeiouy])", r"[aeiouy][^aeiouy]*?(?=(?:[ptc]h|[^aeiouyr])e[sd]?\W*$)"):
        for at, part in reversed(list(enumerate(parts))):
            if found := re.search(cut, part):
                return [*parts[:at], part[: found.end()], part[found.end() :], *parts[at + 1 :]]
    return parts
