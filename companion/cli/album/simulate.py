"""`companion album simulate`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import FOLDER, ask, say_what_next
from companion.games.album import bot
from companion.games.album.folder.store import open_album
from companion.games.album.rules.state import Phase
from companion.terminal.album.board import tracklist_text
from companion.wording import command, counted


@click.command(epilog="Example: companion album simulate spare-album")
@FOLDER
@click.option(
    "--until",
    default="",
    metavar="N|magic|polish|vote",
    help="Stop where that round or phase begins, to rehearse it.",
)
def simulate(folder: Path, until: str) -> None:
    """Let bots play ALBUM to its track list.

    It shows how the game goes, and undo takes it back. Try it on a spare album: in one that the
    band has begun, it opens every secret and shows the dice to come.
    """
    before = open_album(folder)
    if before.history.trail and not before.setup.is_simulated:
        terminal.warn(
            "The band has begun this album. Bots will play on from here, which opens its secrets "
            "and shows the dice to come."
        )
        ask("Let them?")
    album = bot.simulate(folder, until)
    terminal.warn(*album.notices)
    state = album.state
    rounds = state.round - (state.phase is Phase.ROUNDS)
    terminal.say(
        f"{counted(rounds, 'round')}, {counted(len(state.additions), 'addition')}, "
        f"{counted(len(state.locked), 'song')} locked and {len(state.polish)} polished.\n"
    )
    if album.result:
        terminal.say(tracklist_text(album, None))
    else:
        say_what_next(album)
    terminal.say(f"\nTo take the bots' game back: {command('album undo', album.folder)}")
