"""Writing a song into a record's headers. A line that still means the same is left alone."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from companion.songs import marks
from companion.songs.headers import (
    QUOTES,
    SONG_HEADERS,
    THINGS,
    folder_of,
    is_style_file,
    section_header,
    section_headers,
)
from companion.songs.options import OPTIONS
from companion.storage.records import Record
from generators.compose.options import SongOptions
from generators.music.chart import Chart, chart_text, read_chart
from generators.music.errors import CompanionError
from generators.music.form import KINDS
from generators.music.meter import Meter
from generators.music.song import Melody
from generators.music.typed_melody import melody_lines, read_melody

_OF_FORMAT_1 = re.compile(
    "style|key|tempo|meter|length|straight|humanize|pitches|take|title"
    "|(intro|verse|chorus|solo|trade|bridge|outro)-chords"
)


def with_options(record: Record, options: SongOptions) -> Record:
    """Give the record with these options as its headers. What is as by default gets no line.

    A line that already means the same stays as it was typed.
    """
    kept, meter, before = options.kept, options.meter or options.kept.meter or Meter(), record
    if options.style:
        options = replace(options, style=_style_from(record, options.style))
    settings = {option.name: option.write(options) for option in OPTIONS}
    last = {name: settings.pop(name) for name in ("take", "form")}  # by what they decide
    for name, text in (settings | {"author": options.author} | last).items():
        record = with_lines(record, name, [text] if text else [])

    headers = section_headers(record)
    own_lines: dict[str, int] = {}
    given = {"chords": options.chords, "melody": options.melodies, "lyrics": options.lyrics}
    wanted = {(name, thing) for thing, names in given.items() for name in names}
    wanted |= {(name, "meter") for name in options.meters}
    for name, thing in sorted(wanted | headers.keys(), key=lambda pair: _place(options, *pair)):
        header = f"{name}-{thing}"
        if header != (as_typed := headers.get((name, thing), header)):
            record = record.with_headers_renamed({as_typed: header})
        lines = record.header_texts(header)
        if header in kept.old & kept.made_way:
            record = record.with_header_as_comment(header)
        if (name, thing) not in wanted:
            lines = []
        elif thing == "meter":
            lines = [" | ".join(map(str, options.meters[name]))]
        elif thing == "chords":
            lines = _chart_lines(lines, options.chords[name], options)
        elif thing == "lyrics":
            lines = list(options.lyrics[name])
        elif own_meters := options.meters_of(name):
            is_same = _means(lines, options.melodies[name], meter, own_meters)
            lines = lines if is_same else melody_lines(options.melodies[name], meter, 0, own_meters)
        else:
            lines, own = _melody_lines(lines, options.melodies[name], meter, kept.tails.get(name))
            own_lines |= {header: own} if own else {}
        record = with_lines(record, header, lines)
    if kept.key:
        kept = replace(kept, old=kept.old - kept.made_way)
        record = record.with_header(marks.HEADER, marks.marks_text(record, kept, own_lines))
    return stamped(before, record)


def with_lines(record: Record, header: str, lines: Sequence[str]) -> Record:
    """Give the record with these lines as a header, left as it is if it has them."""
    if record.header_texts(header) == list(lines):
        return record
    return record.with_header_lines(header, lines)


def stamped(before: Record, after: Record) -> Record:
    """Give `after` as format 2 if a header that format 1 lacks was written into it."""
    ours = (name for name in after.headers if name in SONG_HEADERS or section_header(name))
    new = (name for name in ours if not _OF_FORMAT_1.fullmatch(name))
    is_new = any(before.header_texts(name) != after.header_texts(name) for name in new)
    return after.with_header("format", "2") if is_new and after.format < 2 else after


def _place(options: SongOptions, name: str, thing: str) -> tuple[int, str, int, int]:
    """Headers are added kind by kind, as the form has them."""
    kind, _, number = name.rpartition("-") if name[-1].isdigit() else (name, "", "0")
    kinds = [entry.kind.value.lower() for entry in options.form] + list(KINDS)
    return kinds.index(kind), kind, int(number), THINGS.index(thing)


def _chart_lines(lines: list[str], chart: Chart, options: SongOptions) -> list[str]:
    with suppress(CompanionError):
        if lines and read_chart(lines[0].strip(QUOTES), options.key, options.meter).chart == chart:
            return lines
    return [chart_text(chart)]


def _melody_lines(
    lines: list[str], melody: Melody, meter: Meter, own_bars: int | None
) -> tuple[list[str], int]:
    """The lines, and how many come before those that go on from the writer's `own_bars`."""
    means = partial(_means, meter=meter)
    if not own_bars:
        return (lines if means(lines, melody) else melody_lines(melody, meter)), 0
    tail, head = melody_lines(melody, meter, own_bars), melody.cut(own_bars, meter)
    heads = (lines, lines[: -len(tail)], melody_lines(head, meter), ["r |"] * own_bars)
    own = next((own for own in heads if means(own, head) and means([*own, *tail], melody)), [])
    return ([*own, *tail], len(own)) if own else (melody_lines(melody, meter), 0)


def _means(lines: Sequence[str], melody: Melody, meter: Meter, own: Sequence[Meter] = ()) -> bool:
    with suppress(CompanionError):
        return bool(lines) and read_melody("\n".join(lines), meter, own).melody == melody
    return False


def _style_from(record: Record, style: str) -> str:
    if not is_style_file(style):
        return style
    path = os.path.realpath(os.path.expanduser(style))  # noqa: PTH111
    with suppress(ValueError):  # on another Windows drive
        path = os.path.relpath(path, folder_of(record))
    return Path(path).as_posix() if is_style_file(path) else f"./{path}"
