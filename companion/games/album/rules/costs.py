"""The ways to pay for a move."""

from companion.games.album.rules.moves import Pay
from companion.games.album.rules.state import AlbumState
from generators.music.errors import CompanionError

MAGIC_POINTS = 2


def why_not_pay(state: AlbumState, mover: str, pay: Pay, *, shift: bool) -> str | None:
    """Say why a shift, or else a choice of song, cannot be paid for so. None if it can."""
    match pay:
        case Pay.GRACE if not shift:
            return "a grace move is a shift, never a choice of song"
        case Pay.GRACE if not (state.round_grace or state.pick.locking_grace):
            return "there is no grace move in this pick"
        case Pay.BONUS if state.bonus[mover] < 1:
            return f"{mover} has no bonus points left"
        case Pay.HIDDEN if state.is_magic:
            return "there are no hidden moves in the magic phase"
        case Pay.HIDDEN if state.last_hidden == mover:
            return f"{mover} made the last hidden move"
        case Pay.MAGIC if not state.is_magic:
            return "this is not the magic phase"
    return None


def ways_to_pay(state: AlbumState, mover: str, *, shift: bool) -> list[Pay]:
    """List the ways in which the mover can pay for a shift, or else a choice of song."""
    return [pay for pay in Pay if not why_not_pay(state, mover, pay, shift=shift)]


def paid(state: AlbumState, mover: str, pay: Pay, opponent: str, *, shift: bool) -> AlbumState:
    """Return the state after the mover has paid, or raise CompanionError."""
    if reason := why_not_pay(state, mover, pay, shift=shift):
        raise CompanionError(f"that move cannot be paid for: {reason}.")
    match pay:
        case Pay.GRACE if state.pick.locking_grace:  # it runs out sooner, so it goes first
            return state._replace(pick=state.pick._replace(locking_grace=False))
        case Pay.GRACE:
            return state._replace(round_grace=False)
        case Pay.BONUS:
            return state._replace(bonus={**state.bonus, mover: state.bonus[mover] - 1})
        case Pay.HIDDEN:
            debts = {**state.debts, mover: state.debts[mover] + 1}
            return state._replace(debts=debts, last_hidden=mover)
        case Pay.MAGIC:
            return state._replace(
                bonus={**state.bonus, opponent: state.bonus[opponent] + MAGIC_POINTS},
                magic_moves=state.magic_moves + 1,
                last_magic_round=state.round,
            )


def price(state: AlbumState, mover: str, pay: Pay, opponent: str) -> str:
    """Tell the mover what a way to pay costs."""
    return {
        Pay.GRACE: "free, and lost if you do not use it",
        Pay.BONUS: f"1 of your {state.bonus[mover]} bonus points (leftovers are extra votes)",
        Pay.HIDDEN: "the dice make your next choice of song",
        Pay.MAGIC: f"{opponent} gains {MAGIC_POINTS} bonus points",
    }[pay]
