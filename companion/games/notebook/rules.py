"""A turn: two cards are dealt, one goes to the song and the other to the radio."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from companion.games.notebook.cards import FACES, PlayingCard
from companion.games.notebook.sheet import BOXES, EIGHTH, HALF, MEASURES, QUARTER, WHOLE, Sheet
from companion.games.session import IllegalMoveError


class Action(Enum):
    THEME = "theme"
    NOTE = "note"
    EDIT = "edit"
    BEAM = "beam"
    MISS = "miss"


class NotebookDeal(NamedTuple):
    first: PlayingCard
    second: PlayingCard

    def __str__(self) -> str:
        return f"deal {self.first} {self.second}"


class Play(NamedTuple):
    """What the song card does. The other card goes to the radio."""

    card: PlayingCard
    action: Action
    where: tuple[int, ...] = ()
    """A note's line, an edit's measure, or a beam's measure and its neighbour; all from 1."""

    def __str__(self) -> str:
        return " ".join(map(str, (self.card, self.action.value, *self.where)))


Move = NotebookDeal | Play


def legal_plays(sheet: Sheet) -> list[Play]:
    plays = []
    for card in sheet.hand:
        on_staff = list(_staff_plays(sheet, card))
        plays += on_staff
        if len(sheet.themes) < len(BOXES):
            plays.append(Play(card, Action.THEME))
        if not on_staff:
            plays.append(Play(card, Action.MISS))
    return plays


def menu(sheet: Sheet) -> list[Play]:
    """The legal plays to choose from. A beam that works from either end is there once."""
    plays: dict[object, Play] = {}
    for play in legal_plays(sheet):
        plays.setdefault((play.card, play.action, frozenset(play.where)), play)
    return list(plays.values())


def outcomes(sheet: Sheet) -> list[tuple[Play, Sheet]]:
    """Each legal play, with the sheet that it leaves."""
    return [(play, _played(sheet, play)) for play in legal_plays(sheet)]


def after(sheet: Sheet, move: Move) -> Sheet:
    """The sheet after a move, which is refused with the reason if it is illegal."""
    if sheet.finished:
        raise IllegalMoveError("the game is over after 26 turns, so no move can follow.")
    if isinstance(move, NotebookDeal):
        return _dealt(sheet, move)
    if move not in legal_plays(sheet):
        raise IllegalMoveError(_objection(sheet, move))
    return _played(sheet, move)


def radio_card(sheet: Sheet, play: Play) -> PlayingCard:
    """The card of the two that is not played."""
    first, second = sheet.hand
    return second if first == play.card else first


def _staff_plays(sheet: Sheet, card: PlayingCard) -> Iterator[Play]:
    fits, lengths = sheet.settings.lines_of[card.rank], sheet.lengths
    if len(lengths) < MEASURES:
        for line in fits:
            yield Play(card, Action.NOTE, (line,))
    for measure, line in enumerate(sheet.lines, 1):
        if line not in fits:
            continue
        if lengths[measure - 1] in (WHOLE, HALF):
            yield Play(card, Action.EDIT, (measure,))
        elif lengths[measure - 1] == QUARTER:
            for neighbour in (measure - 1, measure + 1):
                if 1 <= neighbour <= len(lengths) and lengths[neighbour - 1] == QUARTER:
                    yield Play(card, Action.BEAM, (measure, neighbour))


def _dealt(sheet: Sheet, deal: NotebookDeal) -> Sheet:
    if sheet.hand:
        raise IllegalMoveError(f"{_hand(sheet)} are still to be played. Play one of them first.")
    unseen = list(sheet.unseen)
    for card in deal:
        if card not in unseen:
            raise IllegalMoveError(f"{card} has been dealt already. Check the card.")
        unseen.remove(card)
    return sheet._replace(hand=tuple(deal), unseen=tuple(unseen))


def _played(sheet: Sheet, play: Play) -> Sheet:
    settings, lines, lengths, themes, radio, melodic, misses, preview, _, unseen = sheet
    if play.action is Action.THEME:
        themes += (play.card.suit,)
    elif play.action is Action.NOTE:
        lines, lengths = lines + play.where, (*lengths, WHOLE)
    elif play.action is Action.MISS:
        misses += 1
    else:  # an edit halves one note, and a beam halves two
        for measure in play.where:
            lengths = _with(lengths, measure - 1, lengths[measure - 1] // 2)

    rank, suit = radio_card(sheet, play)
    radio = _with(radio, suit, radio[suit] + 1)
    if rank in FACES:
        row = FACES.index(rank)
        melodic = _with(melodic, row, melodic[row] + 1)

    sheet = Sheet(settings, lines, lengths, themes, radio, melodic, misses, preview, (), unseen)
    if preview is None and radio[suit] == settings.preview_column:
        return sheet._replace(preview=sheet.preview_points())
    return sheet


def _with(row: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    changed = list(row)
    changed[index] = value
    return tuple(changed)


def _hand(sheet: Sheet) -> str:
    return " and ".join(map(str, sheet.hand))


def _objection(sheet: Sheet, play: Play) -> str:
    """Why a play is illegal, and what its card could do."""
    if not sheet.hand:
        return "no cards are dealt. Give the two cards first, as in 'deal 5H KS'."
    if play.card not in sheet.hand:
        return f"{play.card} is not in hand. The cards are {_hand(sheet)}."
    others = ", ".join(f"'{other}'" for other in legal_plays(sheet) if other.card == play.card)
    return f"{_reason(sheet, play)}. It can play {others}."


def _reason(sheet: Sheet, play: Play) -> str:
    card, fits = play.card, sheet.settings.lines_of[play.card.rank]
    fitting = f"{card} fits line {' or '.join(map(str, fits))}"
    if play.action is Action.THEME:
        return f"{card} cannot be a theme, as all five boxes are full"
    if play.action is Action.MISS:
        return f"{card} may miss only if it can neither write, edit nor beam"
    if play.action is Action.NOTE:
        full = len(sheet.lines) == MEASURES
        return f"{card} cannot write, as all eight measures are full" if full else fitting
    cannot = f"{card} cannot {play.action.value}"
    if not play.where:
        return f"{cannot} any note"
    if absent := [m for m in play.where if not 1 <= m <= len(sheet.lines)]:
        return f"{cannot}, as there is no note in measure {absent[0]}"
    measure = play.where[0]
    if sheet.lines[measure - 1] not in fits:
        return f"{fitting}, and measure {measure} is on line {sheet.lines[measure - 1]}"
    if sheet.lengths[measure - 1] == EIGHTH:
        return f"{cannot} an eighth, which never changes again"
    if play.action is Action.EDIT:
        return f"{cannot} a quarter, which can only be beamed"
    return f"{card} can beam only two quarters in adjacent measures"
