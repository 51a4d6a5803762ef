"""The cards, named as a player types them: hA, qB, eCD, rest, bar and repeat."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from generators.compose.brief import LETTERS, CardRhythm
from generators.music.errors import CompanionError


class Kind(IntEnum):
    HALF = 0
    QUARTER = 1
    PAIR = 2
    REST = 3
    """In the hand. On the table it lies as one of the next two."""
    QUARTER_REST = 4
    HALF_REST = 5
    BAR = 6
    REPEAT = 7
    UNNAMED = 8
    """One of the cards that were only counted at the end of a game with real cards."""


_SIGNS = ("h", "q", "e", "rest", "rq", "rh", "bar", "repeat", "?")
_FRACTIONS = str.maketrans({"¾": "3/4", "⁄": "/", "／": "/", "：": ":", "\ufe0f": None})
_NAMES = (
    "half",
    "quarter",
    "eighths",
    "rest",
    "quarter rest",
    "half rest",
    "Bar",
    "Repeat",
    "card",
)
_BEATS = (2, 1, 1, 0, 1, 2, 0, 0, 0)


class MaidsCard(NamedTuple):
    kind: Kind
    letters: str = ""
    """One for a half or a quarter, two for a pair of eighths, and none for any other card."""

    @property
    def beats(self) -> int:
        return _BEATS[self.kind]

    @property
    def is_rest(self) -> bool:
        return Kind.REST <= self.kind <= Kind.HALF_REST

    @property
    def held(self) -> MaidsCard:
        """The card as it is in a hand, where a rest has no length yet."""
        return REST if self.is_rest else self

    @property
    def figure(self) -> CardRhythm:
        return CardRhythm(self.beats, self.letters)

    @property
    def name(self) -> str:
        """As it is said: "half A", "eighths B C", "quarter rest"."""
        return " ".join((_NAMES[self.kind], *self.letters))

    def __str__(self) -> str:
        return _SIGNS[self.kind] + self.letters


Cards = tuple[MaidsCard, ...]

REST, QUARTER_REST, HALF_REST, BAR, REPEAT, UNNAMED = map(MaidsCard, list(Kind)[Kind.REST :])


def above(letter: str, steps: int = 1) -> str:
    """The letter so many steps up. After G comes A."""
    return LETTERS[(LETTERS.index(letter) + steps) % len(LETTERS)]


def note(kind: Kind, letter: str) -> MaidsCard:
    """The deck's card of this value that starts on a letter."""
    return MaidsCard(kind, letter + above(letter) if kind is Kind.PAIR else letter)


_EACH_LETTER = {Kind.HALF: 2, Kind.QUARTER: 3, Kind.PAIR: 3}
DECK: Cards = (
    *(note(kind, x) for kind, count in _EACH_LETTER.items() for x in LETTERS for _ in range(count)),
    *(REST,) * 10,
    *(BAR,) * 6,
    *(REPEAT,) * 6,
)

_WORDS = {
    **{str(card): card for card in (REST, QUARTER_REST, HALF_REST, BAR, REPEAT)},
    **{"r": REST, "qr": QUARTER_REST, "hr": HALF_REST},
    **{pair.letters.lower(): pair for pair in DECK if pair.kind is Kind.PAIR},
}


_SPOKEN = {
    **dict.fromkeys(("half", "minim"), "h"),
    **dict.fromkeys(("quarter", "crotchet"), "q"),
    **dict.fromkeys(("eighths", "eighth", "quavers", "quaver", "pair"), "e"),
}


def as_card(word: str) -> MaidsCard | None:
    """Any pair of letters is read, since a printed deck may have pairs that ours lacks."""
    word = word.lower().replace("♩", "q").replace("♫", "e")
    if re.fullmatch("[hq][a-g]|e[a-g]{2}", word):
        return MaidsCard(Kind(_SIGNS.index(word[0])), word[1:].upper())
    return _WORDS.get(word)


def unspoken(words: list[str]) -> list[str]:
    """Turn cards as they are said into cards as they are typed: half A, B crotchet, minim rest."""
    parts = [part for word in words for part in _parted(word)]
    if not _SPOKEN.keys() & parts:
        return words
    left = [part for part in parts if part not in ("note", "notes", "of")]
    typed: list[str] = []
    while left:
        word = left.pop(0)
        if word in _SPOKEN and left[:1] and _SPOKEN.get(left[0]) == _SPOKEN[word] == "e":
            continue  # a pair of eighths
        if word in _SPOKEN and left and re.fullmatch("rest|[a-g]{1,2}", left[0]):
            sign, what = _SPOKEN[word], left.pop(0)
            if sign == "e" and len(what) == 1 and left and re.fullmatch("[a-g]", left[0]):
                what += left.pop(0)
            word = f"r{sign}" if what == "rest" else sign + what
        elif (
            left
            and left[0] in _SPOKEN
            and re.fullmatch("[a-g]" * (1 + (_SPOKEN[left[0]] == "e")), word)
        ):
            word = _SPOKEN[left.pop(0)] + word
        typed.append(word)
    return typed


def _parted(word: str) -> list[str]:
    return word.split("-") if word.partition("-")[0] in _SPOKEN else [word]


def read_card(word: str) -> MaidsCard:
    if card := as_card(word):
        return card
    if re.fullmatch("[a-g]", word.lower()):
        letter = word.upper()
        raise CompanionError(
            f"how long is the {letter}? Write q{letter} for a quarter, h{letter} for a half, "
            f"or {note(Kind.PAIR, letter)} for a pair of eighths."
        )
    raise CompanionError(
        f"'{word[:20]}' is not a card. Write hA for a half, qA for a quarter, eAB for a pair of "
        "eighths, and rq or rh for a rest."
    )


def spelled(cards: Iterable[MaidsCard]) -> str:
    return " ".join(map(str, cards))


def in_words(text: str) -> str:
    """Name the cards in a sentence as they are said, for those who never type one."""

    def named(run: re.Match[str]) -> str:
        return ", ".join(read_card(word).name for word in run[0].split())

    card = r"(?:[hq][A-G]|e[A-G]{2}|r[hq])\b"
    return re.sub(rf"\b{card}(?: {card})*", named, text)


def letters_of(cards: Iterable[MaidsCard]) -> str:
    return "".join(card.letters for card in cards)


def without(cards: Cards, taken: Iterable[MaidsCard]) -> Cards:
    left = list(cards)
    for card in taken:
        left.remove(card)
    return tuple(left)


def words_of(text: str) -> list[str]:
    """Split a typed line into words, whatever case and punctuation it has."""
    joined = re.sub(r" ?/ ?", "/", text.translate(_FRACTIONS)).casefold()
    return [word for found in re.findall(r"[^\s,;:+|]+", joined) if (word := found.rstrip("."))]
