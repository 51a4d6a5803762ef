"""What was heard in a demo, as a chord chart to read."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from generators.analysis.analysis import Analysis
from generators.analysis.report import bar_text, sureness_words
from generators.analysis.tempo_map import BAR_ONE
from generators.music.performance import Bar, Performance
from generators.music.typed_text import printable

_BARS_A_LINE = 4
_MOST_LISTED = 8
_DRIFT_BEATS = 8
_IN_TUNE = 4
"""Cents."""
_BETWEEN_BEATS = ("", "e", "&", "a")


def as_text(analysis: Analysis, performance: Performance, width: int) -> str:
    """Lay out the facts and the chord chart, in lines of at most `width` columns if it can."""
    has_chords = any(change.chord for change in analysis.chords)
    has_tracks = analysis.notes and not (analysis.sureness and analysis.sureness.chords is not None)
    facts = {
        "Key": str(analysis.key) if has_chords else "",
        "Tempo": _tempo(analysis, performance),
        "Meter": _meter(analysis),
        "Start": _start(analysis, performance),
        "Tuning": _tuning(analysis.tuning),
        "Melody": printable(analysis.melody_name or "none found") if has_tracks else "",
        "Groove": _groove(analysis),
        "Breaks": _breaks(analysis),
        "Chords": "proposed, since the melody is alone" if analysis.is_proposed else "",
        "Trust": ", ".join(f"{name} {word}" for name, word in sureness_words(analysis).items()),
    }
    lines = [printable(performance.title)]
    lines += [f"{name:7} {fact}" for name, fact in facts.items() if fact]
    if has_chords:
        lines += _chart(analysis, performance, width)
    return "\n".join(lines)


def _tempo(analysis: Analysis, performance: Performance) -> str:
    if beats := analysis.found_beats:
        return f"{analysis.tempo:.0f} bpm{_drift(beats, performance)}"
    end = analysis.bars[-1].end
    tempos = {round(tempo.bpm) for tempo in performance.tempos if tempo.tick < end}
    changes = f", changing between {min(tempos)} and {max(tempos)}" if len(tempos) > 1 else ""
    return f"{round(analysis.tempo, 1):g} bpm{changes}"


def _drift(beats: range, performance: Performance) -> str:
    """Over a few bars at a time, since no two beats are quite alike."""
    tempos = {
        round(60 * (end - start) / performance.resolution / (at(end) - at(start)))
        for at in [performance.seconds_at]
        for start, end in zip(beats, beats[_DRIFT_BEATS:], strict=False)
    }
    is_steady = not tempos or max(tempos) - min(tempos) <= 1
    return "" if is_steady else f", drifting between {min(tempos)} and {max(tempos)}"


def _start(analysis: Analysis, performance: Performance) -> str:
    tenths = round(10 * performance.seconds_at(analysis.bars[analysis.bar_one].start))
    return f"bar 1 at {tenths // 600}:{tenths % 600 / 10:04.1f}" if analysis.sureness else ""


def _tuning(cents: float) -> str:
    if abs(cents) < _IN_TUNE:
        return ""
    side = "sharp" if cents > 0 else "flat"
    return f"{abs(cents):.0f} cents {side} (A = {440 * 2 ** (cents / 1200):.0f})"


def _meter(analysis: Analysis) -> str:
    others = dict.fromkeys(str(b.meter) for b in analysis.bars if b.meter != analysis.meter)
    first = analysis.bars[analysis.first_bar].start - analysis.resolution // 4
    upbeat = analysis.notes and analysis.notes[0].start < first
    text = f"{analysis.meter}, with bars of {_listed(list(others))}" if others else analysis.meter
    return f"{text}, after a pickup" if upbeat else str(text)


def _groove(analysis: Analysis) -> str:
    groove = analysis.groove
    feel = "straight"
    if groove.swing > 0.5:
        feel = f"swung {'eighths' if groove.swing_unit == 8 else 'sixteenths'} ({groove.swing:.0%})"
    return f"{feel}, accents on {' '.join(_counted(tick, analysis) for tick in groove.accents)}"


def _counted(tick: int, analysis: Analysis) -> str:
    """A place in the bar as it is counted aloud: 1, 2&, 4a."""
    groove = analysis.groove
    pair = analysis.resolution * 8 / groove.swing_unit
    if groove.swing > 0.5 and 0.25 < tick % pair / pair < 0.9:
        tick = round((tick // pair + 0.5) * pair)
    beat, part = divmod(round(tick * analysis.meter.unit / analysis.resolution), 4)
    return f"{beat + 1}{_BETWEEN_BEATS[part]}"


def _breaks(analysis: Analysis) -> str:
    ends = [bar.end for bar in analysis.bars]
    late = analysis.resolution  # a break belongs to the bar that it empties
    numbers = dict.fromkeys(
        str(_number(bisect_left(ends, stop.start + late), analysis))
        for stop in analysis.groove.breaks
    )
    bars = "bars" if len(numbers) > 1 else "bar"
    return f"in {bars} {_listed(list(numbers))}" if numbers else ""


def _listed(words: Sequence[str]) -> str:
    more = len(words) - _MOST_LISTED
    return ", ".join(words[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _number(index: int, analysis: Analysis) -> int:
    """A short first bar is bar 0, as in print."""
    return index + 1 - analysis.bar_one


def _chart(analysis: Analysis, performance: Performance, width: int) -> Iterator[str]:
    """Each section starts a new line, and so does each change of meter."""
    bars = analysis.bars
    starts = [bar.start for bar in bars]
    headings = {
        max(bisect_left(starts, tick), analysis.first_bar): printable(name)
        for tick, name in performance.markers
        if not (analysis.sureness and name == BAR_ONE)
    }
    cells = [bar_text(bar, analysis) for bar in bars]
    shown = range(analysis.first_bar, len(bars))
    margin = len(str(len(bars)))
    for count in (_BARS_A_LINE, 2, 1):
        rows = list(_rows(shown, count, bars, headings))
        sizes = [
            max(len(cells[row[n]]) if n < len(row) else 0 for row in rows) for n in range(count)
        ]
        if margin + 2 + sum(size + 3 for size in sizes) <= width:
            break
    meter = analysis.meter
    for row in rows:
        if row[0] in headings or row is rows[0]:
            yield ""
        if headings.get(row[0]):
            yield headings[row[0]]
        chords = "".join(f" {cells[i]:{size}} |" for i, size in zip(row, sizes, strict=False))
        change = f"  {bars[row[0]].meter}" if bars[row[0]].meter != meter else ""
        meter = bars[row[0]].meter
        yield f"{_number(row[0], analysis):{margin}} |{chords}{change}"


def _rows(
    shown: range, count: int, bars: Sequence[Bar], headings: dict[int, str]
) -> Iterator[list[int]]:
    for _, run in groupby(shown, key=lambda index: bars[index].meter):
        row: list[int] = []
        for index in run:
            if row and (len(row) == count or index in headings):
                yield row
                row = []
            row.append(index)
        yield row
