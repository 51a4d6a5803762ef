"""`companion album level`."""

from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act
from companion.games.album import talk


@click.command(
    epilog="Example: companion album level our-album Ben-3.1 -3",
    context_settings={"ignore_unknown_options": True},  # -3 is no option
)
@FOLDER
@click.argument("card")
@click.argument("decibels")
@AS_PLAYER
def level(folder: Path, card: str, decibels: str, as_name: str | None) -> None:
    """Set the level of a CARD's track in the rough mix.

    It holds for the whole band. 0 is as loud as the other tracks.
    """
    act(folder, as_name, talk.set_level, card, decibels)
