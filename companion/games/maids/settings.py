"""Who plays, and the house rules that a record's headers may change."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import TypeVar

from companion.games.maids.cards import as_card, words_of
from companion.games.players import read_names
from companion.storage.records import Record
from generators.music.errors import CompanionError

_E = TypeVar("_E", bound=Enum)

METERS = (3, 4, 5, 6)
"""Quarter notes in a measure."""
SEATS = range(2, 7)
LONGEST_NAME = 24
_DEALT_BY = ("copies", "mess", "rise")
"""The moves depend on these, so they cannot change in a game that has begun."""
_SINCE_FORMAT_2 = ("chord-points", "teamwork-points", "plays", "hands")
SETTING_HEADERS = ("players", *_DEALT_BY, "meter-points", *_SINCE_FORMAT_2)

_POINTS = {
    "meter": ("3/4, 4/4, 5/4 and 6/4", "3 4 5 6"),
    "chord": ("a chord of three cards and one of four", "7 10"),
    "teamwork": ("a Teamwork card", "3"),
}
"""What each header of points is for, and an example."""
_BOT = re.compile(r"(?i)bot ?\d*")
GAME_WORDS = re.compile(
    r"(?i)deal|draw|mystery|m|mess|chord|bar|replace|end|listen|slow|loop|hear|hint|[\d/]+"
)
_MOVE_WORDS = re.compile(r"draw|chord|bar|replace|\d+/\d+")
_HEADERS = ("title", "key", "style", "take", "players", "meter-points")
"""Those with several words after them, which "Key: ..." could not be told from."""


class Layout(Enum):
    STACKS = "stacks"
    HEAP = "heap"


class Rise(Enum):
    STEP = "step"
    ANY = "any"


class Plays(Enum):
    """Whether the legal plays are listed, or the players count for themselves."""

    LISTED = "listed"
    HIDDEN = "hidden"


class Hands(Enum):
    SECRET = "secret"
    OPEN = "open"


@dataclass(frozen=True)
class MaidsSettings:
    players: tuple[str, ...] = ("You", "bot")
    copies: int = 3
    """Of each meter card, and of the Chord card."""
    mess: Layout = Layout.STACKS
    rise: Rise = Rise.STEP
    meter_points: tuple[int, ...] = METERS
    chord_points: tuple[int, ...] = (7, 10)
    """For three cards, and for four."""
    teamwork_points: int = 3
    plays: Plays = Plays.LISTED
    hands: Hands = Hands.SECRET

    def is_bot(self, seat: int) -> bool:
        return bool(_BOT.fullmatch(self.players[seat]))

    def points(self, beats: int) -> int:
        return self.meter_points[METERS.index(beats)]

    @classmethod
    def of(cls, record: Record) -> MaidsSettings:
        return cls(
            record.setting("players", read_players, cls.players),
            record.setting("copies", _read_copies, cls.copies),
            record.setting("mess", lambda text: _choice("mess", Layout, text), cls.mess),
            record.setting("rise", lambda text: _choice("rise", Rise, text), cls.rise),
            record.setting("meter-points", partial(_points, "meter"), cls.meter_points),
            record.setting("chord-points", partial(_points, "chord"), cls.chord_points),
            record.setting(
                "teamwork-points", lambda t: _points("teamwork", t)[0], cls.teamwork_points
            ),
            record.setting("plays", lambda text: _choice("plays", Plays, text), cls.plays),
            record.setting("hands", lambda text: _choice("hands", Hands, text), cls.hands),
        )


def with_settings(record: Record, typed: Mapping[str, str]) -> Record:
    """Return the record with these settings, by header. One that changes nothing gets no line."""
    for name, text in typed.items():
        changed = record.with_header(name, text.strip() or None)
        try:
            is_same = MaidsSettings.of(changed) == MaidsSettings.of(record)
        except CompanionError as error:  # the line that it names is in no file yet
            MaidsSettings.of(record)
            raise CompanionError(re.sub(r"^.*?, line \d+: ", "", str(error))) from None
        if is_same:
            continue
        if name in _DEALT_BY and record.moves:
            raise CompanionError(
                f"The game has begun, so its {name} cannot change. Start a new one."
            )
        needs_format_2 = name in _SINCE_FORMAT_2 and record.format < 2
        record = changed.with_header("format", "2") if needs_format_2 else changed
    return record


def read_players(text: str) -> tuple[str, ...]:
    """The names in seat order. Several that are all "bot" are numbered."""
    names = read_names(text, SEATS)
    folded = [name.casefold() for name in names]
    numbers = (n for n in range(1, 2 * SEATS.stop) if f"bot {n}" not in folded)
    if folded.count("bot") > 1:
        names = [f"{name} {next(numbers)}" if name.casefold() == "bot" else name for name in names]
    for name in names:
        _check_name(name, names)
    return tuple(names)


def _check_name(name: str, names: list[str]) -> None:
    """A move starts with its player's name, and has to read back as that player's."""
    words = words_of(name)
    if len(name) > LONGEST_NAME:
        raise CompanionError(f"A name has at most {LONGEST_NAME} letters. Shorten '{name[:40]}'.")
    if re.search("[:：#]", name) or not words:
        raise CompanionError(
            f"A name cannot hold ':' or '#', or be punctuation alone. Write '{name}' another way."
        )
    if GAME_WORDS.fullmatch(words[0]) or as_card(name) or name.lower() in _HEADERS:
        raise CompanionError(f"'{name}' means something in the game. Choose another name.")
    if sum(words_of(other) == words for other in names) > 1:
        raise CompanionError(f"Two players are called {name}. Tell them apart, as in '{name} B'.")
    for other in names:
        size = len(start := words_of(other))
        after = words[size] if words[:size] == start and words[size:] else ""
        if _MOVE_WORDS.fullmatch(after) or (after and as_card(after)):
            raise CompanionError(f"'{name}' would read as a move by {other}. Choose another name.")


def _read_copies(text: str) -> int:
    if not re.fullmatch(r"0*[1-3](\.0*)?", text):
        raise CompanionError(f"copies is 1, 2 or 3, not '{text}'.")
    return int(float(text))


def _choice(name: str, choices: type[_E], text: str) -> _E:
    try:
        return choices(text.lower())
    except ValueError:
        known = " or ".join(choice.value for choice in choices)
        raise CompanionError(f"{name} is {known}, not '{text}'.") from None


def _points(card: str, text: str) -> tuple[int, ...]:
    words, (what, example) = re.findall(r"[^\s,;]+", text), _POINTS[card]
    if len(words) != len(example.split()) or not all(re.fullmatch("[0-9]{1,2}", w) for w in words):
        raise CompanionError(f"give the points of {what}, from 0 to 99, as in '{example}'.")
    return tuple(map(int, words))
