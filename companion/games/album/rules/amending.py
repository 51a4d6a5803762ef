"""Corrections. Each changes the album as it stands now, so the moves since the mistake stand."""

from collections import Counter
from dataclasses import replace
from datetime import date

from companion.games.album.rules.moves import (
    Amend,
    AmendBonus,
    AmendCard,
    AmendRoundDays,
    Change,
    StrikeCard,
)
from companion.games.album.rules.refusals import RefusedError
from companion.games.album.rules.state import (
    ADDITIONS_TO_LOCK,
    DEMO,
    MOST_SONGS_STARTED,
    Card,
    CardId,
    Correction,
    State,
)
from generators.music.errors import CompanionError
from generators.overdub.directive import Directive, Instrument


def amended(state: State, player: str, amend: Amend, day: date) -> State:
    change = amend.change
    state, what = _changed(state, change)
    card = change.card if isinstance(change, AmendCard | StrikeCard) else None
    correction = Correction(day, player, what, amend.why, card)
    return state._replace(corrections=(*state.corrections, correction))


def _changed(state: State, change: Change) -> tuple[State, str]:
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
        case StrikeCard(card_id):
            return _with_card(state, _card(state, card_id), None), f"{card_id} struck out"
        case AmendCard():
            old = _card(state, change.card)
            new = _corrected(old, change)
            if new.song == old.song:
                return _with_card(state, old, new), f"{old.id} corrected"
            _check_room(state, old, new.song)
            what = f"{old.id} moved from song {old.song} to song {new.song}"
            return _with_card(state, old, new), what


def _card(state: State, card_id: CardId) -> Card:
    if card := state.card(card_id):
        return card
    raise CompanionError(f"there is no card {card_id}.")


def _corrected(card: Card, change: AmendCard) -> Card:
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
        raise RefusedError("only an alter names a track.", "instrument")
    return replace(card, directive=new, track="")


def _check_room(state: State, card: Card, song: int) -> None:
    if not card.directive:
        if reason := state.why_not_polish(song):
            raise CompanionError(f"song {song} cannot be polished: {reason}.")
        return
    counts = state.counts + Counter([song, state.pick.song]) - Counter([card.song])
    del counts[0]  # no pick is in progress
    if song > len(state.setup.songs):
        raise CompanionError(f"song {song} is not in the pool.")
    if counts[song] > ADDITIONS_TO_LOCK:
        raise RefusedError(f"song {song} would have over {ADDITIONS_TO_LOCK} additions.", "strike")
    if len(counts) > MOST_SONGS_STARTED:
        raise CompanionError(
            f"that would start over {MOST_SONGS_STARTED} songs. Name one that has been started."
        )


def _with_card(state: State, old: Card, new: Card | None) -> State:
    def swapped(cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return tuple(filter(None, (new if card is old else card for card in cards)))

    return state.with_additions(swapped(state.additions))._replace(polish=swapped(state.polish))
