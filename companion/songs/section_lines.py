"""The lines in which a record holds one thing of a section, such as its chords or its melody."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from companion.songs.headers import QUOTES, folder_of, is_style_file, style_beside
from companion.songs.marks import Mark
from companion.storage.records import Record
from generators.arrange.typed_directions import DIRECTIONS
from generators.music.chart import Chart, chart_text, chord_changes, cycled, parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.song import Melody, Song, SongSection
from generators.music.typed_melody import melody_lines, read_melody

Written = tuple[list[str], Mark | None]
"""A header's lines, and their mark if they are composed."""


@dataclass(frozen=True)
class SectionLines:
    thing: str
    """The last word of its header."""
    song: Song
    record: Record
    """Style files are named from its folder."""

    def value(self, section: SongSection) -> Hashable:
        """Give what a section has of this thing, or None. A piece's cards are not written here."""
        is_piece = bool(self.song.players)
        match self.thing:
            case "meter":
                return (
                    None if is_piece or set(section.meters) == {self.song.meter} else section.meters
                )
            case "chords":
                return None if is_piece or not section.chords else section.chart
            case "melody" if is_piece:
                typed = section.meters[: section.own.typed_bars]
                return section.melody.within(typed) if section.melody and typed else None
            case "melody":
                return section.melody
            case "lyrics":
                return section.lyrics or None
            case "original":
                return None if is_piece else section.original
        value: Hashable = getattr(section.directions, self.thing)
        return value

    def has(self, section: SongSection) -> bool:
        return self.value(section) is not None

    def means(self, lines: Sequence[str], section: SongSection) -> bool:
        """Tell whether lines that are in the record say what the section has."""
        return bool(lines) and self.has(section) and self.written(lines, section)[0] == lines

    def written(self, old: Sequence[str], section: SongSection) -> Written:
        """Give the lines for a section. They are the `old` ones if those mean the same."""
        match self.thing:
            case "meter":
                return [" | ".join(map(str, section.meters))], None
            case "chords":
                return self._chords(list(old), section)
            case "melody":
                return self._melody(list(old), section)
            case "lyrics":
                return list(section.lyrics), None
            case "original":
                was = section.original
                assert was
                tune = melody_lines(was.melody, was.meter)
                return [f"{was.mode} {was.meter}", chart_text(was.chart), *tune], None
        return self._direction(list(old), section), None

    def is_chart(self, lines: Sequence[str], chart: Chart) -> bool:
        return bool(lines) and _chart(lines[0], self.song.key, self.song.meter) == chart

    def _chords(self, old: list[str], section: SongSection) -> Written:
        own = section.own
        chart = (_chart(old[0], self.song.key, self.song.meter) if old else None) or ()
        # A typed chart may go round. A composed one is written out, since it sizes its section.
        fits = 0 < len(chart) <= section.bars if own.typed_chords else len(chart) == section.bars
        is_same = (
            fits and chord_changes(cycled(chart, section.bars), section.meters) == section.chords
        )
        loop = section.chart[: len(chart)]
        goes_round = fits and cycled(loop, section.bars) == section.chart
        lines = old if is_same else [chart_text(loop if goes_round else section.chart)]
        return lines, None if own.typed_chords else Mark(own.chords_locked)

    def _melody(self, old: list[str], section: SongSection) -> Written:
        melody, meter, meters = self.value(section), self.song.meter, section.meters
        assert isinstance(melody, Melody)
        typed_bars, locked = section.own.typed_bars, section.own.melody_locked

        def means(lines: Sequence[str], tune: Melody) -> bool:
            read = _melody(tuple(lines), meter, meters)
            return read == tune or (read == Melody(0) and not tune.notes and tune is melody)

        whole = old if means(old, melody) else melody_lines(melody, meter, 0, meters)
        if typed_bars >= melody.bars:
            return list(whole), None
        if not typed_bars:
            return list(whole), Mark(locked)
        head, tail = (
            melody.within(meters[:typed_bars]),
            melody_lines(melody, meter, typed_bars, meters),
        )
        rests = ["r |"] * typed_bars
        for typed in (old, old[: -len(tail)], melody_lines(head, meter, 0, meters), rests):
            if means(typed, head) and means([*typed, *tail], melody):
                return [*typed, *tail], Mark(locked, typed_lines=len(typed))
        return list(whole), Mark(locked, typed_bars=typed_bars)

    def _direction(self, old: list[str], section: SongSection) -> list[str]:
        direction, value = DIRECTIONS[self.thing], self.value(section)
        key, meter = self.song.key, self.song.meter
        if self.thing == "style":
            is_same = old and style_beside(self.record, old[0].strip(QUOTES)) == value
            return old if is_same else [style_from(self.record, str(value))]
        with suppress(CompanionError):
            if old and direction.read("\n".join(old), key, meter) == value:
                return old
        return direction.write(value, key, meter).splitlines()


def style_from(record: Record, style: str) -> str:
    """Name a style as a header does: a file by its way from the record's folder."""
    if not is_style_file(style):
        return style
    path = os.path.realpath(os.path.expanduser(style))  # noqa: PTH111
    with suppress(ValueError):  # on another Windows drive
        path = os.path.relpath(path, folder_of(record))
    return Path(path).as_posix() if is_style_file(path) else f"./{path}"


# A song's sections share most of their lines, and each save compares them all again.
@lru_cache(1024)
def _chart(line: str, key: Key, meter: Meter) -> Chart | None:
    with suppress(CompanionError):
        return parse_chart(line.strip(QUOTES), key, meter)
    return None


@lru_cache(1024)
def _melody(lines: tuple[str, ...], meter: Meter, own: tuple[Meter, ...]) -> Melody | None:
    with suppress(CompanionError):
        return read_melody("\n".join(lines), meter, own).melody if lines else None
    return None
