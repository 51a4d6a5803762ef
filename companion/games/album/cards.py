"""Finding a player's cards, and telling of any card as much as a viewer may know."""

import re
from dataclasses import dataclass
from datetime import date

from companion.games.album.album import Album
from companion.games.album.rules.directives import summary
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.refusals import RefusedError
from companion.games.album.rules.state import Card
from companion.games.album.secrets import blind_with, is_blind, kept_from, may_see
from companion.games.album.tracks import arrived, latest_file
from companion.wording import listed
from generators.music.errors import CompanionError


def open_cards(album: Album, player: str) -> list[Card]:
    """Neither delivered nor dropped, oldest first."""
    return [c for c in album.state.cards if c.player == player and album.ledger.is_open(c)]


def find_card(album: Album, player: str, typed: str | None) -> Card:
    """Anyone's card by its id (Ana-3.1), or the player's own by 3.1, by its song, or alone."""
    if typed is None:
        return _only(album, open_cards(album, player), f"{player} has no open card")
    text = tidy(typed).casefold()
    own = [card for card in album.state.cards if card.player == player]
    for card in album.state.cards:
        if str(card.id).casefold() in (text, f"{player.casefold()}-{text}"):
            return card
    if re.fullmatch(r"(.+-)?(\d+|p)\.\d", text):
        raise RefusedError(f"There is no card {tidy(typed)}.", "board")
    song = album.find_song(typed)
    on_song = [card for card in own if card.song == song.id]
    still_open = [card for card in on_song if album.ledger.is_open(card)]
    return _only(album, still_open or on_song, f"{player} has no card on {song.title}")


def own_card(album: Album, player: str, typed: str | None) -> Card:
    card = find_card(album, player, typed)
    if card.player != player:
        raise CompanionError(f"Card {card.id} is {card.player}'s, and you are {player}.")
    return card


def _only(album: Album, cards: list[Card], none: str) -> Card:
    if not cards:
        raise CompanionError(f"{none}. Name a card, such as 3.1 for round 3, pick 1.")
    if len(cards) > 1:
        names = ", ".join(f"{card.id} ({album.song(card.song).title})" for card in cards)
        raise CompanionError(f"Which card? Name one of: {names}.")
    return cards[0]


@dataclass(frozen=True)
class Told:
    """A card in words. What is secret is not in it."""

    card_id: str
    what: str
    status: str
    is_secret: bool
    is_blind: bool
    notes: tuple[str, ...] = ()
    file: str = ""
    has_arrived: bool = False

    def __str__(self) -> str:
        blind = ", double blind" if self.is_blind and not self.is_secret else ""
        notes = "".join(f' "{note}"' for note in self.notes)
        return f"{self.card_id}: {self.what} ({self.status}{blind}){notes}"


def tell(album: Album, card: Card, viewer: str | None) -> Told:
    blind, state = is_blind(album.state, card), status(album, card)
    if not may_see(album, card, viewer):
        blinded = blind_with(album, card)
        if viewer in blinded if viewer else blinded:
            return Told(str(card.id), "secret, double blind", state, True, blind)
        players = "you have" if viewer else "all have"
        return Told(str(card.id), f"secret until {players} picked", state, True, blind)
    what = summary(card.directive) if card.directive else "Polish"
    notes = [card.note, *(delivery.note for _, delivery in album.ledger.deliveries(card)[-1:])]
    delivery = latest_file(album, card)
    return Told(
        str(card.id),
        f"{what}, on {card.track}" if card.track else what,
        state,
        is_secret=False,
        is_blind=blind,
        notes=tuple(filter(None, notes)),
        file=delivery.file if delivery else "",
        has_arrived=bool(delivery and arrived(album, delivery)),
    )


def status(album: Album, card: Card) -> str:
    if album.ledger.deliveries(card):
        return "delivered"
    return "dropped" if album.ledger.was_dropped(card) else "open"


def secrecy(album: Album, card: Card) -> str:
    """For the card's owner."""
    if blinded := blind_with(album, card):
        return (
            f"Yes, with {listed(blinded)}: work from the song as it stood before, "
            "and share nothing until both cards are delivered."
        )
    if waiting := kept_from(album, card):
        return f"Not so far. Keep it from {listed(waiting)}, who may still pick this song."
    return "No longer: the blind has lifted." if is_blind(album.state, card) else "No."


def day_text(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def due_text(album: Album, round_number: int) -> str:
    if not (due := album.due(round_number)):
        return ""
    return day_text(due) + " (overdue)" * (due < date.today())
