"""A game of Meter Maids for children to play from: a page each, in large print."""

from __future__ import annotations

from companion.games.loading import Game
from companion.games.maids.game import Maids
from companion.games.maids.table import Claim, MeterClaim
from companion.pages.card_notation import printed_staves, signs
from companion.pages.shell import escape, page, stylesheet
from generators.music.errors import CompanionError

HIGHEST_STEPS = {"recorder": 8, "glockenspiel": 12}
"""From middle C: the D that beginners reach on a recorder, and a school glockenspiel's top A."""

_LEGEND = "Say the letters, then clap and count, then play. A count in brackets is held or silent."


def childrens_page(game: Game | None, instrument: str) -> str:
    """Write each child's claims, within what their instrument can play."""
    if (highest := HIGHEST_STEPS.get(instrument.strip().lower())) is None:
        raise CompanionError(f"‹children› is recorder or glockenspiel, not '{instrument[:40]}'.")
    if not isinstance(game, Maids):
        raise CompanionError("‹children› is for a game of Meter Maids. Leave it out.")
    table, title = game.state.table, game.record.title
    # A bot needs no page, unless there is nobody else.
    seats = sorted({claim.seat for claim in table.claims})
    if not (seats := [seat for seat in seats if not table.settings.is_bot(seat)] or seats):
        raise CompanionError(
            "Nothing is claimed yet. Claim a measure or a chord in the game first."
        )
    pages = [
        f'<section class="child"><header class="masthead"><p class="kicker">{escape(title)}</p>'
        f'<h1 dir="auto">{escape(table.settings.players[seat])}</h1>'
        f'<p class="byline">For {escape(instrument.strip().lower())}. {_LEGEND}</p></header>'
        + "".join(_claim(claim, highest) for claim in table.claims if claim.seat == seat)
        + "</section>"
        for seat in seats
    ]
    return page(title, "\n".join([*pages, signs()]), stylesheet("childrens_sheet.css"))


def _claim(claim: Claim, highest: int) -> str:
    words = "A chord: play it with friends, a note each"
    if isinstance(claim, MeterClaim):
        words = f"Count to {claim.beats}" + ", and play it twice" * claim.repeat
    staves = "".join(printed_staves(claim, highest))
    return f"<figure><figcaption>{words}</figcaption>{staves}</figure>"
