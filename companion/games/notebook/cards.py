"""A deck of 52 cards, and the ways that people write them."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from generators.music.errors import CompanionError

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
FACES = ("J", "Q", "K")


class Suit(IntEnum):
    HEARTS = 0
    DIAMONDS = 1
    CLUBS = 2
    SPADES = 3

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def sign(self) -> str:
        return "♥♦♣♠"[self]


class PlayingCard(NamedTuple):
    rank: str
    suit: Suit

    def __str__(self) -> str:
        return self.rank + self.suit.letter

    @property
    def face(self) -> str:
        """As it is printed on the card: 10♥."""
        return self.rank + self.suit.sign


DECK = tuple(PlayingCard(rank, suit) for suit in Suit for rank in RANKS)

_SIGNS = str.maketrans("♥♡❤♦♢♣♧♠♤", "HHHDDCCSS", "\ufe0e\ufe0f")
_SUITS = {name: suit for suit in Suit for name in (suit.letter, suit.name, suit.name[:-1])}


def plain(text: str) -> str:
    """In capitals, with a letter for every form of a suit's sign and no full-width digits."""
    return unicodedata.normalize("NFKC", text).translate(_SIGNS).upper()


def read_suit(text: str) -> Suit:
    if plain(text) not in _SUITS:
        raise CompanionError(f"'{text}' is not a suit. Write H, D, C or S.")
    return _SUITS[plain(text)]


def read_rank(text: str) -> str:
    rank = plain(text).replace("T", "10")
    if rank not in RANKS:
        raise CompanionError(f"'{text}' is not a rank. Write A, 2 to 10, J, Q or K.")
    return rank


def read_card(text: str) -> PlayingCard:
    match = re.fullmatch("(10|[2-9ATJQK])([HDCS])", plain(text))
    if not match:
        raise CompanionError(f"'{text}' is not a card. Write its rank and suit: 5H, 10S or QD.")
    return PlayingCard(read_rank(match[1]), read_suit(match[2]))
