"""Whose cards a browser shows, and for whom it may move.

A phone is one seat. The host's screen and the shared tablet are passed round among the players who
have no phone: they show nobody's cards until the player in turn has asked for them.
"""

from __future__ import annotations

from dataclasses import dataclass

from companion.games.maids.session import MaidsSession
from companion.web.call import Call
from companion.web.guards import links_of
from companion.web.keys import OUT_OF_TURN, Access, Link
from companion.web.screens import links


@dataclass(frozen=True)
class Seating:
    free: tuple[str, ...]
    """The people who have no phone."""
    own: tuple[str, ...]
    """The people for whom this browser may move."""
    may_share: bool
    """This is the host's screen or the shared tablet."""
    player: str | None = None
    """Whose cards are shown."""
    awaited: str | None = None
    """Who has the turn, and has yet to take this screen."""
    may_cover: bool = False
    """The cards are shown for this turn only."""


def held_links(call: Call) -> list[Link]:
    """List the browser's links to this game, with those that the answer gives it."""
    if call.query:
        return []
    held = (*links_of(call.request, call.site), *call.given)
    return [link for link in held if link.item == call.item.name]


def seating_of(call: Call, session: MaidsSession) -> Seating:
    seats, held, state = links.seats(call), held_links(call), session.game.state
    seated = call.visitor.player if call.visitor.player in seats else None
    free = tuple(name for name, link in seats.items() if link is None)
    may_share = call.visitor.is_owner or any(link.role is Access.TABLET for link in held)
    own = tuple(name for name in seats if name == seated or (may_share and name in free))
    if not (may_share and free) or state.real or state.finished:
        return Seating(free, own, may_share, seated)
    (in_turn,) = session.waiting_for
    if in_turn not in own:
        return Seating(free, own, may_share)
    if session.open_hands:
        return Seating(free, own, may_share, in_turn)
    hand = call.site.keys.link(Access.HAND, call.item.name, in_turn)
    if hand and hand in held and hand.turn == session.turn:
        return Seating(free, own, may_share, in_turn, may_cover=True)
    return Seating(free, own, may_share, awaited=in_turn)


def marked_hands(call: Call, session: MaidsSession, free: tuple[str, ...]) -> list[str]:
    """Name those whose cards a shared screen has shown, unless in a past turn of their own."""
    if session.open_hands or session.game.state.real or session.game.finished:
        return []
    return [
        link.player
        for link in call.site.keys.links_to(call.item.name)
        if link.role is Access.HAND and link.player
        if link.player not in free
        or link.turn == OUT_OF_TURN
        or (link.turn == session.turn and link.player in session.waiting_for)
    ]
