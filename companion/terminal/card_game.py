"""What the two card games share at the prompt: comments, near misses, and a changed record."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from companion import terminal
from companion.games.record_session import RecordSession
from companion.games.session import RecordError, StaleMoveError
from companion.terminal.prompt_loop import meant, read_line
from generators.music.errors import CompanionError
from generators.music.typed_text import near_words

S = TypeVar("S", bound=RecordSession[Any])


class CardGameDialogue(ABC, Generic[S]):
    def __init__(self, session: S, reopen: bool = False) -> None:
        """With `reopen`, a game that was over already offers to take its last move back."""
        self.session, self._reopen = session, reopen

    @property
    @abstractmethod
    def prompt(self) -> str | None: ...

    @abstractmethod
    def show(self) -> None: ...

    @abstractmethod
    def help(self) -> None: ...

    @abstractmethod
    def hint(self) -> None: ...

    @abstractmethod
    def answer(self, typed: str) -> None: ...

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        return {"help": self.help, "hint": self.hint, "show": self.show, "undo": self._undo}

    def start(self) -> None:
        self.show()
        if self._reopen and self.prompt is None and self.session.can_undo():
            typed = read_line("The game is over. Type undo to take the last move back, or Enter: ")
            if meant(typed) == "undo" and not self._caught_up():
                self._undo()

    def accept(self, line: str) -> str | None:
        typed = line.partition(" # ")[0].removesuffix(" #")
        word = meant(typed)
        if word == "quit":
            return typed
        if word.startswith("#") or self._caught_up() or self.holds_back(word) or not word:
            return None
        return typed

    def holds_back(self, word: str) -> bool:
        """Whether a line has to wait, as until the next player has taken the keyboard."""
        return False

    def objection(self, error: CompanionError, typed: str) -> str:
        if isinstance(error, StaleMoveError):
            self._show_anew()
            return str(error)
        if isinstance(error, RecordError):
            raise error
        word, known = meant(typed), list(self.commands)
        near = word.split()[0] not in known and near_words(word, known, 0.6, most=3)
        message = f"Did you mean '{near[0]}'?" if near else str(error)
        if not re.match(r"[hqe][A-G]|r[hq]\b", message):  # a card keeps its spelling
            message = message[0].upper() + message[1:]
        return message

    def play(self, move: str) -> None:
        outcome = self.session.play(move, self.session.revision)
        self._show_anew()
        terminal.warn(*outcome.news)

    def _undo(self) -> None:
        self.session.undo()
        self._show_anew()

    def _show_anew(self) -> None:
        terminal.say("")
        self.show()

    def _caught_up(self) -> bool:
        """Take in what an editor or another command wrote. True if the moves are now others."""
        try:
            self.session.check(self.session.revision)
        except StaleMoveError as error:
            terminal.warn(self.objection(error, ""))
            return True
        return False
