"""The one console that every view prints on.

Strings are never read as markup, so a title such as "[bold]" stays text; style with `rich.text`.
NO_COLOR is obeyed, and where the output cannot encode a sign, an ASCII one stands in for it.
"""

from __future__ import annotations

import ctypes
import errno
import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from generators.music.errors import with_fields
from generators.music.typed_text import harmless

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

WIDTH = 79
"""Every view fits a terminal of 80 columns."""
_WIDEST_PROSE = 100

HALF_NOTE = "◐"
"""Few terminal fonts have the real sign, and a letter would be taken for a note's name."""

_ANSI_MODE = 0x0001 | 0x0004
"""ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING."""

_STAND_INS = dict(zip("♥♦♣♠─│●○♩♪♫║·→←↓−–—♭♯█░×…◐", "HDCS-|*oqee|.><v---b##.x~h", strict=True))
_STAND_INS |= dict(zip("↗↘▁▂▄▆", "/\\####", strict=True))
"""Each is one cell wide, like its sign, so that columns stay in line."""


def console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    out = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    out.on_broken_pipe = lambda: None  # type: ignore[method-assign]  # rich's own would exit
    return out


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because its reader has seen enough, as `head` soon has."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


@contextmanager
def even_if_unread() -> Iterator[None]:
    """Print inside this block, and the command goes on to save its files if the reader has left."""
    try:
        yield
    except OSError as error:
        if not is_closed_pipe(error):
            raise


def show(view: RenderableType) -> None:
    """Print a view, wrapped to the terminal."""
    from rich.segment import Segment, Segments

    out = console()
    segments = (Segment(legible(s.text, out.encoding), s.style) for s in out.render(view))
    with even_if_unread():
        out.print(Segments(segments), end="")


def height() -> int:
    """The rows that can be seen at once. A pipe or a file has no end of them."""
    return shutil.get_terminal_size().lines if sys.stdout.isatty() else sys.maxsize


def wipe() -> None:
    """Clear the screen and the lines above it, so that scrolling back shows no secret."""
    out = console()
    if not out.is_terminal or out.is_dumb_terminal:
        return
    if out.legacy_windows and not _obeys_ansi():
        os.system("cls")  # there, rich's own clear() only moves the cursor
    else:
        print("\x1b[2J\x1b[H\x1b[3J", end="", flush=True)


def _obeys_ansi() -> bool:
    """Turn on escape codes in the classic Windows console, which has them from Windows 10."""
    if sys.platform != "win32":
        return False
    import msvcrt

    kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
    screen = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
    is_console = kernel.GetConsoleMode(screen, ctypes.byref(mode))
    return bool(is_console and kernel.SetConsoleMode(screen, mode.value | _ANSI_MODE))


def heading(title: str, progress: str) -> Text:
    """A game's first line: its title, and at the right margin how far it has come."""
    from rich.text import Text

    row = Text.assemble((title, "bold"))
    return row + Text(" " * max(2, WIDTH - row.cell_len - len(progress)) + progress)


def say(*lines: str) -> None:
    """Print each line as it is, unwrapped, so that a path or a command in it can be copied."""
    with even_if_unread():
        for line in lines:
            print(legible(line, sys.stdout.encoding), flush=True)


def say_wrapped(*lines: str) -> None:
    """Print each line of prose, broken between its words."""
    width = min(shutil.get_terminal_size().columns, _WIDEST_PROSE)
    for line in lines:
        say(*textwrap.wrap(line, width, subsequent_indent="    ", break_on_hyphens=False))


def warn(*lines: str) -> None:
    """Print each line on standard error."""
    with even_if_unread():
        for line in lines:
            print(legible(line, sys.stderr.encoding), file=sys.stderr, flush=True)


def with_flags(message: str) -> str:
    """The message with each ‹field› as its flag, which is just as wide."""
    return with_fields(message, "--{}".format)


def legible(text: str, encoding: str | None) -> str:
    """The text with its fields as flags, and a stand-in for each sign that the encoding lacks."""
    text, encoding = with_flags(harmless(text)), encoding or "utf-8"
    return "".join(c if c.encode(encoding, "ignore") else _STAND_INS.get(c, "?") for c in text)
