"""The lead sheet as plain text: a chord chart for a music stand or a message."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from generators.music.score import Score
from midi_out.notation.bars import BARS_A_LINE, PrintedBar, PrintedPassage, passages
from midi_out.notation.guitar import fingerings, frets_text, with_shapes
from midi_out.notation.lyrics import SungLine, sung_lines
from midi_out.notation.short_sheet import has_same_words, with_first_times
from midi_out.notation.words import facts, notices, plain

COLUMNS = 80
_LABEL = len("Scale: ")


def chart_text(score: Score, short: bool = False) -> str:
    """Write the chart. A short one has no advice, and the chords of a repeated section once."""
    score = with_shapes(score)
    # Without its ===, a title such as "Game: Over" would make the chart look like a game record.
    lines = [f"=== {line} ===" for line in _wrapped(score.title, COLUMNS - len("===  ==="))]
    for line in (score.author and f"by {score.author}", ", ".join(facts(score)), *notices(score)):
        lines += _wrapped(line, COLUMNS)
    if score.capo and not short and any(section.advice for section in score.sections):
        lines.append("Scales name notes and chords as they sound, with no capo")
    shapes = [f"{chord}={frets_text(frets)}" for chord, frets in fingerings(score).items()]
    lines += _wrapped(" ".join(shapes), COLUMNS)
    for passage, first in with_first_times(score) if short else ((p, p) for p in passages(score)):
        is_again = first is not passage
        same = f", as {first.section.name}" if is_again and first.section else ""
        lines += ["", *_wrapped(_heading(passage) + same, COLUMNS)]
        lines += _wrapped(_remarks(score, passage), COLUMNS)
        lines += [] if is_again else _grid(passage)
        if not (is_again and has_same_words(passage, first)):
            lines += [row for line in sung_lines(score, passage) for row in _chords_over(line)]
        lines += [] if short else _advice(passage)
    return "\n".join(lines) + "\n"


def _chords_over(line: SungLine) -> Iterator[str]:
    """Rows of chords, each over a row of words."""
    chords = words = ""
    for piece in line:
        for index, text in enumerate(re.findall(r"\S+\s*|\s+", piece.text) or [""]):
            symbol = "" if index else piece.chord
            start = max(_width(words), len(chords) + bool(chords)) if symbol else _width(words)
            if words and start + max(_width(text), len(symbol)) > COLUMNS:
                yield from filter(None, (chords, *_wrapped(words, COLUMNS)))
                chords, words, start = "", "", 0
            if symbol:
                chords = chords.ljust(start) + symbol
                words += (" " if words[-1:] in ("", " ") else "-") * (start - _width(words))
            words += text
    rows = [words.rstrip()] if _width(words.rstrip()) <= COLUMNS else _wrapped(words, COLUMNS)
    yield from filter(None, (chords, *rows))


def _heading(passage: PrintedPassage) -> str:
    name = f"[{passage.section.name}] " if passage.section else ""
    return name + ", ".join(filter(None, (passage.extent, passage.turns)))


def _remarks(score: Score, passage: PrintedPassage) -> str:
    """A change of key, and what the band is asked to do."""
    start = passage.bars[0].ticks.start
    keys = [f"In {key}" for tick, key in score.key_changes if tick == start]
    return ". ".join([*keys, *(passage.section.directions if passage.section else ())])


def _grid(passage: PrintedPassage) -> list[str]:
    """Write a passage's chords between bar lines, four bars to a line, or as many as fit."""
    for most in (BARS_A_LINE, 2, 1):
        rows = [_row(bars, (COLUMNS - 1) // most) for bars in passage.lines(most)]
        if max(map(len, rows)) <= COLUMNS:
            return rows
    return [line for row in rows for line in _wrapped(row, COLUMNS)]


def _row(bars: Sequence[PrintedBar], width: int) -> str:
    cells = []
    for bar in bars:
        start = ("|:" if bar.starts_repeat else "|") + f" ({bar.meter})" * bar.changes_meter
        end = " :" if bar.ends_repeat else " "
        cells.append(f"{start} {_chords(bar)}".ljust(width - len(end)) + end)
    return "".join(cells) + "|"


def _chords(bar: PrintedBar) -> str:
    """Where chords share a bar, each further beat of one is a slash."""
    if len(bar.chords) == 1:
        return bar.chords[0].symbol
    return " ".join(" ".join(change.symbol for change in beat) or "/" for beat in bar.beats)


def _advice(passage: PrintedPassage) -> Iterator[str]:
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
