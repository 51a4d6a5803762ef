"""`companion album tracklist`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, act, opened, viewer_of
from companion.games.album import actions
from companion.terminal.album.board import tracklist_text
from companion.wording import command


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
        actions.check_done(album)
    else:
        album = act(folder, as_name, actions.set_tracklist, order)
    terminal.say(tracklist_text(album, viewer_of(album, as_name)))
    if not album.ledger.order:
        terminal.say(f"\nTo change it: {command('album tracklist', album.folder)} --set SONGS")
