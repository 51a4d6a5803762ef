"""`companion album instruments`."""

from pathlib import Path

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act, opened, player_of, say_news
from companion.games.album import actions


@click.command(epilog='Example: companion album instruments our-album "banjo, voice, toy piano"')
@FOLDER
@click.argument("names", metavar="[NAMES]", nargs=-1)
@AS_PLAYER
def instruments(folder: Path, names: tuple[str, ...], as_name: str | None) -> None:
    """Say which instruments you own, so that your cards' ideas use them.

    Put commas between the NAMES. With none, it shows what you said last.
    """
    if names:
        typed = (" " if any("," in name for name in names) else ",").join(names)
        act(folder, as_name, actions.set_instruments, typed)
    else:
        album = opened(folder)
        say_news(album.folder, [actions.instruments_text(album, player_of(album, as_name))])
