"""The whole terminal while a jam lasts. It is given back as it was found."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TextIO

from companion.terminal.jam.keyboard import is_in_front, open_keyboard
from companion.terminal.jam.rows import Row, ansi
from companion.terminal.printer import Printer

_ENTER = "\x1b[?1049h\x1b[?25l"  # the other screen, and no cursor
_LEAVE = "\x1b[0m\x1b[?25h\x1b[?1049l"
_CLEAR = "\x1b[2J"
_USUAL_SIZE = (80, 24)
_UNDERSTANDS_ANSI = 0x0004  # ENABLE_VIRTUAL_TERMINAL_PROCESSING


def can_draw(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class StandScreen:
    def __init__(self, stream: TextIO, keys_from: TextIO | None) -> None:
        self._stream = stream
        self._printer = Printer(stream)
        self._keyboard = open_keyboard(keys_from) if keys_from else None
        self._has_colour = not os.environ.get("NO_COLOR")
        self._is_taken = False
        self._size: tuple[int, int] | None = None
        self._shown: Sequence[Row] = ()
        self._put_mode_back = _allow_ansi(stream)

    def pressed(self) -> list[str]:
        return self._keyboard.pressed() if self._keyboard else []

    def draw(self, view: Callable[[int, int], Sequence[Row]]) -> None:
        """Write the rows that have changed. `view` is given the columns and the lines."""
        if not self._printer.is_ready() or not (self._is_taken or self._take()):
            return
        size, text = self._measure(), ""
        if size != self._size:
            self._size, self._shown, text = size, [()] * size[1], _CLEAR
        # The last column stays free, or some terminals would wrap.
        rows = [*view(size[0] - 1, size[1]), *[()] * size[1]][: size[1]]
        for number, (row, shown) in enumerate(zip(rows, self._shown, strict=True), 1):
            if row != shown:
                text += f"\x1b[{number}H{ansi(row, size[0] - 1, self._has_colour)}\x1b[K"
        self._shown = rows
        if text:
            self._printer.write(text)

    @contextmanager
    def given_back(self) -> Iterator[None]:
        """For Ctrl-Z. The next drawing takes it again, once the program is in front."""
        self._give_back()
        self._printer.flush()
        yield

    def close(self) -> None:
        self._give_back()
        self._printer.close()
        self._put_mode_back()

    def _take(self) -> bool:
        if is_in_front(self._stream):
            self._is_taken, self._size = True, None
            if self._keyboard:
                self._keyboard.take()
            self._printer.write(_ENTER)
        return self._is_taken

    def _give_back(self) -> None:
        if self._is_taken:
            self._is_taken = False
            if self._keyboard:
                self._keyboard.give_back()
            self._printer.write(_LEAVE)

    def _measure(self) -> tuple[int, int]:
        with suppress(OSError):
            columns, lines = os.get_terminal_size(self._stream.fileno())
            if columns and lines:
                return columns, lines
        return _USUAL_SIZE


def _allow_ansi(stream: TextIO) -> Callable[[], object]:
    """Windows' older console has to be told. Gives what puts it back."""
    if sys.platform == "win32":
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            kernel.SetConsoleMode(handle, mode.value | _UNDERSTANDS_ANSI)
            return lambda: kernel.SetConsoleMode(handle, mode.value)
    return lambda: None
