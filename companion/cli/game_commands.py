"""What the commands that play a card game have in common."""

from pathlib import Path

import click

from companion import terminal
from companion.wording import as_typed, command

record_file = click.argument("file", type=click.Path(path_type=Path))
seed_option = click.option(
    "--seed", type=int, metavar="N", help="Choose the shuffle: one seed, one deck."
)


def check_dealer(seed: int | None, table: bool) -> None:
    if table and seed is not None:
        raise click.UsageError("A real deck has no seed. Give --table or --seed, not both.")


def say_how_to_go_on(game: str, file: Path) -> None:
    terminal.say(f"Saved. To go on: {command(f'{game} play', file)}")


def say_what_next(file: Path) -> None:
    terminal.say(f"\nHear the song:  {command('play', file)}")
    midi = as_typed(file.with_suffix(".mid"))
    terminal.say(f"For your DAW:   {command('export', file)} -o {midi}")
