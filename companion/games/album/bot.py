"""Bots that play an album to its track list, by a band's own moves, and the way back from it."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from companion.games.album.album import Album
from companion.games.album.cards import open_cards
from companion.games.album.folder.entry_files import SIMULATED_ENTRIES
from companion.games.album.folder.store import editing
from companion.games.album.folder.versions import KEPT, RECORD, keep
from companion.games.album.record.entries import Delivery, SongChoice
from companion.games.album.rules import moves as m
from companion.games.album.rules.costs import ways_to_pay
from companion.games.album.rules.rounds import takes_choices
from companion.games.album.rules.setup import SIMULATED
from companion.games.album.rules.state import AlbumState, Phase, Step
from companion.games.album.rules.vote import MOST_TO_A_SONG, POINTS, ballot_of
from companion.games.album.turn import forced_move
from companion.games.album.view import legal_moves
from companion.games.chance import Chance
from companion.storage.locks import locked
from companion.storage.records import Record
from generators.music.errors import CompanionError

T = TypeVar("T")

STAGES = ("magic", "polish", "vote")

_ONE_IN_TO_MEDDLE = 12
_ONE_IN_TO_SHIFT = 6
"""So that five bonus points last for much of the album."""


def play_out(album: Album, until: str = "") -> None:
    """Play to the end, or to the start of a round such as "5", or of one of `STAGES`.

    The same album and seed always end the same way. Every card is delivered, without a file.
    """
    bots, has_come = _Bots(album), _stop_at(until)
    while album.state.has_turns and not has_come(album.state):
        bots.meddle()
        album.play(album.state.player, forced_move(album, at_table=False) or bots.decide())
    if until and not has_come(album.state):
        raise CompanionError(
            f"This game never comes to that: its dice end with round {album.state.round}. "
            "Stop sooner. The magic phase needs 11 rounds, which a small band is likelier to have."
        )
    for player in album.setup.players:
        for card in open_cards(album, player):
            album.enter(player, Delivery(card.id, card.picked_song))
    for player in () if until else album.waiting_for:
        album.enter(player, ballot_of(album.state, player, bots.points(player)))


def _stop_at(until: str) -> Callable[[AlbumState], bool]:
    text = until.lower().removeprefix("round").strip()
    if re.fullmatch("[0-9]{1,3}", text):
        return lambda state: state.phase is Phase.ROUNDS and state.round >= int(text)
    if text == "magic":
        return lambda state: state.is_magic
    if until and text not in STAGES:
        raise CompanionError(f"Give ‹until› a round's number, or one of: {', '.join(STAGES)}.")
    return lambda state: state.phase.value == text


class _Bots:
    def __init__(self, album: Album) -> None:
        self.album = album
        self.chance = Chance(album.setup.seed)

    def one_of(self, options: Sequence[T], *why: str | int) -> T:
        place = ("bot", len(self.album.history.trail), *why)
        return options[self.chance.roll(len(options), *place) - 1]

    def meddle(self) -> None:
        state = self.album.state
        if takes_choices(state) and not self.one_of(range(_ONE_IN_TO_MEDDLE), "meddle"):
            mover = self.one_of([p for p in state.setup.players if p != state.player], "mover")
            if ways := ways_to_pay(state, mover, shift=False):
                song, pay = self.one_of(state.legal_songs(), "song"), self.one_of(ways, "pay")
                self.album.enter(mover, SongChoice(state.player, song, pay))

    def decide(self) -> m.Move:
        state = self.album.state
        if state.pick.step is Step.SHIFT and self.one_of(range(_ONE_IN_TO_SHIFT), "shift"):
            return m.Keep()
        return self.one_of(legal_moves(state), "move")

    def points(self, player: str) -> Counter[int]:
        """A song is likelier to get a point the more work has gone into it."""
        state = self.album.state
        points: Counter[int] = Counter()
        for point in range(POINTS + state.bonus[player]):
            if songs := [song for song in state.counts.elements() if points[song] < MOST_TO_A_SONG]:
                points[self.one_of(songs, "vote", player, point)] += 1
        return points


def simulate(folder: Path, until: str = "") -> Album:
    """Let bots play the album in a folder to its end, or as far as `play_out` is told."""
    with editing(folder, by_bots=True) as album:
        play_out(album, until)
    return album


def take_back(folder: Path) -> None:
    """Move the bots' game, and whatever was done in it since, into `kept/`."""
    with locked(folder):
        record = Record.load(folder / RECORD)
        if not (mark := record.headers.get(SIMULATED)):
            return
        keep(folder, record.text)
        Record(record.path, record.lines[: mark.number - 1]).save()
        entries = folder / SIMULATED_ENTRIES
        try:
            if entries.exists():
                entries.rename(folder / KEPT / f"{entries.name}-{os.urandom(6).hex()}")
        except OSError as error:
            raise CompanionError(f"Cannot set {entries} aside: {error.strerror}.") from None
