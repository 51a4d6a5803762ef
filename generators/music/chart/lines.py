"""The chords and signs in a chart's text, without its titles, section names and lyrics."""

import re
from contextlib import suppress
from typing import NamedTuple

from generators.music.chart.names import is_chord
from generators.music.chart.signs import LONGEST_CHART, SECTION, TIMES, ChartLine, is_sign
from generators.music.errors import CompanionError
from generators.music.pitch import Key, plain_accidentals

_LONGEST_TEXT = 1 << 16
_BAR_LINES = str.maketrans({"𝄆": "|:", "𝄇": ":|", **dict.fromkeys("│｜¦‖║𝄀𝄁𝄂", "|")})
_PARTS = (
    r"(?:pre|post)?[ -]?(?:chorus|verse)|intro(?:duction)?|outro|bridge|refrain|solo|trade|tag"
    r"|break(?:down)?|inter(?:lude)?|instrumental|end(?:ing)?|vamp|hook|riff|turn ?around|middle"
)
_LABEL = re.compile(
    rf"(?i)^(?P<bar>\|+:? ?)?(?:[\[(<*]+(?:{_PARTS})\b[^\])>*|]{{0,30}}[\])>*]+:?"
    r"|\[(?:part |section )[^\]]{1,20}\]"
    rf"|(?:{_PARTS})(?: ?\d{{1,2}}(?= ?(?:$|[:(x]|[A-G|\[])))?(?![\w'])(?: ?:(?!\|))?"
    r"|[a-z]\d?\)(?= \S)|[a-z][\w' -]{0,30}:(?![|:])(?<! :))"
)
_LATER_LABEL = re.compile(
    rf"(?i)[ ;,](?=\[(?:{_PARTS})\b|(?:{_PARTS})(?: \d)?:)(?<!pre )(?<!post )"
)
_FACT = re.compile(
    r"(?i)^\{? ?((?:original |db)?key(?:sig)?|capo|tempo|bpm|time(?:sig)?|meter|title|artist|author"
    r"|composedby|tuning|bars|scale|idea|lyric|ccli|copyright|book|notes?|flow)"
    r"(?: ?[:=] ?| (?=\d))(.*)"
)
_OUR_HEADING = re.compile(r"\[[^\]]+\] bars? \d")
"""In a chart that we exported."""
_TABLATURE = re.compile(r"[A-Ga-g]?[#b]? ?[|:]?(?=.*-{4})(?=.*(?:-{8}|-\d))[-\d|/\\hpbrsxX~() ]+$")
_BRACKET = re.compile(r"\[+([^\[\]]*)\]")
_TOKEN = re.compile(
    rf"(?i):\|+:|\|+:|:\|+\]?|\|+\]?|(?<![^\s|)]){TIMES}(?![^\s|,;])|[,;]|(?:[^\s|:,;]|:(?!\|))+"
)
_ALTERATION = re.compile(
    r"\(?(?:[b#](?:5|9|11|13)[,/]?)+\)?|\(?(?i:add|sus|maj|min|dim|aug|alt|no\d).*"
)
_DASH = re.compile(r"(?<=[^\s(-])[-–—>→]+(?=[a-g]m?(?!\S)|[A-H](?!(?i:dd|ug|lt|im))|[b#]?[IViv])")


class ChartLines(NamedTuple):
    lines: list[ChartLine]
    key: Key | None
    """The one that the chart names itself."""


def chart_lines(text: str, notices: list[str]) -> ChartLines:
    """Cut a chart into lines of words. A section's start is a line of its own."""
    if len(text) > _LONGEST_TEXT:
        raise CompanionError(
            f"This is too long for a chart, which has at most {LONGEST_CHART} bars. Shorten it."
        )
    text = plain_accidentals(text).translate(_BAR_LINES).strip().strip("\"'“”‘’")
    text = "\n".join(row for row in text.splitlines() if not _is_comment(row))
    rows = [row.strip() for row in _LATER_LABEL.sub("\n", text).splitlines()]
    if text.startswith("=== ") and any(map(_OUR_HEADING.match, rows)):
        # The chords over its words only repeat its bars.
        rows = [row for row in rows if row.startswith("|")]
    # Among bar lines, [A] alone on a line is a rehearsal mark.
    has_brackets = any(_has_chords(row) for row in rows if "|" not in text or len(row) > 4)
    lines, key, lyrics = [], None, []
    for row in rows:
        if fact := _FACT.match(row):
            key = key or _key(fact)
            continue
        label, row = _without_label(row, has_brackets, len(rows) == 1)
        lines += [ChartLine([SECTION])] * label
        if has_brackets and _BRACKET.search(row):
            lines.append(_bracketed(row, notices))
        elif not row.strip(". …"):
            continue
        elif len(rows) > 1 and _is_lyric(row, has_brackets):
            lyrics.append(row)
        else:
            lines.append(ChartLine(_words(row, notices)))
    if any(line.is_sung for line in lines):
        notices.append("The words do not tell how long a chord lasts, so each is read as a bar.")
    elif lyrics:
        more = f" and {len(lyrics) - 1} more" if len(lyrics) > 1 else ""
        notices.append(f"The line '{lyrics[0][:40]}'{more} is read as words, not as chords.")
    return ChartLines(lines, key)


def _is_comment(row: str) -> bool:
    """As in ChordPro. A chart in numerals may start with a sharp too: #iv° | V."""
    first = re.match(r"\s*(#[^\s|,;]*)", row)
    return first is not None and (
        not is_chord(first[1]) or _has_chords(row) or _is_lyric(row, False)
    )


def _key(fact: re.Match[str]) -> Key | None:
    with suppress(CompanionError):
        return Key.parse(fact[2].strip("[]{} ")) if "key" in fact[1].lower() else None
    return None


def _without_label(row: str, has_brackets: bool, is_alone: bool) -> tuple[bool, str]:
    """Whether a section starts here, and the rest of the line."""
    if row.startswith(("{", "===")) or _TABLATURE.match(row):
        return row.startswith("{"), ""
    if re.fullmatch(r"\[[^\[\]|]*\]", row) and not (has_brackets and _has_chords(row)):
        return (False, row) if re.fullmatch(TIMES, row) else (True, "")
    if (label := _LABEL.match(row)) and not _is_played(
        label[0], is_alone and label.end() == len(row)
    ):
        return True, ((label["bar"] or "") + row[label.end() :]).strip()
    return not row, row


def _is_played(label: str, is_all: bool) -> bool:
    """Of chords before a colon, only a letter that heads other chords is a section's name."""
    words = [word for word in _words(label.rstrip(":"), []) if not is_sign(word)]
    is_letter = bool(re.fullmatch(r"[|: ]*[A-Ha-h][1-4]?[:)]", label))
    return all(map(is_chord, words)) and (is_all or not is_letter)


def _has_chords(row: str) -> bool:
    return any(is_chord(word) for inside in _BRACKET.findall(row) for word in inside.split()[:2])


def _is_lyric(row: str, has_brackets: bool) -> bool:
    """A line of a longer text with more words than chords, and none that is a mistyped chord."""
    words = [word for word in _words(row, []) if not is_sign(word)]
    others = [word for word in words if not is_chord(word)]
    if not others or ("|" in row and len(others) * 2 <= len(words)):
        return False
    is_mistyped = all(re.match(r"[A-G][#b]?(?:\S*[\d#/]|maj|sus|$)", word) for word in others)
    return has_brackets or (not is_mistyped and (len(others) * 2 >= len(words) or "a" in words))


def _bracketed(row: str, notices: list[str]) -> ChartLine:
    """A line of ChordPro: [Am]Leave the [F]light."""
    insides = [re.sub(r"(?<=\w) ?/ ?(?=[A-G])", "/", each) for each in _BRACKET.findall(row)]
    if re.search(r"[^\W\dxX]", _BRACKET.sub("", row)):
        chords = " ".join(each for each in insides if not each.startswith("*"))
        words = [word for word in _words(chords, notices) if word != ","]
        strays = [word for word in words if not (is_sign(word) or is_chord(word))]
        notices += [
            f"[{word[:40]}] among the words is no chord, so it is left out." for word in strays
        ]
        return ChartLine([word for word in words if word not in strays], is_sung=True)
    remaining = iter(insides)
    bare = _BRACKET.sub(lambda _: f" {next(remaining)} ", row)
    return ChartLine(_words(bare.strip("[]"), notices))


def _words(row: str, notices: list[str]) -> list[str]:
    row = re.sub(r"(?i)(?<=[^\s(|])(?=\((?:[x×] ?\d+|\d+ ?[x×])\))|(?<=\))(?=[x×]\d)", " ", row)
    row = re.sub(r"(?<=[^\s|(,;])\([^()|A-G]*\)", lambda m: re.sub(" *[, ] *", "/", m[0]), row)
    row = re.sub(r"(?<![|:])\|(\s+)(?=\|(?![|:\]]))", lambda m: _empty_bar(m, notices), row)
    row = _DASH.sub(" ", row)
    words: list[str] = []
    for token in _TOKEN.finditer(row):
        if words and _is_part_of(token[0], words[-1]):
            joined = words[-1] + token[0]
            if is_chord(token[0]):
                notices.append(f"'{words[-1]} {token[0]}' is read as one chord, {joined}.")
            words[-1] = joined
        else:
            words += _split(token[0], notices)
    return words


def _empty_bar(match: re.Match[str], notices: list[str]) -> str:
    if not match.string[: match.start()].strip("|:,; "):
        return match[0]
    if match[1] == " ":
        notices.append("'| |' is read as a bar that holds the chord before it.")
    return "| / "


def _is_part_of(word: str, before: str) -> bool:
    """As b5 is of "Bm7 b5", but not of "A5 b5"."""
    could_be = before[0] in "ABCDEFGH" and before[-1] != "5"
    if is_chord(word):
        could_be = could_be and before[-1] in "79"
    return could_be and bool(_ALTERATION.fullmatch(word)) and is_chord(before + word)


def _split(word: str, notices: list[str]) -> list[str]:
    """Part a word from the signs that cling to it: (Am, F), E///, 1-4-5 and Am/F/C."""
    if is_sign(word):
        return [word]
    if word != (bare := word.strip(":")):
        return _split(bare, notices)
    if word.startswith("("):
        return ["(", *_split(word[1:], notices)] if len(word) < 100 else [word]
    if word.endswith(")") and word.count(")") > word.count("("):
        return [*_split(word[:-1], notices), ")"] if len(word) < 100 else [word]
    if re.fullmatch(r"[b#]?[1-7]m?(?:[-–—][b#]?[1-7]m?){2,}", word):
        return re.split("[-–—]", word)
    if held := re.fullmatch(r"(.{0,40}?)(/+|\.{2,}|[-–—]{2,})", word):
        return [*(_split(held[1], notices) if held[1] else []), *"/" * len(held[2])]
    parts = word.split("/")
    if len(parts) > 1 and not is_chord(word) and all(re.match("[A-G]", part) for part in parts):
        notices.append(f"'{word[:40]}' is read as one chord after another.")
        return parts
    return [word.rstrip(".*")] if is_chord(word.rstrip(".*")) else [word]
