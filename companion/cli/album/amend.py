"""`companion album amend`."""

from pathlib import Path
from typing import Any

import click

from companion import terminal
from companion.cli.album_options import AS_PLAYER, FOLDER, acting
from companion.games.album import moves as m
from companion.games.album.album import Album
from companion.games.album.cards import find_card, tell
from companion.games.album.notation import MOST_POINTS_AMENDED
from companion.games.album.secrets import may_see
from companion.games.album.setup import ROUND_DAYS
from companion.games.album.words import tidy
from companion.terminal.album.layout import wrapped
from generators.music.errors import CompanionError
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
    type=click.IntRange(-MOST_POINTS_AMENDED, MOST_POINTS_AMENDED),
    metavar="+N|-N",
    help="Give bonus points back, or take them.",
)
@click.option("--player", "whose", metavar="NAME", help="Whose bonus points, if not yours.")
@click.option(
    "--round-days",
    type=click.IntRange(ROUND_DAYS[0], ROUND_DAYS[-1]),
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
    with acting(folder, as_name) as (album, player):
        change: m.Change
        if bonus:
            change = m.AmendBonus(album.setup.player(whose or player), bonus)
        elif round_days:
            change = m.AmendRoundDays(round_days)
        else:
            change = _of_card(album, player, card, None if strike else facts)
        album.play(player, m.Amend(change, tidy(why)))
    terminal.say(f"Amended by {player}: {album.state.corrections[-1].what}.")
    if isinstance(change, m.AmendCard) and (now := album.state.card(change.card)):
        terminal.say(wrapped(f"On {album.song(now.song).title}: {tell(album, now, player)}"))


def _of_card(
    album: Album, player: str, typed: str | None, facts: dict[str, Any] | None
) -> m.Change:
    card = find_card(album, player, typed)
    if not may_see(album, card, player):
        raise CompanionError(
            f"Card {card.id} is still secret from you. Ask {card.player} to do it."
        )
    if facts is None:
        return m.StrikeCard(card.id)
    return m.AmendCard(
        card.id,
        (facts["song"] and album.find_song(facts["song"]).id) or None,
        facts["do"],
        facts["instrument"],
        facts["effects"] or None,
        (facts["track"] and tidy(facts["track"])) or None,
        facts["note"] and tidy(facts["note"]),
    )
