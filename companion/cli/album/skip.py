"""`companion album skip`."""

from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act, say_what_next
from companion.games.album import actions


@click.command(epilog="Example: companion album skip our-album --player Ben")
@FOLDER
@AS_PLAYER
@click.option("--player", "absent", metavar="NAME", help="Skip for a player who cannot do it.")
def skip(folder: Path, as_name: str | None, absent: str | None) -> None:
    """Give up what is left of a turn, or pass in the polish round."""
    say_what_next(act(folder, as_name, actions.skip, absent))
