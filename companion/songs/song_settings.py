"""Song options in a record's header: the defaults under the flags, and what `--keep` writes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from companion.songs.song_flags import (
    SongFlags,
    length_text,
    parse_length,
    parse_pitches,
    parse_switch,
    parse_takes,
    parse_tempo,
    takes_text,
)
from companion.storage.records import Record
from generators.compose.options import SECTION_NAMES, SongOptions
from generators.music.chart import parse_chart
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key

_T = TypeVar("_T")

CHORD_HEADERS = {section: f"{section}-chords" for section in SECTION_NAMES}
SONG_HEADERS = (
    *("style", "key", "tempo", "meter", "length", "straight", "humanize", "pitches", "take"),
    *CHORD_HEADERS.values(),
)
"""The headers that any game's record may have beside its own."""

_QUOTES = "\"'“”‘’"


def header_options(record: Record) -> SongOptions:
    """The song as the record alone asks for it."""

    def read(name: str, parse: Callable[[str], _T]) -> _T | None:
        with record.reading_header(name):
            text = (record.header(name) or "").strip(_QUOTES)
            return parse(text) if text else None

    take, takes = read("take", parse_takes) or (None, {})
    charts = {section: read(name, _checked_chart) for section, name in CHORD_HEADERS.items()}
    return SongOptions(
        style=read("style", lambda style: _style_beside(record, style)),
        key=read("key", Key.parse),
        tempo=read("tempo", parse_tempo),
        meter=read("meter", Meter.parse),
        length=read("length", parse_length),
        straight=bool(read("straight", parse_switch)),
        humanize=bool(read("humanize", parse_switch)),
        staff_pitches=bool(read("pitches", parse_pitches)),
        take=take or 1,
        takes=takes,
        chords={section: chart for section, chart in charts.items() if chart},
    )


def under_flags(defaults: SongOptions, flags: SongFlags) -> SongOptions:
    return replace(replace(defaults, **flags.chosen), takes={**defaults.takes, **flags.takes})


def with_options(record: Record, options: SongOptions) -> Record:
    """The record with these options as its header. What is as by default gets no line."""
    has_takes = options.take != 1 or options.takes
    headers = {
        "style": options.style and _style_from(record, options.style),
        "key": options.key and str(options.key),
        "tempo": options.tempo and f"{options.tempo:.12g}",
        "meter": options.meter and str(options.meter),
        "length": options.length and length_text(options.length),
        "straight": options.straight and "yes",
        "humanize": options.humanize and "yes",
        "pitches": options.staff_pitches and "staff",
        "take": has_takes and takes_text(options.take, options.takes),
        **{name: options.chords.get(section) for section, name in CHORD_HEADERS.items()},
    }
    for name, value in headers.items():
        text = str(value) if value else None
        if text != record.header(name):
            record = record.with_header(name, text)
    return record


@contextmanager
def naming_the_line(record: Record, arrange: Callable[[SongOptions], object]) -> Iterator[None]:
    """If the arranger refuses something that a header asks for, say which line that is."""
    try:
        yield
    except CompanionError as error:
        asked = header_options(record)
        suspects = {
            "": SongOptions(),
            "style": SongOptions(style=asked.style),
            "meter": SongOptions(style=asked.style, meter=asked.meter),
            "pitches": SongOptions(staff_pitches=asked.staff_pitches),
            "take": SongOptions(takes=asked.takes),
            **{
                CHORD_HEADERS[section]: replace(asked, chords={section: chart})
                for section, chart in asked.chords.items()
            },
        }
        name = next((n for n, alone in suspects.items() if _fails(arrange, alone, error)), "")
        if not record.header(name):
            raise
        with record.reading_header(name):
            raise


def is_style_file(style: str) -> bool:
    return style.lower().endswith(".toml") or "/" in style or "\\" in style


def _fails(arrange: Callable[[SongOptions], object], options: SongOptions, like: Exception) -> bool:
    try:
        arrange(options)
    except CompanionError as error:
        return str(error) == str(like)
    return False


def _checked_chart(text: str) -> str:
    parse_chart(text)
    return text


def _style_beside(record: Record, style: str) -> str:
    """A style file in a header is found from the record's folder, so the two can move together."""
    if not is_style_file(style):
        return style.lower()
    return str(_folder_of(record) / os.path.expanduser(style.replace("\\", "/")))  # noqa: PTH111


def _style_from(record: Record, style: str) -> str:
    if not is_style_file(style):
        return style
    path = os.path.realpath(os.path.expanduser(style))  # noqa: PTH111
    with suppress(ValueError):  # on another Windows drive
        path = os.path.relpath(path, _folder_of(record))
    return Path(path).as_posix() if is_style_file(path) else f"./{path}"


def _folder_of(record: Record) -> Path:
    return Path(os.path.realpath(record.path)).parent
