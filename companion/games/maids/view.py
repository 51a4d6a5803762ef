"""A game of Meter Maids as one player, or the whole table, may know it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from companion.games.maids.cards import Cards, MaidsCard
from companion.games.maids.rules import MaidsState
from companion.games.maids.settings import Layout
from companion.games.maids.table import Table


class SeatView(NamedTuple):
    name: str
    is_bot: bool
    points: int
    """Cards in hand count against them only once the game is over."""
    hand_size: int
    hand: Cards | None
    """None where it is secret."""


class MessCard(NamedTuple):
    layer: int
    """From 0, at the bottom."""
    place: int
    """From 1, left to right."""
    card: MaidsCard | None
    """None under the top of a stack. In a heap every card shows."""
    is_covered: bool


@dataclass(frozen=True)
class MaidsView:
    title: str
    table: Table
    seats: tuple[SeatView, ...]
    mess: tuple[MessCard, ...]
    mystery_size: int
    real: bool
    """The cards are on a real table, where anyone may be next."""
    dealt: bool
    turn: int
    """The seat in turn, from 0."""
    drawing: bool
    """That player has drawn one card, so the second has to follow."""
    finished: bool
    winners: tuple[int, ...]
    news: tuple[str, ...] = ()
    """What has happened since the viewer last moved."""
    has_new_play: bool = False
    """That news holds a claim, a Bar or a replaced rest, which can be listened to."""

    @property
    def uncovered(self) -> dict[int, MaidsCard]:
        """What can be drawn from the Mess, by its place."""
        return dict(sorted((m.place, m.card) for m in self.mess if m.card and not m.is_covered))


def view_of(title: str, state: MaidsState, open_seats: Collection[int] = ()) -> MaidsView:
    """Leave out every hand but those of `open_seats`, until the game is over."""
    table, is_over, mess = state.table, state.finished, state.mess
    seats = tuple(
        SeatView(
            name,
            state.settings.is_bot(seat),
            state.scores[seat] if is_over else table.points(seat),
            len(state.hands[seat]),
            state.hands[seat] if is_over or seat in open_seats else None,
        )
        for seat, name in enumerate(state.settings.players)
    )
    lying = []
    for spot, card in mess.lying:
        is_covered = mess.is_covered(spot)
        is_hidden = is_covered and mess.layout is Layout.STACKS
        lying.append(MessCard(*spot, None if is_hidden else card, is_covered))
    return MaidsView(
        title=title,
        table=table,
        seats=seats,
        mess=tuple(lying),
        mystery_size=len(state.mystery),
        real=state.real,
        dealt=not state.undealt,
        turn=state.seat,
        drawing=state.drawing,
        finished=is_over,
        winners=tuple(state.winners) if is_over else (),
    )
