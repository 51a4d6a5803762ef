"""Plain text that fits the terminal, and pastes cleanly anywhere else."""

import re
import shutil
import textwrap
from itertools import zip_longest

from companion import terminal

NARROWEST = 40
_ROWS_ROUND_A_LIST = 8
"""A heading, what has just happened, the question and its prompt."""


def wrapped(text: str, label: str = "", indent: int | None = None) -> str:
    """Lines after the first hang under the text, or at `indent`."""
    width = _width()
    if len(label) + len(text) <= width:
        return label + text
    return textwrap.fill(
        text,
        width,
        initial_indent=label,
        subsequent_indent=" " * (len(label) if indent is None else indent),
        break_long_words=False,
        break_on_hyphens=False,
    )


def on_one_screen(lines: list[str], rows_below: int = 0) -> list[str]:
    """In two columns, with any long line cut, where a list would not fit the terminal."""
    if len(lines) + rows_below + _ROWS_ROUND_A_LIST <= terminal.height():
        return lines
    half, middle = (_width() + 1) // 2, (len(lines) + 1) // 2
    cells = [_cell(line, half - 1) for line in lines]
    pairs = zip_longest(cells[:middle], cells[middle:], fillvalue="")
    return [f"{left} {right}".rstrip() for left, right in pairs]


def _cell(line: str, width: int) -> str:
    from rich.text import Text

    cell = Text(re.sub(r"\n *", " ", line))
    cell.truncate(width, overflow="ellipsis", pad=True)
    return cell.plain


def _width() -> int:
    return max(NARROWEST, min(terminal.WIDTH, shutil.get_terminal_size().columns - 1))
