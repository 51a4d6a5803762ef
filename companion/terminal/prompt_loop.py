"""The prompt loop that every game shares.

It reads plain lines, so it works from a pipe. The record is the only state: it is on disk before
each prompt, so leaving at any moment, by any means, loses nothing.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from difflib import get_close_matches
from textwrap import fill
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from companion import terminal
from companion.storage.records import Record, is_vacant
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_SYNONYMS = {"?": "help", "rules": "help", "u": "undo", "board": "show"}
_SYNONYMS |= dict.fromkeys(("q", "exit", "save"), "quit")
_OPEN_WORDS = ("help", "show", "undo")


class Dialogue(Protocol):
    """What the loop needs of a game: how to put a session on the screen, and what words do."""

    def start(self) -> None:
        """Show the game as it stands."""

    @property
    def prompt(self) -> str | None:
        """What to ask next. None ends the loop."""

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        """What single words do. `help`, `show` and `undo` are also reached by their synonyms."""

    def accept(self, line: str) -> str | None:
        """Return the part of a typed line to act on, or None to pass over it and ask again."""

    def answer(self, typed: str) -> None:
        """Act on a line that is no command, and show what came of it."""

    def objection(self, error: CompanionError, typed: str) -> str:
        """Word an error for asking again, or raise it if the game cannot go on."""


def run(dialogue: Dialogue) -> None:
    """Ask until nothing is left to ask, or the player types quit, Ctrl-C or Ctrl-D."""
    try:
        dialogue.start()
        while (prompt := dialogue.prompt) is not None:
            line = read_line(prompt)
            if meant(line) == "quit":
                return
            if (typed := dialogue.accept(line)) is None:
                continue
            if (word := meant(typed)) == "quit":
                return
            try:
                if command := dialogue.commands.get(word):
                    command()
                else:
                    dialogue.answer(typed)
            except CompanionError as error:
                terminal.warn(dialogue.objection(error, typed))
    except (EOFError, KeyboardInterrupt):
        terminal.say("")


class Turn(Protocol):
    """A game at a point where it waits for the player, or has ended."""

    @property
    def record(self) -> Record:
        """With whatever needed no player (a seeded deal, a bot's move) already played."""

    @property
    def prompt(self) -> str | None:
        """None once nothing is left to ask."""

    @property
    def commands(self) -> Mapping[str, Callable[[], None]]:
        """The game's own words that change nothing, such as `listen`."""

    def view(self) -> RenderableType: ...

    def help(self) -> RenderableType: ...

    def hint(self) -> RenderableType: ...

    def play(self, typed: str) -> Record | None:
        """The record with the typed move. Raises CompanionError to ask again.

        None if the words were no move and have been answered, as `listen 3` is.
        """

    def undo(self) -> Record:
        """The record without the player's last move. Raises CompanionError if there is none."""


class Secret(NamedTuple):
    """What only the player in turn may see."""

    view: RenderableType
    owner: str | None = None
    """Who has to take the keyboard first. None where nobody else is looking."""
    open_words: Collection[str] = ()
    """The game's own words that give nothing away, so that they work in the meantime."""


@runtime_checkable
class KeepsSecrets(Protocol):
    """A turn with a part that is shown below its view, and wiped when the keyboard is passed on."""

    def secret(self) -> Secret | None: ...


def run_session(
    record: Record, turn_of: Callable[[Record], Turn], *, reopen: bool = False
) -> Record:
    """Play until the game ends or the player leaves, and return the record as it is saved.

    With `reopen`, a game that was over already offers to take its last move back.
    """
    session = _Session(record, turn_of)
    try:
        session.show()
        if reopen and session.turn.prompt is None:
            session.offer_undo()
        while (prompt := session.prompt) is not None:
            session.answer(read_line(prompt).partition(" # ")[0].removesuffix(" #"))
    except (EOFError, KeyboardInterrupt):
        terminal.say("")
    except _Quit:
        pass
    return Record.load(record.path)


class _Quit(Exception):
    pass


class _Session:
    def __init__(self, record: Record, turn_of: Callable[[Record], Turn]) -> None:
        self._turn_of = turn_of
        self._path = record.path
        self._holder: str | None = None  # who took the keyboard, and may have a secret showing
        self._withheld: Secret | None = None  # until its owner takes the keyboard
        self.turn = turn_of(record)
        if self._on_disk() != self.turn.record:
            self.turn.record.save()

    @property
    def prompt(self) -> str | None:
        if self._withheld:
            return f"Pass the keyboard to {self._withheld.owner}, then press Enter: "
        return self.turn.prompt

    def show(self) -> None:
        secret = self.turn.secret() if isinstance(self.turn, KeepsSecrets) else None
        self._withheld = secret if secret and secret.owner not in (None, self._holder) else None
        if self._withheld and self._holder:
            terminal.wipe()
            self._holder = None
        terminal.show(self.turn.view())
        if secret and not self._withheld:
            terminal.show(secret.view)

    def offer_undo(self) -> None:
        try:
            record = self.turn.undo()
        except CompanionError:
            return
        typed = read_line("The game is over. Type undo to take the last move back, or Enter: ")
        if meant(typed) == "undo" and not self._caught_up():
            self._go_on(record)

    def answer(self, typed: str) -> None:
        word = meant(typed)
        if word == "quit":
            raise _Quit
        if word.startswith("#") or self._caught_up() or self._held_back(word) or not word:
            return
        turn = self.turn
        commands = {
            "help": lambda: terminal.show(turn.help()),
            "hint": lambda: terminal.show(turn.hint()),
            "show": self.show,
            **turn.commands,
        }
        try:
            if word in commands:
                commands[word]()
                return
            record = turn.undo() if word == "undo" else turn.play(typed)
        except CompanionError as error:
            known = [*commands, "undo"]
            near = word.split()[0] not in known and get_close_matches(word, known)
            message = f"Did you mean '{near[0]}'?" if near else str(error)
            message = message[0].upper() + message[1:]
            terminal.warn(fill(message, terminal.WIDTH) if sys.stderr.isatty() else message)
            return
        if record is not None:
            self._go_on(record)

    def _held_back(self, word: str) -> bool:
        """Enter takes the keyboard. Until then, one key too many must not play the next hand."""
        secret = self._withheld
        if not secret or word.partition(" ")[0] in (*_OPEN_WORDS, *secret.open_words):
            return False
        if word and sys.stdin.isatty():
            terminal.warn(f"It is the turn of {secret.owner}, who first presses Enter alone.")
            return True
        self._holder, self._withheld = secret.owner, None
        terminal.show(secret.view)
        return False

    def _go_on(self, record: Record) -> None:
        self.turn = self._turn_of(record)
        self.turn.record.save()
        terminal.say("")
        self.show()

    def _caught_up(self) -> bool:
        """Take in what an editor or another command wrote. True if the moves are now others."""
        stored, known = self._on_disk(), self.turn.record
        if stored is None or stored == known:
            return False
        if stored.game != known.game:
            raise CompanionError(f"{self._path} now holds another game, so this one stops here.")
        if [move.text for move in stored.moves] == [move.text for move in known.moves]:
            self.turn = self._turn_of(stored)
            return False
        self._go_on(stored)
        terminal.warn(f"{self._path} was changed elsewhere. This is the game now: choose again.")
        return True

    def _on_disk(self) -> Record | None:
        return None if is_vacant(self._path) else Record.load(self._path)


def meant(typed: str) -> str:
    """In lower case, and with `help`, `undo`, `show` or `quit` for any other word for them."""
    return _SYNONYMS.get(typed.lower(), typed.lower())


def read_line(prompt: str) -> str:
    if sys.stdin is None:
        raise EOFError
    at_keyboard = sys.stdin.isatty()
    if at_keyboard and sys.stdout.isatty():
        with suppress(ImportError):  # a Windows console edits lines by itself
            import readline  # noqa: F401  (gives `input` the arrow keys)
    typed = printable(input(terminal.legible(prompt, sys.stdout.encoding)))
    if not at_keyboard:
        terminal.say(typed)
    return typed
