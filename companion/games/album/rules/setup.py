"""What an album starts with, as the headers of its record hold it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import TypeVar

from companion.games.album.rules.quoting import pairs, quoted, split, tidy
from companion.games.album.rules.songs import PoolSong
from companion.games.chance import seed_of
from companion.games.players import read_names, unaccented
from companion.storage.records import Record
from companion.wording import listed
from generators.music.errors import CompanionError

T = TypeVar("T")
E = TypeVar("E", bound=Enum)

GAME = "album"
PLAYERS = range(2, 9)
POOL = range(12, 37)
USUAL_POOL = range(20, 26)
ROUND_DAYS = range(1, 366)
USUAL_ROUND_DAYS = 14
LONGEST_NAME = 40
SIMULATED = "simulated"
"""The header that stands before the moves of bots."""
HEADERS = (
    *("game", "format", "title", "id", "players", "seed", "dice", "round-days", "polish"),
    *("bonus-votes", "songs", SIMULATED),
)
_FACTS = ("key", "tempo", "meter", "chords")


class DiceSource(Enum):
    SEEDED = "seeded"
    TABLE = "table"


class PolishLimit(Enum):
    EACH = "each"
    TOTAL = "total"


class BonusVotes(Enum):
    FREE = "free"
    CAPPED = "capped"


@dataclass(frozen=True)
class Setup:
    title: str
    players: tuple[str, ...]
    songs: tuple[PoolSong, ...]
    seed: int
    dice: DiceSource = DiceSource.SEEDED
    round_days: int = USUAL_ROUND_DAYS
    polish: PolishLimit = PolishLimit.EACH
    bonus_votes: BonusVotes = BonusVotes.FREE
    is_simulated: bool = False

    @classmethod
    def of(cls, record: Record) -> Setup:
        def read(name: str, parse: Callable[[str], T], default: str | None = None) -> T:
            if (text := record.header(name) or default) is None:
                raise CompanionError(f"{record.path} has no '{name}:' line.")
            with record.reading_header(name):
                return parse(text)

        read("seed", str)
        size = read("songs", lambda text: number_in(POOL, text, "the number of songs"))
        return cls(
            title=read("title", str, "Untitled"),
            players=read("players", parse_players),
            songs=tuple(
                PoolSong(n, *read(_song_header(n), lambda text: read_song(split(text))))
                for n in range(1, size + 1)
            ),
            seed=seed_of(record) or 0,
            dice=read("dice", lambda text: one_of(DiceSource, text), "seeded"),
            round_days=read("round-days", parse_round_days, str(USUAL_ROUND_DAYS)),
            polish=read("polish", lambda text: one_of(PolishLimit, text), "each"),
            bonus_votes=read("bonus-votes", lambda text: one_of(BonusVotes, text), "free"),
            is_simulated=SIMULATED in record.headers,
        )

    def record(self, path: Path) -> Record:
        values = {
            "title": self.title,
            "id": os.urandom(6).hex(),
            "players": ", ".join(self.players),
            "seed": str(self.seed),
            "dice": self.dice.value,
            "round-days": str(self.round_days),
            "polish": self.polish.value,
            "bonus-votes": self.bonus_votes.value,
            "songs": str(len(self.songs)),
            **{_song_header(song.id): song_text(song) for song in self.songs},
        }
        return Record.new(path, GAME).with_moves(*(f"{k}: {v}" for k, v in values.items()), "")

    @property
    def headers(self) -> list[str]:
        return [*HEADERS, *(_song_header(song.id) for song in self.songs)]

    def player(self, typed: str) -> str:
        """Find a player by a typed name, and return it as the album spells it."""
        if typed in self.players:
            return typed
        for spelled in (str.casefold, unaccented):
            found = [player for player in self.players if spelled(player) == spelled(tidy(typed))]
            if len(found) == 1:
                return found[0]
        raise CompanionError(
            f"'{tidy(typed)}' is not in this band. The players are {listed(self.players)}."
        )


def parse_players(text: str) -> tuple[str, ...]:
    """Read the band's names, in seat order."""
    players = tuple(read_names(text, PLAYERS))
    if len({player.casefold() for player in players}) < len(players):
        raise CompanionError("Two players have the same name. Add an initial to one.")
    if max(map(len, players)) > LONGEST_NAME:
        raise CompanionError(f"A player's name has at most {LONGEST_NAME} characters.")
    return players


def parse_round_days(text: str) -> int:
    """Read the length of a round, in days."""
    return number_in(ROUND_DAYS, text, "the days of a round")


def number_in(allowed: Sequence[int], text: str, what: str) -> int:
    """Read a whole number that has to be one of `allowed`. `what` names it in the error."""
    if not re.fullmatch(r"[+-]?[0-9]{1,4}", text) or int(text) not in allowed:
        raise CompanionError(f"{what} must be a whole number from {allowed[0]} to {allowed[-1]}.")
    return int(text)


def one_of(kind: type[E], text: str) -> E:
    """Read an enum's member by its value."""
    try:
        return kind(text.lower())
    except ValueError:
        raise CompanionError(f"write one of: {', '.join(item.value for item in kind)}.") from None


def _song_header(number: int) -> str:
    return f"song-{number:02}"


def song_text(song: PoolSong) -> str:
    """Write a song as the record has it: its title, then its files and facts."""
    facts = [("file", file) for file in song.files] + [(f, getattr(song, f)) for f in _FACTS]
    return " ".join([quoted(song.title), *(f"{k} {quoted(v)}" for k, v in facts if v)])


def read_song(words: list[str]) -> tuple[str, tuple[str, ...], str, str, str, str]:
    """Read the words of `song_text` as the title, files, key, tempo, meter and chords."""
    title, *rest = words
    facts = pairs(rest)
    if any(name not in ("file", *_FACTS) for name, _ in facts):
        raise CompanionError(f"a song is its title in quotes, then file, {', '.join(_FACTS)}.")
    key, tempo, meter, chords = (tidy(dict(facts).get(name, "")) for name in _FACTS)
    return tidy(title), tuple(v for name, v in facts if name == "file"), key, tempo, meter, chords
