"""`companion album comment`."""

from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act
from companion.games.album import talk


@click.command(epilog='Example: companion album comment our-album Ben-3.1 "Lovely slide" --at 0:42')
@FOLDER
@click.argument("card")
@click.argument("text", required=False)
@AS_PLAYER
@click.option("--at", default="", metavar="TIME", help="The moment in the rough mix, such as 0:42.")
@click.option("--take-back", is_flag=True, help="Take back your last comment, or the one --at.")
def comment(
    folder: Path, card: str, text: str | None, as_name: str | None, at: str, take_back: bool
) -> None:
    """Comment on a moment in the track of a CARD.

    Everyone who may hear the track can read it, on the board.
    """
    if take_back == (text is not None):
        raise click.UsageError("Give either the comment, in quotes, or --take-back.")
    if text is None:
        act(folder, as_name, talk.retract_last, card, at)
    else:
        act(folder, as_name, talk.comment, card, text, at)
