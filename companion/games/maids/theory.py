"""What makes a measure and a chord, and how a teacher would say what is wrong with one."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product

from companion.games.maids.cards import (
    HALF_REST,
    QUARTER_REST,
    REST,
    Cards,
    Kind,
    MaidsCard,
    above,
    letters_of,
    spelled,
)
from companion.games.maids.settings import METERS, Rise
from companion.games.session import IllegalMoveError
from companion.wording import counted
from generators.compose.brief import climb

FEWEST_NOTE_CARDS = 2
CHORD_SIZES = (3, 4)
OCTAVE, THIRD = 7, 2
"""In steps of the scale."""

_VALUES = {Kind.HALF: "a half", Kind.QUARTER: "a quarter", Kind.PAIR: "a pair of eighths"}


def beats_of(cards: Cards) -> int:
    return sum(card.beats for card in cards)


def rises(notes: Cards, card: MaidsCard, rise: Rise) -> bool:
    """Whether a note card may follow these."""
    return _goes_on(letters_of(notes), card.letters, rise)


def check_measure(cards: Cards, beats: int, rise: Rise) -> None:
    if strays := [card for card in cards if not card.beats]:
        raise IllegalMoveError(f"a measure holds notes and rests, and a {strays[0]} has no beats.")
    if (total := beats_of(cards)) != beats:
        counts = " + ".join(str(card.beats) for card in cards)
        way_out = (
            f"{'Take away' if total > beats else 'Add'} {counted(abs(total - beats), 'beat')}."
        )
        sum_shown = f" Count: {counts} = {total}." if len(cards) > 1 else ""
        raise IllegalMoveError(
            f"that is {counted(total, 'beat')}, and {beats}/4 holds {beats}.{sum_shown} {way_out}"
        )
    notes = tuple(card for card in cards if card.letters)
    if len(notes) < FEWEST_NOTE_CARDS:
        pair = " A pair of eighths is one card." if letters_of(notes)[1:] else ""
        raise IllegalMoveError(f"a measure needs two note cards, and that has {len(notes)}.{pair}")
    if cards[: len(notes)] != notes:
        raise IllegalMoveError("rests come last in a measure. Put the notes first.")
    for count, card in enumerate(notes):
        _check_rise(notes[:count], card, rise)


def filled(measure: Cards, card: MaidsCard, rise: Rise) -> Cards:
    """The measure with a note card in the place of its first rest."""
    notes = tuple(played for played in measure if played.letters)
    if notes == measure:
        raise IllegalMoveError(f"there is no rest to replace in {spelled(measure)}.")
    if not card.letters:
        raise IllegalMoveError("only a note card can replace a rest.")
    rest = measure[len(notes)]
    if card.beats != rest.beats:
        raise IllegalMoveError(
            f"the first rest lasts {counted(rest.beats, 'beat')}, "
            f"and {_VALUES[card.kind]} lasts {counted(card.beats, 'beat')}."
        )
    _check_rise(notes, card, rise)
    return (*notes, card, *measure[len(notes) + 1 :])


def stacked(cards: Cards) -> Cards:
    """The cards of a chord from its root up, in whatever order they were named."""
    if not all(card.letters for card in cards):
        raise IllegalMoveError("a chord is made of note cards alone, with no rest, Bar or Repeat.")
    if len(cards) not in CHORD_SIZES:
        raise IllegalMoveError(f"a chord has 3 or 4 cards, and that has {len(cards)}.")
    if odd := next((card for card in cards if card.kind is not cards[0].kind), None):
        raise IllegalMoveError(
            f"a chord's notes are all of one length, but {cards[0]} is {_VALUES[cards[0].kind]} "
            f"and {odd} is {_VALUES[odd.kind]}."
        )
    by_letter = {card.letters[0]: card for card in cards}
    for root in by_letter:
        thirds = [above(root, THIRD * n) for n in range(len(cards))]
        if set(thirds) == set(by_letter):
            return tuple(by_letter[letter] for letter in thirds)
    low, high = next(
        (a, b) for a, b in pairwise(card.letters[0] for card in cards) if b != above(a, THIRD)
    )
    raise IllegalMoveError(
        f"a chord is stacked in thirds, skipping a letter each time: a third above {low} is "
        f"{above(low, THIRD)}, not {high}."
    )


@lru_cache(64)
def measures(hand: Cards, rise: Rise) -> tuple[Cards, ...]:
    """Every full measure, of any meter, that a hand can lay."""
    most_rests = hand.count(REST)
    return tuple(
        notes + rests
        for notes in _runs((), Counter(card for card in hand if card.letters), METERS[-1], rise)
        if len(notes) >= FEWEST_NOTE_CARDS
        for rests in _silences(beats_of(notes), most_rests)
    )


def chords(hand: Cards) -> Iterator[Cards]:
    notes = {(card.kind, card.letters[0]): card for card in hand if card.letters}
    for (kind, root), size in product(notes, CHORD_SIZES):
        wanted = [(kind, above(root, THIRD * n)) for n in range(size)]
        if all(card in notes for card in wanted):
            yield tuple(notes[card] for card in wanted)


def _runs(notes: Cards, hand: Counter[MaidsCard], room: int, rise: Rise) -> Iterator[Cards]:
    letters = letters_of(notes)
    for card, count in hand.items():
        if (
            card.beats <= room
            and _goes_on(letters, card.letters, rise)
            and notes.count(card) < count
        ):
            yield (*notes, card)
            yield from _runs((*notes, card), hand, room - card.beats, rise)


@lru_cache(1 << 14)
def _goes_on(letters: str, more: str, rise: Rise) -> bool:
    if rise is Rise.STEP:
        return not letters or more[0] == above(letters[-1])
    return climb(letters + more)[-1] <= OCTAVE


@lru_cache(128)
def _silences(sounding: int, most: int) -> tuple[Cards, ...]:
    """Each way for so many rest cards, or fewer, to bring so many beats up to a full measure."""
    return tuple(
        rests
        for count in range(min(most, METERS[-1] - sounding) + 1)
        for rests in product((HALF_REST, QUARTER_REST), repeat=count)
        if sounding + beats_of(rests) in METERS
    )


def _check_rise(notes: Cards, card: MaidsCard, rise: Rise) -> None:
    if rises(notes, card, rise):
        return
    letters = letters_of(notes)
    if rise is Rise.STEP:
        raise IllegalMoveError(
            f"after {letters[-1]} comes {above(letters[-1])}, not {card.letters[0]}. "
            "Notes go up by step."
        )
    raise IllegalMoveError(
        f"going up, {' '.join(letters + card.letters)} passes the next {letters[0]}. "
        "A measure stays within an octave of its first note."
    )
