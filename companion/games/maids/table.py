"""The public table: what has been claimed, how it may grow, and what it scores.

It knows nothing of hands or piles, so it also serves a game that is played with real cards.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from companion.games.maids import theory
from companion.games.maids.cards import BAR, REPEAT, Cards, MaidsCard, letters_of
from companion.games.maids.moves import AddBar, ClaimChord, ClaimMeter, Organize, Replace
from companion.games.maids.settings import METERS, MaidsSettings
from companion.games.session import IllegalMoveError
from generators.compose.brief import LETTERS

TEAMWORK_CARDS = 10
EVERY_LETTER_POINTS = 5
CARD_IN_HAND_POINTS = -1
MOST_MEASURES = 24
"""In one meter. Real cards are not counted, but even several decks have too few Bars for more."""


@dataclass(frozen=True)
class MeterClaim:
    seat: int
    beats: int
    measures: tuple[Cards, ...]
    repeat: bool = False

    @property
    def cards(self) -> Cards:
        """All that lie in it, as they were in the hand."""
        played = (card.held for measure in self.measures for card in measure)
        return (*played, *(BAR,) * (len(self.measures) - 1), *(REPEAT,) * self.repeat)

    @property
    def is_open(self) -> bool:
        """Whether a Bar may follow."""
        return not self.repeat and len(self.measures) < MOST_MEASURES

    @property
    def has_every_letter(self) -> bool:
        return set("".join(map(letters_of, self.measures))) == set(LETTERS)


@dataclass(frozen=True)
class ChordClaim:
    seat: int
    cards: Cards


Claim = MeterClaim | ChordClaim


@dataclass(frozen=True)
class Table:
    settings: MaidsSettings
    claims: tuple[Claim, ...] = ()
    teamwork: tuple[int, ...] = ()
    """The seat that took each Teamwork card."""

    def meters_left(self, beats: int) -> int:
        return self.settings.copies - sum(meter.beats == beats for _, meter in self.meters())

    @property
    def chords_left(self) -> int:
        return self.settings.copies - sum(isinstance(claim, ChordClaim) for claim in self.claims)

    @property
    def teamwork_left(self) -> int:
        return TEAMWORK_CARDS - len(self.teamwork)

    @property
    def all_claimed(self) -> bool:
        return len(self.claims) == self.settings.copies * (len(METERS) + 1)

    def meters(self) -> list[tuple[int, MeterClaim]]:
        """List the claimed meters, each with its number among the claims."""
        return [
            (n, claim) for n, claim in enumerate(self.claims, 1) if isinstance(claim, MeterClaim)
        ]

    def claim(self, number: int) -> Claim:
        if not 1 <= number <= len(self.claims):
            there = f"Choose from #1 to #{len(self.claims)}" if self.claims else "It is empty"
            raise IllegalMoveError(f"there is no #{number} on the table. {there}.")
        return self.claims[number - 1]

    def worth(self, claim: Claim) -> int:
        if isinstance(claim, ChordClaim):
            return self.settings.chord_points[theory.CHORD_SIZES.index(len(claim.cards))]
        measures = self.settings.points(claim.beats) * len(claim.measures) * (1 + claim.repeat)
        return measures + EVERY_LETTER_POINTS * claim.has_every_letter

    def points(self, seat: int) -> int:
        """Add up a seat's claims and Teamwork. The cards in hand are not counted."""
        claimed = sum(self.worth(claim) for claim in self.claims if claim.seat == seat)
        return claimed + self.settings.teamwork_points * self.teamwork.count(seat)

    def points_for(self, seat: int, play: Organize) -> int:
        """What a legal play adds to its player's points."""
        if isinstance(play, ClaimChord):
            return self.worth(ChordClaim(seat, play.cards))
        if isinstance(play, ClaimMeter):
            return self.worth(MeterClaim(seat, play.beats, (play.measure,), play.repeat))
        if isinstance(play, AddBar):
            return self.worth(self._extended(seat, play)) - self.worth(self.claim(play.number))
        return self.settings.teamwork_points

    def plays(self, seat: int, hand: Cards, using: MaidsCard | None = None) -> Iterator[Organize]:
        """Every way in which a hand can organize. `using` is a note that a measure must hold."""
        repeats = (False, True) if REPEAT in hand else (False,)
        left = [beats for beats in METERS if self.meters_left(beats)]
        own = [(n, m.beats) for n, m in self.meters() if m.seat == seat and m.is_open]
        for measure in theory.measures(hand, self.settings.rise):
            if using and using not in measure:
                continue
            beats = theory.beats_of(measure)
            for repeat in repeats:
                if beats in left:
                    yield ClaimMeter(beats, measure, repeat)
                if BAR in hand:
                    yield from (AddBar(n, measure, repeat) for n, size in own if size == beats)
        if self.chords_left:
            yield from map(ClaimChord, theory.chords(hand))
        if self.teamwork_left:
            yield from self._replacements(seat, hand)

    def after(self, seat: int, play: Organize) -> Table:
        """The table after a play, which is refused with the reason if it is illegal."""
        if self.all_claimed:
            raise IllegalMoveError("every meter and Chord card is claimed, which ends the game.")
        if isinstance(play, ClaimMeter):
            return replace(self, claims=(*self.claims, self._claimed_meter(seat, play)))
        if isinstance(play, ClaimChord):
            cards = theory.stacked(play.cards)
            if not self.chords_left:
                raise IllegalMoveError("every Chord card is claimed. Try a meter.")
            return replace(self, claims=(*self.claims, ChordClaim(seat, cards)))
        claims = list(self.claims)
        if isinstance(play, AddBar):
            claims[play.number - 1] = self._extended(seat, play)
            return replace(self, claims=tuple(claims))
        claims[play.number - 1] = self._replaced(seat, play)
        return replace(self, claims=tuple(claims), teamwork=(*self.teamwork, seat))

    def _claimed_meter(self, seat: int, play: ClaimMeter) -> MeterClaim:
        if play.beats not in METERS:
            raise IllegalMoveError("the meter cards are 3/4, 4/4, 5/4 and 6/4.")
        theory.check_measure(play.measure, play.beats, self.settings.rise)
        if not self.meters_left(play.beats):
            raise IllegalMoveError(
                f"every {play.beats}/4 card is claimed. Try another meter, or a Bar on your own."
            )
        return MeterClaim(seat, play.beats, (play.measure,), play.repeat)

    def _extended(self, seat: int, play: AddBar) -> MeterClaim:
        meter = self.claim(play.number)
        if isinstance(meter, ChordClaim):
            raise IllegalMoveError(f"#{play.number} is a chord, and a chord is never extended.")
        if meter.seat != seat:
            owner = self.settings.players[meter.seat]
            raise IllegalMoveError(f"{owner} claimed #{play.number}. A Bar goes on your own meter.")
        if meter.repeat:
            raise IllegalMoveError(f"a Repeat closes #{play.number}, so no Bar can follow it.")
        if len(meter.measures) == MOST_MEASURES:
            raise IllegalMoveError(f"a meter holds at most {MOST_MEASURES} measures.")
        theory.check_measure(play.measure, meter.beats, self.settings.rise)
        return replace(meter, measures=(*meter.measures, play.measure), repeat=play.repeat)

    def _replaced(self, seat: int, play: Replace) -> MeterClaim:
        meter = self.claim(play.number)
        if isinstance(meter, ChordClaim):
            raise IllegalMoveError(f"#{play.number} is a chord, and a chord has no rests.")
        if meter.seat == seat:
            raise IllegalMoveError("you can replace a rest only in another player's meter.")
        if not self.teamwork_left:
            raise IllegalMoveError("no Teamwork card is left, so there is no more replacing.")
        measures = list(meter.measures)
        if not 1 <= play.measure <= len(measures):
            raise IllegalMoveError(f"#{play.number} has no measure {play.measure}.")
        at = play.measure - 1
        measures[at] = theory.filled(measures[at], play.card, self.settings.rise)
        return replace(meter, measures=tuple(measures))

    def _replacements(self, seat: int, hand: Cards) -> Iterator[Replace]:
        for number, meter in self.meters():
            for count, measure in enumerate(meter.measures, 1):
                if meter.seat == seat or not measure[-1].is_rest:
                    continue
                notes = tuple(card for card in measure if card.letters)
                for card in dict.fromkeys(hand):
                    as_long = card.letters and card.beats == measure[len(notes)].beats
                    if as_long and theory.rises(notes, card, self.settings.rise):
                        yield Replace(number, count, card)
