"""Counts, lists and commands, said the same way in every game."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from generators.music.typed_text import printable


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if abs(number) == 1 else f"{number} {noun}s"


def listed(items: Iterable[str]) -> str:
    """As in "Ana, Ben and Cy"."""
    words = list(items)
    comma = "; " if any("," in word for word in words) else ", "
    return " and ".join(filter(None, [comma.join(words[:-1]), *words[-1:]]))


def numbered(name: str) -> Iterator[str]:
    """Yield "Take", "Take 2", "Take 3" and so on."""
    yield name
    for number in count(2):
        yield f"{name} {number}"


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Number a name if it is taken, in capitals or not."""
    folded = {other.casefold() for other in taken}
    return next(each for each in numbered(name) if each.casefold() not in folded)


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
