"""The line that shows where the music is: section, bar, chord and progress."""

from __future__ import annotations

import errno
import shutil
import threading
from bisect import bisect_right
from dataclasses import dataclass
from queue import SimpleQueue
from typing import TextIO

from rich.cells import cell_len, set_cell_size

from generators.performance import Performance
from generators.typed_text import printable
from midi_out.transport import Transport

_WIDEST_SECTION = 22
_CHORD_WIDTH = 9
_METER_WIDTHS = range(6, 31)
_LAST_WORD_SECONDS = 1
_BARS_A_PLAIN_LINE = 8
"""Without a terminal each section gets a line. Music with no sections gets one this often."""


@dataclass(frozen=True)
class Place:
    section_number: int
    """From 1. It is 0 before the first section, and in music that has none."""
    section: str
    bar: int
    chord: str
    seconds: float

    @classmethod
    def at(cls, song: Performance, tick: float) -> Place:
        tick = max(0, min(tick, song.length - 1))
        section = bisect_right(song.markers, tick, key=lambda marker: marker.tick)
        chord = bisect_right(song.chords, tick, key=lambda change: change.tick)
        return cls(
            section,
            printable(song.markers[section - 1].name) if section else "",
            song.bar_at(tick) + 1,
            song.chords[chord - 1].symbol if chord else "",
            song.seconds_at(tick),
        )


def minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def status(song: Performance, place: Place, loop_pass: int | None, width: int | None) -> str:
    """One line. With a width it fills just that many cells, and its columns hold still."""
    bars = str(len(song.bars))
    bar = f"bar {place.bar:>{len(bars)}}/{bars}"
    time = f"pass {loop_pass}" if loop_pass else f"{minutes(place.seconds)}/{minutes(song.seconds)}"
    if width is None:
        return "  ".join(filter(None, (time, place.section, bar, place.chord)))
    longest = max((cell_len(printable(marker.name)) for marker in song.markers), default=0)
    section = set_cell_size(place.section, min(longest, _WIDEST_SECTION, width // 4))
    chord = place.chord.ljust(_CHORD_WIDTH) if song.chords else ""
    left = "  ".join(filter(None, (section, bar, chord)))
    room = min(width - cell_len(left) - len(time) - len("  []  "), _METER_WIDTHS[-1])
    meter = ""
    if room in _METER_WIDTHS:
        done = round(room * place.seconds / song.seconds) if song.seconds else room
        meter = f"[{'=' * done:<{room}}]"
    return set_cell_size("  ".join(filter(None, (left, meter, time))), width)


class StatusLine:
    """The transport's watcher. In a terminal it redraws one line, elsewhere it adds plain ones.

    A thread does the writing and nothing else, because a slow or paused terminal, or a full
    pipe, would otherwise hold up the music in mid-chord.
    """

    def __init__(self, stream: TextIO, *, redraw: bool) -> None:
        self._stream = stream
        self._redraw = redraw
        self._shown: object = None
        self._texts: SimpleQueue[str | None] = SimpleQueue()
        self._fault: OSError | None = None
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._writer.start()

    def __call__(self, transport: Transport) -> None:
        if self._fault:  # a closed pipe or window: click knows to leave quietly on this error
            raise BrokenPipeError(errno.EPIPE, "Nobody is reading") from self._fault
        song = transport.performance
        place = Place.at(song, transport.position)
        loop_pass = transport.passes + 1 if transport.loop else None
        news: object
        if self._redraw:
            # The last column stays free, or some terminals would wrap.
            width = max(1, shutil.get_terminal_size().columns - 1)
            news = text = f"\r{status(song, place, loop_pass, width)}\r"
        else:
            stretch = 0 if song.markers else (place.bar - 1) // _BARS_A_PLAIN_LINE
            news = (loop_pass, place.section_number, stretch)
            text = status(song, place, loop_pass, None) + "\n"
        if news != self._shown and self._texts.empty():
            self._shown = news
            self._texts.put(text)

    def close(self) -> None:
        if self._redraw and self._shown:
            self._texts.put(f"{self._shown}\n")  # once more, over the terminal's own "^C"
        self._texts.put(None)
        self._writer.join(_LAST_WORD_SECONDS)

    def _write(self) -> None:
        try:
            while (text := self._texts.get()) is not None:
                self._stream.write(text)
                self._stream.flush()
        except OSError as fault:
            self._fault = fault
