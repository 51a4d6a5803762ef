"""Finding a player's cards, and telling of any card as much as a viewer may know."""

import re
from dataclasses import dataclass
from datetime import date

from companion.games.album.album import Album
from companion.games.album.rules.directives import summary
from companion.games.album.rules.quoting import tidy
from companion.games.album.rules.refusals import RefusedError
from companion.games.album.rules.state import PromptCard, Step
from companion.games.album.secrets import (
    audible_take,
    blind_with,
    is_blind,
    kept_from,
    may_read_comment,
    may_see,
    shown_files,
    shown_note,
    was_lifted,
    yet_to_pick,
)
from companion.games.album.tracks import arrived
from companion.wording import listed
from generators.music.errors import CompanionError
from generators.music.times import clock_time

_LIFTED = "blind lifted early"
_HINDSIGHT = {
    Step.TWO_DICE: "song changed after the roll",
    Step.ONE_DIE: "dice placed after seeing the third",
}


def open_cards(album: Album, player: str) -> list[PromptCard]:
    """List a player's cards that are neither delivered nor dropped, oldest first."""
    return [c for c in album.state.cards if c.player == player and album.ledger.is_open(c)]


def find_card(album: Album, player: str, typed: str | None) -> PromptCard:
    """Find anyone's card by its id (Ana-3.1), or the player's own by 3.1, its song, or alone."""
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


def own_card(album: Album, player: str, typed: str | None) -> PromptCard:
    """Find a card as `find_card` does, and refuse another player's."""
    card = find_card(album, player, typed)
    if card.player != player:
        raise CompanionError(f"Card {card.id} is {card.player}'s, and you are {player}.")
    return card


def _only(album: Album, cards: list[PromptCard], none: str) -> PromptCard:
    if not cards:
        raise CompanionError(f"{none}. Name a card, such as 3.1 for round 3, pick 1.")
    if len(cards) > 1:
        names = ", ".join(f"{card.id} ({album.song(card.song).title})" for card in cards)
        raise CompanionError(f"Which card? Name one of: {names}.")
    return cards[0]


@dataclass(frozen=True)
class CommentView:
    id: str
    player: str
    at: float
    """Seconds into the rough mix."""
    text: str
    is_on_earlier_take: bool

    @property
    def heading(self) -> str:
        """Who said it about which moment, as in "Ben at 0:42"."""
        earlier = " of an earlier take" if self.is_on_earlier_take else ""
        return f"{self.player} at {clock_time(self.at)}{earlier}"


def comments_on(album: Album, card: PromptCard, viewer: str | None) -> tuple[CommentView, ...]:
    """List the comments on a card's track that the viewer may read, in the order of the music."""
    if not (take := album.ledger.take(card)):
        return ()
    shown = [
        CommentView(entry, player, comment.at, comment.text, comment.file != take.delivery.file)
        for entry, (player, comment) in album.ledger.comments.items()
        if (comment.card, comment.song) == (card.id, card.picked_song)
        and may_read_comment(album, card, comment, viewer)
    ]
    return tuple(sorted(shown, key=lambda comment: comment.at))


@dataclass(frozen=True)
class CardView:
    """A card in words. What is secret is not in it."""

    card_id: str
    what: str
    status: str
    is_secret: bool
    remarks: tuple[str, ...] = ()
    """On how it came about, such as "double blind"."""
    notes: tuple[str, ...] = ()
    files: tuple[tuple[str, bool], ...] = ()
    """Each one's place in the folder, and whether all of it has arrived."""
    comments: tuple[CommentView, ...] = ()

    def __str__(self) -> str:
        notes = "".join(f' "{note}"' for note in self.notes)
        return f"{self.card_id}: {self.what} ({', '.join((self.status, *self.remarks))}){notes}"


def tell(album: Album, card: PromptCard, viewer: str | None) -> CardView:
    """Put a card into words, as far as the viewer may know it. None is the whole band."""
    state, remarks = status(album, card), advantages(album, card)
    if not may_see(album, card, viewer):
        return CardView(str(card.id), _why_secret(album, card, viewer), state, True, tuple(remarks))
    if is_blind(album.state, card) and _LIFTED not in remarks:
        remarks.insert(0, "double blind")
    if album.ledger.take(card) and not audible_take(album, card, viewer):
        remarks.append("made on a track that is still secret")
    what = summary(card.directive) if card.directive else "Polish"
    files = shown_files(album, card, viewer)
    return CardView(
        str(card.id),
        f"{what}, on {card.track}" if card.track else what,
        state,
        is_secret=False,
        remarks=tuple(remarks),
        notes=tuple(filter(None, (card.note, shown_note(album, card, viewer)))),
        files=tuple((file, bool(arrived(album.folder, file, size))) for file, size in files),
        comments=comments_on(album, card, viewer),
    )


def advantages(album: Album, card: PromptCard) -> list[str]:
    """Say, for all to read, what the player could know sooner than the rules meant."""
    changed = album.history.hindsight.get(card.id, {})
    lifted = [_LIFTED] if was_lifted(album, card) else []
    return lifted + [words for step, words in _HINDSIGHT.items() if changed.get(step)]


def lifting_warning(album: Album, card: PromptCard) -> str:
    """Say what dropping, moving or striking a card would do to its blind. Empty for nothing."""
    if not (blinded := blind_with(album, card)):
        return ""
    return (
        f"{card.id} is double blind with {listed(blinded)}. This lifts the blind on both sides, "
        "and the board will say so, even if the card is delivered later."
    )


def _why_secret(album: Album, card: PromptCard, viewer: str | None) -> str:
    blinded, to_pick = blind_with(album, card), yet_to_pick(album.state, card)
    if viewer in blinded if viewer else blinded:
        return "secret, double blind"
    if viewer in to_pick if viewer else to_pick:
        return f"secret until {'you have' if viewer else 'all have'} picked"
    return "secret until a blind on this song lifts"


def status(album: Album, card: PromptCard) -> str:
    """Return "open", "delivered" or "dropped"."""
    if album.ledger.deliveries(card):
        return "delivered"
    return "dropped" if album.ledger.was_dropped(card) else "open"


def secrecy(album: Album, card: PromptCard) -> str:
    """Tell a card's owner whether it is double blind, and from whom to keep it."""
    if blinded := blind_with(album, card):
        return (
            f"Yes, with {listed(blinded)}: work from the song as it stood before, "
            "and share nothing until both cards are delivered."
        )
    if waiting := kept_from(album, card):
        why = "for whom what it alters is still secret"
        if set(waiting) <= set(yet_to_pick(album.state, card)):
            why = "who may still pick this song"
        return f"Not so far. Keep it from {listed(waiting)}, {why}."
    return "No longer: the blind has lifted." if is_blind(album.state, card) else "No."


def day_text(day: date) -> str:
    """Write a day as in "Mon 5 Jan 2026"."""
    return f"{day:%a} {day.day} {day:%b %Y}"


def due_text(album: Album, round_number: int) -> str:
    """Write the day on which a round is due. Empty until its first move."""
    if not (due := album.due(round_number)):
        return ""
    return f"{day_text(due)} (overdue)" if due < date.today() else day_text(due)
