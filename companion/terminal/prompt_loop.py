"""The prompt loop that every game shares.

It reads plain lines, so it works from a pipe. A session has saved every move before the next
prompt, so leaving at any moment, by any means, loses nothing.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from textwrap import fill
from typing import Protocol

from companion import terminal
from generators.music.errors import CompanionError
from generators.music.typed_text import printable

_SYNONYMS = {"?": "help", "rules": "help", "u": "undo", "board": "show"}
_SYNONYMS |= dict.fromkeys(("q", "exit", "save"), "quit")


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


def run(dialogue: Dialogue) -> bool:
    """Ask until nothing is left to ask, or the player types quit, Ctrl-C or Ctrl-D.

    Return whether it stopped because the input came to an end.
    """
    try:
        dialogue.start()
        while (prompt := dialogue.prompt) is not None:
            line = read_line(prompt)
            if meant(line) == "quit":
                break
            if (typed := dialogue.accept(line)) is None:
                continue
            if (word := meant(typed)) == "quit":
                break
            try:
                if command := dialogue.commands.get(word):
                    command()
                else:
                    dialogue.answer(typed)
            except CompanionError as error:
                _say_refusal(dialogue.objection(error, typed))
    except (EOFError, KeyboardInterrupt) as stop:
        terminal.say("")
        return isinstance(stop, EOFError)
    return False


def _say_refusal(message: str) -> None:
    """On a screen it is wrapped between words, and in a pipe it stays one line."""
    terminal.warn(fill(message, terminal.WIDTH) if sys.stderr.isatty() else message)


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
    prompt = terminal.legible(prompt, sys.stdout.encoding)
    if not sys.stdout.isatty():  # `input` would swallow a Ctrl-C that lands as it writes
        with terminal.even_if_unread():
            print(prompt, end="", flush=True)
        prompt = ""
    typed = printable(input(prompt))
    if not at_keyboard:
        terminal.say(typed)
    return typed
