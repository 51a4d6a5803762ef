"""The rules of one pick, from its first two dice to a whole directive."""

import re

from companion.games.album.rules.costs import paid, ways_to_pay
from companion.games.album.rules.directives import CHOOSE, SIDES, TWO_EFFECTS, Cell, Column, shifted
from companion.games.album.rules.moves import (
    Alter,
    Choose,
    DiceMove,
    Keep,
    Pay,
    Place,
    Reroll,
    Roll,
    Shift,
)
from companion.games.album.rules.state import AlbumState, Pick, Step
from generators.music.errors import CompanionError
from generators.overdub.directive import Directive, Do, Effect, Instrument

DiePlace = tuple[str | int, ...]

OUT_OF_TURN = "this move does not come here."


def dice_due(state: AlbumState) -> tuple[DiePlace, ...]:
    """Name the place of each die that is to be rolled now. A place is rolled once, for ever."""
    pick = state.pick
    match pick.step:
        case Step.RANDOM_SONG:
            names = [f"set {pick.song_rolls}", f"song {pick.song_rolls}"]
        case Step.TWO_DICE:
            names = ["first", "second"]
        case Step.ONE_DIE:
            names = [f"re-roll {pick.rerolls}" if pick.rerolls else "third"]
        case Step.EFFECT_DIE:
            names = [f"effect {pick.effect_rolls}"]
        case _:
            names = []
    place = ("round", state.round, "seat", state.seat, "pick", state.pick_number)
    return tuple((*place, name) for name in names)


def check_roll(state: AlbumState, roll: Roll) -> None:
    """Refuse a roll unless it has just the dice that are due."""
    due = len(dice_due(state))
    if not due:
        raise CompanionError(OUT_OF_TURN)
    if len(roll.dice) != due or not all(1 <= die <= SIDES for die in roll.dice):
        wanted = "two dice, such as 3 5" if due == 2 else "one die, from 1 to 6"
        raise CompanionError(f"this roll is {wanted}.")


def ways_to_shift(state: AlbumState) -> list[Pay]:
    """List the ways to pay for a shift. Each roll may have one paid one, and grace on top."""
    ways = ways_to_pay(state, state.player, shift=True)
    is_paid = (state.pick.third in state.pick.columns) in state.pick.paid
    return [pay for pay in ways if pay is Pay.GRACE or not is_paid]


def choices(pick: Pick) -> list[Cell]:
    """List what a 6 may be."""
    return [cell for cell in pick.columns[0].cells if cell not in pick.effects]


def may_reroll(pick: Pick) -> bool:
    """Say whether an alter may be rolled again. One that was chosen on a 6 may not."""
    return pick.faces.get(Column.INSTRUMENT) != CHOOSE


def directive_of(pick: Pick) -> Directive | None:
    """Return the pick's directive. None while anything is left open."""
    if pick.do and pick.instrument and len(pick.effects) == _effects_wanted(pick):
        return Directive(pick.do, pick.instrument, pick.effects)
    return None


def after_dice_move(state: AlbumState, move: DiceMove) -> AlbumState:
    """Return the state after a roll, or a decision about the dice."""
    if isinstance(move, Shift) and state.pick.step is Step.SHIFT:
        return _shift(state, move)
    if isinstance(move, Roll):
        check_roll(state, move)
        return state._replace(pick=_rolled(state.pick, move.dice))
    return state._replace(pick=_decided(state.pick, move))


def _rolled(pick: Pick, dice: tuple[int, ...]) -> Pick:
    if pick.step is Step.TWO_DICE:
        return pick._replace(step=Step.PLACE, pair=dice)
    if pick.step is Step.ONE_DIE:
        return pick._replace(step=Step.SHIFT, faces={**pick.faces, pick.columns[0]: dice[0]})
    pick = pick._replace(effect_rolls=pick.effect_rolls + 1)
    if dice[0] == CHOOSE:
        return pick._replace(step=Step.CHOOSE)
    effect = Column.EFFECT.cell(dice[0])
    return pick if effect is None or effect in pick.effects else _with(pick, effect)


def _decided(pick: Pick, move: DiceMove) -> Pick:
    match pick.step, move:
        case Step.PLACE, Place(first, second) if first is not second:
            (third,) = set(Column) - {first, second}
            faces = dict(zip((first, second), pick.pair, strict=True))
            columns = tuple(column for column in Column if column in faces)
            return pick._replace(step=Step.SHIFT, faces=faces, columns=columns, third=third)
        case Step.SHIFT, Keep() if pick.third and pick.third not in pick.faces:
            return pick._replace(step=Step.ONE_DIE, columns=(pick.third,))
        case Step.SHIFT, Keep():
            return _read_off(pick)
        case Step.CHOOSE, Choose(cell, note) if cell in choices(pick):
            return _with(pick._replace(notes=(*pick.notes, note) if note else pick.notes), cell)
        case Step.ALTER, Alter(track) if track:
            return _read_off(pick._replace(track=track))
        case Step.ALTER, Reroll() if may_reroll(pick):
            return pick._replace(step=Step.ONE_DIE, instrument=None, rerolls=pick.rerolls + 1)
    raise CompanionError(OUT_OF_TURN)


def _shift(state: AlbumState, move: Shift) -> AlbumState:
    pick = state.pick
    if move.column not in pick.columns or move.steps not in (1, -1):
        raise CompanionError("a shift is one step, on a die that has just been rolled.")
    if move.pay is not Pay.GRACE:
        roll = pick.third in pick.columns
        if roll in pick.paid:
            raise CompanionError("a roll may have only one paid shift.")
        pick = pick._replace(paid=pick.paid | {roll})
    faces = {**pick.faces, move.column: shifted(pick.faces[move.column], move.steps)}
    state = state._replace(pick=pick._replace(faces=faces))
    return paid(state, state.player, move.pay, state.next_player, shift=True)


def _with(pick: Pick, cell: Cell) -> Pick:
    if isinstance(cell, Do):
        return _read_off(pick._replace(do=cell))
    if isinstance(cell, Effect):
        return _read_off(pick._replace(effects=(*pick.effects, cell)))
    return _read_off(pick._replace(instrument=cell))


def _read_off(pick: Pick) -> Pick:
    """Read the three dice from left to right, as far as the next thing that is open."""
    if pick.do is None:
        return _read(pick, Column.DO)
    if pick.instrument is None:
        return _read(pick, Column.INSTRUMENT)
    if pick.instrument is Instrument.ALTER and not pick.track:
        return pick._replace(step=Step.ALTER, columns=(Column.INSTRUMENT,))
    return _read(pick, Column.EFFECT) if len(pick.effects) < _effects_wanted(pick) else pick


def _read(pick: Pick, column: Column) -> Pick:
    face = pick.faces[column]
    if cell := column.cell(face):
        return _with(pick, cell)
    return pick._replace(step=Step.CHOOSE if face == CHOOSE else Step.EFFECT_DIE, columns=(column,))


def _effects_wanted(pick: Pick) -> int:
    return 2 if pick.faces.get(Column.EFFECT) == TWO_EFFECTS else 1


def read_dice(typed: str) -> tuple[int, ...]:
    """Read real dice, such as "3 5" or "3 and 5". Empty if they are no numbers."""
    digits = re.sub(r"and|[\s,;+&/-]", "", typed.lower())
    return tuple(map(int, digits)) if digits.isdecimal() else ()
