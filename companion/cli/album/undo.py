"""`companion album undo`."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, opened, player_of, say_what_next
from companion.games.album import actions, bot
from companion.games.album.folder.store import open_album
from companion.wording import command


@click.command(epilog="Example: companion album undo our-album")
@FOLDER
@AS_PLAYER
def undo(folder: Path, as_name: str | None) -> None:
    """Take back your last answer or strike, if nobody has moved since.

    The dice stay as they fell. For an older mistake, use amend. After simulate, it takes back
    the bots' whole game.
    """
    if (before := open_album(folder)).setup.is_simulated:
        bot.take_back(before.folder)
        terminal.say("The bots' game is taken back.")
        say_what_next(opened(folder))
        return
    album = opened(folder)
    player = player_of(album, as_name)
    take_back = actions.put_back if actions.may_put_back(album, player) else actions.undo
    done = take_back(album.folder, player)
    terminal.say(f"{done.news[0]} To go on: {command('album turn', album.folder)}")
