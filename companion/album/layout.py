"""Plain text that fits the terminal, and pastes cleanly anywhere else."""

import shutil
import textwrap

WIDEST = 79
NARROWEST = 40


def wrapped(text: str, label: str = "", indent: int | None = None) -> str:
    """Lines after the first hang under the text, or at `indent`."""
    width = max(NARROWEST, min(WIDEST, shutil.get_terminal_size().columns - 1))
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
