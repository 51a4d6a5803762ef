"""How English words are said: their stresses and rhymes.

The dictionary takes a third of a second to load, so that waits until a word is looked up.
common_words.txt lists the everyday words of songs, roughly the commonest first. It is our own
estimate, and was not counted from any text.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import NamedTuple

_ENDINGS = ("s", "es", "d", "ed", "ing", "er", "r", "ly")
_SHORTEST_RARE_WORD = 4
"""Letters. The dictionary has nearly every shorter syllable, as somebody's name."""
_VOCABLES = frozenset(("la", "na", "da", "fa", "ha", "sha", "tra", "doo", "oh", "ooh", "ah"))
_ENGLISH_SHARE = 0.5
_MOST_RHYMES = 24
_FAMILIES = ("P T K B D G", "F TH S SH CH V DH Z ZH JH", "M N NG")
"""Consonants that stand in for each other in a near rhyme: stops, fricatives and nasals."""
_FAMILY = {sound: family for family in _FAMILIES for sound in family.split()}
_loading = Lock()


class Rhymes(NamedTuple):
    perfect: tuple[str, ...]
    near: tuple[str, ...]


def bare(word: str) -> str:
    """Give a word as a dictionary has it: in lower case, and without the signs around it."""
    return re.sub(r"^\W+|[^\w']+$|(?<!in)'+$", "", word.lower().replace("’", "'"))


def stress_patterns(word: str) -> list[str]:
    """List the ways to say a bare word, with a digit for each syllable.

    1 is the main stress, 2 a lesser one and 0 none. An unknown word has no patterns.
    """
    return [re.sub(r"\D", "", phones) for phones in _pronunciations(word)]


def is_english(words: Sequence[str]) -> bool:
    """Tell whether half of these bare words are everyday English, or all are in the dictionary."""
    everyday = sum(_rank(word) is not None for word in words)
    if everyday >= _ENGLISH_SHARE * len(words):
        return True
    return all(word.isascii() for word in words) and all(map(_pronunciations, words))


def is_compound(pieces: Sequence[str]) -> bool:
    """Tell twenty-one, whose pieces are words, from to-day and burn-ing, which are one word.

    The syllables of sha-la-la count as words.
    """
    words = [bare(piece) for piece in pieces]
    whole = "".join(words)
    if _VOCABLES.issuperset(words) and any(one == other for one, other in pairwise(words)):
        return True
    rare = [word for word in words if _rank(word) is None]
    if _rank(whole) is not None or not whole.isascii():
        return False
    if any(len(word) < _SHORTEST_RARE_WORD for word in rare):
        return False
    return all(map(_pronunciations, rare)) and not _phones(whole)


def rhymes_for(word: str) -> Rhymes:
    """Find words that rhyme with a bare word, and words that nearly do. Common ones come first."""
    perfect: list[str] = []
    near: dict[str, int] = {}
    for phones in _pronunciations(word):
        ending = _ending(phones)
        for other, its_ending in _by_vowels().get(_vowels(ending), ()):
            if its_ending == ending:
                perfect.append(other)
            elif _rank(other) is not None:
                near.setdefault(other, _distance(ending, its_ending))
    same_sound = set(_pronunciations(word))
    perfect = [other for other in dict.fromkeys(perfect) if same_sound.isdisjoint(_phones(other))]
    nearest = [other for other in sorted(near, key=near.__getitem__) if other not in perfect]
    nearest = [other for other in nearest if word not in (other, *_stems(other))]
    return Rhymes(tuple(perfect[:_MOST_RHYMES]), tuple(nearest[:_MOST_RHYMES]))


def _phones(word: str) -> list[str]:
    import pronouncing

    with _loading:  # it shows other threads a half-filled dictionary
        found: list[str] = pronouncing.phones_for_word(word)
    return [phones.partition(" #")[0] for phones in found]


def _pronunciations(word: str) -> list[str]:
    """Burnin' is looked up with its g, and pillowcase as the two everyday words that it is."""
    if found := _phones(word) or _phones(re.sub("in'$", "ing", word)):
        return found
    for cut in range(_SHORTEST_RARE_WORD, len(word) - _SHORTEST_RARE_WORD + 1):
        if word[:cut] in _common() and _rank(word[cut:]) is not None and _phones(word[cut:]):
            return [f"{_phones(word[:cut])[0]} {_phones(word[cut:])[0].replace('1', '2')}"]
    return []


@cache
def _common() -> dict[str, int]:
    words = Path(__file__).with_name("common_words.txt").read_text("utf-8").split()
    return {word: rank for rank, word in enumerate(words)}


def _stems(word: str) -> Iterator[str]:
    """What the word may be a form of: "burn" for "burning", and "love" for "loving"."""
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem == word or len(stem) < 3 or (ending in ("d", "r") and stem[-1] != "e"):
            continue
        yield stem
        if ending == "ing":
            yield stem + "e"
        if stem[-1] == stem[-2]:
            yield stem[:-1]


def _rank(word: str) -> int | None:
    """A word's place among the common ones. Their plurals and tenses come after them all."""
    common = _common()
    if word in common:
        return common[word]
    ranks = [common[stem] for stem in _stems(word) if stem in common]
    return len(common) + min(ranks) if ranks else None


@cache
def _by_vowels() -> dict[tuple[str, ...], list[tuple[str, tuple[str, ...]]]]:
    """Each word worth offering and its ending, by the ending's vowels, with common words first.

    Most of the dictionary is surnames. A rare word is offered only if it has a tense or an adverb.
    """
    import pronouncing

    with _loading:
        known = set(pronouncing.search(".+"))
    rare = {word for word in known if _is_no_name(word, known)}
    forms = {form for word in _common() for form in _forms(word) if form in known}
    ranks = {word: rank for word in forms if (rank := _rank(word)) is not None}
    found = defaultdict(list)
    for word in (*sorted(ranks, key=lambda w: (ranks[w], w)), *sorted(rare - ranks.keys())):
        ending = _ending(_phones(word)[0])
        found[_vowels(ending)].append((word, ending))
    return found


def _is_no_name(word: str, known: set[str]) -> bool:
    if len(word) < _SHORTEST_RARE_WORD or not word.isalpha():
        return False
    if re.search(r"([^aeioulsfz])\1e?$", word) or (word[-1] == "e" and word[:-1] in known):
        return False  # "batt" would pass for the stem of "batting"
    stem = word.removesuffix("e")
    return {word + "s", stem + "ing", stem + "ed"} <= known or word + "ly" in known


def _forms(word: str) -> list[str]:
    """A word, and what its plural and tenses would be if it were regular."""
    plural = word + ("es" if re.search("(s|x|z|ch|sh)$", word) else "s")
    stem = word.removesuffix("e") if not word.endswith("ee") else word
    if re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", word):
        stem += word[-1]
    return [word, plural, stem + "ing", stem.removesuffix("e") + "ed"]


def _ending(phones: str) -> tuple[str, ...]:
    """The sounds from the last stressed vowel on."""
    sounds = phones.split()
    stressed = [place for place, sound in enumerate(sounds) if sound[-1] in "12"]
    return tuple(sound.rstrip("012") for sound in sounds[max(stressed, default=0) :])


def _vowels(ending: Sequence[str]) -> tuple[str, ...]:
    """The stressed vowel, with an r that colours it, and a dot for each syllable after it."""
    later = ["." for sound in ending[1:] if sound[0] in "AEIOU"]
    coloured = ["R"] if "R" in ending[1:2] else []
    return (ending[0], *coloured, *later)


def _distance(one: Sequence[str], other: Sequence[str]) -> int:
    """0 for consonants of the same families, 1 for a sound more or less, and more for the rest."""
    ours, theirs = ([_FAMILY.get(sound, sound) for sound in ending] for ending in (one, other))
    if ours == theirs:
        return 0
    short, long = sorted((list(one), list(other)), key=len)
    if long[:-1] == short:
        return 1
    return 2 if one[-1] == other[-1] else 3
