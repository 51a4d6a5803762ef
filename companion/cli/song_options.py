"""The flags that shape a song, shared by every command that makes one."""

from __future__ import annotations

from functools import wraps
from typing import Any

import click

from companion.cli.parsed_option import Command, parsed_option, together
from companion.songs.song_flags import (
    SongFlags,
    parse_length,
    parse_pitches,
    parse_takes,
    parse_tempo,
)
from generators.music.meter import Meter
from generators.music.pitch import Key

_OPTIONS = together(
    parsed_option("--style", "NAME|FILE", str, "A built-in style, or a .toml file of your own."),
    parsed_option("--key", "KEY", Key.parse, 'Such as Bb, F#m or "D dorian".'),
    parsed_option("--tempo", "BPM", parse_tempo, "Quarter notes a minute, from 30 to 300."),
    parsed_option("--meter", "METER", Meter.parse, "Such as 4/4, 3/4 or 5/4."),
    parsed_option("--length", "M:SS", parse_length, "About how long, such as 2:30."),
    click.option("--straight/--no-straight", default=None, help="Play without the style's swing."),
    click.option("--humanize/--no-humanize", default=None, help="Loosen the timing a little."),
    parsed_option(
        "--take",
        "[NAME=]N",
        parse_takes,
        "Another arrangement: 2 for the whole song, or bridge=3 or drums=2 for that alone. "
        "May be repeated.",
        multiple=True,
    ),
    parsed_option(
        "--pitches",
        "key|staff",
        parse_pitches,
        "The hook on notes that suit the key, or on the staff's own lines E G B D F.",
    ),
    click.option(
        "--keep",
        is_flag=True,
        help="Write these options and the chords into the record, to edit and use from now on.",
    ),
)
_AS_NAMED = ("style", "key", "tempo", "meter", "length", "straight", "humanize", "keep")


def song_options(command: Command) -> Command:
    """Add the song options to a command, which gets them as one argument, `song: SongFlags`."""

    @wraps(command)
    def gathered(*arguments: Any, **options: Any) -> None:
        take, takes = options.pop("take") or (None, {})
        named = {name: options.pop(name) for name in _AS_NAMED}
        song = SongFlags(**named, take=take, takes=takes, staff_pitches=options.pop("pitches"))
        command(*arguments, song=song, **options)

    return _OPTIONS(gathered)
