"""The flags that shape a song, shared by every command that makes one."""

from __future__ import annotations

from functools import wraps
from typing import Any

import click

from companion.cli.parsed_option import Command, Options, parsed_option, together
from companion.songs.options import OPTIONS, Option, SongFlags


def _flag(option: Option) -> Options:
    name = option.name
    if not option.form:
        return click.option(f"--{name}/--no-{name}", default=None, help=option.help)
    return parsed_option(
        f"--{name}", option.form, option.read, option.help, multiple=option.may_repeat
    )


_KEEP = click.option(
    "--keep",
    is_flag=True,
    help="Write these options and the chords into the record, to edit and use from now on.",
)


def song_options(command: Command) -> Command:
    """Add the song options to a command, which gets them as one argument, `song: SongFlags`."""

    @wraps(command)
    def gathered(*arguments: Any, **options: Any) -> None:
        chosen = {"keep": options.pop("keep")}
        for option in OPTIONS:
            value = options.pop(option.name)
            chosen |= (value or {}) if option.form else {option.name: value}
        command(*arguments, song=SongFlags(**chosen), **options)

    return together(*map(_flag, OPTIONS), _KEEP)(gathered)
