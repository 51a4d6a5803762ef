"""The public Python API: the commands that make something, as functions of plain values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from companion.demos.opening import open_demo
from companion.demos.options import read_corrections
from companion.exporting import Export
from companion.games.album.board import album_json
from companion.games.album.folder.store import is_album, open_album
from companion.games.loading import load_game
from companion.overdubs.options import parse_bars, parse_effects
from companion.overdubs.request import OverdubRequest
from companion.overdubs.writing import write_overdub
from companion.songs.options import read_flags
from companion.sources import Source
from companion.storage.records import Record
from generators.analysis.report import as_json
from generators.arrange.horns import Horn
from generators.overdub.directive import Directive, Do, Instrument
from generators.styles.reader import built_in_names, load_style
from generators.styles.toml_table import one_of
from midi_out.parts import part_words

T = TypeVar("T")
File = str | PathLike[str]


def show(source: File, *, player: str | None = None) -> dict[str, Any]:
    """What `show --json` prints for a record, or for an album as `player` may see it."""
    if not is_album(Path(source)):
        return load_game(Record.load(Path(source))).as_json()
    album = open_album(Path(source))
    return album_json(album, None if player is None else album.setup.player(player))


def styles() -> list[dict[str, str]]:
    """The built-in styles, each with a name and a description."""
    found = map(load_style, built_in_names())
    return [{"name": style.name, "description": style.description} for style in found]


def export(
    source: File,
    output: File,
    *,
    stems: File | None = None,
    transpose_for: str | None = None,
    synth: bool = False,
    style: File | None = None,
    key: str | None = None,
    tempo: float | None = None,
    meter: str | None = None,
    length: str | float | None = None,
    straight: bool | None = None,
    humanize: bool | None = None,
    pitches: str | None = None,
    take: str | int | None = None,
    form: str | None = None,
    sounds: str | None = None,
    mix: str | None = None,
    voice: str | None = None,
    capo: str | int | None = None,
    mute: str | Sequence[str] = (),
    only: str | Sequence[str] = (),
    hook: bool = False,
    improvise: bool = False,
    fit_words: bool = False,
    fit_my_notes: bool = False,
    short: bool = False,
    children: str | None = None,
) -> list[Path]:
    """Write a game's song as `companion export` does, and return the files written."""
    arguments = dict(locals())

    flags = read_flags(arguments)
    song, horn = Source.open(Path(source), flags), _read(Horn.parse, transpose_for)
    muted, alone = (part_words(*[p] if isinstance(p, str) else p or ()) for p in (mute, only))
    job = Export(
        song,
        Path(output),
        _read(Path, stems),
        horn=horn,
        synth=synth,
        mute=muted,
        only=alone,
        hook=hook,
        short=short,
        children=children,
    )
    return job.write()


def analyze(
    demo: File,
    *,
    key: str | None = None,
    chords: str | None = None,
    melody_track: str | None = None,
    meter: str | None = None,
    first_bar: str | float | None = None,
    drums: str | None = None,
    tempo: str | float | None = None,
    offbeat: bool = False,
) -> dict[str, Any]:
    """What `analyze --json` prints for a recording or a MIDI file."""
    arguments = dict(locals())

    found = open_demo(Path(demo), read_corrections(arguments)).demo
    return as_json(found.heard, found.timed)


def overdub(
    demo: File,
    output: File,
    *,
    do: str,
    instrument: str,
    effects: Sequence[str] = (),
    take: int = 1,
    part_only: bool = False,
    track: str | None = None,
    key: str | None = None,
    chords: str | None = None,
    melody_track: str | None = None,
    meter: str | None = None,
    first_bar: str | float | None = None,
    drums: str | None = None,
    tempo: str | float | None = None,
    offbeat: bool = False,
    bars: str | None = None,
    melody: File | None = None,
) -> str:
    """Add a part to a demo as `companion overdub` does, and return what it did, in words."""
    arguments = dict(locals())

    directive = Directive(
        one_of(do, {choice.value: choice for choice in Do}),
        one_of(instrument, {choice.value: choice for choice in Instrument}),
        parse_effects((effects if isinstance(effects, str) else " ".join(effects)) or "clean"),
    )
    request = OverdubRequest(directive, take, track, _read(parse_bars, bars))
    said, tune = read_corrections(arguments), _read(str, melody)
    return write_overdub(Path(demo), Path(output), request, part_only, said, tune).sentence


def _read(parse: Callable[[str], T], value: object) -> T | None:
    """A value as the command line would have it typed."""
    return None if value is None else parse(str(value))
