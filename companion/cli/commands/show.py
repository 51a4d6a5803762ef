"""`companion show`: a game as it stands."""

import json
from pathlib import Path

import click

from companion import terminal
from companion.games import load_game
from companion.records import Record


@click.command(epilog="Example: companion show song.txt")
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON, for other programs.")
def show(source: Path, as_json: bool) -> None:
    """Show the game in the record SOURCE, with its score."""
    game = load_game(Record.load(source))
    if as_json:
        click.echo(json.dumps(game.as_json(), indent=2))
    else:
        terminal.show(game.view())
