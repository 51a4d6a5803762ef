"""Who may know what. Every view, page, sketch and mix asks here, and nowhere else.

Whatever is made from a secret is secret too: an alter of a blind track, and a mix that holds one.
"""

from collections.abc import Iterable
from contextlib import suppress

from companion.games.album.album import Album
from companion.games.album.record.entries import Comment
from companion.games.album.record.ledger import Delivered
from companion.games.album.rules.state import AlbumState, Correction, Phase, PromptCard
from companion.games.album.tracks import arrived
from midi_out.smf import MIDI_SUFFIXES

_ALTERS_A_PART = b"Overdub of Overdub"
"""How a sketch names a track that it made from another card's."""
_MIDI_ENCODINGS = ("utf-8", "cp1252")
_LARGEST_MIDI = 1 << 25


def obliged(state: AlbumState, card: PromptCard) -> list[str]:
    """List who has still to answer this card's doubles, or is doing so now."""
    players = [duty.player for duty in state.duties if duty.card == card.id]
    if card.id in state.pick.answers:
        players.append(state.player)
    return players


def is_blind(state: AlbumState, card: PromptCard) -> bool:
    """Say whether a card is double blind. It stays true after the blind has lifted."""
    return bool(state.partners(card) or obliged(state, card))


def blind_with(album: Album, card: PromptCard) -> list[str]:
    """List the players from whom the blind still keeps this card."""
    ledger = album.ledger
    if ledger.was_dropped(card):
        return []
    players = [
        other.player
        for other in album.state.partners(card)
        if not ledger.was_dropped(other) and (ledger.is_open(card) or ledger.is_open(other))
    ]
    return list(dict.fromkeys(players + obliged(album.state, card)))


def yet_to_pick(state: AlbumState, card: PromptCard) -> tuple[str, ...]:
    """List who has still to pick in a card's round. Any of their picks may make it blind."""
    is_current = state.phase is Phase.ROUNDS and card.id.round == state.round
    return state.setup.players[state.seat :] if is_current else ()


def kept_from(album: Album, card: PromptCard) -> list[str]:
    """List who may not know a card's directive and note: for its own sake, or its sources'."""
    return _but_for(card, (p for each in _with_sources(album, card) for p in _barred(album, each)))


def sound_kept_from(album: Album, card: PromptCard, take: Delivered) -> list[str]:
    """List who may not hear a delivery or read its note. It is as secret as all that is in it."""
    players, waiting, seen = [], [(card, take)], {(card.id, take.serial)}
    while waiting:
        card_now, take_now = waiting.pop()
        players += kept_from(album, card_now)
        for source in _heard_in(album, card_now, take_now):
            players += kept_from(album, source)
            for earlier in album.ledger.deliveries(source):
                if earlier.serial <= take_now.serial and (source.id, earlier.serial) not in seen:
                    seen.add((source.id, earlier.serial))
                    waiting.append((source, earlier))
    return _but_for(card, players)


def may_see(album: Album, card: PromptCard, viewer: str | None) -> bool:
    """Say whether the viewer may know a card. With no viewer: whether every player may."""
    return _is_open(kept_from(album, card), viewer)


def audible_take(album: Album, card: PromptCard, viewer: str | None) -> Delivered | None:
    """Return the card's delivered files, if the viewer may hear them."""
    take = album.ledger.take(card)
    return take if take and _is_open(sound_kept_from(album, card, take), viewer) else None


def shown_files(album: Album, card: PromptCard, viewer: str | None) -> tuple[tuple[str, int], ...]:
    """List the delivered files that the viewer may be handed as they are, with their sizes.

    A whole sketch, delivered as MIDI, has other cards' parts in it. A mix leaves those out.
    """
    if not (take := audible_take(album, card, viewer)):
        return ()
    others = (c for c in album.state.cards if c.song in (card.song, card.picked_song) and c != card)
    if viewer != card.player and (content := _midi_of(album, take)):
        for other in others:
            is_in = any(f"[{other.id}]".encode(e, "replace") in content for e in _MIDI_ENCODINGS)
            if is_in and not _may_have_all(album, other, viewer):
                return ()
    return take.delivery.files


def shown_note(album: Album, card: PromptCard, viewer: str | None) -> str:
    """Return the note that a card was delivered with, if the viewer may read it."""
    noted = album.ledger.noted(card)
    is_open = noted and _is_open(sound_kept_from(album, card, noted), viewer)
    return noted.delivery.note if noted and is_open else ""


def may_read_comment(album: Album, card: PromptCard, comment: Comment, viewer: str | None) -> bool:
    """Say whether the viewer may read a comment on a card.

    It is as secret as the card's track, and as the take that it was about, if that is an older one.
    """
    about = [each for each in album.ledger.deliveries(card) if each.delivery.file == comment.file]
    if not (about and audible_take(album, card, viewer)):
        return False
    return all(_is_open(sound_kept_from(album, card, take), viewer) for take in about)


def may_read_reason(album: Album, fix: Correction, viewer: str | None) -> bool:
    """Say whether the viewer may read an amendment's reason. It is as secret as its card."""
    if not fix.card or fix.player == viewer:
        return True
    return may_see(album, album.state.card(fix.card.id) or fix.card, viewer)


def was_lifted(album: Album, card: PromptCard) -> bool:
    """Say whether a card's blind ended before its track was made, so that it was not made blind."""
    ledger = album.ledger
    take = ledger.take(card) or next(iter(ledger.deliveries(card)), None)
    for other in album.state.partners(card):
        ends = [drop.serial for drop in map(ledger.drop_of, (card, other)) if drop]
        if take and (theirs := ledger.deliveries(other)):
            ends.append(max(theirs[0].serial, ledger.deliveries(card)[0].serial))
        if ends and (not take or min(ends) < take.serial):
            return True
    for number, fix in enumerate(album.state.corrections):
        if card.id in fix.unblinded:
            seen = take and take.delivery.amendments
            if not take or (fix.day <= take.day if seen is None else number < seen):
                return True
    return False


def _barred(album: Album, card: PromptCard) -> list[str]:
    return _but_for(card, [*blind_with(album, card), *yet_to_pick(album.state, card)])


def _with_sources(album: Album, card: PromptCard) -> list[PromptCard]:
    found = [card]
    for each in found:
        sources = filter(None, map(album.state.card, each.made_from))
        found += [source for source in sources if source not in found]
    return found


def _heard_in(album: Album, card: PromptCard, take: Delivered) -> list[PromptCard]:
    """What a delivery alters, replaces, or holds as a full mix."""
    delivery, cards = take.delivery, album.state.cards
    ids = {*card.made_from, *(delivery.holds or ())}
    if not card.made_from and _ALTERS_A_PART in _midi_of(album, take):  # it does not say whose
        ids |= {other.id for other in cards if other.song == card.song}
    if not (ids or delivery.replaces):
        return []
    return [c for c in cards if c != card and (c.id in ids or str(c.id) == delivery.replaces)]


def _may_have_all(album: Album, card: PromptCard, viewer: str | None) -> bool:
    takes = album.ledger.deliveries(card)
    is_heard = all(_is_open(sound_kept_from(album, card, take), viewer) for take in takes)
    return is_heard and may_see(album, card, viewer)


def _midi_of(album: Album, take: Delivered) -> bytes:
    content = b""
    for file, size in take.delivery.files:
        if file.endswith(MIDI_SUFFIXES) and (path := arrived(album.folder, file, size)):
            with suppress(OSError), path.open("rb") as midi:
                content += midi.read(_LARGEST_MIDI)
    return content


def _but_for(card: PromptCard, players: Iterable[str]) -> list[str]:
    return [player for player in dict.fromkeys(players) if player != card.player]


def _is_open(kept_from: list[str], viewer: str | None) -> bool:
    return viewer not in kept_from if viewer else not kept_from
