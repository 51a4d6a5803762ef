"""The numbers in a line of English words, spelled as they are sung."""

import re

from generators.songwriting.pronunciation import bare, is_english

_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_LARGE = {1_000_000: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_NUMBER = re.compile(
    r"(?<![^\s\"“(/-])['‘’]?([$£€]?)([0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?::([0-9]{2}))?"
    r"(st|nd|rd|th|['’]?s|%| (?:thousand|[mb]illion))?(?:(/)(?=[0-9])|(?![\w~%]|[.,:][0-9]))"
)
"""A currency, digits, a time's minutes, an ending, and the stroke of 24/7."""


def spelled_out(line: str) -> str:
    """Spell a line's numbers, if it is in English.

    >>> spelled_out("21 in 1999, the 2nd time")
    'twenty-one in nineteen ninety-nine, the second time'
    """
    if not _NUMBER.search(line):
        return line
    words = re.findall(r"[^\W\d_][\w'’]*", _NUMBER.sub(" ", line).replace("_", " "))
    return _NUMBER.sub(_sung, line) if is_english([bare(word) for word in words]) else line


def _sung(found: re.Match[str]) -> str:
    currency, digits, minutes, ending, stroke = found.groups("")
    is_year = not currency and re.fullmatch("1[1-9][0-9]{2}|20[1-9][0-9]", digits)
    if digits.startswith("0"):
        words = _in_turn(digits) if len(digits) > 1 else _SMALL[0]
    elif is_year:
        words = f"{_cardinal(int(digits[:2]))} {_pair(digits[2:], 'hundred')}"
    else:
        words = _cardinal(int(digits.replace(",", "")))
    if minutes:
        words += " " + _pair(minutes, "o'clock")
    if ending.endswith("s"):
        words = re.sub("(?<=x)$|y$", lambda end: "ie" if end[0] else "e", words) + "s"
    elif ending in ("st", "nd", "rd", "th"):
        words = re.sub(r"\w+$", lambda last: _ordinal(last[0]), words)
    else:
        words += ending.replace("%", " percent")
    if currency:
        is_singular = words == "one" or re.search(r"(?i)\ban? $", found.string[: found.start()])
        words += f" {_CURRENCIES[currency]}{'' if is_singular else 's'}"
    if re.match(r"-[^\W\d_]", found.string[found.end() :]):
        # Its hyphens are doubled, or twenty-something would be one word of two syllables.
        return words.replace("-", "--") + "-"
    return f"{words} " if stroke else words


def _cardinal(number: int) -> str:
    for size, name in _LARGE.items():
        if number >= size:
            head = f"{_cardinal(number // size)} {name}"
            return f"{head} {_cardinal(number % size)}" if number % size else head
    if number < len(_SMALL):
        return _SMALL[number]
    tens = _TENS[number // 10 - 2]
    return f"{tens}-{_SMALL[number % 10]}" if number % 10 else tens


def _ordinal(word: str) -> str:
    return _ORDINALS.get(word) or re.sub("y$", "ie", word) + "th"


def _pair(digits: str, for_zeros: str) -> str:
    """Spell the last two digits of a year or a time."""
    if digits == "00":
        return for_zeros
    return _in_turn(digits) if digits.startswith("0") else _cardinal(int(digits))


def _in_turn(digits: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in digits.replace(",", "")).replace("zero", "oh")
