"""`companion album undo`."""

from pathlib import Path

import click

from companion import terminal
from companion.album import turn
from companion.cli.album_options import AS_PLAYER, FOLDER, acting
from companion.wording import command


@click.command(epilog="Example: companion album undo our-album")
@FOLDER
@AS_PLAYER
def undo(folder: Path, as_name: str | None) -> None:
    """Take back your last answer, if nobody has moved since.

    The dice stay as they fell. For an older mistake, use amend.
    """
    with acting(folder, as_name) as (album, player):
        turn.undo(album, player)
    terminal.say(f"Taken back. {album.state.player} goes on: {command('album turn', album.folder)}")
