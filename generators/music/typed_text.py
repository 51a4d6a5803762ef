"""Text as people really type and save it."""

import codecs
import re
import unicodedata
from collections.abc import Iterable

_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")
_OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIECE = re.compile(r"[^\n]{1,2000}")
"""Accents are composed piece by piece, as a huge pile of them would take hours to sort."""


def decode(content: bytes) -> str:
    """Read UTF-8, UTF-16 (with or without its mark) or Windows-1252, with any line ends."""
    text = _INVISIBLE.sub("", _characters(content))
    text = re.sub("\r+\n?|[\x85\u2028\u2029]", _line_ends, text)
    if unicodedata.is_normalized("NFC", text):
        return text
    return _PIECE.sub(lambda piece: unicodedata.normalize("NFC", piece[0]), text)


def single_spaced(text: str) -> str:
    """Any run of any kind of space as one plain space, and none at the ends."""
    return " ".join(_INVISIBLE.sub("", text).split())


def printable(text: str) -> str:
    """A name with nothing in it that a terminal would obey instead of showing."""
    return harmless(single_spaced(text))


def harmless(text: str) -> str:
    """Lines of text without control characters, or the marks that turn later text back to front."""
    return _OBEYED.sub("", text)


def clock_time(seconds: float) -> str:
    """Spell seconds, to the nearest, as a player shows them: 3:07."""
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def near_words(word: str, known: Iterable[str], alike: float = 0.75, most: int = 1) -> list[str]:
    """Find what a mistyped word may have meant, the likeliest first. `alike` is from 0 to 1.

    >>> near_words("chorsu", ["verse", "chorus"])
    ['chorus']
    """
    from difflib import get_close_matches  # only mistakes need it

    return get_close_matches(word, known, most, alike)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" if match[0].endswith("\n") else "\n" * len(match[0])


def _characters(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return content.decode("utf-32", "replace")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    even, odd = content[0::2].count(0), content[1::2].count(0)
    if max(even, odd) > len(content) / 8:
        return content.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
    # Line by line, since two editors may have written one file.
    return "".join(_line(line) for line in content.splitlines(keepends=True))


def _line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
