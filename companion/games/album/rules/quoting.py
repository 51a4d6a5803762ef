"""The words of a line in the record: bare where they can be, and else quoted as in JSON."""

import json
import re
import unicodedata

from generators.music.errors import CompanionError
from generators.music.typed_text import printable

_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|\S+')


def tidy(text: str) -> str:
    """Return a name, a title or a note just as it will read back from a file."""
    return unicodedata.normalize("NFC", printable(text))


def quoted(text: str) -> str:
    """Quote text so that even two spaces or a Mac's accents come back exactly."""
    if tidy(text) == text:
        return json.dumps(text, ensure_ascii=False)
    return json.dumps(text).replace(" ", r"\u0020").replace("\x7f", r"\u007f")


def word(text: str) -> str:
    """Write text bare if it is one plain word, and else quoted."""
    return text if re.fullmatch(r"[\w.-]+", text) else quoted(text)


def split(line: str) -> list[str]:
    """Split a line into its words, and unquote them."""
    if '"' not in line:
        return line.split()
    try:
        return [json.loads(w) if w[0] == '"' else w for w in _WORD.findall(line)]
    except ValueError:
        raise CompanionError("a quotation on this line is not closed.") from None


def pairs(words: list[str]) -> list[tuple[str, str]]:
    """Read `key Am tempo 96`."""
    if len(words) % 2:
        raise CompanionError("the last word on this line has no value after it.")
    return list(zip(map(str.lower, words[::2]), words[1::2], strict=True))
