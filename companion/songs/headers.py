"""What a record's headers say: the options, and each section's chords, melody and words."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from companion.songs import marks
from companion.songs.marks import Mark, Marks
from companion.songs.options import OPTIONS, SongFlags
from companion.storage.records import Line, Record
from generators.arrange.typed_directions import DIRECTIONS
from generators.compose.options import SongOptions
from generators.music.chart import parse_chart, read_chart
from generators.music.directions import NO_DIRECTIONS
from generators.music.errors import CompanionError
from generators.music.form import KINDS, parse_form
from generators.music.meter import METERS, Meter
from generators.music.pitch import Key
from generators.music.song import Melody, Original
from generators.music.typed_melody import MelodyError, Reading, read_melody
from generators.songwriting.edits import check_words
from generators.songwriting.revising import melody_in_meter

THINGS = ("meter", "chords", "melody", "lyrics", *DIRECTIONS, "original")
"""What a section has, as the last word of a header."""
SONG_HEADERS = (
    *(option.name for option in OPTIONS),
    "author",
    marks.HEADER,
    *(f"{kind}-{thing}" for kind in KINDS for thing in THINGS),
)
"""The headers that any record may have beside its own. `verse-2-chords` and its like are too."""

_SECTION_HEADER = re.compile(
    rf"({'|'.join(kind.replace('-', '-?') for kind in KINDS)})(?:-?0*([1-9][0-9]{{0,3}}))?"
    rf"-({'|'.join(THINGS)})"
)
QUOTES = "\"'“”‘’"


@lru_cache(1024)  # each save goes through all the headers many times
def section_header(header: str) -> tuple[str, str] | None:
    """Part "verse-2-chords" into "verse-2" and "chords". None for any other kind of header."""
    if not (match := _SECTION_HEADER.fullmatch(header)):
        return None
    kind = next(kind for kind in KINDS if kind.replace("-", "") == match[1].replace("-", ""))
    return f"{kind}-{match[2]}" if match[2] else kind, match[3]


def read_settings(record: Record, is_form_ours: bool = True) -> SongOptions:
    """Read the song options alone. A form that we wrote may have any number of sections."""
    chosen: dict[str, Any] = {}
    for option in OPTIONS:
        if (line := record.headers.get(option.name)) and (text := _text(line)):
            with record.reading(line):
                if option.name == "form" and is_form_ours:
                    chosen["form"] = parse_form(text, len(text))
                else:
                    chosen |= option.read(text)
    if "style" in chosen:
        chosen["style"] = style_beside(record, chosen["style"])
    return under_flags(SongOptions(author=record.header("author") or ""), SongFlags(**chosen))


def read_headers(
    record: Record, marked: Marks, key: Key | None, usual_meter: Callable[[SongOptions], Meter]
) -> tuple[SongOptions, list[str]]:
    """Read all that the record asks for, and say how anything ambiguous was read.

    Where no line gives them, `key` is for chords typed as numbers, and `usual_meter` for melodies.
    """
    headers = section_headers(record)
    options = read_settings(record, is_form_ours=marked.key is not None)
    meter = options.meter or marked.meter or Meter()
    if any(thing in ("melody", "bass") for _, thing in headers) or marked.meter:
        is_cards = record.game == "maids"  # whose meters were claimed
        meter = (
            usual_meter(options)
            if is_cards
            else options.meter or marked.meter or usual_meter(options)
        )
        options = options if is_cards else replace(options, meter=meter)
    own_meters = {
        name: record.setting(header, read_meters, tuple[Meter, ...]())
        for (name, thing), header in headers.items()
        if thing == "meter"
    }
    options = replace(options, meters=own_meters)
    key = options.key or key
    notices: list[str] = []
    chords, melodies, lyrics, originals = {}, {}, {}, {}
    directions: dict[str, Any] = {}
    composed = {name: 0 for name in marked.composed if not section_header(name)}
    locks = {}
    for (name, thing), header in headers.items():
        lines, mark = record.header_lines(header), marked.composed.get(header)
        typed_bars = 0
        if thing == "chords":
            with record.reading(lines[0]):
                chords[name], told = read_chart(_text(lines[0]), key, options.meter)
            notices += (f"{record.path}, line {lines[0].number}: {notice}" for notice in told)
        elif thing == "melody" and mark:
            own = options.meters_of(name)
            melodies[name], typed_bars = _composed(record, lines, mark, marked, meter, own)
        elif thing == "melody":
            reading = _melody(record, lines, meter, options.meters_of(name))
            notices += _read_as_no_pickup(record, lines[0], reading, meter)
            melodies[name] = reading.melody
        elif thing == "lyrics":
            lyrics[name] = tuple(line.text for line in lines)
            with record.reading(lines[0]):
                check_words(lyrics[name])
        elif thing == "original":
            with record.reading(lines[0]):
                originals[name] = read_original([line.text for line in lines])
        elif thing in DIRECTIONS:
            value = _direction(record, lines, thing, key or Key.parse("C"), meter)
            directions[name] = replace(directions.get(name, NO_DIRECTIONS), **{thing: value})
        if mark:
            composed[f"{name}-{thing}"] = typed_bars
        if mark and mark.locked is not None:
            locks[f"{name}-{thing}"] = mark.locked
    options = replace(options, chords=chords, melodies=melodies, lyrics=lyrics)
    options = replace(options, directions=directions, originals=originals)
    return replace(options, composed=composed, locks=locks), notices


def read_original(lines: Sequence[str]) -> Original:
    """Read the lines of `verse-original`: a mode and a meter, a chart, and then a melody."""
    try:
        mode, meter_text = lines[0].split()
        meter = Meter.parse(meter_text)
        chart = parse_chart(lines[1])
        melody = read_melody("\n".join(lines[2:]), meter).melody
        melody = melody if melody.notes else Melody(len(chart))
        return Original(Key.parse(f"C {mode}").mode, meter, chart, melody)
    except (CompanionError, IndexError, ValueError):
        raise CompanionError(
            "these lines, which remember a section in another mode or meter, are damaged. "
            "Delete them: the song stays as it is now."
        ) from None


def under_flags(defaults: SongOptions, flags: SongFlags) -> SongOptions:
    """Give the options with whatever the flags choose in their place."""
    added_to = ("takes", "sounds", "mix")
    merged: dict[str, Any] = {n: {**getattr(defaults, n), **getattr(flags, n)} for n in added_to}
    return replace(defaults, **flags.chosen | merged)


def style_files(record: Record) -> list[Path]:
    """List the style files that a record names, for the song or a section, without opening them."""
    names = (header for (_, thing), header in section_headers(record).items() if thing == "style")
    styles = (_text(record.headers[name]) for name in ("style", *names) if name in record.headers)
    return [Path(style_beside(record, style)) for style in styles if is_style_file(style)]


def is_style_file(style: str) -> bool:
    """Tell a path from the name of a built-in style."""
    return style.lower().endswith(".toml") or "/" in style or "\\" in style


def section_headers(record: Record) -> dict[tuple[str, str], str]:
    """Name each header that is for sections, by what it is for. Empty ones are left out."""
    found: dict[tuple[str, str], str] = {}
    for header in record.headers:
        lines = record.header_lines(header)
        if (meaning := section_header(header)) and any(map(_text, lines)):
            if meaning in found:
                with record.reading(lines[0]):
                    raise CompanionError(f"'{header}' is '{found[meaning]}' again. Keep one name.")
            found[meaning] = header
    return found


def _composed(
    record: Record,
    lines: Sequence[Line],
    mark: Mark,
    marked: Marks,
    meter: Meter,
    own: Sequence[Meter],
) -> tuple[Melody, int]:
    """A marked melody in the record's meter, and how many bars at its start were typed."""
    typed = lines[: mark.typed_lines]
    head = _melody(record, typed, meter, own).melody if typed else None
    kept_in = marked.meter or meter
    if head and kept_in != meter:  # the typed lines are in the new meter, and the rest is not
        return head, head.bars
    melody = _melody(record, lines, kept_in, own).melody
    if kept_in != meter and not own:
        melody = melody_in_meter(melody, kept_in, meter)
    return melody, head.bars if head else min(mark.typed_bars, melody.bars)


def _direction(record: Record, lines: Sequence[Line], thing: str, key: Key, meter: Meter) -> object:
    try:
        value = DIRECTIONS[thing].read("\n".join(map(_text, lines)), key, meter)
    except CompanionError as error:
        with record.reading(lines[error.line if isinstance(error, MelodyError) else 0]):
            raise
    return style_beside(record, value) if thing == "style" else value


def _text(line: Line) -> str:
    return line.text.strip(QUOTES)


def read_meters(text: str) -> tuple[Meter, ...]:
    """Read a meter for each bar: 4/4 | 4/4 | 2/4."""
    words = re.findall(r"[^\s|,;]+", re.sub(r"\s*/\s*", "/", text.strip(QUOTES)))
    meters = tuple(map(Meter.parse, words))
    for bar, meter in enumerate(meters, 1):
        if meter not in METERS:
            raise CompanionError(
                f"The band cannot play {meter}, in bar {bar}. "
                "Choose from 2/4 to 7/4, 6/8, 9/8 or 12/8."
            )
    return meters


def _melody(
    record: Record, lines: Sequence[Line], meter: Meter, own: Sequence[Meter] = ()
) -> Reading:
    try:
        return read_melody("\n".join(line.text for line in lines), meter, own)
    except MelodyError as error:
        with record.reading(lines[error.line]):
            raise


def _read_as_no_pickup(record: Record, line: Line, reading: Reading, meter: Meter) -> list[str]:
    notes = reading.melody.notes
    first = [note for note in notes if note.start < meter.ticks()]
    is_short = reading.short_bars == (1,) and first and 2 * first[-1].end <= meter.ticks()
    if not is_short or len(first) == len(notes) or first[0].start:
        return []
    return [
        f"{record.path}, line {line.number}: bar 1 is short, so it ends in a rest. "
        "If it is a pickup, put it in ( )."
    ]


def style_beside(record: Record, style: str) -> str:
    """Find a header's style file from the record's folder, so that the two can move together."""
    if not is_style_file(style):
        return style.lower()
    return str(folder_of(record) / os.path.expanduser(style.replace("\\", "/")))  # noqa: PTH111


def folder_of(record: Record) -> Path:
    """Give the folder that a record really lies in, behind any link."""
    return Path(os.path.realpath(record.path)).parent
