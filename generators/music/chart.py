"""Chord charts as musicians type them: `Am | F | C G | E7 x2`."""

import re
from collections.abc import Sequence
from itertools import cycle, islice

from generators.music.chords import NO_CHORD, Chord, ChordChange
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key

ChartBar = tuple[Chord | None, ...]
"""The chords that share a bar. None is N.C."""
Chart = tuple[ChartBar, ...]

LONGEST_CHART = 2000
MOST_CHORDS_A_BAR = 16

_TIMES = r"[(\[]?(?:[x×*] ?(\d{1,4})|(\d{1,4}) ?[x×])[)\]]?"
_TOKEN = re.compile(rf"(?i)\|+:|:\|+|\|+|\n|(?<![^\s|]){_TIMES}(?![^\s|])|(?:[^\s|:]|:(?!\|))+")
_SAME_AGAIN = ("%", "/", ".", "-", "–", "—", "𝄎")


def parse_chart(text: str) -> Chart:
    """Bars stand between `|`; with no bar lines, each chord is a bar.

    `%` is the bar before, and `/` holds a chord for one more share of its bar. `x2` repeats
    what stands since the start of the line, the last `|:` or the last `x2`.
    """
    reader = _Reader()
    for token in _TOKEN.finditer(_with_bar_lines(text)):
        reader.read(token)
    reader.end_bar()
    if not reader.bars:
        raise CompanionError('There are no chords here. Write them like "Am | F | C G | E7".')
    return tuple(reader.bars)


def chart_text(chart: Chart) -> str:
    """One chord to a bar line, so that it reads back the same."""
    text = " | ".join(" ".join(str(chord or NO_CHORD) for chord in bar) for bar in chart)
    return f"| {text} |" if len(chart) == 1 else text


def transposed(chart: Chart, fifths: int) -> Chart:
    return tuple(tuple(chord and chord.transposed(fifths) for chord in bar) for bar in chart)


def readable(chart: Chart) -> Chart:
    return tuple(tuple(chord and chord.readable() for chord in bar) for bar in chart)


def transpose_chart(text: str, old: Key, new: Key) -> str:
    return chart_text(readable(transposed(parse_chart(text), new.tonic.fifths - old.tonic.fifths)))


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


def places_in_bar(chords: int, meter: Meter) -> tuple[int, ...]:
    """Where chords that share a bar fall: on strong beats if they can, the first held longest."""
    strong = meter.strong_beats()
    if chords <= len(strong):
        return (0, *strong[len(strong) - chords + 1 :])
    if chords <= meter.beats:
        beat = meter.ticks() // meter.beats
        return (0, *(beat * n for n in range(meter.beats - chords + 1, meter.beats)))
    return tuple(meter.ticks() * n // chords for n in range(chords))


def _with_bar_lines(text: str) -> str:
    text = re.sub("[│｜¦‖]", "|", text.strip().strip("\"'“”‘’"))
    if "|" in text:
        return text.replace(",", " ").replace(";", "\n")
    text, separators = re.subn(r"[,;]|\s[-–—>→]+\s", "|", text)
    if separators:
        return text
    text = re.sub(r"(?<=\S)[-–—](?=[A-G])", " ", text)
    return _TOKEN.sub(lambda token: token[0] + "|", text)


class _Reader:
    def __init__(self) -> None:
        self.bars: list[ChartBar] = []
        self.bar: list[Chord | None] = []
        self.repeat_from = 0
        self.just_repeated: list[ChartBar] = []

    def read(self, token: re.Match[str]) -> None:
        word = token[0]
        if times := token[1] or token[2]:
            self.end_bar()
            if self.just_repeated:  # ":| x3" says how often in all
                self.add(self.just_repeated * (int(times) - 2))
            else:
                self.add(self.stretch(word) * (int(times) - 1))
            self.repeat_from, self.just_repeated = len(self.bars), []
        elif word.startswith(":|"):
            self.end_bar()
            stretch = self.stretch(word)
            self.add(stretch)
            self.repeat_from, self.just_repeated = len(self.bars), stretch
        elif word[0] in "|\n":
            self.end_bar()
            if word == "\n" or word.endswith(":"):
                self.repeat_from = len(self.bars)
        elif word != ":":
            self.just_repeated = []
            self.read_chord(word)

    def read_chord(self, word: str) -> None:
        if word.upper().replace(".", "") == "NC":
            self.bar.append(None)
        elif word not in _SAME_AGAIN:
            self.bar.append(Chord.parse(word))
        elif self.bar:
            self.bar.append(self.bar[-1])
        elif self.bars:
            self.bar += self.bars[-1] if word in "%𝄎" else self.bars[-1][-1:]
        else:
            raise CompanionError(f"'{word}' repeats a chord, so a chart cannot start with it.")

    def stretch(self, word: str) -> list[ChartBar]:
        if self.repeat_from == len(self.bars):
            raise CompanionError(f"'{word}' has no bars before it to repeat. Put it after them.")
        return self.bars[self.repeat_from :]

    def end_bar(self) -> None:
        if len(self.bar) > MOST_CHORDS_A_BAR:
            raise CompanionError(f"A bar has {len(self.bar)} chords. Put | between the bars.")
        if self.bar:
            self.add([tuple(self.bar)])
            self.bar = []

    def add(self, bars: list[ChartBar]) -> None:
        if len(self.bars) + len(bars) > LONGEST_CHART:
            raise CompanionError(f"This chart has over {LONGEST_CHART} bars. Shorten it.")
        self.bars += bars
