"""The moves, each of which prints as it is typed. Who makes one is kept beside it."""

from dataclasses import dataclass
from enum import Enum

from companion.games.maids.cards import BAR, REPEAT, Cards, MaidsCard, spelled

MYSTERY = 0
"""The place to draw from that is not in the Mess, whose places count from 1."""


class Pile(Enum):
    MYSTERY = "mystery"
    MESS = "mess"


@dataclass(frozen=True)
class MaidsDeal:
    to: int | Pile
    """A seat, from 0, or a pile."""
    cards: Cards
    """The Mystery pile from the top; the Mess as it is laid, from the bottom."""


@dataclass(frozen=True)
class Draw:
    place: int
    card: MaidsCard | None = None
    """The card that lies face up there."""

    def __str__(self) -> str:
        if self.place == MYSTERY:
            return "draw mystery"
        return f"draw {self.card} from {self.place}" if self.card else f"draw {self.place}"


@dataclass(frozen=True)
class ClaimMeter:
    beats: int
    measure: Cards
    repeat: bool = False

    def __str__(self) -> str:
        return f"{self.beats}/4 {spelled(self.measure + (REPEAT,) * self.repeat)}"


@dataclass(frozen=True)
class AddBar:
    number: int
    """Of the claim, from 1, in the order in which the table filled."""
    measure: Cards
    repeat: bool = False

    def __str__(self) -> str:
        return f"bar #{self.number} {spelled(self.measure + (REPEAT,) * self.repeat)}"


@dataclass(frozen=True)
class ClaimChord:
    cards: Cards

    def __str__(self) -> str:
        return f"chord {spelled(self.cards)}"


@dataclass(frozen=True)
class Replace:
    number: int
    measure: int
    """From 1."""
    card: MaidsCard

    def __str__(self) -> str:
        return f"replace #{self.number}.{self.measure} {self.card}"


@dataclass(frozen=True)
class End:
    """The last move of a game with real cards."""

    hands: tuple[Cards, ...]


Organize = ClaimMeter | AddBar | ClaimChord | Replace
Action = Draw | Organize
Move = MaidsDeal | Action | End


def spent(play: Organize) -> Cards:
    """The cards that leave the hand."""
    if isinstance(play, ClaimChord):
        return play.cards
    if isinstance(play, Replace):
        return (play.card,)
    cards = [card.held for card in play.measure]
    if isinstance(play, AddBar):
        cards.append(BAR)
    if play.repeat:
        cards.append(REPEAT)
    return tuple(cards)
