"""Each section's chords with their numerals and guide tones, and what to play and sing there."""

from collections.abc import Mapping

from companion.pages.shell import escape, isolated
from generators.music.chords import ChordChange
from generators.music.score import Advice, Score
from midi_out.notation.bars import Bar, Passage, passages
from midi_out.notation.numerals import numerals
from midi_out.notation.words import with_signs

_LEGEND = (
    '<p class="caption">Under each chord stand its <span class="numeral">numeral</span>, counted '
    'on the major scale, and its <span class="guide">guide tones</span>: the two notes that tell '
    "it, and the safest to land on.</p>"
)


def section_charts(score: Score) -> str:
    music = passages(score)
    degrees = numerals([bar for passage in music for bar in passage.bars], score.key)
    return "\n".join([_LEGEND, *(_section(passage, degrees) for passage in music)])


def _section(passage: Passage, degrees: Mapping[tuple[int, int], str]) -> str:
    section = passage.section
    where = " · ".join(filter(None, (passage.extent, passage.turns))).replace("-", "–")
    bars = "".join(_bar(bar, degrees) for bar in passage.bars)
    return (
        f"<article><h3>{isolated(section.name) if section else ''} <small>{where}</small></h3>"
        f'<div class="chart">{bars}</div>'
        f"{_advice(section.advice) if section and section.advice else ''}</article>"
    )


def _bar(bar: Bar, degrees: Mapping[tuple[int, int], str]) -> str:
    """Each chord is as wide as it is long."""
    marks = {"open": bar.is_open, "from": bar.starts_repeat, "back": bar.ends_repeat}
    classes = " ".join(["bar", *(name for name, applies in marks.items() if applies)])
    ends = [*(change.tick for change in bar.chords[1:]), len(bar.ticks)]
    chords = "".join(
        f'<div style="flex-grow:{end - change.tick}">'
        f"{_chord(change, degrees[bar.number, change.tick])}</div>"
        for change, end in zip(bar.chords, ends, strict=True)
    )
    meter = f'<span class="meter">{bar.meter.beats}<br>{bar.meter.unit}</span>'
    return f'<div class="{classes}">{meter * bar.changes_meter}{chords}</div>'


def _chord(change: ChordChange, numeral: str) -> str:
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
