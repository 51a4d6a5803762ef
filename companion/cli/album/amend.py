"""`companion album amend`."""

from pathlib import Path
from typing import Any

import click

from companion.cli.album_options import AS_PLAYER, FOLDER, act, player_of, warn_first
from companion.cli.parsed_option import WholeNumber
from companion.games.album import actions
from companion.games.album.folder.store import open_album
from companion.games.album.record.notation import POINTS_AMENDED
from companion.games.album.rules.setup import ROUND_DAYS
from generators.overdub.directive import Do, Effect, Instrument


@click.command(
    epilog="\b\nExamples:\n"
    '  companion album amend our-album Ana-3.1 --song "Night Bus" --why "a slip"\n'
    "  companion album amend our-album --bonus +1 --player Ben\n"
    "  companion album amend our-album --round-days 21"
)
@FOLDER
@click.argument("card", required=False)
@AS_PLAYER
@click.option("--song", metavar="SONG", help="The song that the card really belongs to.")
@click.option("--do", type=click.Choice(Do, case_sensitive=False))
@click.option("--instrument", type=click.Choice(Instrument, case_sensitive=False))
@click.option(
    "--effect",
    "effects",
    type=click.Choice(Effect, case_sensitive=False),
    multiple=True,
    help="Give it twice for two effects.",
)
@click.option("--track", help="What an alter changes.")
@click.option("--note", help="The card's note.")
@click.option("--strike", is_flag=True, help="Remove a card that should never have been.")
@click.option(
    "--bonus",
    type=WholeNumber(POINTS_AMENDED[0], POINTS_AMENDED[-1]),
    metavar="+N|-N",
    help="Give bonus points back, or take them.",
)
@click.option("--player", "whose", metavar="NAME", help="Whose bonus points, if not yours.")
@click.option(
    "--round-days",
    type=WholeNumber(ROUND_DAYS[0], ROUND_DAYS[-1]),
    metavar="N",
    help="The length of this round and of those to come.",
)
@click.option("--why", default="", help="The reason, for the band to read.")
def amend(
    folder: Path,
    card: str | None,
    as_name: str | None,
    strike: bool,
    bonus: int | None,
    whose: str | None,
    round_days: int | None,
    why: str,
    **facts: Any,
) -> None:
    """Put right a mistake in any CARD, however old, or in the points.

    The correction is added under your name, and every later move stands.
    """
    is_edit = any(value not in (None, ()) for value in facts.values())
    if [is_edit, strike, bool(bonus), bool(round_days)].count(True) != 1:
        raise click.UsageError(
            "Amend one thing: a card's facts, --strike, --bonus or --round-days."
        )
    if (is_edit or strike) != bool(card):
        raise click.UsageError(
            "That takes no card." if card else "Name the card, such as Ana-3.1, after the album."
        )
    if card and (strike or facts["song"]):
        album = open_album(folder)
        warn_first(actions.amendment_warning(album, player_of(album, as_name), card, facts["song"]))
    if card and strike:
        act(folder, as_name, actions.strike, card, why)
    elif card:
        act(folder, as_name, actions.amend_card, card, actions.CardEdit(**facts), why)
    elif bonus:
        act(folder, as_name, actions.amend_bonus, bonus, whose, why)
    elif round_days:
        act(folder, as_name, actions.amend_round_days, round_days, why)
