"""What the commands that play a card game have in common."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.parsed_option import PATH
from companion.games.chance import seed_of, seeded
from companion.games.loading import Game, load_game
from companion.storage.records import Record
from companion.wording import as_typed, command
from generators.music.errors import CompanionError

record_file = click.argument("file", type=PATH)
seed_option = click.option(
    "--seed", type=int, metavar="N", help="Choose the shuffle: one seed, one deck."
)


def check_dealer(seed: int | None, table: bool) -> None:
    if table and seed is not None:
        raise click.UsageError("A real deck has no seed. Give --table or --seed, not both.")


def opened(record: Record) -> Game:
    """Replay a record, and print its notices."""
    game = load_game(record)
    terminal.warn(*game.notices)
    return game


def with_seed(record: Record, seed: int | None) -> Record:
    """Seed a record by --seed, which may not contradict the seed that it has."""
    own = seed_of(record)
    if own is not None and seed not in (None, own):
        raise CompanionError(
            f"{record.path} holds a game with seed {own}. "
            "Leave out --seed to go on with it, or name a new file."
        )
    return seeded(record, seed)


def say_how_to_go_on(game: str, file: Path) -> None:
    terminal.say(f"Saved. To go on: {command(f'{game} play', file)}")


def say_what_next(file: Path, has_hook: bool = False) -> None:
    terminal.say(f"\nHear the song:  {command('play', file)}")
    if has_hook:
        terminal.say(f"Improvise:      {command('play', file)} --improvise")
    midi = as_typed(file.with_suffix(".mid"))
    terminal.say(f"For your DAW:   {command('export', file)} -o {midi}")
