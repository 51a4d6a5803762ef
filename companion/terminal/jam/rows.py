"""Rows of styled text. Rich lays out a screen in several milliseconds, which a note cannot wait."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size


class Ink(Enum):
    """The terminal's codes: with colour, and without."""

    PLAIN = "", ""
    FAINT = "2", "2"
    STRONG = "1", "1"
    HERE = "1;7", "1;7"
    CHORD = "1;36", "1"
    YOURS = "32", ""
    CUE = "1;7;32", "1;7"
    NEWS = "33", ""
    ALARM = "1;31", "1"


class Run(NamedTuple):
    text: str
    ink: Ink = Ink.PLAIN


Row = Sequence[Run]


def width_of(row: Iterable[Run]) -> int:
    return sum(cell_len(run.text) for run in row)


def fitted(text: str, width: int) -> str:
    """Padded, or cut with an ellipsis."""
    if cell_len(text) <= width or width < 1:
        return set_cell_size(text, max(width, 0))
    return set_cell_size(text, width - 1) + "…"


def spread(left: Run, right: Row, width: int) -> Row:
    """The left gives way where there is no room for both."""
    return (Run(fitted(left.text, width - width_of(right) - 1) + " ", left.ink), *right)


def flowed(items: Iterable[Run], width: int, gap: str = " ") -> list[list[Run]]:
    """As many to a row as fit."""
    rows: list[list[Run]] = []
    room = 0
    for item in items:
        size = cell_len(item.text)
        if rows and size + len(gap) <= room:
            rows[-1] += [Run(gap), item]
            room -= size + len(gap)
        else:
            rows.append([item])
            room = width - size
    return rows


def ansi(row: Row, width: int, has_colour: bool) -> str:
    text = ""
    for run in row:
        size = cell_len(run.text)
        shown = run.text if size <= width else fitted(run.text, width)
        code = run.ink.value[not has_colour]
        text += f"\x1b[{code}m{shown}\x1b[0m" if code else shown
        width -= size
    return text
