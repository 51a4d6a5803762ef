"""An album's turns and ballots, through the interface that every game offers.

Each move opens the folder afresh under its lock and is saved at once, so a turn can stop at any
question, and other sessions, commands and the sync can work while it waits.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from companion.games.album import actions, turn
from companion.games.album.album import Album
from companion.games.album.folder.store import editing, open_album
from companion.games.album.narration import NewsItem, recap, story
from companion.games.album.record.notation import move_text, read_move
from companion.games.album.rules import moves as m
from companion.games.album.rules.dice import read_dice
from companion.games.album.rules.setup import DiceSource
from companion.games.album.rules.state import Phase, Step
from companion.games.album.rules.vote import read_points
from companion.games.album.view import TurnView, label, legal_moves, turn_view
from companion.games.session import Choice, IllegalMoveError, Outcome, StaleMoveError
from generators.music.errors import CompanionError

START = "start"
"""Begins or resumes a turn: duties, choices put in ahead and seeded dice are played."""
RETYPE = "typo"
VOTE = "vote"

_DECISIONS = (m.PickSong, m.Place, m.Shift, m.Keep, m.Choose, m.Alter, m.Reroll, m.Polish)


@dataclass(frozen=True)
class Story(Outcome):
    """The news, each piece with its kind."""

    events: tuple[NewsItem, ...] = ()


class OvertakenError(StaleMoveError):
    def __init__(self, instead: Story) -> None:
        super().__init__("The album changed while you were thinking, so that answer was not used.")
        self.instead = instead
        """What happened in the answer's place."""


class AlbumSession:
    """A move is written as in the record: `song 07`, `keep`, `table 3 5`, `skip Ana`.

    Three more are `start`, `typo 3 5` for real dice just typed, and `vote 3=2 7=1`. A turn never
    starts by itself: that would write to the record on another player's machine, and leave nobody
    the time to choose that player's song.
    """

    def __init__(self, album: Album, at_table: bool | None = None) -> None:
        self.album = album
        """As it was last read. It holds everyone's secrets."""
        self.at_table = album.setup.dice is DiceSource.TABLE if at_table is None else at_table

    @classmethod
    def open(cls, folder: Path, at_table: bool | None = None) -> AlbumSession:
        """Open an album. `at_table` asks for real dice; left out, the album's setting holds."""
        return cls(open_album(folder), at_table)

    @property
    def revision(self) -> str:
        return _revision(self.album)

    @property
    def waiting_for(self) -> tuple[str, ...]:
        return tuple(self.album.waiting_for)

    def refresh(self) -> Story:
        return self._moved_to(open_album(self.album.folder), [])

    def view(self, player: str | None) -> TurnView:
        return turn_view(self.album, player)

    def choices(self, player: str | None) -> list[Choice]:
        album = self.album
        if player not in album.waiting_for:
            return []
        if album.phase is Phase.VOTE:
            return [Choice(VOTE, "Abstain")]
        if turn.forced_move(album, self.at_table):
            return [Choice(START, "Start your turn")]
        moves = legal_moves(album.state)
        if (pick := self.view(player).pick) and pick.step is Step.ALTER:
            moves[1:1] = [m.Alter(told.card_id) for told in pick.tracks]
        return [Choice(move_text(move), label(album, move)) for move in moves]

    def play(self, move: str, revision: str, player: str | None = None) -> Story:
        verb, _, rest = move.partition(" ")
        mover = player or next(iter(self.waiting_for), self.album.state.player)
        if verb == VOTE:
            done = actions.vote(self.album.folder, mover, read_points(self.album.songs, [rest]))
            return Story(done.news, self._moved_to(done.album, []).notices)
        if move == START:
            return self._act(revision, mover, lambda album: None, retell=True)
        if verb == RETYPE:
            dice = read_dice(rest)
            return self._act(revision, mover, lambda a: turn.retype(a, mover, dice), retell=True)
        return self._act(revision, mover, lambda album: self._decide(album, mover, move))

    def undo(self, revision: str | None = None, player: str | None = None) -> Story:
        trail = self.album.history.trail
        mover = player or (trail[-1].player if trail else self.album.state.player)
        revision = revision or self.revision
        return self._act(revision, mover, lambda album: turn.undo(album, mover), retell=True)

    def _decide(self, album: Album, player: str, text: str) -> None:
        move = read_move(text, album.setup)
        is_real_roll = isinstance(move, m.Roll) and move.at_table and self.at_table
        if not (isinstance(move, _DECISIONS) or is_real_roll or move == m.Skip(player)):
            raise IllegalMoveError("That move is not a player's to make.")
        if isinstance(move, m.PickSong | m.Polish) and album.state.has_turns:
            album.legal_song(str(move.song))
        album.play(player, move)

    def _act(
        self, revision: str, player: str, action: Callable[[Album], None], retell: bool = False
    ) -> Story:
        """An answer counts only if the album is still as it was when the question was put."""
        with editing(self.album.folder) as album:
            if album.conflict:
                self.album = album
                raise CompanionError(album.conflict)
            album.check_fetched("choice", "withdrawal")
            before, has_moved = list(album.history.trail), _revision(album) != revision
            turn.carry_on(album, player, self.at_table)
            is_overtaken = has_moved or (bool(album.new_moves) and not retell)
            if not is_overtaken:
                action(album)
                turn.carry_on(album, player, self.at_table)
        unchanged = sum(old is new for old, new in zip(before, album.history.trail, strict=False))
        events = (recap if retell or has_moved else story)(album, unchanged, player)
        if is_overtaken:
            raise OvertakenError(self._moved_to(album, events))
        return self._moved_to(album, events)

    def _moved_to(self, album: Album, events: list[NewsItem]) -> Story:
        notices = tuple(notice for notice in album.notices if notice not in self.album.notices)
        self.album = album
        return Story(tuple(event.text for event in events), notices, tuple(events))


def _revision(album: Album) -> str:
    """The random id is in it, so that nobody can find a secret move by trying them all."""
    moves = [made.move for made in album.history.trail]
    facts = album.id, album.setup.seed, album.history.length, moves
    return sha256(repr(facts).encode(errors="replace")).hexdigest()[:16]
