"""`companion album drop`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, acting
from companion.games.album.cards import own_card, status
from companion.games.album.entries import Drop
from companion.games.album.secrets import blind_with
from generators.music.errors import CompanionError


@click.command(epilog="Example: companion album drop our-album 3.1")
@FOLDER
@click.argument("card")
@AS_PLAYER
def drop(folder: Path, card: str, as_name: str | None) -> None:
    """Give up a CARD of yours, which lifts its blind.

    It still counts as one of its song's additions, and you may yet deliver it.
    """
    with acting(folder, as_name) as (album, player):
        dropped = own_card(album, player, card)
        if not album.ledger.is_open(dropped):
            raise CompanionError(f"Card {dropped.id} is {status(album, dropped)} already.")
        lifts = " Its blind is lifted." if blind_with(album, dropped) else ""
        album.enter(player, Drop(dropped.id, dropped.picked_song))
    terminal.say(f"Dropped {dropped.id}, on {album.song(dropped.song).title}.{lifts}")
