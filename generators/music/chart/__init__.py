"""Chord charts as musicians type them: `Am | F | C G | E7 x2`."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, islice
from typing import NamedTuple

from generators.music.chart.bars import MOST_CHORDS_A_BAR, played_bars
from generators.music.chart.bars import Chart as Chart
from generators.music.chart.bars import ChartBar as ChartBar
from generators.music.chart.lines import chart_lines
from generators.music.chart.names import chord_reader
from generators.music.chart.signs import LONGEST_CHART as LONGEST_CHART
from generators.music.chart.signs import is_sign, with_bar_lines
from generators.music.chords import NO_CHORD, Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key


class ChartReading(NamedTuple):
    chart: Chart
    notices: tuple[str, ...]
    """How each thing was read that could mean two things. They are for whoever typed it."""


def read_chart(text: str, key: Key | None = None, meter: Meter | None = None) -> ChartReading:
    """Read a chart into its bars as they are played. docs/writing.md has what may be typed.

    Numerals need the key, and chords held by the beat with no bar lines need the meter (or 4/4).

    >>> print(chart_text(read_chart("Verse: (I vi) x2 IV V7", Key.parse("G")).chart))
    G | Em | G | Em | C | D7
    >>> read_chart("C a F G").notices
    ('Small letters are read as minor chords: a is Am. If not, write A.',)
    """
    if chart := _as_we_write_it(text):
        return ChartReading(chart, ())

    notices: list[str] = []
    lines, own_key = chart_lines(text, notices)
    words = with_bar_lines(lines, meter.pulses if meter else 4, notices)
    names = [word for word in words if not is_sign(word)]
    chart = played_bars(words, chord_reader(names, key or own_key, notices), notices)
    return ChartReading(chart, tuple(dict.fromkeys(notices)))


def _as_we_write_it(text: str) -> Chart | None:
    """A kept song's charts are what `chart_text` gives, which needs no sorting out."""
    bars = [bar.split() for bar in text.strip("|").split("|", LONGEST_CHART)]
    if len(bars) > LONGEST_CHART or not all(0 < len(bar) <= MOST_CHORDS_A_BAR for bar in bars):
        return None
    try:
        chart = tuple(tuple(map(Chord.parse, bar)) for bar in bars)
    except CompanionError:
        return None
    return chart if chart_text(chart) == text else None


def parse_chart(text: str, key: Key | None = None, meter: Meter | None = None) -> Chart:
    """Read a chart as `read_chart` does, where there is nobody to tell how it was read."""
    return read_chart(text, key, meter).chart


def bar_symbols(bar: ChartBar) -> str:
    """Write the chords that share a bar: "C G"."""
    return " ".join(str(chord or NO_CHORD) for chord in bar)


def chart_text(chart: Chart) -> str:
    """Write a chart with a bar line between all its bars, so that it reads back the same."""
    text = " | ".join(map(bar_symbols, chart))
    return f"| {text} |" if len(chart) == 1 else text


def transposed(chart: Chart, fifths: int) -> Chart:
    return tuple(tuple(chord and chord.transposed(fifths) for chord in bar) for bar in chart)


def readable(chart: Chart) -> Chart:
    return tuple(tuple(chord and chord.readable() for chord in bar) for bar in chart)


def cycled(chart: Chart, bars: int) -> Chart:
    """The chart round and round for so many bars."""
    return tuple(islice(cycle(chart), bars))


def chord_changes(chart: Chart, meters: Sequence[Meter]) -> tuple[ChordChange, ...]:
    """The chart in ticks, over bars of these meters."""
    changes: list[ChordChange] = []
    start = 0
    for bar, meter in zip(chart, meters, strict=True):
        for tick, chord in zip(places_in_bar(len(bar), meter), bar, strict=True):
            if not changes or changes[-1].chord != chord:
                changes.append(ChordChange(start + tick, chord))
        start += meter.ticks()
    return tuple(changes)


@lru_cache(256)
def places_in_bar(chords: int, meter: Meter) -> tuple[int, ...]:
    """Where chords that share a bar fall: on strong beats if they can, the first held longest."""
    strong = meter.strong_beats()
    if meter.is_compound and len(strong) % chords == 0:  # 12/8 is halved as 4/4 is
        return strong[:: len(strong) // chords]
    if chords <= len(strong):
        return (0, *strong[len(strong) - chords + 1 :])
    if chords <= meter.beats:
        beat = meter.ticks() // meter.beats
        return (0, *(beat * n for n in range(meter.beats - chords + 1, meter.beats)))
    return tuple(meter.ticks() * n // chords for n in range(chords))
