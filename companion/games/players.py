"""The names after --players, or in a record's `players:` header."""

import re
from unicodedata import normalize

from generators.music.errors import CompanionError
from generators.music.typed_text import printable


def read_names(text: str, seats: range) -> list[str]:
    """In seat order. Quotes may stand round each name, or round them all."""
    parts = [normalize("NFC", printable(part)) for part in re.split("[,;，、]", text)]
    names = [name for part in parts if (name := _unquoted(part))]
    if len(names) not in seats:
        raise CompanionError(
            f"The game is for {seats[0]} to {seats[-1]} players, and this names {len(names)}. "
            'Put commas between them, as in "Ana,Ben".'
        )
    return names


def _unquoted(name: str) -> str:
    """Jo "Sticks" keeps her own."""
    return name if re.search(r" [\"'“‘]\w", name) else name.strip("\"'“”‘’ ")
