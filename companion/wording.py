"""Counts, lists and commands, said the same way in every game."""

import re
from collections.abc import Iterable
from pathlib import Path

from generators.music.typed_text import printable


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if abs(number) == 1 else f"{number} {noun}s"


def listed(items: Iterable[str]) -> str:
    """As in "Ana, Ben and Cy"."""
    words = list(items)
    comma = "; " if any("," in word for word in words) else ", "
    return " and ".join(filter(None, [comma.join(words[:-1]), *words[-1:]]))


def command(name: str, path: Path) -> str:
    """For a message, ready to be copied."""
    return f"companion {name} {as_typed(path)}"


def as_typed(argument: str | Path) -> str:
    """In double quotes where needed, since every shell takes those, unless they would not hold."""
    text = printable(str(argument))
    if re.fullmatch(r"[\w./\\:-]+", text):
        return text
    if re.search('["$`]', text) and "'" not in text:
        return f"'{text}'"
    return '"' + text.replace('"', r"\"") + '"'
