"""`companion album drop`."""

from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act, player_of, warn_first
from companion.games.album import actions
from companion.games.album.cards import lifting_warning, own_card
from companion.games.album.folder.store import open_album


@click.command(epilog="Example: companion album drop our-album 3.1")
@FOLDER
@click.argument("card")
@AS_PLAYER
@click.option("--take-back", is_flag=True, help="Take the card up again, unless it was blind.")
def drop(folder: Path, card: str, as_name: str | None, take_back: bool) -> None:
    """Give up a CARD of yours, which lifts its blind.

    It still counts as one of its song's additions, and you may yet deliver it.
    """
    if take_back:
        act(folder, as_name, actions.resume, card)
        return
    album = open_album(folder)
    warn_first(lifting_warning(album, own_card(album, player_of(album, as_name), card)))
    act(folder, as_name, actions.drop, card)
