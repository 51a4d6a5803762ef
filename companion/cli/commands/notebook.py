"""`companion notebook`: play the card game, or enter a sheet that was finished on paper."""

from pathlib import Path

import click

from companion import terminal
from companion.cli.game_commands import (
    check_dealer,
    opened,
    record_file,
    say_how_to_go_on,
    say_what_next,
    seed_option,
    with_seed,
)
from companion.cli.groups import Group
from companion.games.chance import REAL_DECK, has_real_deck
from companion.games.notebook.game import NAME, load, paper_record
from companion.games.notebook.session import NotebookSession
from companion.games.record_session import with_its_song
from companion.storage.locks import locked
from companion.storage.records import Record, is_vacant
from companion.terminal.prompt_loop import run
from generators.music.errors import CompanionError


@click.group(cls=Group, epilog="Example: companion notebook play song.txt")
def notebook() -> None:
    """Play The Songwriter's Notebook, a solo card game that writes a hook."""


@notebook.command(epilog="Example: companion notebook play song.txt --seed 7")
@record_file
@seed_option
@click.option("--table", is_flag=True, help="Deal from a real deck, and type the cards.")
@click.option("--auto", is_flag=True, help="Let the bot play.")
def play(file: Path, seed: int | None, table: bool, auto: bool) -> None:
    """Start a game in FILE, or resume the one there.

    Every move is saved at once. Type help at the prompt for the rules.
    """
    from companion.terminal.notebook.dialogue import NotebookDialogue

    check_dealer(seed, table)
    with locked(file):
        record = Record.load_or_new(file, NAME)
        if not opened(record).finished or (seed is not None and record.header("seed")):
            typed_by_hand = record.moves and not (record.header("seed") or record.header("deck"))
            record = _with_dealer(record, seed, table, auto)
            if typed_by_hand and not table:
                terminal.say(
                    "The cards that are left are shuffled. To deal your own, give --table."
                )
        session = NotebookSession(record, auto)
    run(NotebookDialogue(session, reopen=not auto))
    game = load(Record.load(file))
    if game.finished:
        say_what_next(file, has_hook=bool(game.brief().hook))
    else:
        say_how_to_go_on(NAME, file)


@notebook.command(
    epilog="\b\nExample:\n  companion notebook sheet song.txt "
    '--hook "3w 4h 5q 5e 4e 2e 1e 3w" \\\n    --themes "H S D D C"'
)
@record_file
@click.option(
    "--hook",
    required=True,
    metavar="NOTES",
    help="Each note's line, 1 (bottom) to 5, and its length: w, h, q or e.",
)
@click.option(
    "--themes", required=True, metavar="SUITS", help="The suits in the boxes: H, D, C or S."
)
def sheet(file: Path, hook: str, themes: str) -> None:
    """Enter a game that was finished on paper, as the new record FILE."""
    from companion.terminal.games import show_game

    record = with_its_song(load(paper_record(file, hook, themes)))
    with locked(file):
        if not is_vacant(file):
            raise CompanionError(f"{file} exists already. Name a new file, or edit that one.")
        record.save()
    game = load(record)
    show_game(game)
    say_what_next(file, has_hook=bool(game.brief().hook))


def _with_dealer(record: Record, seed: int | None, table: bool, auto: bool) -> Record:
    """Settle who deals, in the headers, so that the game resumes as it was left."""
    if table:
        return record.with_header("deck", REAL_DECK)
    if has_real_deck(record) and seed is None and not auto:
        return record
    return with_seed(record.with_header("deck", None), seed)
