"""`companion album simulate`."""

import sys
from pathlib import Path

import click

from companion import terminal
from companion.album.board import tracklist_text
from companion.album.bot import play_out
from companion.album.folder import SIMULATED, editing
from companion.album.versions import RECORD, keep, versions_in
from companion.cli.album_options import FOLDER, opened
from companion.wording import counted


@click.command(epilog="Example: companion album simulate copy-of-our-album")
@FOLDER
def simulate(folder: Path) -> None:
    """Let bots play ALBUM to its track list, to see how the game goes.

    Use a new album, or a copy of yours.
    """
    album = opened(folder)
    is_begun = bool(album.history.trail and album.waiting_for)
    if is_begun and sys.stdin and sys.stdin.isatty():
        click.confirm("The band has begun this album. Let bots play the rest?", abort=True)
    with editing(folder, by_bots=True) as album:
        play_out(album)
        kept = is_begun and keep(album.folder, versions_in(album.folder)[0].text)
    state = album.state
    terminal.say(
        f"{counted(state.round, 'round')}, {counted(len(state.additions), 'addition')}, "
        f"{counted(len(state.locked), 'song')} locked and {len(state.polish)} polished.\n"
    )
    terminal.say(tracklist_text(album, None))
    if kept:
        terminal.say(
            f"\nTo go back to the band's own game, copy {kept} over {album.folder / RECORD}, "
            f"and delete {album.folder / SIMULATED}."
        )
