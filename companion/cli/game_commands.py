"""What the commands that play a card game have in common."""

import re
from pathlib import Path

import click

from companion import terminal

record_file = click.argument("file", type=click.Path(path_type=Path))
seed_option = click.option(
    "--seed", type=int, metavar="N", help="Choose the shuffle: one seed, one deck."
)


def check_dealer(seed: int | None, table: bool) -> None:
    if table and seed is not None:
        raise click.UsageError("A real deck has no seed. Give --table or --seed, not both.")


def say_how_to_go_on(game: str, file: Path) -> None:
    terminal.say(f"Saved. To go on: companion {game} play {as_typed(file)}")


def say_what_next(file: Path) -> None:
    terminal.say(f"\nHear the song:  companion play {as_typed(file)}")
    midi = as_typed(file.with_suffix(".mid"))
    terminal.say(f"For your DAW:   companion export {as_typed(file)} -o {midi}")


def as_typed(path: Path) -> str:
    """In double quotes where needed, since every shell takes those."""
    return str(path) if re.fullmatch(r"[\w./\\:-]+", str(path)) else f'"{path}"'
