"""Single key presses from the terminal, without waiting for them or for Enter."""

from __future__ import annotations

import os
import re
import select
import sys
from contextlib import suppress
from typing import Any, TextIO

UP, DOWN, RIGHT, LEFT = "up", "down", "right", "left"

_ANSI_ARROWS = {"A": UP, "B": DOWN, "C": RIGHT, "D": LEFT}
_WINDOWS_ARROWS = {"H": UP, "P": DOWN, "M": RIGHT, "K": LEFT}
_WINDOWS_PREFIXES = "\x00\xe0"
_KEY = re.compile(r"\x1b(?:\[\[?[0-?]*|O)([@-~])|\x1b?[^\x1b]|\x1b(?=\x1b)", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*|O)$")
_PASTE = 16
"""More keys than this at once were pasted by mistake, and one of them would be k or q."""


def ansi_keys(typed: str) -> tuple[list[str], str]:
    """The keys in what a terminal sent, and the start of one whose rest has yet to come.

    Other escape sequences are passed over whole: F5 ends in digits, and must mute nobody.
    """
    rest = match[0] if (match := _UNFINISHED.search(typed)) else ""
    keys = [
        _ANSI_ARROWS.get(key[1], "") if key[1] else key[0]
        for key in _KEY.finditer(typed.removesuffix(rest))
    ]
    return [key for key in keys if key and not key.startswith("\x1b")], rest


def is_in_front(stream: TextIO) -> bool:
    """A job in the background must leave the terminal to the shell."""
    if sys.platform == "win32":
        return True
    try:
        return os.tcgetpgrp(stream.fileno()) == os.getpgrp()
    except OSError:  # a terminal, but no shell's
        return True


class WindowsKeyboard:
    """The console gives single keys in any mode, so there is nothing to set or to put back."""

    def __init__(self, msvcrt: Any) -> None:
        self._msvcrt = msvcrt

    def take(self) -> None:
        pass

    def give_back(self) -> None:
        self.pressed()  # or the shell would get them

    def pressed(self) -> list[str]:
        keys = []
        while self._msvcrt.kbhit():
            key = self._next()
            # A letter may have a prefix's code, and then waiting for the rest would stop the music.
            if key in _WINDOWS_PREFIXES and self._msvcrt.kbhit():
                key = _WINDOWS_ARROWS.get(self._next(), "")
            keys += [key] if key else []
        return _unless_pasted(keys)

    def _next(self) -> str:
        return chr(self._msvcrt.getch()[0])  # `kbhit` does not see the second half of a `getwch`


if sys.platform == "win32":
    import msvcrt

    def open_keyboard(_: TextIO) -> WindowsKeyboard:
        return WindowsKeyboard(msvcrt)

else:
    import termios
    import tty

    class PosixKeyboard:
        """Ctrl-C and Ctrl-Z stay signals."""

        def __init__(self, stream: TextIO) -> None:
            self._file = stream.fileno()
            self._as_found: list[Any] | None = None
            self._rest = ""

        def take(self) -> None:
            with suppress(termios.error):
                self._as_found = termios.tcgetattr(self._file)
                tty.setcbreak(self._file, termios.TCSANOW)

        def give_back(self) -> None:
            as_found, self._as_found = self._as_found, None
            if as_found:
                with suppress(termios.error):  # the window has been closed
                    termios.tcflush(self._file, termios.TCIFLUSH)  # or the shell would get them
                    termios.tcsetattr(self._file, termios.TCSANOW, as_found)

        def pressed(self) -> list[str]:
            keys: list[str] = []
            if self._as_found and select.select([self._file], [], [], 0)[0]:
                with suppress(OSError):
                    typed = os.read(self._file, 4096).decode(errors="ignore")
                    keys, self._rest = ansi_keys(self._rest + typed)
            return _unless_pasted(keys)

    def open_keyboard(stream: TextIO) -> PosixKeyboard:
        return PosixKeyboard(stream)


def _unless_pasted(keys: list[str]) -> list[str]:
    return [] if len(keys) > _PASTE else keys
