"""The bot. It is given a `Sight`, so it knows no other hand and no card that lies hidden.

Cards are what runs out in this game, so it asks of each play what it gains beyond the worth of
the cards that it uses up, and draws the card that does most for its best play.
"""

from collections import Counter
from functools import lru_cache
from math import fsum

from companion.games.maids import theory
from companion.games.maids.cards import DECK, REST, Cards, Kind, MaidsCard, above
from companion.games.maids.moves import MYSTERY, Action, Draw, Organize, Replace, spent
from companion.games.maids.rules import Sight
from companion.games.maids.settings import METERS
from companion.games.maids.table import Table

# What a card is likely to bring if it is kept for a later play, while the game is young.
_KEPT = {
    Kind.HALF: 2.8,
    Kind.QUARTER: 2.2,
    Kind.PAIR: 2.2,
    Kind.REST: 2.5,
    Kind.BAR: 3.0,
    Kind.REPEAT: 7.0,
}
_TURNS_TO_USE_A_CARD = 4
"""With fewer turns left, a kept card is worth less, and at the last nothing."""
_WORTH_A_TURN = 1.0
"""A play that gains less than this beyond its cards waits, and the bot draws."""
_SAMPLE = 6
"""The Mystery pile is judged by so many cards, spread evenly over all that it might hold."""
_PARTNER = 0.5
"""For each card in hand that a new one can follow, lead to or stack with, up to three."""


def best_action(sight: Sight) -> Action:
    if not sight.drawing:
        patience = _patience(sight)
        plays = sight.table.plays(sight.seat, sight.hand)
        play = max(plays, key=lambda play: _merit(sight, play, patience), default=None)
        if play and _merit(sight, play, patience) >= _WORTH_A_TURN * patience:
            return play
    return max(_draws(sight), key=lambda rated: rated[0])[1]


def gain(table: Table, seat: int, play: Organize) -> int:
    """What a play adds to the score, with the cards that no longer count against it."""
    cards = 0 if isinstance(play, Replace) else len(spent(play))
    return table.points_for(seat, play) + cards


def best_play_with(sight: Sight, card: MaidsCard) -> Organize | None:
    """The most that could be done with one more card, of what cannot be done without it."""
    plays = _opened_by(sight, card)
    return max(plays, key=lambda play: gain(sight.table, sight.seat, play), default=None)


def partners(hand: Cards, card: MaidsCard) -> list[MaidsCard]:
    """The cards that could lie next to this one, in a measure or in a chord."""

    def follows(low: MaidsCard, high: MaidsCard) -> bool:
        third = low.kind is high.kind and high.letters[0] == above(low.letters[0], theory.THIRD)
        return third or high.letters[0] == above(low.letters[-1])

    notes = dict.fromkeys(held for held in hand if held.letters and card.letters)
    return [held for held in notes if follows(held, card) or follows(card, held)]


def _patience(sight: Sight) -> float:
    """From 1 while there is time to use what is kept, down to 0 on what may be the last turn."""
    table, seats = sight.table, len(sight.hand_sizes)
    to_claim = sum(map(table.meters_left, METERS)) + table.chords_left
    turns = min(sight.mess_size / (1.5 * seats), 2 * to_claim / seats)
    return max(0.0, min(1.0, (turns - 1) / _TURNS_TO_USE_A_CARD))


def _merit(sight: Sight, play: Organize, patience: float) -> float:
    table, seat = sight.table, sight.seat
    merit = float(gain(table, seat, play)) - patience * fsum(_KEPT[c.kind] for c in spent(play))
    if isinstance(play, Replace):  # it brings a rest, and may hand the owner all seven letters
        owner = table.claim(play.number).seat
        gift = table.after(seat, play).points(owner) - table.points(owner)
        merit += patience * _KEPT[REST.kind] - gift / (len(sight.hand_sizes) - 1)
    return merit


def _draws(sight: Sight) -> list[tuple[float, Draw]]:
    patience = _patience(sight)
    plays = sight.table.plays(sight.seat, sight.hand)
    now = max([0.0, *(_merit(sight, play, patience) for play in plays)])

    @lru_cache(None)
    def worth(card: MaidsCard) -> float:
        best = max([0.0, *(_merit(sight, play, patience) for play in _opened_by(sight, card))])
        company = _PARTNER * min(3, len(partners(sight.hand, card)))
        kept = _KEPT[card.kind] / (1 + sight.hand.count(card))
        return max(best - now, best / 3) + patience * (kept + company)

    rated = [(worth(card), Draw(place, card)) for place, card in sight.uncovered]
    if sight.mystery_size:
        unseen = sorted(_unseen(sight).elements())
        sample = (unseen[len(unseen) * (2 * n + 1) // (2 * _SAMPLE)] for n in range(_SAMPLE))
        rated.append((fsum(map(worth, sample)) / _SAMPLE, Draw(MYSTERY)))
    return rated


def _opened_by(sight: Sight, card: MaidsCard) -> list[Organize]:
    held = sight.hand.count(card)
    if held and not card.is_rest:  # a second of the same card hardly ever opens anything
        return []
    plays = sight.table.plays(sight.seat, (*sight.hand, card), card if card.letters else None)
    return [play for play in plays if spent(play).count(card) > held]


def _unseen(sight: Sight) -> Counter[MaidsCard]:
    seen = [*sight.hand, *(card for _, card in sight.uncovered)]
    for claim in sight.table.claims:
        seen += claim.cards
    return Counter(DECK) - Counter(seen)
