"""The whole game: the public table, and the hands and piles that are kept apart from it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from companion.games.maids.cards import DECK, REST, Cards, MaidsCard, spelled, without
from companion.games.maids.mess import Mess
from companion.games.maids.moves import (
    MYSTERY,
    Action,
    Draw,
    End,
    MaidsDeal,
    Move,
    Organize,
    Pile,
    Replace,
    spent,
)
from companion.games.maids.settings import MaidsSettings
from companion.games.maids.table import CARD_IN_HAND_POINTS, Table
from companion.games.session import IllegalMoveError

HAND_SIZE, MYSTERY_SIZE = 2, 15


@dataclass(frozen=True)
class Sight:
    """All that the player in turn knows. The bot gets this and nothing else."""

    table: Table
    seat: int
    hand: Cards
    uncovered: tuple[tuple[int, MaidsCard], ...]
    """The top of the Mess, by place."""
    mess_size: int
    mystery_size: int
    hand_sizes: tuple[int, ...]
    drawing: bool
    """One card is drawn, so the second has to follow."""

    def legal_actions(self) -> list[Action]:
        actions: list[Action] = [Draw(place, card) for place, card in self.uncovered]
        if self.mystery_size:
            actions.append(Draw(MYSTERY))
        return actions if self.drawing else [*actions, *self.table.plays(self.seat, self.hand)]


@dataclass(frozen=True)
class MaidsState:
    table: Table
    hands: tuple[Cards, ...]
    mess: Mess
    mystery: Cards = ()
    undealt: Cards = DECK
    real: bool = False
    """The cards are on a real table, and only the claims and the hands at the end are known."""
    ended: bool = False
    """Of a game with real cards."""
    seat: int = 0
    drawing: bool = False

    @classmethod
    def new(cls, settings: MaidsSettings, real: bool = False) -> MaidsState:
        hands = ((),) * len(settings.players)
        undealt = () if real else DECK
        return cls(Table(settings), hands, Mess(settings.mess), undealt=undealt, real=real)

    @property
    def settings(self) -> MaidsSettings:
        return self.table.settings

    @property
    def finished(self) -> bool:
        if self.real:
            return self.ended
        return not self.undealt and (self.table.all_claimed or not self.mess)

    @property
    def scores(self) -> list[int]:
        """List each seat's score as if the game ended now."""
        return [
            self.table.points(seat) + CARD_IN_HAND_POINTS * len(hand)
            for seat, hand in enumerate(self.hands)
        ]

    @property
    def winners(self) -> list[int]:
        return [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]

    @property
    def sight(self) -> Sight:
        return Sight(
            self.table, self.seat, self.hands[self.seat], tuple(self.mess.uncovered.items()),
            len(self.mess), len(self.mystery), tuple(map(len, self.hands)), self.drawing,
        )  # fmt: skip

    def to_deal(self) -> dict[int | Pile, int]:
        """Who and what is still waiting for cards, and for how many."""
        waiting: dict[int | Pile, int] = {
            seat: HAND_SIZE for seat, hand in enumerate(self.hands) if not hand
        }
        if not self.mystery:
            waiting[Pile.MYSTERY] = MYSTERY_SIZE
        if not self.mess:
            waiting[Pile.MESS] = len(DECK) - HAND_SIZE * len(self.hands) - MYSTERY_SIZE
        return waiting if self.undealt else {}


def after(state: MaidsState, seat: int, move: Move) -> MaidsState:
    """The game after a seat's move, which is refused with the reason if it is illegal."""
    if state.finished:
        raise IllegalMoveError("the game is over, so no move can follow.")
    if state.real:
        return _at_a_real_table(state, seat, move)
    if isinstance(move, End):
        raise IllegalMoveError(
            "the game ends by itself, when the Mess is empty or every card is claimed. "
            "To stop for now, type quit."
        )
    if isinstance(move, MaidsDeal):
        return _dealt(state, move)
    if state.undealt:
        raise IllegalMoveError(
            "the cards are not all dealt yet. For a game with real cards, add 'deck: real'."
        )
    if seat != state.seat:
        raise IllegalMoveError(f"the next to play is {state.settings.players[state.seat]}.")
    state = _drawn(state, move) if isinstance(move, Draw) else _organized(state, move)
    return state if state.drawing else replace(state, seat=(seat + 1) % len(state.hands))


def _at_a_real_table(state: MaidsState, seat: int, move: Move) -> MaidsState:
    """Make a move with real cards. Draws are not typed, so anyone may play any card next."""
    if isinstance(move, MaidsDeal | Draw):
        raise IllegalMoveError("with real cards, deals and draws are not typed. Type the claims.")
    if isinstance(move, End):
        return replace(state, hands=move.hands, ended=True)
    return replace(state, table=state.table.after(seat, move))


def _dealt(state: MaidsState, deal: MaidsDeal) -> MaidsState:
    size = state.to_deal().get(deal.to)
    if size is None:
        raise IllegalMoveError("those cards are dealt already.")
    if len(deal.cards) != size:
        raise IllegalMoveError(f"that deal takes {size} cards, and this has {len(deal.cards)}.")
    if extra := Counter(deal.cards) - Counter(state.undealt):
        raise IllegalMoveError(f"the deck has no more {spelled(extra)}. Check the deal.")
    state = replace(state, undealt=without(state.undealt, deal.cards))
    if deal.to is Pile.MYSTERY:
        return replace(state, mystery=deal.cards)
    if deal.to is Pile.MESS:
        return replace(state, mess=Mess.laid(state.settings.mess, deal.cards))
    return _holding(state, deal.to, deal.cards)


def _drawn(state: MaidsState, draw: Draw) -> MaidsState:
    if draw.place == MYSTERY:
        if not state.mystery:
            raise IllegalMoveError("the Mystery pile is empty. Draw from the Mess.")
        card, state = state.mystery[0], replace(state, mystery=state.mystery[1:])
    elif draw.place not in state.mess.uncovered:
        places = ", ".join(map(str, state.mess.uncovered))
        raise IllegalMoveError(f"no card lies uncovered at {draw.place}. Choose from {places}.")
    else:
        card = state.mess.uncovered[draw.place]
        if draw.card not in (None, card):
            raise IllegalMoveError(f"the card at {draw.place} is {card}, not {draw.card}.")
        state = replace(state, mess=state.mess.without(draw.place))
    state = _holding(state, state.seat, (*state.hands[state.seat], card))
    return replace(state, drawing=not state.drawing)


def _organized(state: MaidsState, play: Organize) -> MaidsState:
    if state.drawing:
        raise IllegalMoveError("a turn is one action, and this one is a draw. Draw a second card.")
    table, hand = state.table.after(state.seat, play), state.hands[state.seat]
    if missing := Counter(spent(play)) - Counter(hand):
        lacking = (f"a further {card}" if card in hand else str(card) for card in missing)
        raise IllegalMoveError(f"the music is right, but your hand lacks {', '.join(lacking)}.")
    hand = without(hand, spent(play))
    if isinstance(play, Replace):
        hand += (REST,)
    return _holding(replace(state, table=table), state.seat, hand)


def _holding(state: MaidsState, seat: int, hand: Cards) -> MaidsState:
    """Give a seat this hand, sorted by letter so that runs are easy to see."""
    tidy = tuple(sorted(hand, key=lambda card: (card.letters[:1] or "Z", card)))
    return replace(state, hands=(*state.hands[:seat], tidy, *state.hands[seat + 1 :]))
