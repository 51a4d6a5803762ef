"""Each section's chords with their numerals and guide tones, and what to play and sing there."""

import html
import re
from collections.abc import Mapping
from itertools import groupby, repeat, starmap, zip_longest

from companion.pages.shell import escape, isolated
from generators.music.chords import ChordChange
from generators.music.score import Advice, Score
from midi_out.notation.bars import PrintedBar, PrintedPassage, passages
from midi_out.notation.guitar import with_shapes
from midi_out.notation.lyrics import sung_lines
from midi_out.notation.numerals import numerals
from midi_out.notation.words import with_signs

_LEGEND = (
    '<p class="caption">Under each chord stand its <span class="numeral">numeral</span>, counted '
    'on the major scale, and its <span class="guide">guide tones</span>: the two notes that tell '
    "it, and the safest to land on.</p>"
)
_AS_THEY_SOUND = '<p class="caption">These bars name the chords as they sound, with no capo.</p>'


def section_charts(score: Score) -> str:
    """Chart every section as it sounds, and give its words under the chords that are played."""
    music, shapes = passages(score), with_shapes(score)
    degrees: dict[tuple[int, int], str] = {}
    every_bar = (bar for passage in music for bar in passage.bars)
    for key, bars in groupby(every_bar, lambda bar: score.key_at(bar.ticks.start)):
        degrees |= numerals(list(bars), key)
    legend = _LEGEND + _AS_THEY_SOUND if score.capo else _LEGEND
    words = (_words(shapes, passage) for passage in passages(shapes))
    return "\n".join([legend, *map(_section, music, repeat(degrees), words)])


def plain_section(score: Score, passage: PrintedPassage) -> str:
    """Write a section as its words under their chords, or if it has none, as its bars."""
    name = isolated(passage.section.name) if passage.section else ""
    bars = "".join(_bar(bar, None) for bar in passage.bars)
    body = _words(score, passage) or f'<div class="chart">{bars}</div>'
    turns = passage.turns.replace("-", "–")
    return f"<article><h3>{name} <small>{turns}</small></h3>{body}</article>"


def _words(score: Score, passage: PrintedPassage) -> str:
    def piece(chord: str, text: str) -> str:
        # A span for each word, so that a line can break between them.
        words = re.findall(r"\S+\s*|\s+", text) or [""]
        return "".join(
            f"<span><b>{with_signs(symbol)}</b>{html.escape(word)}</span>"
            for symbol, word in zip_longest([chord], words, fillvalue="")
        )

    lines = ("".join(starmap(piece, line)) for line in sung_lines(score, passage))
    return "".join(f'<p class="sung" dir="auto">{line}</p>' for line in lines)


def _section(passage: PrintedPassage, degrees: Mapping[tuple[int, int], str], words: str) -> str:
    section = passage.section
    where = " · ".join(filter(None, (passage.extent, passage.turns))).replace("-", "–")
    where = " · ".join([where, *map(escape, section.directions if section else ())])
    bars = "".join(_bar(bar, degrees) for bar in passage.bars)
    return (
        f"<article><h3>{isolated(section.name) if section else ''} <small>{where}</small></h3>"
        f'<div class="chart">{bars}</div>{words}'
        f"{_advice(section.advice) if section and section.advice else ''}</article>"
    )


def _bar(bar: PrintedBar, degrees: Mapping[tuple[int, int], str] | None) -> str:
    """Each chord is as wide as it is long."""
    marks = {"open": bar.is_open, "from": bar.starts_repeat, "back": bar.ends_repeat}
    classes = " ".join(["bar", *(name for name, applies in marks.items() if applies)])
    ends = [*(change.tick for change in bar.chords[1:]), len(bar.ticks)]
    chords = "".join(
        f'<div style="flex-grow:{end - change.tick}">'
        f"{_chord(change, degrees[bar.number, change.tick] if degrees else None)}</div>"
        for change, end in zip(bar.chords, ends, strict=True)
    )
    meter = f'<span class="meter">{bar.meter.beats}<br>{bar.meter.unit}</span>'
    return f'<div class="{classes}">{meter * bar.changes_meter}{chords}</div>'


def _chord(change: ChordChange, numeral: str | None) -> str:
    if numeral is None:
        return f"<b>{with_signs(change.symbol)}</b>"
    guide_tones = " ".join(map(str, change.chord.guide_tones)) if change.chord else ""
    return (
        f"<b>{with_signs(change.symbol)}</b> "
        f'<span class="numeral">{with_signs(numeral)}</span> '
        f'<span class="guide">{with_signs(guide_tones)}</span>'
    )


def _advice(advice: Advice) -> str:
    rows = {"Scale": with_signs(advice.scale), "Idea": advice.idea, "Lyric": advice.lyric}
    items = (f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in rows.items() if text)
    return f"<dl>{''.join(items)}</dl>"
