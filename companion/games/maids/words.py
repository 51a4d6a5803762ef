"""The words of a typed line, whatever case and punctuation it has."""

import re

_FRACTIONS = str.maketrans({"¾": "3/4", "⁄": "/", "／": "/", "：": ":", "\ufe0f": None})


def words_of(text: str) -> list[str]:
    joined = re.sub(r" ?/ ?", "/", text.translate(_FRACTIONS)).casefold()
    return [word for found in re.findall(r"[^\s,;:+|]+", joined) if (word := found.rstrip("."))]
