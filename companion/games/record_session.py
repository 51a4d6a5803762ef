"""What the sessions of the card games share: one record on disk, which others may write too."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

from companion.games.session import Outcome, RecordError, StaleMoveError
from companion.songs.loading import load_song
from companion.songs.saving import with_song, without_composed_song
from companion.storage.locks import locked
from companion.storage.records import Record, is_vacant
from generators.compose.brief import Brief
from generators.music.errors import CompanionError


class _Replayed(Protocol):
    @property
    def record(self) -> Record: ...

    @property
    def notices(self) -> tuple[str, ...]: ...

    @property
    def finished(self) -> bool: ...

    def brief(self) -> Brief: ...


G = TypeVar("G", bound=_Replayed)


def with_its_song(game: _Replayed) -> Record:
    """Write a game's song into its record, so that no later version changes what was heard.

    If a header keeps the song from being made, playing it says so. The game is saved all the same.
    """
    with suppress(CompanionError):
        brief = game.brief()
        return with_song(game.record, load_song(game.record, brief).song, brief)
    return game.record


class RecordSession(ABC, Generic[G]):
    """Opening one plays whatever needs no person, and saves the record if the file differs."""

    def __init__(self, record: Record) -> None:
        """Hold the file's lock from before `record` was read, or a move made since is lost."""
        self.path = record.path
        with locked(self.path):
            self._save_if_changed(self._advanced(record, since=record), self._on_disk())

    @classmethod
    def open(cls, path: Path) -> Self:
        """Resume the game in a file."""
        with locked(path):
            return cls(Record.load(path))

    @property
    def revision(self) -> str:
        """Name the moves so far. A change of headers alone makes no move stale."""
        moves = "\n".join(self._public_moves()).encode("utf-8", "replace")
        return f"{len(self.game.record.moves)}-{hashlib.sha256(moves).hexdigest()[:12]}"

    def refresh(self) -> Outcome:
        """Take in what an editor or another command wrote. A deleted file is written again."""
        if self._on_disk() not in (None, self.game.record):
            with locked(self.path):
                stored = self._on_disk() or self.game.record
                if stored.game != self.game.record.game:
                    raise CompanionError(
                        f"{self.path} now holds another game, so this one stops here."
                    )
                self._save_if_changed(self._advanced(stored, since=stored), stored)
        return Outcome(notices=self.game.notices)

    def play(self, move: str, revision: str, player: str | None = None) -> Outcome:
        """Play and save a move as it would be typed."""
        return self._change(revision, lambda: self._with_move(move, player))

    def undo(self, revision: str | None = None, player: str | None = None) -> Outcome:
        """Take back a person's last move, and all that followed by itself.

        A song that has nothing of the writer's in it goes too, to follow the game again.
        """

        def undone() -> Record:
            record = self._without_last_move(player)
            with suppress(CompanionError):  # a mistake in the song's lines stops no game
                return without_composed_song(record)
            return record

        return self._change(revision or self.revision, undone)

    def retitle(self, title: str, revision: str) -> Outcome:
        """Set the song's title. With none, it is the file's name."""
        return self._change(
            revision, lambda: self.game.record.with_header("title", title.strip() or None)
        )

    def can_undo(self, player: str | None = None) -> bool:
        """Say whether `undo` has a move to take back."""
        try:
            self._without_last_move(player)
        except CompanionError:
            return False
        return True

    def check(self, revision: str) -> None:
        """Refresh, and raise StaleMoveError unless the game is still at this revision."""
        self.refresh()
        if revision != self.revision:
            raise StaleMoveError(
                f"{self.path} was changed elsewhere. This is the game now: choose again."
            )

    def _change(self, revision: str, changed: Callable[[], Record]) -> Outcome:
        with locked(self.path):
            self.check(revision)
            self._save_if_changed(self._advanced(changed(), since=self.game.record), None)
        return Outcome(notices=self.game.notices)

    def _advanced(self, record: Record, since: Record) -> G:
        """Play whatever needs no person. If the moves `since` end the game, write its song."""
        game = self._replay_and_deal(record)
        has_moved = [m.text for m in game.record.moves] != [m.text for m in since.moves]
        if game.finished and has_moved:
            return self._replay_and_deal(with_its_song(game))
        return game

    def _save_if_changed(self, game: G, stored: Record | None) -> None:
        if game.record != stored:
            try:
                game.record.save()
            except CompanionError as error:
                raise RecordError(str(error)) from error
        self.game = game

    def _on_disk(self) -> Record | None:
        return None if is_vacant(self.path) else Record.load(self.path)

    @abstractmethod
    def _replay_and_deal(self, record: Record) -> G:
        """Replay a record, and add the deals and bots' moves that are due."""

    @abstractmethod
    def _with_move(self, move: str, player: str | None) -> Record:
        """Give the record with a typed move added, or raise if the rules forbid it."""

    @abstractmethod
    def _without_last_move(self, player: str | None) -> Record:
        """Give the record as it was before a person's last move, or raise if there is none."""

    @abstractmethod
    def _public_moves(self) -> Iterable[str]:
        """The moves as far as everyone knows them, so that a revision holds no secret."""
