"""A game of Meter Maids for children to play from: a page each, in large print."""

from __future__ import annotations

from companion.games.loading import Game
from companion.games.maids.game import Maids
from companion.games.maids.table import Claim, MeterClaim, Table
from companion.pages.card_notation import blank_staff, printed_staves, signs
from companion.pages.shell import escape, isolated, page, stylesheet
from generators.music.errors import CompanionError

HIGHEST_STEPS = {"recorder": 8, "glockenspiel": 12}
"""From middle C: the D that beginners reach on a recorder, and a school glockenspiel's top A."""

_STAVES_TO_A_PAGE = 4
"""What fits on A4 and on Letter. The pages are cut here, so that each has its child's name."""
_LEGEND = "Say the letters, then clap and count, then play. A count in brackets is held or silent."


def childrens_page(game: Game | None, instrument: str) -> str:
    """Write pages for every child, with their claims within what their instrument can play."""
    if (highest := HIGHEST_STEPS.get(instrument.strip().lower())) is None:
        raise CompanionError(f"‹children› is recorder or glockenspiel, not '{instrument[:40]}'.")
    if not isinstance(game, Maids):
        raise CompanionError("‹children› is for a game of Meter Maids. Leave it out.")
    table, title = game.state.table, game.record.title
    if not table.claims:
        raise CompanionError(
            "Nothing is claimed yet. Claim a measure or a chord in the game first."
        )
    players = table.settings.players
    children = [seat for seat in range(len(players)) if not table.settings.is_bot(seat)]
    byline = f"For {instrument.strip().lower()}. {_LEGEND}"
    pages = []
    for seat in children or sorted({claim.seat for claim in table.claims}):
        figures = _figures_for(table, seat, highest)
        starts = range(0, len(figures), _STAVES_TO_A_PAGE)
        for number, start in enumerate(starts, 1):
            kicker = f"{title}, page {number} of {len(starts)}" if len(starts) > 1 else title
            pages.append(
                '<section class="child"><header class="masthead">'
                f'<p class="kicker">{escape(kicker)}</p><h1 dir="auto">{escape(players[seat])}</h1>'
                f'<p class="byline">{escape(byline)}</p></header>'
                f"{''.join(figures[start : start + _STAVES_TO_A_PAGE])}</section>"
            )
    return page(title, "\n".join([*pages, signs()]), stylesheet("childrens_sheet.css"))


def _figures_for(table: Table, seat: int, highest: int) -> list[str]:
    """Draw a child's claims. One who has none plays along with the first, and gets a free staff."""
    own = [claim for claim in table.claims if claim.seat == seat]
    if own:
        return [figure for claim in own for figure in _figures(claim, highest)]
    first = table.claims[0]
    lead = f"Play along with {isolated(table.settings.players[first.seat])}. "
    return [*_figures(first, highest, lead), _figure("Write a measure of your own", blank_staff())]


def _figures(claim: Claim, highest: int, lead: str = "") -> list[str]:
    """Draw each measure of a claim, with words that make sense at the top of a page."""
    staves = printed_staves(claim, highest)
    if not isinstance(claim, MeterClaim):
        return [_figure(f"{lead}A chord: play it with friends, a note each", staves[0])]
    words = f"{lead}Count to {claim.beats}"
    if claim.repeat:
        words += ", and play it twice"
    figures = [_figure(words, staves[0])]
    for number, staff in enumerate(staves[1:], 2):
        figures.append(_figure(f"Go on: measure {number} of {len(staves)}", staff))
    return figures


def _figure(caption: str, staff: str) -> str:
    return f"<figure><figcaption>{caption}</figcaption>{staff}</figure>"
