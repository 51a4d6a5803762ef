"""`companion album tracklist`."""

import re
from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, acting, opened
from companion.games.album.album import Album
from companion.games.album.board import headline, tracklist_text
from companion.games.album.entries import Order
from companion.games.album.machine import viewer
from companion.games.album.songs import split_at_commas
from companion.wording import command
from generators.music.errors import CompanionError


@click.command(epilog='Example: companion album tracklist our-album --set "7,3,12,1,9,15,4,2"')
@FOLDER
@AS_PLAYER
@click.option("--set", "order", metavar="SONGS", help="The band's own list, with commas between.")
@click.option("--reset", is_flag=True, help="Go back to the vote's list.")
def tracklist(folder: Path, as_name: str | None, order: str | None, reset: bool) -> None:
    """Show the track list and credits, or override the vote's list.

    For --set, name the songs by title, or by their numbers in the pool, not on the list.
    """
    if order is not None and reset:
        raise click.UsageError("Give --set or --reset, not both.")
    if order is None and not reset:
        album = opened(folder)
        _check_done(album)
    else:
        with acting(folder, as_name) as (album, player):
            _check_done(album)
            album.enter(player, Order(() if order is None else _songs(album, order)))
    terminal.say(tracklist_text(album, viewer(album.folder, album.setup, as_name)))
    if not album.ledger.order:
        terminal.say(f"\nTo change it: {command('album tracklist', album.folder)} --set SONGS")


def _check_done(album: Album) -> None:
    if not album.result:
        raise CompanionError(f"There is no track list until every ballot is in.\n{headline(album)}")


def _songs(album: Album, order: str) -> tuple[int, ...]:
    is_numbers = re.fullmatch(r"[\d\s,;]+", order)
    names = re.findall(r"\d+", order) if is_numbers else split_at_commas(album.songs, order)
    songs = tuple(album.find_song(name).id for name in names)
    if not songs or len(set(songs)) < len(songs):
        raise CompanionError('Name each song of the list once, as in --set "7,3,12".')
    return songs
