"""The flags that shape a song, shared by every command that makes one."""

from __future__ import annotations

from functools import wraps
from typing import Any

import click

from companion.cli.parsed_option import Command, Options, parsed_option, together
from companion.songs.options import ACTIONS, OPTIONS, Option, SongFlags
from midi_out.parts import part_words


def _flag(option: Option) -> Options:
    name = option.name
    if not option.form:
        return click.option(f"--{name}/--no-{name}", default=None, help=option.help)
    return parsed_option(
        f"--{name}", option.form, option.read, option.help, multiple=option.may_repeat
    )


DRUMS = click.option(
    "--drums",
    metavar="TRACK,...",
    help="The tracks or channels of a MIDI file that are drums, or none.",
)
_IMPROVISE = click.option(
    "--improvise",
    is_flag=True,
    help="The game's own ending: three minutes of solos for you, around the hook.",
)
_FITTING = (
    click.option("--fit-words", is_flag=True, help="Bend the composed melody to the words."),
    click.option(
        "--fit-my-notes", is_flag=True, help="The same, and the notes that you set may change too."
    ),
)
_KEEP = click.option(
    "--keep",
    is_flag=True,
    help="Save these changes in the song's file. Otherwise they last for this command only.",
)


def parts_option(flag: str, text: str) -> Options:
    """Make an option that names parts, which a command gets as a tuple of words."""

    def read(_context: click.Context, _option: click.Parameter, typed: Any) -> tuple[str, ...]:
        if typed and not part_words(*typed):
            raise click.UsageError(f"{flag} needs a part's name, such as {flag} hook,bass.")
        return part_words(*typed)

    return click.option(flag, metavar="PART,...", multiple=True, callback=read, help=text)


def song_options(command: Command) -> Command:
    """Add the song options to a command, which gets them as one argument, `song: SongFlags`."""

    @wraps(command)
    def gathered(*arguments: Any, **options: Any) -> None:
        chosen = {name: options.pop(name) for name in ("keep", "drums", *ACTIONS)}
        for option in OPTIONS:
            value = options.pop(option.name)
            chosen |= (value or {}) if option.form else {option.name: value}
        command(*arguments, song=SongFlags(**chosen), **options)

    return together(_IMPROVISE, *map(_flag, OPTIONS), *_FITTING, _KEEP, DRUMS)(gathered)
