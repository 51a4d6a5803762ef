"""The public Python API: the commands that make something, as functions of plain values.

Each loads what it needs when it is called, since every command starts by importing this package.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

T = TypeVar("T")
if TYPE_CHECKING:
    from generators.analysis.corrections import Corrections

File = str | PathLike[str]


def show(source: File, *, player: str | None = None) -> dict[str, Any]:
    """What `show --json` prints for a record, or for an album as `player` may see it."""
    from companion.games.album.board import album_json
    from companion.games.album.folder.store import is_album, open_album
    from companion.games.loading import load_game
    from companion.storage.records import Record

    if not is_album(Path(source)):
        return load_game(Record.load(Path(source))).as_json()
    album = open_album(Path(source))
    return album_json(album, None if player is None else album.setup.player(player))


def styles() -> list[dict[str, str]]:
    """The built-in styles, each with a name and a description."""
    from generators.styles.reader import built_in_names, load_style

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
    short: bool = False,
) -> list[Path]:
    """Write a game's song as `companion export` does, and return the files written."""
    arguments = dict(locals())
    from companion.songs.exporting import Export
    from companion.songs.options import read_flags
    from companion.songs.sources import Source
    from generators.arrange.horns import Horn
    from midi_out.parts import part_words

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
) -> dict[str, Any]:
    """What `analyze --json` prints for a MIDI file."""
    from generators.analysis import analysis
    from generators.analysis.report import as_json
    from midi_out.smf.read import read_midi, require_notes

    corrections = _corrections(key, chords, melody_track, meter, first_bar, drums)
    file = read_midi(Path(demo), corrections.drums)
    require_notes(Path(demo), file)
    found = analysis.analyze_with(file.performance, corrections)
    return as_json(found)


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
) -> str:
    """Add a part to a MIDI demo as `companion overdub` does, and return what it did, in words."""
    from companion.songs.overdubs.options import parse_effects
    from companion.songs.overdubs.request import OverdubRequest, write_overdub
    from generators.overdub.directive import Directive, Do, Instrument
    from generators.styles.toml_table import one_of

    directive = Directive(
        one_of(do, {choice.value: choice for choice in Do}),
        one_of(instrument, {choice.value: choice for choice in Instrument}),
        parse_effects((effects if isinstance(effects, str) else " ".join(effects)) or "clean"),
    )
    corrections = _corrections(key, chords, melody_track, meter, first_bar, drums)
    request = OverdubRequest(directive, take, track)
    return write_overdub(Path(demo), Path(output), request, part_only, corrections).made.sentence


def _corrections(
    key: object,
    chords: object,
    melody_track: str | None,
    meter: object,
    first_bar: object,
    drums: object,
) -> Corrections:
    from generators.analysis.corrections import Corrections, FirstBar
    from generators.music.chart import parse_chart
    from generators.music.meter import Meter
    from generators.music.pitch import Key

    return Corrections(
        _read(Key.parse, key),
        _read(parse_chart, chords),
        melody_track,
        _read(Meter.parse, meter),
        _read(FirstBar.parse, first_bar),
        _read(str, drums),
    )


def _read(parse: Callable[[str], T], value: object) -> T | None:
    """A value as the command line would have it typed."""
    return None if value is None else parse(str(value))
