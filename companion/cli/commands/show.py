"""`companion show`: a game or an album as it stands."""

import json
import os
from pathlib import Path

import click

from companion import terminal
from companion.cli import game_commands
from companion.cli.album_options import opened, viewer_of
from companion.cli.parsed_option import PATH
from companion.games.album.board import album_json
from companion.games.album.folder.store import is_album
from companion.storage.records import Record
from companion.terminal.album.board import board_text
from companion.wording import command
from generators.music.errors import CompanionError
from midi_out.audio import is_recording


@click.command(epilog="\b\nExamples:\n  companion show song.txt\n  companion show our-album")
@click.argument("source", type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON, for other programs.")
@click.option("--as", "as_name", metavar="NAME", help="Show an album as this player may see it.")
def show(source: Path, as_json: bool, as_name: str | None) -> None:
    """Show the game in the record SOURCE with its score, or an album's board."""
    if _names_an_album(source):
        _show_album(source, as_json, as_name)
        return
    record = _record(source)
    if record.game == "album":
        raise CompanionError(f"{source} is a copy of an album's record. Name the album's folder.")
    if as_name is not None:
        raise CompanionError(f"--as is for an album, and {source} is not one. Leave it out.")
    game = game_commands.opened(record)
    if as_json:
        click.echo(json.dumps(game.as_json(), indent=2))
    else:
        from companion.terminal.games import show_game

        show_game(game)


def _record(source: Path) -> Record:
    try:
        return Record.load(source)
    except CompanionError:
        is_music = source.suffix.lower() == ".mid" or is_recording(source)
        if is_music and os.path.isfile(source):  # noqa: PTH113
            raise CompanionError(
                f"{source} is not a game record. To see its chords: {command('analyze', source)}"
            ) from None
        raise


def _names_an_album(source: Path) -> bool:
    """Whether it is a folder, or an album's own record."""
    if source.name != "album.txt":
        return os.path.isdir(source)  # noqa: PTH112  (Path raises for a name that is too long)
    return is_album(source)


def _show_album(source: Path, as_json: bool, as_name: str | None) -> None:
    album = opened(source)
    player = viewer_of(album, as_name)
    if as_json:
        click.echo(json.dumps(album_json(album, player), indent=2))
    else:
        terminal.say(board_text(album, player))
