"""`companion maids`: play Meter Maids, or keep the score of a game with real cards."""

from pathlib import Path

import click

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
from companion.games.chance import REAL_DECK
from companion.games.maids.game import NAME, load
from companion.games.maids.session import MaidsSession
from companion.games.maids.settings import MaidsSettings, read_players, with_settings
from companion.games.players import unaccented
from companion.storage.locks import locked
from companion.storage.records import Record
from companion.terminal.prompt_loop import run
from generators.music.errors import CompanionError

_EXAMPLE = 'companion maids play class.txt --players "Ana,Ben,bot"'


@click.group(cls=Group, epilog=f"Example: {_EXAMPLE}")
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
@click.option("--short", is_flag=True, help="A short game: one of each card to claim, not three.")
@click.option("--rise", metavar="step|any", help="Whether notes go up by step, or may leap.")
@click.option("--meter-points", metavar="POINTS", help='For 3/4 to 6/4.  [default: "3 4 5 6"]')
@click.option("--chord-points", metavar="POINTS", help='For 3 and 4 cards.  [default: "7 10"]')
@click.option("--teamwork-points", metavar="N", help="For a Teamwork card.  [default: 3]")
@click.option(
    "--hide-plays/--list-plays", default=None, help="Let the players do the counting, or not."
)
def play(
    file: Path,
    players: str | None,
    seed: int | None,
    table: bool,
    auto: bool,
    open_hands: bool,
    short: bool,
    hide_plays: bool | None,
    **typed: str | None,
) -> None:
    """Start a game in FILE, or resume the one there.

    Every move is saved at once. Type help at the prompt for the rules.
    """
    from companion.terminal.maids.dialogue import MaidsDialogue

    check_dealer(seed, table)
    typed["copies"] = "1" if short else None
    typed["plays"] = None if hide_plays is None else "hidden" if hide_plays else "listed"
    settings = {
        name.replace("_", "-"): text for name, text in sorted(typed.items()) if text is not None
    }
    with locked(file):
        record = with_settings(_under_flags(file, players, seed, table, auto), settings)
        session = MaidsSession(record, auto, open_hands)
    run(MaidsDialogue(session, reopen=not auto))
    if load(Record.load(file)).finished:
        say_what_next(file)
    else:
        say_how_to_go_on(NAME, file)


def _under_flags(
    path: Path, players: str | None, seed: int | None, table: bool, auto: bool
) -> Record:
    """Settle the flags in the headers, so that a game goes on as it was left."""
    record = Record.load_or_new(path, NAME)
    if players is not None:
        record = _with_players(record, read_players(players))
    elif not record.header("players") and not record.moves:
        if table:
            raise CompanionError('Say who is at the table, as in --players "Ana,Ben".')
        names = read_players("bot, bot") if auto else MaidsSettings.players
        record = _with_players(record, names)
    opened(record)
    state = load(record).state
    if table and not state.real and record.moves:
        raise CompanionError(
            f"{path} holds a game with dealt cards. Leave out --table, or name a new file."
        )
    if not (table or state.real):
        return record if state.finished and seed is None else with_seed(record, seed)
    if state.finished:
        return record
    if auto or seed is not None or any(map(state.settings.is_bot, range(len(state.hands)))):
        raise CompanionError(
            "With real cards only the claims are typed, so nothing is dealt and no bot can play. "
            "Leave out --seed, --auto and bots, or start a new file without --table."
        )
    return record.with_header("deck", REAL_DECK)


def _with_players(record: Record, names: tuple[str, ...]) -> Record:
    if not record.moves or not record.header("players"):
        return record.with_header("players", ", ".join(names))
    seated = MaidsSettings.of(record).players
    if list(map(unaccented, names)) != list(map(unaccented, seated)):
        raise CompanionError(
            f"{record.path} holds a game of {', '.join(seated)}. "
            "Leave out --players to go on with it, or name a new file."
        )
    return record
