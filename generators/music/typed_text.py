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
_LATEST_START_SECONDS = 3600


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


def clock_time(seconds: float) -> str:
    """Spell seconds, to the nearest, as a player shows them: 3:07."""
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def exact_time(seconds: float) -> str:
    """Spell seconds to the thousandth, as they may be typed.

    >>> exact_time(62.5), exact_time(-1.25), exact_time(60)
    ('1:02.5', '-0:01.25', '1:00')
    """
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    sign = "-" if round(seconds, 3) < 0 else ""
    return f"{sign}{minutes:.0f}:{rest:06.3f}".rstrip("0").rstrip(".")


def read_seconds(text: str) -> float | None:
    """Read a time such as 0:07.3, 7.3 or -1.5, as seconds. None if it is no time."""
    typed = "".join(text.lower().translate(str.maketrans("：,−", ":.-")).split())
    match = re.fullmatch(
        r"([-+]?)(?:(\d{1,3}):(?=[0-5]?\d(?!\d)))?(\d{1,4}(?:\.\d{0,9})?|\.\d{1,9})s?", typed
    )
    if not match:
        return None
    seconds = 60 * int(match[2] or 0) + float(match[3])
    return -seconds if match[1] == "-" else seconds


def parse_start(text: str) -> float:
    """Read a time in a recording, such as 0:07.3 or 7.3, as seconds."""
    seconds = read_seconds(text)
    has_sign = text.lstrip().startswith(("+", "-", "−"))
    if seconds is None or has_sign or seconds > _LATEST_START_SECONDS:
        raise CompanionError(
            f"'{text}' is not a time in the recording. Write where bar 1 starts, like 0:07.3."
        )
    return seconds


def near_words(word: str, known: Iterable[str], alike: float = 0.75, most: int = 1) -> list[str]:
    """Find what a mistyped word may have meant, the likeliest first. `alike` is from 0 to 1.

    >>> near_words("chorsu", ["verse", "chorus"])
    ['chorus']
    """
    return get_close_matches(word, known, most, alike)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" if match[0].endswith("\n") else "\n" * len(match[0])
