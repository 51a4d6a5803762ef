"""Text as people really type and save it."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from generators.music.errors import CompanionError

_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")
_OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIECE = re.compile(r"[^\n]{1,2000}")
"""Accents are composed piece by piece, as a huge pile of them would take hours to sort."""


class NotUtf8Error(CompanionError):
    """Which other encoding a short file has cannot be told, and a wrong guess ruins its words."""


def decode(content: bytes, file: object) -> str:
    """Read a typed file's bytes as UTF-8, with any line ends. `file` names it in the refusal."""
    try:
        text = _INVISIBLE.sub("", content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise NotUtf8Error(
            f"{file}, line {line}: this is not UTF-8 text, so its letters could be misread. "
            'Open it, choose Save As, and pick UTF-8 (in Excel, "CSV UTF-8").'
        ) from None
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


def near_words(word: str, known: Iterable[str], alike: float = 0.75, most: int = 1) -> list[str]:
    """Find what a mistyped word may have meant, the likeliest first. `alike` is from 0 to 1.

    >>> near_words("chorsu", ["verse", "chorus"])
    ['chorus']
    """
    return get_close_matches(word, known, most, alike)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" if match[0].endswith("\n") else "\n" * len(match[0])
