"""A song's form as a player needs it: its sections, its words, and whose turn it is."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from generators.music.errors import CompanionError
from generators.music.performance import Lyric, Performance, PlayedNote
from generators.music.score import Score, SectionKind
from generators.music.typed_text import printable, single_spaced
from midi_out.live.transport import Loop
from midi_out.parts import melody_parts, parts_of

WHOLE_SONG = "all"
_BARS_A_STRETCH = 8
"""Music with no sections is moved through in stretches of this many bars."""
_BARS = re.compile(r"(?:bars? ?)?(\d{1,6})(?: ?[-–—] ?(\d{1,6}))?")

_LONGEST_LINE = 56
"""Characters. Some files never break their lines."""
_QUARTERS_HELD, _QUARTERS_AHEAD = 2, 8
"""How long a line stays after its last syllable has begun, and how early the next may come."""


class Words(NamedTuple):
    line: tuple[str, ...] = ()
    """The syllables of the line that is being sung or comes next, with a space after each word."""
    sung: int = 0
    """How many of them have begun."""
    following: str = ""


class Lyrics:
    """A song's syllables, in lines."""

    def __init__(self, lyrics: Sequence[Lyric], resolution: int) -> None:
        self._resolution = resolution
        self.ticks = [lyric.tick for lyric in lyrics]
        self._texts = [printable(text) + " " * text[-1:].isspace() for _, text in lyrics]
        self._line_starts, size = [0], 0
        for index, (_, text) in enumerate(lyrics, 1):
            size += len(text)
            is_full = size > (_LONGEST_LINE if text[-1:].isspace() else 2 * _LONGEST_LINE)
            if text.endswith(("\r", "\n")) or is_full or index == len(lyrics):
                self._line_starts.append(index)
                size = 0

    def at(self, tick: float, way: Iterable[tuple[float, float]]) -> Words:
        """Choose the words for a tick. `way` is the spans of ticks that are played from there."""
        last = bisect_right(self.ticks, tick) - 1
        coming = list(self._entries(last, way))
        goes_on = bool(coming) and coming[0][1] == last + 1 and last + 1 not in self._line_starts
        if goes_on:
            del coming[0]
        wait = coming[0][0] / self._resolution if coming else _QUARTERS_AHEAD + 1
        since = (tick - self.ticks[last]) / self._resolution if last >= 0 else _QUARTERS_HELD
        if goes_on or since < min(_QUARTERS_HELD, wait):
            shown = last + 1, self._line_of(last)
        elif wait <= _QUARTERS_AHEAD:
            first = coming.pop(0)[1]
            shown = first, self._line_of(first)
        else:
            return Words()
        begun, line = shown
        following = self._line_of(coming[0][1]) if coming else range(0)
        return Words(
            tuple(self._texts[line.start : line.stop]),
            begun - line.start,
            "".join(self._texts[following.start : following.stop]).rstrip(),
        )

    def _entries(
        self, last: int, way: Iterable[tuple[float, float]]
    ) -> Iterator[tuple[float, int]]:
        """The next syllable, and each later one that begins a line or follows a jump.

        Each comes as the ticks until then, and its index.
        """
        passed, before = 0.0, None
        for start, end in way:
            first = bisect_left(self.ticks, start) if passed else last + 1
            for index in range(first, bisect_left(self.ticks, end)):
                if index - 1 != before or self._line_of(index).start == index:
                    yield passed + self.ticks[index] - start, index
                before = index
            passed += end - start

    def _line_of(self, index: int) -> range:
        number = bisect_right(self._line_starts, index)
        return range(self._line_starts[number - 1], self._line_starts[number])


@dataclass(frozen=True)
class FormSection:
    """A named run of bars, with the prompts for its words and for playing over it."""

    name: str
    bars: range
    """Counted from 0."""
    lyric: str = ""
    idea: str = ""

    def is_a(self, kind: SectionKind) -> bool:
        return self.name.casefold().split()[:1] == [kind.value.casefold()]


@dataclass(frozen=True)
class LeadPart:
    """The part that answers in a trade."""

    part: str
    channel: int
    centre: int


class TurnPlace(NamedTuple):
    """A bar's place in a trade."""

    is_yours: bool
    gone: int
    """The bars of the turn before this one."""
    bars: int


@dataclass(frozen=True)
class JamForm:
    """The sections and bar lines of a performance. Bars count from 0, and lines are ticks."""

    sections: tuple[FormSection, ...]
    """At least one. Together they hold every bar."""
    bar_lines: tuple[int, ...]
    lyrics: Lyrics
    open_bars: frozenset[int] = frozenset()
    lead: LeadPart | None = None

    @classmethod
    def of(cls, song: Performance, score: Score | None = None) -> JamForm:
        """Read the form from the score if there is one, or else from the markers and the rests."""
        lines = (*(bar.start for bar in song.bars), song.bars[-1].end)
        if len(lines) > 2 and song.length - lines[-2] < song.resolution // 4:
            lines = lines[:-1]  # a last note-off that hangs over the bar line makes no bar
        melody = _melody(song)
        lyrics = Lyrics(song.lyrics, song.resolution)
        form = cls(tuple(_sections(song, lines)), lines, lyrics, lead=_lead_part(melody))
        if score is None or not score.sections:
            return replace(form, open_bars=frozenset(form._resting(melody)))
        sections = tuple(
            FormSection(
                printable(s.name), s.bars, *((s.advice.lyric, s.advice.idea) if s.advice else ())
            )
            for s in score.sections
        )
        open_bars = frozenset(bar for section in score.sections for bar in section.open_bars)
        return replace(form, sections=sections, open_bars=open_bars)

    @property
    def bar_count(self) -> int:
        return len(self.bar_lines) - 1

    @property
    def trades(self) -> list[str]:
        """The names of the sections in which the lead and the player take turns."""
        return [section.name for section in self.sections if section.is_a(SectionKind.TRADE)]

    def bar_at(self, tick: float) -> int:
        """Return the bar that holds a tick, from 0."""
        return min(max(bisect_right(self.bar_lines, tick) - 1, 0), self.bar_count - 1)

    def section_index(self, bar: int) -> int:
        return max(0, bisect_right(self.sections, bar, key=lambda section: section.bars.start) - 1)

    def section_at(self, tick: float) -> FormSection:
        return self.sections[self.section_index(self.bar_at(tick))]

    def span(self, bars: range) -> Loop:
        """Return the ticks of some bars."""
        return Loop(self.bar_lines[bars.start], self.bar_lines[bars.stop])

    def written_turn(self, bar: int) -> TurnPlace | None:
        """Place a bar among the turns that the song has in its Trade sections."""
        section = self.sections[self.section_index(bar)]
        if not section.is_a(SectionKind.TRADE):
            return None
        runs = (list(run) for _, run in groupby(section.bars, self.open_bars.__contains__))
        turn = next(run for run in runs if bar in run)
        return TurnPlace(bar in self.open_bars, bar - turn[0], len(turn))

    def turn(self, bar: int, size: int, loop: range | None, passes: int) -> TurnPlace:
        """Place a bar among turns of so many bars, which the lead begins.

        They go on through a loop's passes, and start anew with each section.
        """
        if not (loop and bar in loop):
            loop, passes = range(self.bar_count), 0
        elif self.section_index(loop[0]) == self.section_index(loop[-1]):
            count, gone = divmod(passes * len(loop) + bar - loop.start, size)
            return TurnPlace(count % 2 == 1, gone, size)
        lines = _turn_lines(tuple(section.bars for section in self.sections), size, loop)
        index = bisect_right(lines, bar) - 1
        count = passes * (len(lines) - 1) + index
        return TurnPlace(count % 2 == 1, bar - lines[index], lines[index + 1] - lines[index])

    def find(self, typed: str) -> range:
        """Find the bars of "chorus", "verse 2", "9-16", "17" (to its section's end) or "all"."""
        wanted = single_spaced(typed).casefold()
        names = [_squeezed(section.name) for section in self.sections]
        if _squeezed(wanted) in names:
            return self.sections[names.index(_squeezed(wanted))].bars
        if match := _BARS.fullmatch(wanted):
            return self._numbered(int(match[1]), int(match[2]) if match[2] else None)
        if wanted == WHOLE_SONG:
            return range(self.bar_count)
        word, number = re.findall(r"^(.*?)(\d{0,6})$", _squeezed(wanted))[0]
        alike = [s for s, name in zip(self.sections, names, strict=True) if name.startswith(word)]
        if word and 1 <= int(number or 1) <= len(alike):
            return alike[int(number or 1) - 1].bars
        there = ", ".join(dict.fromkeys(section.name for section in self.sections))
        raise CompanionError(
            f"There is no section '{printable(typed)}'. The sections are: {there}.\n"
            "Name one, or give bars such as 9-16."
        )

    def _numbered(self, first: int, last: int | None) -> range:
        if not 1 <= first <= (first if last is None else last) <= self.bar_count:
            raise CompanionError(
                f"The song has bars 1 to {self.bar_count}. Give bars within them, the first first."
            )
        return range(first - 1, last or self.sections[self.section_index(first - 1)].bars.stop)

    def _resting(self, melody: dict[str, tuple[PlayedNote, ...]]) -> Iterator[int]:
        """The whole of a solo, and the bars of a trade in which no melody sounds.

        A pickup, in the second half of a section's last bar, belongs to the next section.
        """
        last_bars = {section.bars[-1] for section in self.sections[:-1]}
        lines = self.bar_lines
        sung = {
            bar
            for notes in melody.values()
            for note in notes
            for bar in range(self.bar_at(note.start), self.bar_at(note.end - 1) + 1)
            if bar not in last_bars
            or note.start < lines[bar] + 0.45 * (lines[bar + 1] - lines[bar])
        }
        for section in self.sections:
            if section.is_a(SectionKind.SOLO) or (section.is_a(SectionKind.TRADE) and melody):
                yield from (bar for bar in section.bars if bar not in sung)


@lru_cache(8)
def _turn_lines(sections: tuple[range, ...], size: int, within: range) -> list[int]:
    """List the bars at which turns begin, and the end. An odd bar joins the turn next to it."""
    lines = []
    for section in sections:
        start, stop = max(section.start, within.start), min(section.stop, within.stop)
        if start < stop:
            pickup = (stop - start) % 2 if start == 0 else 0
            lines += [start, *range(start + pickup + size, stop - 1, size)]
    return [*lines, within.stop]


def _sections(song: Performance, lines: tuple[int, ...]) -> Iterator[FormSection]:
    """A marker counts from the nearest bar line, since that is where the music can turn."""
    count = len(lines) - 1
    names = {}
    for tick, name in song.markers:
        bar = min(bisect_right(lines, tick) - 1, count - 1)
        bar += tick - lines[bar] > lines[bar + 1] - tick
        if bar < count and printable(name):
            names[bar] = printable(name)
    starts = sorted({0, *names}) if names else range(0, count, _BARS_A_STRETCH)
    for start, stop in pairwise([*starts, count]):
        numbers = f"Bars {start + 1}-{stop}" if stop > start + 1 else f"Bar {stop}"
        yield FormSection(names.get(start, numbers), range(start, stop))


def _melody(song: Performance) -> dict[str, tuple[PlayedNote, ...]]:
    names = melody_parts(parts_of(song))
    return {track.name: track.notes for track in song.tracks if track.name in names and track.notes}


def _lead_part(melody: dict[str, tuple[PlayedNote, ...]]) -> LeadPart | None:
    if not melody:
        return None
    name = max(melody, key=lambda name: name.casefold() == "lead")
    notes = melody[name]
    return LeadPart(name, notes[0].channel, median_low(note.pitch for note in notes))


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_]|(?<=\D)-", "", name.casefold())
