"""The names after --players, or in a record's `players:` header."""

import re
from unicodedata import combining, normalize

from generators.music.errors import CompanionError
from generators.music.typed_text import printable

_STRUCK_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
"""Unicode does not take these apart into a letter and an accent."""


def read_names(text: str, seats: range) -> list[str]:
    """Read the players' names in seat order. Quotes may stand round each, or round all."""
    parts = [normalize("NFC", printable(part)) for part in re.split("[,;，、]", text)]
    names = [name for part in parts if (name := _unquoted(part))]
    if len(names) not in seats:
        raise CompanionError(
            f"The game is for {seats[0]} to {seats[-1]} players, and this names {len(names)}. "
            'Put commas between them, as in "Ana,Ben".'
        )
    return names


def unaccented(name: str) -> str:
    """Return a name as it is typed in a hurry, in lower case and without accents: zoe for Zoë."""
    letters = normalize("NFKD", name.casefold()).translate(_STRUCK_LETTERS)
    return "".join(letter for letter in letters if not combining(letter))


def _unquoted(name: str) -> str:
    """Jo "Sticks" keeps her own."""
    return name if re.search(r" [\"'“‘]\w", name) else name.strip("\"'“”‘’ ")
