"""What the `album` subcommands share: the folder, and who is speaking."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Concatenate, ParamSpec

import click

from companion import terminal
from companion.cli.parsed_option import PATH
from companion.games.album.actions import Done
from companion.games.album.album import Album
from companion.games.album.board import headline
from companion.games.album.folder.machine import acting_player, viewer
from companion.games.album.folder.store import open_album
from companion.games.album.rules.state import Phase
from companion.terminal.album.layout import wrapped
from companion.wording import command
from generators.music.errors import CompanionError

P = ParamSpec("P")

FOLDER = click.argument("folder", metavar="ALBUM", type=PATH)
AS_PLAYER = click.option(
    "--as", "as_name", metavar="NAME", help="Who you are. This machine remembers it."
)


def opened(folder: Path) -> Album:
    """For reading, with its notices told."""

    album = open_album(folder)
    terminal.warn(*album.notices)
    return album


def player_of(album: Album, as_name: str | None) -> str:

    confirm_player(album, as_name)
    if player := acting_player(album.folder, album.setup, as_name):
        return player
    players = ", ".join(album.setup.players)
    raise CompanionError(f"Who are you? Add --as NAME, once on each machine: {players}.")


def viewer_of(album: Album, as_name: str | None) -> str | None:
    """Return whose secrets may be shown."""

    return viewer(album.folder, album.setup) if as_name is None else player_of(album, as_name)


def confirm_player(album: Album, as_name: str | None) -> None:
    """Ask before this machine becomes another player's."""

    last = acting_player(album.folder, album.setup, None)
    if as_name is not None and last not in (None, player := album.setup.player(as_name)):
        ask(f"This machine was last used by {last}. Are you {player}, whose secrets it will show?")


def ask(question: str) -> None:
    """Stop unless the answer is yes. Only a terminal is asked, so that scripts go on working."""
    if sys.stdin and sys.stdin.isatty():
        click.confirm(terminal.legible(question, sys.stderr.encoding), abort=True, err=True)


def warn_first(warning: str) -> None:
    if warning:
        terminal.warn(f"Warning: {warning}")
        ask("Go on?")


def act(
    folder: Path,
    as_name: str | None,
    action: Callable[Concatenate[Path, str, P], Done],
    *args: P.args,
    **kwargs: P.kwargs,
) -> Album:
    """Carry out one of the album's actions as this machine's player, and tell what happened."""

    album = open_album(folder)
    for notice in album.notices:
        if notice != album.conflict:  # a move is refused in those same words
            terminal.warn(notice)
    done = action(album.folder, player_of(album, as_name), *args, **kwargs)
    say_news(album.folder, done.news)
    for notice in done.album.notices:
        if notice not in album.notices or notice == album.conflict:
            terminal.warn(notice)
    return done.album


def say_news(folder: Path, news: Iterable[str]) -> None:
    """Wrap the lines, but for those with a path, which has to stay whole to be copied."""

    for line in news:
        terminal.say(line if f"{folder}{os.sep}" in line else wrapped(line))


def say_what_next(album: Album) -> None:

    terminal.say(headline(album))
    if album.phase is Phase.VOTE:
        terminal.say(f"To vote: {command('album vote', album.folder)}")
    elif album.phase is Phase.DONE:
        terminal.say(f"To see it: {command('album tracklist', album.folder)}")
