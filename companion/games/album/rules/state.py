"""An album between two moves."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from companion.games.album.rules.directives import Column
from companion.games.album.rules.setup import Setup
from generators.music.errors import CompanionError
from generators.overdub.directive import Directive, Do, Effect, Instrument

BONUS_POINTS = 5
PICKS_A_TURN = 2
ADDITIONS_TO_LOCK = 5
MOST_SONGS_STARTED = 18
LOCKS_TO_END = 12
MAGIC_ROUNDS = range(11, 20)
MOST_MAGIC_MOVES = 5
QUIET_ROUNDS_TO_END_MAGIC = 2
POLISH_ROUND = 0
"""Stands for the round's number on a polish card."""
DEMO = "the demo"
"""The track that every song has, for an alter to name."""


class Phase(Enum):
    ROUNDS = "rounds"
    POLISH = "polish"
    VOTE = "vote"
    DONE = "done"
    """Never a `State`'s own phase: ballots are not moves."""


class Step(Enum):
    """What a pick waits for."""

    SONG = auto()
    DUTY = auto()
    RANDOM_SONG = auto()
    TWO_DICE = auto()
    PLACE = auto()
    SHIFT = auto()
    ONE_DIE = auto()
    EFFECT_DIE = auto()
    CHOOSE = auto()
    ALTER = auto()


class CardId(NamedTuple):
    """A pick's place in the album, written Ana-3.1, or Ana-P.1 in the polish round."""

    player: str
    round: int
    pick: int

    def __str__(self) -> str:
        return f"{self.player}-{self.round or 'P'}.{self.pick}"

    @classmethod
    def parse(cls, text: str) -> CardId:
        match = re.fullmatch(r"(.+)-(?:P|([0-9]{1,4}))\.([0-9]{1,4})", text)
        if not match:
            raise CompanionError("a card is named like Ana-3.1.")
        return cls(match[1], int(match[2] or POLISH_ROUND), int(match[3]))


@dataclass(frozen=True)
class PromptCard:
    """One track to make: an addition, or with no directive a polish."""

    id: CardId
    song: int
    picked_song: int
    """The song before any amendment. With the id, it ties a delivery to this card."""
    directive: Directive | None = None
    note: str = ""
    track: str = ""
    """What an alter changes: `DEMO`, a card's id, or the player's own words."""
    answers: tuple[CardId, ...] = ()
    """The cards whose doubles obliged this pick."""
    made_from: tuple[CardId, ...] = ()
    """The cards that it alters, may alter, or did before an amendment. It shares their secrets."""

    @property
    def player(self) -> str:
        return self.id.player


class Duty(NamedTuple):
    player: str
    card: CardId
    """On which the doubles were rolled."""


class Correction(NamedTuple):
    day: date
    player: str
    what: str
    why: str
    card: PromptCard | None
    """As it was before."""
    unblinded: tuple[CardId, ...] = ()
    """The cards whose double blind it broke up or made after the fact."""


class Pick(NamedTuple):
    """The pick in progress."""

    step: Step = Step.SONG
    song: int = 0
    answers: tuple[CardId, ...] = ()
    pair: tuple[int, ...] = ()
    """The first two dice, as rolled."""
    faces: Mapping[Column, int] = MappingProxyType({})
    columns: tuple[Column, ...] = ()
    """Those that the step is about."""
    third: Column | None = None
    paid: frozenset[bool] = frozenset()
    """Which rolls have had their one paid shift: True for the third die, False for the pair."""
    locking_grace: bool = False
    do: Do | None = None
    instrument: Instrument | None = None
    effects: tuple[Effect, ...] = ()
    track: str = ""
    notes: tuple[str, ...] = ()
    song_rolls: int = 0
    rerolls: int = 0
    effect_rolls: int = 0


class AlbumState(NamedTuple):
    """A tuple, since opening an album makes a few of these for every move."""

    setup: Setup
    bonus: Mapping[str, int]
    debts: Mapping[str, int]
    """Random picks owed for hidden moves."""
    phase: Phase = Phase.ROUNDS
    round: int = 1
    seat: int = 0
    pick_number: int = 1
    pick: Pick = Pick()
    round_grace: bool = True
    additions: tuple[PromptCard, ...] = ()
    counts: Counter[int] = Counter()  # noqa: RUF012  (never changed in place)
    """The additions, by song."""
    duties: tuple[Duty, ...] = ()
    last_hidden: str | None = None
    magic_moves: int = 0
    last_magic_round: int = MAGIC_ROUNDS[0] - 1
    choices_taken: frozenset[str] = frozenset()
    """The choices put in ahead that have been played, or have lapsed."""
    polish: tuple[PromptCard, ...] = ()
    passed: frozenset[str] = frozenset()
    starts: Mapping[int, date] = MappingProxyType({})
    """The day of each round's first move."""
    round_days: Mapping[int, int] = MappingProxyType({})
    """The length of each round that has started."""
    next_round_days: int = 0
    corrections: tuple[Correction, ...] = ()
    removed: frozenset[int] = frozenset()
    """The songs taken out of the pool. Their numbers are given to no other."""

    @classmethod
    def new(cls, setup: Setup) -> AlbumState:
        bonus, debts = dict.fromkeys(setup.players, BONUS_POINTS), dict.fromkeys(setup.players, 0)
        return cls(setup, bonus, debts, next_round_days=setup.round_days)

    @property
    def player(self) -> str:
        return self.setup.players[self.seat]

    @property
    def next_player(self) -> str:
        return self.setup.players[(self.seat + 1) % len(self.setup.players)]

    @property
    def has_turns(self) -> bool:
        return self.phase in (Phase.ROUNDS, Phase.POLISH)

    @property
    def card_round(self) -> int:
        return self.round if self.phase is Phase.ROUNDS else POLISH_ROUND

    @property
    def cards(self) -> tuple[PromptCard, ...]:
        return self.additions + self.polish

    def card(self, card_id: CardId) -> PromptCard | None:
        return next((card for card in self.cards if card.id == card_id), None)

    def partners(self, card: PromptCard) -> list[PromptCard]:
        """List the other players' cards with which this one is, or was, double blind."""
        if not card.directive:
            return []
        return [
            other
            for other in self.additions
            if other.song == card.song
            and other.player != card.player
            and (
                other.id.round == card.id.round
                or card.id in other.answers
                or other.id in card.answers
            )
        ]

    def altered_by(self, track: str, song: int) -> tuple[CardId, ...]:
        """Find the cards that an alter means. A player's own words could mean any on the song."""
        words = track.casefold()
        if named := [card.id for card in self.cards if str(card.id).casefold() in words]:
            return tuple(named)
        if not words or re.search(r"\bdemo\b", words):
            return ()
        return tuple(card.id for card in self.cards if card.song == song)

    def with_additions(self, additions: tuple[PromptCard, ...]) -> AlbumState:
        return self._replace(additions=additions, counts=Counter([c.song for c in additions]))

    @property
    def locked(self) -> tuple[int, ...]:
        """In the order in which they locked."""
        newest_first = dict.fromkeys(card.song for card in reversed(self.additions))
        return tuple(song for song in reversed(newest_first) if self.is_locked(song))

    def is_in_pool(self, song: int) -> bool:
        return 1 <= song <= len(self.setup.songs) and song not in self.removed

    def is_locked(self, song: int) -> bool:
        return self.counts.get(song, 0) >= ADDITIONS_TO_LOCK

    @property
    def is_magic(self) -> bool:
        return (
            self.phase is Phase.ROUNDS
            and self.round in MAGIC_ROUNDS
            and self.magic_moves < MOST_MAGIC_MOVES
            and self.round - self.last_magic_round <= QUIET_ROUNDS_TO_END_MAGIC
        )

    def why_not_pick(self, song: int) -> str | None:
        if not self.is_in_pool(song):
            return "it is not in the pool"
        if self.is_locked(song):
            return f"it is locked, with {ADDITIONS_TO_LOCK} additions"
        if song not in self.counts and len(self.counts) >= MOST_SONGS_STARTED:
            return f"{MOST_SONGS_STARTED} songs have been started, so no new one may be"
        return None

    def why_not_polish(self, song: int) -> str | None:
        if song not in self.counts:
            return "it was never started"
        if any(card.song == song for card in self.polish):
            return "it has been named in this round"
        return None

    def why_not(self, song: int) -> str | None:
        return self.why_not_pick(song) if self.phase is Phase.ROUNDS else self.why_not_polish(song)

    def legal_songs(self) -> list[int]:
        return [song.id for song in self.setup.songs if not self.why_not(song.id)]

    def duty_songs(self, player: str) -> dict[int, tuple[CardId, ...]]:
        """List the songs that a player must pick, oldest first, with the cards that oblige each."""
        songs: dict[int, tuple[CardId, ...]] = {}
        for duty in self.duties:
            if duty.player == player and (card := self.card(duty.card)):
                songs[card.song] = (*songs.get(card.song, ()), card.id)
        return songs
