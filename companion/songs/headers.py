"""Reading a song from a record's headers: its options, chords, melodies and words."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from companion.songs import marks
from companion.songs.options import OPTIONS, SongFlags
from companion.storage.records import Line, Record
from generators.compose.options import SongOptions
from generators.music.chart import read_chart
from generators.music.errors import CompanionError
from generators.music.form import KINDS, parse_form
from generators.music.meter import METERS, Meter
from generators.music.pitch import Key
from generators.music.typed_melody import MelodyError, Reading, read_melody

THINGS = ("meter", "chords", "melody", "lyrics")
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
_REBARRED = "The melodies that were kept are in {}, so they are composed anew for this meter."
_MOST_LETTERS = 10_000
QUOTES = "\"'“”‘’"


def section_header(header: str) -> tuple[str, str] | None:
    """Part "verse-2-chords" into "verse-2" and "chords". None for any other kind of header."""
    if not (match := _SECTION_HEADER.fullmatch(header)):
        return None
    kind = next(kind for kind in KINDS if kind.replace("-", "") == match[1].replace("-", ""))
    return kind + f"-{match[2]}" * bool(match[2]), match[3]


def header_options(record: Record) -> SongOptions:
    """Read the song as the record alone asks for it."""
    return read_headers(record)[0]


def read_headers(
    record: Record, key: Key | None = None, meter: Callable[[SongOptions], Meter] | None = None
) -> tuple[SongOptions, list[str]]:
    """Read the song as the record asks for it, and say how anything ambiguous was read.

    `key` is for chords typed as numbers, and `meter` finds one for the melodies, if no line does.
    """
    headers = section_headers(record)
    kept, own_lines = marks.read_marks(record, ["form", "key", *headers.values()])
    options = replace(_settings(record, "form" in kept.headers), kept=kept)
    has_melody = any(thing == "melody" for _, thing in headers)
    if record.game == "maids":  # its meters are the cards'
        kept = replace(kept, meter=meter(options) if meter and has_melody else None)
    elif kept.meter or has_melody:
        found = options.meter or kept.meter or (meter(options) if meter else Meter())
        options = replace(options, meter=found)
    in_meter = options.meter or kept.meter or Meter()
    notices: list[str] = []
    chords, melodies, lyrics, tails = {}, {}, {}, {}
    meters = {
        name: record.setting(header, _meters, tuple[Meter, ...]())
        for (name, thing), header in headers.items()
        if thing == "meter"
    }
    options = replace(options, meters=meters)
    is_rebarred = kept.meter not in (None, in_meter)
    for (name, thing), header in headers.items():
        lines = record.header_lines(header)
        if thing == "meter":
            continue
        if thing == "chords":
            with record.reading(lines[0]):
                chords[name], told = read_chart(_text(lines[0]), options.key or key, options.meter)
            notices += (f"{record.path}, line {lines[0].number}: {notice}" for notice in told)
        elif thing == "lyrics":
            lyrics[name] = _words(record, lines)
        elif is_rebarred and header in kept.headers:
            notices[:] = dict.fromkeys([*notices, _REBARRED.format(kept.meter)])
        else:
            own = lines[: own_lines.get(header)]
            if own != lines and not is_rebarred:
                tails[name] = _melody(record, own, in_meter).melody.bars
            reading = _melody(
                record, own if is_rebarred else lines, in_meter, options.meters_of(name)
            )
            notices += _read_as_no_pickup(record, lines[0], reading, in_meter)
            melodies[name] = reading.melody
    kept = replace(kept, tails=tails)
    return replace(options, chords=chords, melodies=melodies, lyrics=lyrics, kept=kept), notices


def under_flags(defaults: SongOptions, flags: SongFlags) -> SongOptions:
    """Give the options with whatever the flags choose in their place."""
    added_to = ("takes", "sounds", "mix")
    merged: dict[str, Any] = {n: {**getattr(defaults, n), **getattr(flags, n)} for n in added_to}
    return replace(defaults, **flags.chosen | merged)


@contextmanager
def naming_the_line(
    record: Record, asked: SongOptions, make: Callable[[SongOptions], object]
) -> Iterator[None]:
    """If `make` refuses something that the record has `asked` for, say which line that is."""
    try:
        yield
    except CompanionError as error:
        bare = replace(asked, form=(), chords={}, melodies={}, meters={})
        suspects = {
            "": SongOptions(),
            "style": SongOptions(style=asked.style),
            "meter": SongOptions(style=asked.style, meter=asked.meter),
            "pitches": SongOptions(staff_pitches=asked.staff_pitches),
            "take": SongOptions(takes=asked.takes),
            "form": replace(bare, form=asked.form),
            **{f"{n}-chords": replace(bare, chords={n: c}) for n, c in asked.chords.items()},
            **{f"{n}-melody": replace(bare, melodies={n: m}) for n, m in asked.melodies.items()},
        }
        name = next((n for n, alone in suspects.items() if _fails(make, alone, error)), "")
        if not record.header(name):
            raise
        with record.reading_header(name):
            raise


def style_file(record: Record) -> Path | None:
    """Return the style file that a record names, without opening it."""
    style = _settings(record, form_is_kept=True).style
    return Path(style) if style and is_style_file(style) else None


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


def _settings(record: Record, form_is_kept: bool) -> SongOptions:
    chosen: dict[str, Any] = {}
    for option in OPTIONS:
        if (line := record.headers.get(option.name)) and (text := _text(line)):
            with record.reading(line):
                if option.name == "form" and form_is_kept:  # an hour's song has many sections
                    chosen["form"] = parse_form(text, len(text))
                else:
                    chosen |= option.read(text)
    if "style" in chosen:
        chosen["style"] = _style_beside(record, chosen["style"])
    return under_flags(SongOptions(author=record.header("author") or ""), SongFlags(**chosen))


def _words(record: Record, lines: Sequence[Line]) -> tuple[str, ...]:
    if sum(len(line.text) for line in lines) > _MOST_LETTERS:
        with record.reading(lines[0]):
            raise CompanionError(
                f"these words have over {_MOST_LETTERS:,} letters, too many for one section."
                " Share them among several."
            )
    return tuple(line.text for line in lines)


def _text(line: Line) -> str:
    return line.text.strip(QUOTES)


def _meters(text: str) -> tuple[Meter, ...]:
    """A meter for each bar: 4/4 | 4/4 | 2/4."""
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


def _fails(make: Callable[[SongOptions], object], options: SongOptions, like: Exception) -> bool:
    try:
        make(options)
    except CompanionError as error:
        return str(error) == str(like)
    return False


def _style_beside(record: Record, style: str) -> str:
    """A style file in a header is found from the record's folder, so the two can move together."""
    if not is_style_file(style):
        return style.lower()
    return str(folder_of(record) / os.path.expanduser(style.replace("\\", "/")))  # noqa: PTH111


def folder_of(record: Record) -> Path:
    """Give the folder that a record really lies in, behind any link."""
    return Path(os.path.realpath(record.path)).parent
