"""The lead sheet as plain text: a chord chart for a music stand or a message."""

import unicodedata
from collections.abc import Iterator, Sequence

from generators.music.score import Score
from midi_out.notation.bars import BARS_A_LINE, Bar, Passage, passages
from midi_out.notation.words import facts, pitch_notice, plain

COLUMNS = 80
_LABEL = len("Scale: ")


def chart_text(score: Score) -> str:
    # Without its ===, a title such as "Game: Over" would make the chart look like a game record.
    lines = [f"=== {line} ===" for line in _wrapped(score.title, COLUMNS - len("===  ==="))]
    lines += _wrapped(", ".join(facts(score)), COLUMNS)
    lines += _wrapped(pitch_notice(score), COLUMNS)
    for passage in passages(score):
        lines += ["", *_wrapped(_heading(passage), COLUMNS), *_grid(passage), *_advice(passage)]
    return "\n".join(lines) + "\n"


def _heading(passage: Passage) -> str:
    name = f"[{passage.section.name}] " if passage.section else ""
    return name + ", ".join(filter(None, (passage.extent, passage.turns)))


def _grid(passage: Passage) -> list[str]:
    """Four bars to a line, or as many as fit."""
    for most in (BARS_A_LINE, 2, 1):
        rows = [_row(bars, (COLUMNS - 1) // most) for bars in passage.lines(most)]
        if max(map(len, rows)) <= COLUMNS:
            return rows
    return [line for row in rows for line in _wrapped(row, COLUMNS)]


def _row(bars: Sequence[Bar], width: int) -> str:
    cells = []
    for bar in bars:
        start = ("|:" if bar.starts_repeat else "|") + f" ({bar.meter})" * bar.changes_meter
        end = " :" if bar.ends_repeat else " "
        cells.append(f"{start} {_chords(bar)}".ljust(width - len(end)) + end)
    return "".join(cells) + "|"


def _chords(bar: Bar) -> str:
    """Where chords share a bar, each further beat of one is a slash."""
    if len(bar.chords) == 1:
        return bar.chords[0].symbol
    return " ".join(" ".join(change.symbol for change in beat) or "/" for beat in bar.beats)


def _advice(passage: Passage) -> Iterator[str]:
    if not (passage.section and (advice := passage.section.advice)):
        return
    for label, text in (("Scale:", advice.scale), ("Idea:", advice.idea), ("Lyric:", advice.lyric)):
        for index, line in enumerate(_wrapped(text, COLUMNS - _LABEL)):
            yield ("" if index else label).ljust(_LABEL) + line


def _wrapped(text: str, columns: int) -> list[str]:
    """Broken at spaces where it can be. A Chinese or Japanese character takes two columns."""
    lines, line = [], ""
    for character in plain(text):
        line += character
        if character != " " and _width(line) > columns:
            full, space, rest = line.rpartition(" ")
            lines.append(full if space else line[:-1])
            line = rest if space else character
    return [*lines, line] if line else lines


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )
