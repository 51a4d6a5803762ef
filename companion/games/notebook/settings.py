"""The house rules, which a record's headers may change to match a printed sheet."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from companion.games.notebook.cards import RANKS, Suit, read_rank, read_suit
from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.music.song import Mood, Theme

LINES = (1, 2, 3, 4, 5)
SETTING_HEADERS = ("lines", "suits", "preview-column", "every-line")

_HOUSE_LINES = "A 2 J / 3 4 J / 5 6 K / 7 8 Q / 9 10 Q"
_HOUSE_MOODS = (Mood.LOVE, Mood.GOOD_TIMES, Mood.DEFIANCE, Mood.LOSS)


class EveryLine(Enum):
    """What needs a note on each of the five lines."""

    BONUS = "bonus"
    RELEASE = "release"
    NEVER = "never"


@dataclass(frozen=True)
class NotebookSettings:
    ranks: tuple[tuple[str, ...], ...] = tuple(tuple(g.split()) for g in _HOUSE_LINES.split("/"))
    """The ranks that fit each line, from the bottom."""
    themes: tuple[Theme, ...] = tuple(Theme(mood, mood.value) for mood in _HOUSE_MOODS)
    """By suit."""
    preview_column: int = 6
    every_line: EveryLine = EveryLine.BONUS

    @cached_property
    def lines_of(self) -> dict[str, tuple[int, ...]]:
        """The lines that each rank fits."""
        return {rank: tuple(n for n in LINES if rank in self.ranks[n - 1]) for rank in RANKS}

    @classmethod
    def of(cls, record: Record) -> NotebookSettings:
        return cls(
            record.setting("lines", _read_lines, cls.ranks),
            record.setting("suits", _read_suits, cls.themes),
            record.setting("preview-column", _read_column, cls.preview_column),
            record.setting("every-line", _read_every_line, cls.every_line),
        )


def _read_lines(text: str) -> tuple[tuple[str, ...], ...]:
    parts = re.split("[/|;]" if re.search("[/|;]", text) else ",", text)
    groups = [found for part in parts if (found := re.findall(r"10|[^\s,]", part))]
    if len(groups) != len(LINES):
        raise CompanionError(f"give five lines, from the bottom: 'lines: {_HOUSE_LINES}'.")
    lines = tuple(tuple(dict.fromkeys(map(read_rank, group))) for group in groups)
    if missing := [rank for rank in RANKS if not any(rank in line for line in lines)]:
        raise CompanionError(f"no line takes {', '.join(missing)}. Give every rank a line.")
    return lines


def _read_suits(text: str) -> tuple[Theme, ...]:
    """A suit keeps its mood in the music, unless its words name another of the four."""
    themes: dict[Suit, Theme] = {}
    moods = {mood.value: mood for mood in Mood}
    for part in filter(None, map(str.strip, re.split("[,;/|]", text))):
        match = re.fullmatch(r"([A-Za-z]+(?=[ =:])|[^\w\s]\ufe0f?)[ =:]*([^ =:].*)", part)
        if not match:
            raise CompanionError(
                f"'{part}' is not a suit and its theme. Write 'suits: H love, S leaving home'."
            )
        suit, words = read_suit(match[1]), match[2]
        if suit in themes:
            raise CompanionError(f"{suit.name.lower()} have two themes. Keep one.")
        themes[suit] = Theme(moods.get(words.lower(), _HOUSE_MOODS[suit]), words)
    return tuple(themes.get(suit, NotebookSettings.themes[suit]) for suit in Suit)


def _read_column(text: str) -> int:
    if not re.fullmatch(r"0*([1-9]|1[0-3])", text):
        raise CompanionError(f"'{text}' is not a preview column. Write a number from 1 to 13.")
    return int(text[-2:])


def _read_every_line(text: str) -> EveryLine:
    try:
        return EveryLine(text.lower())
    except ValueError:
        raise CompanionError(f"every-line is bonus, release or never, not '{text}'.") from None
