"""The line that shows where the music is: section, bar, chord and progress."""

from __future__ import annotations

import shutil
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from rich.cells import cell_len, set_cell_size

from companion.terminal.printer import Printer
from generators.music.chords import NO_CHORD, chord_at
from generators.music.performance import Performance
from generators.music.times import clock_time
from generators.music.typed_text import printable
from midi_out.live.transport import Transport
from midi_out.live.transposing import moved_chord

_WIDEST_SECTION = 22
_CHORD_WIDTH = 9
_METER_WIDTHS = range(6, 31)
_BARS_A_PLAIN_LINE = 8
"""Without a terminal each section gets a line. Music with no sections gets one this often."""


@dataclass(frozen=True)
class Position:
    section_number: int
    """From 1. It is 0 before the first section, and in music that has none."""
    section: str
    bar: int
    chord: str
    seconds: float
    length: float
    """The song's. Both are in seconds at the speed of the moment."""

    @classmethod
    def at(
        cls, song: Performance, tick: float, transposition: int = 0, speed: float = 1
    ) -> Position:
        tick = max(0, min(tick, song.length - 1))
        section = bisect_right(song.markers, tick, key=lambda marker: marker.tick)
        chord = moved_chord(chord_at(song.chords, tick), song.key, transposition)
        return cls(
            section,
            printable(song.markers[section - 1].name) if section else "",
            song.bar_at(tick) + 1,
            str(chord or NO_CHORD) if song.chords else "",
            song.seconds_at(tick) / speed,
            song.seconds / speed,
        )


def minutes(seconds: float) -> str:
    return clock_time(int(seconds))


def status(song: Performance, place: Position, loop_pass: int | None, width: int | None) -> str:
    """One line. With a width it fills just that many cells, and its columns hold still."""
    bars = str(len(song.bars))
    bar = f"bar {place.bar:>{len(bars)}}/{bars}"
    time = f"pass {loop_pass}" if loop_pass else f"{minutes(place.seconds)}/{minutes(place.length)}"
    if width is None:
        return "  ".join(filter(None, (time, place.section, bar, place.chord)))
    longest = max((cell_len(printable(marker.name)) for marker in song.markers), default=0)
    section = set_cell_size(place.section, min(longest, _WIDEST_SECTION, width // 4))
    chord = place.chord.ljust(_CHORD_WIDTH) if song.chords else ""
    left = "  ".join(filter(None, (section, bar, chord)))
    room = min(width - cell_len(left) - len(time) - len("  []  "), _METER_WIDTHS[-1])
    meter = ""
    if room in _METER_WIDTHS:
        done = round(room * place.seconds / place.length) if place.length else room
        meter = f"[{'=' * done:<{room}}]"
    return set_cell_size("  ".join(filter(None, (left, meter, time))), width)


class StatusLine:
    """The transport's watcher. In a terminal it redraws one line, elsewhere it adds plain ones."""

    def __init__(self, stream: TextIO, *, redraw: bool) -> None:
        self._printer = Printer(stream)
        self._redraw = redraw
        self._shown: object = None

    def __call__(self, transport: Transport) -> None:
        song, settings = transport.song, transport.settings
        place = Position.at(song, transport.position, settings.transposition, settings.speed)
        loop_pass = transport.passes + 1 if transport.loop else None
        news: object
        if self._redraw:
            # The last column stays free, or some terminals would wrap.
            width = max(1, shutil.get_terminal_size().columns - 1)
            news = text = f"\r{status(song, place, loop_pass, width)}\r"
        else:
            stretch = 0 if song.markers else (place.bar - 1) // _BARS_A_PLAIN_LINE
            news = (loop_pass, place.section_number, stretch)
            text = "  ".join([status(song, place, loop_pass, None), *_changes(transport)]) + "\n"
        if self._printer.is_ready() and news != self._shown:
            self._shown = news
            self._printer.write(text)

    def say(self, message: str) -> None:
        self._printer.write(f"{message}\n")

    def close(self) -> None:
        if self._redraw and self._shown:
            self._printer.write(f"{self._shown}\n")  # once more, over the terminal's own "^C"
        self._printer.close()


def _changes(transport: Transport) -> Iterator[str]:
    """What practice has made of the tempo and the key."""
    song, settings = transport.song, transport.settings
    if settings.speed != 1:
        yield f"{song.tempo_at(transport.position).bpm * settings.speed:.0f} bpm"
    if semitones := settings.transposition:
        yield str(song.key.moved(semitones)) if song.key else f"{semitones:+} semitones"
