"""`companion album skip`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, acting, say_what_next
from companion.games.album.moves import Skip


@click.command(epilog="Example: companion album skip our-album --player Ben")
@FOLDER
@AS_PLAYER
@click.option("--player", "absent", metavar="NAME", help="Skip for a player who cannot do it.")
def skip(folder: Path, as_name: str | None, absent: str | None) -> None:
    """Give up what is left of a turn, or pass in the polish round."""
    with acting(folder, as_name) as (album, player):
        skipped = album.setup.player(absent) if absent else player
        album.play(player, Skip(skipped))
    terminal.say(f"{skipped}'s turn is skipped.")
    say_what_next(album)
