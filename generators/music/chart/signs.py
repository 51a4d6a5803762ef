"""The signs of a chart, and where its bar lines fall when it has few or none."""

import re
from itertools import groupby
from typing import NamedTuple

LONGEST_CHART = 2000
"""In bars."""

TIMES = r"[(\[]?(?:[x×*] ?(\d{1,4})|(\d{1,4}) ?[x×])[)\]]?"
ENDING = r"\[([1-4])\.?|\(?([1-4])\.\)?"
"""A first or second ending."""
SECTION, NEW_LINE = "\f", "\n"
HOLDS = ("/", ".", "-", "–", "—", "\\")
SAME_BAR = ("%", "𝄎")
_SEPARATORS = (",", ";")
_DASHES = r"[-–—]|[-–—>→]*[>→]"
_METER = r"\(?(?:[2-9]|12)/[248]\)?"
_SIGN = rf"(?i)[:|]+\]?|{TIMES}|{ENDING}|{_DASHES}|[,;()\f\n/.\\%𝄎]|\({_METER}"


class ChartLine(NamedTuple):
    words: list[str]
    is_sung: bool = False
    """Its chords stood among lyrics."""


def is_sign(word: str) -> bool:
    """Say whether a word is anything but the name of a chord."""
    return bool(re.fullmatch(_SIGN, word))


def with_bar_lines(lines: list[ChartLine], beats: int, notices: list[str]) -> list[str]:
    """Join the lines into one run of words, with a bar line wherever a bar ends."""
    has_bar_lines = any("|" in word for line in lines for word in line.words)
    has_letters = any(re.match("[A-G]", word) for line in lines for word in line.words)
    found = []
    for line in lines:
        words = _without_meters(line.words, has_letters, beats, notices)
        if any("|" in word for word in words):
            words = [word for word in words if word != "," and word[-1] not in ">→"]
            found += [NEW_LINE if word == ";" else word for word in words]
        elif has_bar_lines and not line.is_sung and 1 < len(_shares(words)) < 3:
            notices.append(f"The line '{' '.join(words)}' has no |, and is read as one bar.")
            found += [word for word in words if word in HOLDS or not _is_separator(word)]
        else:
            found += _barred(words, beats, notices)
        found.append(NEW_LINE)
    return found


def _without_meters(
    words: list[str], has_letters: bool, beats: int, notices: list[str]
) -> list[str]:
    """Among numbers, 5/4 is a chord."""
    meters = [w for w in words if re.fullmatch(_METER, w) and (has_letters or w[0] == "(")]
    for meter in meters:
        if int(meter.strip("(").partition("/")[0]) not in (beats, 3 * beats):
            notices.append(f"'{meter}' is passed over, since a chart does not set the meter.")
    return [word for word in words if word not in meters]


def _shares(words: list[str]) -> list[str]:
    """The words that take time."""
    return [word for word in words if word in HOLDS + SAME_BAR or not is_sign(word)]


def _is_separator(word: str) -> bool:
    return word in _SEPARATORS or bool(re.fullmatch(_DASHES, word))


def _barred(words: list[str], beats: int, notices: list[str]) -> list[str]:
    """A line that has no bar lines."""
    runs = [len(list(run)) for is_hold, run in groupby(words, HOLDS.__contains__) if is_hold]
    if max(runs, default=0) > 1:
        return _by_the_beat(
            [w for w in words if w in HOLDS or not _is_separator(w)], beats, notices
        )
    groups = [list(run) for is_gap, run in groupby(words, _is_separator) if not is_gap]
    sizes = [len(_shares(group)) for group in groups]
    if len(groups) > 1 and min(sizes) < 3 and max(sizes) <= 4:
        if min(sizes) == 2 or max(sizes) > 2:
            longest = " ".join(groups[sizes.index(max(sizes))])
            notices.append(f"'{longest}' is read as one bar. For more, put | between the chords.")
        return [word for group in groups for word in (*group, "|")]
    if "/" in words:
        notices.append(
            "With no bar lines, '/' holds the chord before it for another bar. "
            "Put | between bars, and write a bass note with no spaces, like D/F#."
        )
    return [word for group in groups for each in group for word in (each, "|")]


def _by_the_beat(words: list[str], beats: int, notices: list[str]) -> list[str]:
    """As in "A - - - D - - -"."""
    shares = _shares(words)
    starts = [place for place, word in enumerate(shares) if word not in HOLDS]
    lengths = {end - start for start, end in zip(starts, [*starts[1:], len(shares)], strict=False)}
    if len(lengths) == 1 and 2 < min(lengths) < 8 and min(lengths) % beats:
        beats = min(lengths)  # one chord a bar, in another meter
    if len(shares) % beats:
        notices.append(f"Each chord and sign is read as a beat, in bars of {beats}.")
    found, count = [], 0
    for word in words:
        found.append(word)
        count += bool(_shares([word]))
        if _shares([word]) and count % beats == 0:
            found.append("|")
    return found
