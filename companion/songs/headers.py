"""Song options in a record's header: the defaults under the flags, and what `--keep` writes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from companion.songs.options import OPTIONS, SongFlags
from companion.storage.records import Record
from generators.compose.options import SECTION_NAMES, SongOptions
from generators.music.chart import Chart, chart_text, parse_chart
from generators.music.errors import CompanionError

CHORD_HEADERS = {section: f"{section}-chords" for section in SECTION_NAMES}
SONG_HEADERS = (*(option.name for option in OPTIONS), *CHORD_HEADERS.values())
"""The headers that any game's record may have beside its own."""

_QUOTES = "\"'“”‘’"


def header_options(record: Record) -> SongOptions:
    """The song as the record alone asks for it."""
    chosen: dict[str, Any] = {}
    for option in OPTIONS:
        if text := _text(record, option.name):
            with record.reading_header(option.name):
                chosen |= option.read(text)
    if "style" in chosen:
        chosen["style"] = _style_beside(record, chosen["style"])
    charts = {section: _chart(record, name) for section, name in CHORD_HEADERS.items()}
    chords = {section: chart for section, chart in charts.items() if chart}
    return under_flags(SongOptions(chords=chords), SongFlags(**chosen))


def under_flags(defaults: SongOptions, flags: SongFlags) -> SongOptions:
    """The options with whatever the flags choose in their place."""
    return replace(replace(defaults, **flags.chosen), takes={**defaults.takes, **flags.takes})


def with_options(record: Record, options: SongOptions) -> Record:
    """The record with these options as its header. What is as by default gets no line."""
    if options.style:
        options = replace(options, style=_style_from(record, options.style))
    headers = {option.name: option.write(options) for option in OPTIONS}
    headers["take"] = headers.pop("take")  # it stands last, by the chords that it decides
    for section, name in CHORD_HEADERS.items():
        if (chart := options.chords.get(section)) != _chart(record, name):  # else, as it was typed
            headers[name] = chart_text(chart) if chart else None
    for name, text in headers.items():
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


def _text(record: Record, name: str) -> str:
    return (record.header(name) or "").strip(_QUOTES)


def _chart(record: Record, name: str) -> Chart | None:
    with record.reading_header(name):
        return parse_chart(text) if (text := _text(record, name)) else None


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
