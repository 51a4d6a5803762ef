"""Corrections. Each changes the album as it stands now, so the moves since the mistake stand."""

from collections import Counter
from dataclasses import replace
from datetime import date

from companion.games.album.rules.moves import (
    AddSong,
    Amend,
    AmendBonus,
    AmendCard,
    AmendRoundDays,
    Change,
    RemoveSong,
    StrikeCard,
)
from companion.games.album.rules.setup import POOL
from companion.games.album.rules.songs import PoolSong
from companion.games.album.rules.state import (
    ADDITIONS_TO_LOCK,
    DEMO,
    MOST_SONGS_STARTED,
    AlbumState,
    CardId,
    Correction,
    PromptCard,
)
from generators.music.errors import CompanionError
from generators.overdub.directive import Directive, Instrument


def amended(state: AlbumState, player: str, amend: Amend, day: date) -> AlbumState:
    """Return the state with a correction made, and listed."""
    change = amend.change
    old = _card(state, change.card) if isinstance(change, AmendCard | StrikeCard) else None
    before, (state, what) = state, _changed(state, change)
    unblinded = _unblinded(before, state, old) if old else ()
    correction = Correction(day, player, what, amend.why, old, unblinded)
    return state._replace(corrections=(*state.corrections, correction))


def _unblinded(before: AlbumState, after: AlbumState, old: PromptCard) -> tuple[CardId, ...]:
    new = after.card(old.id)
    if new and new.song == old.song:
        return ()
    others = before.partners(old) + (after.partners(new) if new else [])
    return (old.id, *(other.id for other in others)) if others else ()


def _changed(state: AlbumState, change: Change) -> tuple[AlbumState, str]:
    """With the change in words that give no directive away."""
    match change:
        case AmendBonus(player, points):
            if (left := state.bonus[player] + points) < 0:
                raise CompanionError(f"{player} has only {state.bonus[player]} bonus points.")
            what = f"{player}'s bonus points {points:+}"
            return state._replace(bonus={**state.bonus, player: left}), what
        case AmendRoundDays(days):
            lengths = {**state.round_days, state.card_round: days}
            what = f"a round lasts {days} days"
            return state._replace(round_days=lengths, next_round_days=days), what
        case AddSong(song):
            return _with_song(state, song), f"song {song.id}, {song.title}, added to the pool"
        case RemoveSong(number):
            return _without_song(state, number), f"song {number} taken out of the pool"
        case StrikeCard(card_id):
            return _with_card(state, _card(state, card_id), None), f"{card_id} struck out"
        case AmendCard():
            old = _card(state, change.card)
            new = _corrected(old, change)
            if new.track != old.track:
                sources = old.made_from + state.altered_by(new.track, new.song)
                new = replace(new, made_from=tuple(dict.fromkeys(sources)))
            if new.song == old.song:
                return _with_card(state, old, new), f"{old.id} corrected"
            _check_room(state, old, new.song)
            what = f"{old.id} moved from song {old.song} to song {new.song}"
            return _with_card(state, old, new), what


def _with_song(state: AlbumState, song: PoolSong) -> AlbumState:
    songs = state.setup.songs
    if song.id in state.removed:
        return state._replace(removed=state.removed - {song.id})
    if song.id != len(songs) + 1:
        raise CompanionError(f"the next song to be added has the number {len(songs) + 1}.")
    if song.id > POOL[-1]:
        raise CompanionError(
            f"two dice can name only {POOL[-1]} songs. First remove one that nobody has picked."
        )
    return state._replace(setup=replace(state.setup, songs=(*songs, song)))


def _without_song(state: AlbumState, song: int) -> AlbumState:
    if not state.is_in_pool(song):
        raise CompanionError(f"song {song} is not in the pool.")
    if song == state.pick.song or any(card.song == song for card in state.cards):
        raise CompanionError(f"song {song} has been picked. Move or strike its cards first.")
    if len(state.setup.songs) - len(state.removed) <= POOL[0]:
        raise CompanionError(f"an album needs {POOL[0]} songs. Add another first.")
    return state._replace(removed=state.removed | {song})


def _card(state: AlbumState, card_id: CardId) -> PromptCard:
    if card := state.card(card_id):
        return card
    raise CompanionError(f"there is no card {card_id}.")


def _corrected(card: PromptCard, change: AmendCard) -> PromptCard:
    note = card.note if change.note is None else change.note
    card = replace(card, song=change.song or card.song, note=note)
    if not (old := card.directive):
        if change.do or change.instrument or change.effects or change.track:
            raise CompanionError("a polish has no directive. Change its song or its note.")
        return card
    effects = change.effects or old.effects
    if len(effects) > 2 or len(set(effects)) < len(effects):
        raise CompanionError("a card has one effect, or two different ones.")
    new = Directive(change.do or old.do, change.instrument or old.instrument, effects)
    if new.instrument is Instrument.ALTER:
        return replace(card, directive=new, track=change.track or card.track or DEMO)
    if change.track:
        raise CompanionError("only an alter names a track. Give ‹instrument› alter too.")
    return replace(card, directive=new, track="")


def _check_room(state: AlbumState, card: PromptCard, song: int) -> None:
    if not card.directive:
        if reason := state.why_not_polish(song):
            raise CompanionError(f"song {song} cannot be polished: {reason}.")
        return
    counts = state.counts + Counter([song, state.pick.song]) - Counter([card.song])
    del counts[0]  # no pick is in progress
    if not state.is_in_pool(song):
        raise CompanionError(f"song {song} is not in the pool.")
    if counts[song] > ADDITIONS_TO_LOCK:
        raise CompanionError(
            f"song {song} would have over {ADDITIONS_TO_LOCK} additions. "
            "Move or ‹strike› one of its cards first."
        )
    if len(counts) > MOST_SONGS_STARTED:
        raise CompanionError(
            f"that would start over {MOST_SONGS_STARTED} songs. Name one that has been started."
        )


def _with_card(state: AlbumState, old: PromptCard, new: PromptCard | None) -> AlbumState:
    def swapped(cards: tuple[PromptCard, ...]) -> tuple[PromptCard, ...]:
        return tuple(filter(None, (new if card is old else card for card in cards)))

    return state.with_additions(swapped(state.additions))._replace(polish=swapped(state.polish))
