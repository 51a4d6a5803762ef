"""Kinds of chord, read by a grammar: a triad, a number, and then any alterations."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import ClassVar

from generators.music.errors import CompanionError
from generators.music.pitch import plain_accidentals

# Each degree above a root, in fifths, in the order in which a chord lists them.
_FIFTHS = {
    "1": 0, "2": 2, "b3": -3, "3": 4, "4": -1, "b5": -6, "5": 1, "#5": 8, "b6": -4, "6": 3,
    "bb7": -9, "b7": -2, "7": 5, "b9": -5, "9": 2, "#9": 9, "11": -1, "#11": 6, "b13": -4, "13": 3,
}  # fmt: skip
_LONGEST_SYMBOL = 40


@dataclass(frozen=True)
class Quality:
    """A kind of chord: its symbol, and its notes as a musician counts them from the root.

    >>> Quality.parse("7(b9,#11)")
    Quality(symbol='7b9#11', degrees=('1', '3', '5', 'b7', 'b9', '#11'))
    >>> Quality.parse("-7") is Quality.MINOR_SEVEN
    True
    """

    symbol: str
    degrees: tuple[str, ...] = field(compare=False)
    """Two or more. "2" and "4" stand in for the third; beside one they are "9" and "11"."""

    MAJOR: ClassVar[Quality]
    MINOR: ClassVar[Quality]
    DIMINISHED: ClassVar[Quality]
    AUGMENTED: ClassVar[Quality]
    POWER: ClassVar[Quality]
    SUS2: ClassVar[Quality]
    SUS4: ClassVar[Quality]
    SEVEN_SUS4: ClassVar[Quality]
    SIX: ClassVar[Quality]
    MINOR_SIX: ClassVar[Quality]
    ADD_NINE: ClassVar[Quality]
    MINOR_ADD_NINE: ClassVar[Quality]
    SEVEN: ClassVar[Quality]
    MAJOR_SEVEN: ClassVar[Quality]
    MINOR_SEVEN: ClassVar[Quality]
    HALF_DIMINISHED: ClassVar[Quality]
    DIMINISHED_SEVEN: ClassVar[Quality]

    @staticmethod
    @lru_cache(maxsize=1024)
    def parse(text: str) -> Quality:
        """Read a quality in any spelling that charts use: Δ7, -7, ø, 7M, 7+, m7(9), 2(no3)."""
        parts = _Parts.read(text) if len(text) <= 10 * _LONGEST_SYMBOL else None
        if not parts or len(parts.degrees()) < 2 or len(parts.symbol()) > _LONGEST_SYMBOL:
            raise CompanionError(
                f"'{text}' is not a kind of chord. Write it like m, 7, maj7, sus4, m7b5 or 7#9."
            )
        return _BY_SYMBOL.setdefault(parts.symbol(), Quality(parts.symbol(), parts.degrees()))

    @property
    def has_minor_third(self) -> bool:
        return "b3" in self.degrees

    @cached_property
    def fifths(self) -> tuple[int, ...]:
        """Each note's distance from the root, on the line of fifths."""
        return tuple(_FIFTHS[degree] for degree in self.degrees)

    @cached_property
    def semitones(self) -> tuple[int, ...]:
        """Each note's semitones above the root, from 0 to 11."""
        return tuple(fifths * 7 % 12 for fifths in self.fifths)

    def __reduce__(self) -> tuple[Callable[[str], Quality], tuple[str]]:
        return Quality.parse, (self.symbol,)  # so that a copy is the same object


_BY_SYMBOL: dict[str, Quality] = {}

# Applied in order. They leave: m, M, o, h and + for the words, and b or # before a number.
_SPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\s|(?<=\d)(?i:st|nd|rd|th)", ""),
    (r"(?i)sus|add|alt|no", lambda word: word[0].lower()),
    (r"^\)+", ""),
    (r"sus[()]+(?=[24])", "sus"),
    (r"(?i)omit", "no"),
    (r"(?i)dom", ""),
    (r"(?i)half-?dim|[øØ∅⌀]", "h"),
    (r"(?i)dim|[°˚]", "o"),
    (r"(?i)aug", "+"),
    (r"[–—−]", "-"),
    (r"(?i)minor|min|mi", "m"),
    (r"[Δ∆△^](?!\(?\d)", "M7"),
    (r"(?i:major|maj|ma(?!dd|lt))|[Δ∆△^j]", "M"),
    (r"M\((?=\d)", "M"),
    (r"7M(?!\d)|#7", "M7"),
    (r"^\(?-(?!5)", "m"),
    (r"(?<=[(,/\d])(5|9|11|13)([-+])(?!\d)", r"\2\1"),
    (r"-(?=5|9|13)", "b"),
    (r"(?<=.)\+(?=9|11)|\+(?=5)", "#"),
)
_WORD = re.compile(r"sus(?:24|42|2|4)?|(?:add|no)?[b#]?(?:1[13]|[2-79])|alt|[mMoh+(),/]")
_ABOVE_THE_OCTAVE = {"2": "9", "b2": "b9", "#2": "#9", "4": "11", "#4": "#11"}
_ALTERED = ("#5", "b9", "#9")
_COMMON = (
    "", "m", "dim", "aug", "5", "sus2", "sus4", "7sus4", "6", "m6", "6/9", "add9", "madd9", "7",
    "maj7", "m7", "mMaj7", "m7b5", "dim7", "7b9", "7#9", "9", "maj9", "m9", "11", "m11", "13",
)  # fmt: skip


def _respelled(text: str) -> str:
    if text in _COMMON:  # every command reads these as it starts, and patterns are slow to compile
        return text.lower().replace("maj", "M").replace("dim", "o").replace("aug", "+")
    symbol = plain_accidentals(unicodedata.normalize("NFKC", text.replace("˚", "°")))
    for pattern, ours in _SPELLINGS:
        symbol = re.sub(pattern, ours, symbol)
    return symbol


@dataclass
class _Parts:
    """What a symbol says, part by part."""

    triad: str = ""
    """Nothing, m, dim or 5."""
    has_major_seventh: bool = False
    number: int = 0
    """6, 7, 9, 11 or 13."""
    sus: set[str] = field(default_factory=set)
    altered: set[str] = field(default_factory=set)
    added: set[str] = field(default_factory=set)
    omitted: set[str] = field(default_factory=set)

    @classmethod
    def read(cls, text: str) -> _Parts | None:
        symbol = _respelled(text)
        words, parts = _WORD.findall(symbol), cls()
        if "".join(words) != symbol or symbol.endswith(("/", ",")):
            return None
        for before, word in zip(["", *words], words, strict=False):
            if not (parts._take_number(word, before) if word.isdigit() else parts._take(word)):
                return None
        parts._tidy()
        return parts if parts.altered | parts.added <= {*_FIFTHS, "4"} - {"3", "b3"} else None

    def _take(self, word: str) -> bool:
        if word in "moh":
            if self.triad or self.number:
                return False
            self.triad = "dim" if word == "o" else "m"
            self.altered |= {"b5", "half"} if word == "h" else set()
        elif word == "M":
            self.has_major_seventh = True
        elif word == "+":
            self.altered.add("#5")
        elif word == "alt":
            self.number = self.number or 7
            self.altered |= set(_ALTERED)
        elif word.startswith("sus"):
            self.sus |= set(word[3:] or "4")
        elif word.startswith("no"):
            self.omitted.add(word[2:])
            return word[2:] in ("3", "5")
        elif word.startswith("add"):
            self.added.add((_ABOVE_THE_OCTAVE | {"4": "4", "7": "b7"}).get(word[3:], word[3:]))
        elif word[0] in "b#":
            self.altered.add(_ABOVE_THE_OCTAVE.get(word, word))
        return True

    def _take_number(self, word: str, before: str) -> bool:
        if word == "5":
            if not (self.triad or self.number):
                self.triad = "5"
        elif word == "4" and before != "(" and not self.triad:
            self.sus.add("4")
        elif word == "7" and self.number == 6:
            self.number = 7
            self.added.add("13")
        elif word in "24" or self.number or (before == "(" and word not in "67"):
            self.added.add({"2": "9", "7": "7" if before == "M" else "b7"}.get(word, word))
        else:
            self.number = int(word)
        return word != "3"

    def _tidy(self) -> None:
        """Give the many ways to say one thing a single form."""
        if "half" in self.altered:
            self.altered.remove("half")
            self.number = self.number or 7
        if "b7" in self.altered | self.added:
            self.number = max(self.number, 7)
        if "7" in self.added and self.triad != "dim":
            self.number, self.has_major_seventh = max(self.number, 7), True
            self.added.remove("7")
        self.has_major_seventh &= self.number >= 7 and "7" not in self.added
        self.altered.discard("b7")
        self.added -= {"b7", "5"}
        self._tidy_numbers()
        self._tidy_third()

    def _tidy_numbers(self) -> None:
        if "6" in self.added:
            self.added.remove("6")
            self.added |= {"13"} if self.number >= 7 else set()
            self.number = self.number or 6
        self.altered |= self.added & {"b5", "#5"}
        self.added -= self.altered
        for step in (9, 11, 13):  # m7(9) is m9, and 9(13) is 13
            if self.number >= min(step - 2, 9) and str(step) in self.added:
                fills_no_gap = self.number == step - 2 or (step == 13 and self.triad != "m")
                if self.number >= step or (fills_no_gap and (self.number, step) != (11, 13)):
                    self.added -= {str(step)} if str(step) in self._stack(step) else set()
                    self.number = max(self.number, step)

    def _tidy_third(self) -> None:
        if self.triad == "5" or self.sus:
            self.omitted -= {"3"}
        if self.triad == "5":
            self.triad = ""
            self.omitted |= set() if self.sus else {"3"}
        if self.triad and self.sus:  # Amsus4 keeps its third
            self.added |= {"9" if degree == "2" else "4" for degree in self.sus}
            self.sus = set()
            self._tidy_numbers()
        if "3" in self.omitted and not self.triad and not self.number and self.added & {"9", "4"}:
            self.sus = {"2" if degree == "9" else "4" for degree in self.added & {"9", "4"}}
            self.added -= {"9", "4"}
            self.omitted.remove("3")

    def _stack(self, number: int) -> list[str]:
        """The thirds above the seventh. A thirteenth with a major third leaves out the eleventh."""
        if number == 13:
            return ["9", "11", "13"] if self.triad == "m" else ["9", "13"]
        if number == 11:
            return ["9", "11"]
        return ["9"] if number >= 9 else []

    def degrees(self) -> tuple[str, ...]:
        third = self.sus or {"b3" if self.triad else "3"}
        degrees = {"1", *third, "b5" if self.triad == "dim" else "5", *self._stack(self.number)}
        if self.number == 6:
            degrees.add("6")
        elif self.number:
            degrees.add("7" if self.has_major_seventh else "bb7" if self.triad == "dim" else "b7")
        degrees -= {degree[1:] for degree in self.altered}
        degrees |= self.altered | {"11" if degree == "4" else degree for degree in self.added}
        degrees = {degree for degree in degrees if degree.lstrip("b#") not in self.omitted}
        # A note that has two names is listed once.
        by_sound = {_FIFTHS[d] * 7 % 12: d for d in reversed(_FIFTHS) if d in degrees}
        return tuple(degree for degree in _FIFTHS if degree in by_sound.values())

    def symbol(self) -> str:
        altered, added = _in_order(self.altered), _in_order(self.added)
        omitted = "".join(f"(no{degree})" for degree in sorted(self.omitted))
        major = ("Maj" if self.triad else "maj") * self.has_major_seventh
        head = f"{self.triad}{major}{self.number or ''}"
        if self.number == 6 and "9" in added:
            head += "/9"
            added.remove("9")
        head += "".join(f"sus{degree}" for degree in sorted(self.sus))
        if not head and altered[:1] == ["#5"]:
            head, altered = "aug", altered[1:]
        if head == "7" and tuple(altered) == _ALTERED:
            head, altered = "7alt", []
        changes = "".join(altered)
        if changes and not head:  # Cb5 would be a chord on C flat
            changes = f"({changes})"
        adds = "".join("(maj7)" if degree == "7" else f"add{degree}" for degree in added)
        return (
            "5" if head + changes + adds + omitted == "(no3)" else head + changes + adds + omitted
        )


def _in_order(degrees: set[str]) -> list[str]:
    return [degree for degree in _FIFTHS if degree in degrees]


Quality.MAJOR = Quality.parse("")
Quality.MINOR = Quality.parse("m")
Quality.DIMINISHED = Quality.parse("dim")
Quality.AUGMENTED = Quality.parse("aug")
Quality.POWER = Quality.parse("5")
Quality.SUS2 = Quality.parse("sus2")
Quality.SUS4 = Quality.parse("sus4")
Quality.SEVEN_SUS4 = Quality.parse("7sus4")
Quality.SIX = Quality.parse("6")
Quality.MINOR_SIX = Quality.parse("m6")
Quality.ADD_NINE = Quality.parse("add9")
Quality.MINOR_ADD_NINE = Quality.parse("madd9")
Quality.SEVEN = Quality.parse("7")
Quality.MAJOR_SEVEN = Quality.parse("maj7")
Quality.MINOR_SEVEN = Quality.parse("m7")
Quality.HALF_DIMINISHED = Quality.parse("m7b5")
Quality.DIMINISHED_SEVEN = Quality.parse("dim7")

COMMON_QUALITIES = tuple(map(Quality.parse, _COMMON))
"""Those that pop charts use, from the major triad on."""
