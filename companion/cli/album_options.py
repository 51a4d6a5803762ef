"""What the `album` subcommands share: the folder, and who is speaking."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec

import click

from companion import terminal
from companion.wording import command
from generators.music.errors import CompanionError

if TYPE_CHECKING:
    from companion.games.album.actions import Done
    from companion.games.album.album import Album

P = ParamSpec("P")

FOLDER = click.argument("folder", metavar="ALBUM", type=click.Path(path_type=Path, readable=False))
AS_PLAYER = click.option(
    "--as", "as_name", metavar="NAME", help="Who you are. This machine remembers it."
)


def opened(folder: Path) -> Album:
    """For reading, with its notices told."""
    from companion.games.album.folder.store import open_album

    album = open_album(folder)
    for notice in album.notices:
        terminal.warn(notice)
    return album


def player_of(album: Album, as_name: str | None) -> str:
    from companion.games.album.folder.machine import acting_player

    if player := acting_player(album.folder, album.setup, as_name):
        return player
    players = ", ".join(album.setup.players)
    raise CompanionError(f"Who are you? Add --as NAME, once on each machine: {players}.")


def act(
    folder: Path,
    as_name: str | None,
    action: Callable[Concatenate[Path, str, P], Done],
    *args: P.args,
    **kwargs: P.kwargs,
) -> Album:
    """Carry out one of the album's actions as this machine's player, and tell what happened."""
    from companion.games.album.folder.store import open_album
    from companion.terminal.album.layout import wrapped

    album = open_album(folder)
    for notice in album.notices:
        if notice != album.conflict:  # a move is refused in those same words
            terminal.warn(notice)
    done = action(album.folder, player_of(album, as_name), *args, **kwargs)
    if album.conflict:
        terminal.warn(album.conflict)
    for line in done.news:
        terminal.say(
            line if f"{album.folder}{os.sep}" in line else wrapped(line)
        )  # paths stay whole
    return done.album


def say_what_next(album: Album) -> None:
    from companion.games.album.board import headline
    from companion.games.album.rules.state import Phase

    terminal.say(headline(album))
    if album.phase is Phase.VOTE:
        terminal.say(f"To vote: {command('album vote', album.folder)}")
    elif album.phase is Phase.DONE:
        terminal.say(f"To see it: {command('album tracklist', album.folder)}")
