"""A chart's bars in the order in which they are played, with every repeat written out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from generators.music.chart.names import ChordReader
from generators.music.chart.signs import (
    ENDING,
    HOLDS,
    LONGEST_CHART,
    NEW_LINE,
    SAME_BAR,
    SECTION,
    TIMES,
    is_sign,
)
from generators.music.chords import Chord
from generators.music.errors import CompanionError

ChartBar = tuple[Chord | None, ...]
"""The chords that share a bar. None is N.C."""
Chart = tuple[ChartBar, ...]

MOST_CHORDS_A_BAR = 16


def played_bars(words: Sequence[str], read_chord: ChordReader, notices: list[str]) -> Chart:
    """Follow the bar lines, holds and repeats in a run of words."""
    reader = _Reader(read_chord, notices)
    for word in (*words, SECTION):
        reader.read(word)
    if not reader.bars:
        raise CompanionError('There are no chords here. Write them like "Am | F | C G | E7".')
    return tuple(reader.bars)


class _Reader:
    """The places are indexes into `bars`."""

    def __init__(self, read_chord: ChordReader, notices: list[str]) -> None:
        self.read_chord, self.notices = read_chord, notices
        self.bars: list[ChartBar] = []
        self.bar: list[Chord | None] = []
        self.line_from = 0
        """Where x2 goes back to: the start of the line, a |: or the last repeat."""
        self.section_from = 0
        self.repeat_from: int | None = None
        self.ending_from: int | None = None
        self.brackets: list[int] = []
        self.group_from: int | None = None
        """The start of the brackets that have just closed."""
        self.just_repeated: list[ChartBar] = []
        self.section_times = 1
        self.is_named = False
        """Whether any section has begun."""

    def read(self, word: str) -> None:
        if word in HOLDS + SAME_BAR or not is_sign(word):
            self.just_repeated, self.group_from = [], None
            self.read_share(word)
        elif times := re.fullmatch(TIMES, word, re.IGNORECASE):
            self.end_bar()
            self.play_times(word, int(times[1] or times[2]))
        elif ending := re.fullmatch(ENDING, word):
            self.ending_from = len(self.bars) if (ending[1] or ending[2]) == "1" else None
        elif word == "(":
            self.brackets.append(len(self.bars))
        elif word == ")":
            self.group_from = self.brackets.pop() if self.brackets else None
        elif word != ":":
            self.end_bar()
            self.read_bar_line(word)

    def read_bar_line(self, word: str) -> None:
        if word.startswith(":|"):
            self.go_back(word)
        if word.endswith("|:"):
            self.line_from = self.repeat_from = len(self.bars)
        elif word == NEW_LINE:
            self.line_from, self.group_from = len(self.bars), None
        elif word == SECTION:
            self.add(self.bars[self.section_from :], self.section_times - 1)
            self.section_from = self.line_from = len(self.bars)
            self.section_times, self.just_repeated, self.is_named = 1, [], True

    def go_back(self, word: str) -> None:
        start = self.repeat_from
        if start is None or start == len(self.bars):
            start = self.section_from if self.section_from < len(self.bars) else self.line_from
            if start < self.line_from < len(self.bars):
                self.notices.append(f"':|' has no '|:', so it goes back to bar {start + 1}.")
        stretch = self.since(start, word)
        self.add(stretch if self.ending_from is None else self.bars[start : self.ending_from])
        self.section_from = self.line_from = len(self.bars)
        self.repeat_from, self.ending_from, self.just_repeated = None, None, stretch

    def play_times(self, word: str, times: int) -> None:
        if self.just_repeated:  # ":| x3" says how often in all
            self.add(self.just_repeated, times - 2)
        elif self.group_from is not None:
            self.add(self.since(self.group_from, word), times - 1)
        elif self.line_from < len(self.bars):
            self.add(self.since(self.line_from, word), times - 1)
        elif self.section_from < len(self.bars):  # on a line of its own
            self.notices.append(f"'{word}' repeats from bar {self.section_from + 1}.")
            self.add(self.since(self.section_from, word), times - 1)
        elif self.is_named:  # as in "Chorus x2"
            self.section_times = times
        else:
            self.since(self.line_from, word)
        self.line_from, self.just_repeated, self.group_from = len(self.bars), [], None

    def read_share(self, word: str) -> None:
        is_new_bass = bool(re.fullmatch("/[A-G][#b]?", word))
        if not is_new_bass and word not in HOLDS + SAME_BAR:
            try:
                self.bar.append(self.read_chord(word))
            except CompanionError as error:
                raise CompanionError(f"Bar {len(self.bars) + 1}: {error}") from None
            return
        if not self.bar and not self.bars:
            raise CompanionError(f"'{word}' repeats a chord, so a chart cannot start with it.")
        last = (self.bar or self.bars[-1])[-1]
        if is_new_bass and last:
            bass = Chord.parse(word[1:]).root
            last = replace(last, slash=None if bass == last.root else bass)
        self.bar += self.bars[-1] if word in SAME_BAR and not self.bar else [last]

    def since(self, start: int, word: str) -> list[ChartBar]:
        if start == len(self.bars):
            raise CompanionError(f"'{word}' has no bars before it to repeat. Put it after them.")
        return self.bars[start:]

    def end_bar(self) -> None:
        if len(self.bar) > MOST_CHORDS_A_BAR:
            raise CompanionError(
                f"Bar {len(self.bars) + 1} has {len(self.bar)} chords. Put | between the bars."
            )
        if self.bar:
            self.add([tuple(self.bar[:1] if len(set(self.bar)) == 1 else self.bar)])
            self.bar = []

    def add(self, bars: list[ChartBar], times: int = 1) -> None:
        if len(self.bars) + len(bars) * times > LONGEST_CHART:
            raise CompanionError(f"This chart has over {LONGEST_CHART} bars. Shorten it.")
        self.bars += bars * times
