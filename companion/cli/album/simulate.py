"""`companion album simulate`."""

from pathlib import Path

import click

from companion import terminal
from companion.album import simulation
from companion.album.board import tracklist_text
from companion.cli.album_options import FOLDER
from companion.wording import command, counted


@click.command(epilog="Example: companion album simulate spare-album")
@FOLDER
def simulate(folder: Path) -> None:
    """Let bots play a new ALBUM to its track list.

    It shows how the game goes, and undo takes it back. An album that the band has begun is refused.
    """
    album = simulation.simulate(folder)
    for notice in album.notices:
        terminal.warn(notice)
    state = album.state
    terminal.say(
        f"{counted(state.round, 'round')}, {counted(len(state.additions), 'addition')}, "
        f"{counted(len(state.locked), 'song')} locked and {len(state.polish)} polished.\n"
    )
    terminal.say(tracklist_text(album, None))
    terminal.say(f"\nTo take the bots' game back: {command('album undo', album.folder)}")
