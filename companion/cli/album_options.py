"""What the `album` subcommands share: the folder, and who is speaking."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion import terminal
from companion.wording import command

if TYPE_CHECKING:
    from companion.games.album.album import Album

FOLDER = click.argument("folder", metavar="ALBUM", type=click.Path(path_type=Path, readable=False))
AS_PLAYER = click.option(
    "--as", "as_name", metavar="NAME", help="Who you are. This machine remembers it."
)


def opened(folder: Path) -> Album:
    """For reading, with its notices told."""
    from companion.games.album.folder import open_album

    album = open_album(folder)
    for notice in album.notices:
        terminal.warn(notice)
    return album


def player_of(album: Album, as_name: str | None) -> str:
    from companion.games.album.machine import acting_player

    return acting_player(album.folder, album.setup, as_name)


@contextmanager
def acting(folder: Path, as_name: str | None) -> Iterator[tuple[Album, str]]:
    """The album under its lock, and the player. It is saved when the block ends."""
    from companion.games.album.folder import editing

    with editing(folder) as album:
        try:
            yield album, player_of(album, as_name)
        finally:
            for notice in album.notices:
                if notice != album.conflict or album.new_entries:
                    terminal.warn(notice)


def say_what_next(album: Album) -> None:
    from companion.games.album.board import headline
    from companion.games.album.state import Phase

    terminal.say(headline(album))
    if album.phase is Phase.VOTE:
        terminal.say(f"To vote: {command('album vote', album.folder)}")
    elif album.phase is Phase.DONE:
        terminal.say(f"To see it: {command('album tracklist', album.folder)}")
