"""Who may know what. Every command and page asks here before it shows a card."""

from companion.games.album.album import Album
from companion.games.album.rules.state import Card, Phase, State


def partners(state: State, card: Card) -> list[Card]:
    """The other players' cards with which this one is, or was, double blind."""
    if not card.directive:
        return []
    return [
        other
        for other in state.additions
        if other.song == card.song
        and other.player != card.player
        and (
            other.id.round == card.id.round or card.id in other.answers or other.id in card.answers
        )
    ]


def obliged(state: State, card: Card) -> list[str]:
    """Who has still to answer this card's doubles, or is doing so now."""
    players = [duty.player for duty in state.duties if duty.card == card.id]
    return players + [state.player] * (card.id in state.pick.answers)


def is_blind(state: State, card: Card) -> bool:
    """It stays true after the blind has lifted."""
    return bool(partners(state, card) or obliged(state, card))


def blind_with(album: Album, card: Card) -> list[str]:
    """The players from whom the blind still keeps this card."""
    ledger = album.ledger
    if ledger.was_dropped(card):
        return []
    players = [
        other.player
        for other in partners(album.state, card)
        if not ledger.was_dropped(other) and (ledger.is_open(card) or ledger.is_open(other))
    ]
    return list(dict.fromkeys(players + obliged(album.state, card)))


def kept_from(album: Album, card: Card) -> list[str]:
    """The blind, and whoever has yet to pick in the card's round."""
    state = album.state
    is_current = state.phase is Phase.ROUNDS and card.id.round == state.round
    to_pick = state.setup.players[state.seat :] if is_current else ()
    players = dict.fromkeys([*blind_with(album, card), *to_pick])
    return [player for player in players if player != card.player]


def may_see(album: Album, card: Card, viewer: str | None) -> bool:
    """With no viewer: whether every player may."""
    players = kept_from(album, card)
    return viewer not in players if viewer else not players
