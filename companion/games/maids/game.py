"""A Meter Maids record, replayed through the rules."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from companion.games.chance import Chance, has_real_deck, seed_of
from companion.games.headers import header_notices, noting_headers
from companion.games.maids.cards import DECK, words_of
from companion.games.maids.moves import AddBar, ClaimChord, ClaimMeter, MaidsDeal, Move, Replace
from companion.games.maids.notation import move_text, read_move
from companion.games.maids.rules import MaidsState, after
from companion.games.maids.settings import SETTING_HEADERS, MaidsSettings
from companion.games.maids.table import ChordClaim, Claim, Table
from companion.games.maids.view import MaidsView, view_of
from companion.storage.records import Record
from generators.compose.brief import Claimant, Phrase, Stack, TableBrief

NAME = "maids"
HEADERS = (*SETTING_HEADERS, "deck")


class SeatedMove(NamedTuple):
    seat: int
    move: Move


@dataclass(frozen=True)
class Maids:
    record: Record
    state: MaidsState
    history: tuple[SeatedMove, ...] = ()
    """One entry for each of the record's moves."""

    @property
    def finished(self) -> bool:
        return self.state.finished

    @property
    def notices(self) -> tuple[str, ...]:
        return header_notices(self.record, HEADERS)

    def claims_played_on(self, seat: int | None = None) -> list[int]:
        """List the number of the claim that each play went to: one seat's plays, or everyone's."""
        numbers, claimed = [], 0
        for mover, move in self.history:
            if isinstance(move, ClaimMeter | ClaimChord):
                claimed += 1
                number = claimed
            elif isinstance(move, AddBar | Replace):
                number = move.number
            else:
                continue
            if seat in (None, mover):
                numbers.append(number)
        return numbers

    def then(self, seat: int, move: Move) -> Maids:
        """Return the game after a seat's move, with the move added to its unsaved record."""
        state = after(self.state, seat, move)
        record = self.record.with_moves(move_text(seat, move, state.settings.players))
        return Maids(record, state, (*self.history, SeatedMove(seat, move)))

    def brief(self) -> TableBrief:
        table = self.state.table
        voices = (
            Claimant(name, tuple(as_music(c, table) for c in table.claims if c.seat == seat))
            for seat, name in enumerate(table.settings.players)
        )
        return TableBrief(self.record.title, tuple(voices))

    def as_json(self) -> dict[str, Any]:
        state = self.state
        names = state.settings.players
        players = [
            {
                "name": name,
                "score": state.scores[seat],
                "teamwork": state.table.teamwork.count(seat),
                **({"hand": list(map(str, state.hands[seat]))} if self.finished else {}),
                "claims": [_as_json(claim) for claim in state.table.claims if claim.seat == seat],
            }
            for seat, name in enumerate(names)
        ]
        return {
            "game": NAME,
            "title": self.record.title,
            "finished": self.finished,
            "winners": [names[seat] for seat in state.winners] if self.finished else [],
            "players": players,
        }

    def view(self) -> MaidsView:
        """Return what the whole table may see."""
        return view_of(self.record.title, self.state)


def load(record: Record) -> Maids:
    """Replay a record. An illegal move is refused with its line."""
    with noting_headers(record, HEADERS):
        state, history = MaidsState.new(MaidsSettings.of(record), _is_real(record)), []
        for line in record.moves:
            with record.reading(line):
                history.append(SeatedMove(*read_move(line.text, state)))
                state = after(state, *history[-1])
    return Maids(record, state, tuple(history))


def next_deal(state: MaidsState, seed: int) -> MaidsDeal:
    """From the top of the seed's deck, passing over any cards that the record has dealt."""
    to, size = next(iter(state.to_deal().items()))
    left, deck = Counter(state.undealt), []
    for card in reversed(Chance(seed).shuffled(DECK, "deck")):
        if left[card]:
            left[card] -= 1
            deck.append(card)
    return MaidsDeal(to, tuple(deck[::-1][:size]))


def as_music(claim: Claim, table: Table) -> Phrase | Stack:
    if isinstance(claim, ChordClaim):
        return Stack(tuple(card.figure for card in claim.cards))
    measures = tuple(tuple(card.figure for card in measure) for measure in claim.measures)
    return Phrase(measures, claim.repeat, table.worth(claim))


def _is_real(record: Record) -> bool:
    """Tell whether a game has real cards: it says so, or has claims and no deal or seed."""
    unseeded = seed_of(record) is None
    undealt = bool(record.moves) and words_of(record.moves[0].text)[:1] != ["deal"]
    return has_real_deck(record) or (unseeded and undealt)


def _as_json(claim: Claim) -> dict[str, Any]:
    if isinstance(claim, ChordClaim):
        return {"chord": list(map(str, claim.cards))}
    measures = [list(map(str, measure)) for measure in claim.measures]
    return {"meter": claim.beats, "measures": measures, "repeat": claim.repeat}
