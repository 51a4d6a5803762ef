"""`companion maids`: play Meter Maids, or keep the score of a game with real cards."""

from functools import partial
from pathlib import Path

import click

from companion.cli.game_commands import (
    check_dealer,
    record_file,
    say_how_to_go_on,
    say_what_next,
    seed_option,
)

_EXAMPLE = 'companion maids play class.txt --players "Ana,Ben,bot"'


@click.group(epilog=f"Example: {_EXAMPLE}")
def maids() -> None:
    """Play Meter Maids, a card game of measures and chords."""


@maids.command(
    epilog=f"\b\nExamples:\n  {_EXAMPLE}\n"
    '  companion maids play cards.txt --players "Ana,Ben" --table'
)
@record_file
@click.option(
    "--players",
    metavar="NAMES",
    help='2 to 6 names with commas between. "bot" seats a bot.  [default: You,bot]',
)
@seed_option
@click.option("--table", is_flag=True, help="Keep the score of a game with real cards.")
@click.option("--auto", is_flag=True, help="Let the bot play every seat.")
@click.option("--open-hands", is_flag=True, help="Show every hand, as for a class.")
def play(
    file: Path, players: str | None, seed: int | None, table: bool, auto: bool, open_hands: bool
) -> None:
    """Start a game in FILE, or resume the one there.

    Every move is saved at once. Type help at the prompt for the rules.
    """
    from companion.games.maids.game import NAME, load
    from companion.games.maids.start import opened
    from companion.terminal.maids.turn import MaidsTurn
    from companion.terminal.prompt_loop import run_session

    check_dealer(seed, table)
    record = opened(file, players, seed, table, auto)
    turn_of = partial(MaidsTurn.of, auto=auto, open_hands=open_hands)
    if load(run_session(record, turn_of, reopen=not auto)).finished:
        say_what_next(file)
    else:
        say_how_to_go_on(NAME, file)
