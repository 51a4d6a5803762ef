"""What a turn does by itself (duties, choices put in ahead, dice), and what can be taken back."""

from contextlib import suppress

from companion.games.album.album import Album
from companion.games.album.record.history import PastMove
from companion.games.album.rules import moves as m
from companion.games.album.rules.costs import why_not_pay
from companion.games.album.rules.dice import check_roll, dice_due, ways_to_shift
from companion.games.album.rules.directives import SIDES
from companion.games.album.rules.refusals import RefusedError
from companion.games.album.rules.rounds import takes_choices
from companion.games.album.rules.state import Phase, Step
from companion.games.chance import Chance
from generators.music.errors import CompanionError


def carry_on(album: Album, player: str, at_table: bool) -> None:
    """Play on until this player has something to decide, or their turn is over."""
    while album.waiting_for == [player] and (move := forced_move(album, at_table)):
        album.play(player, move)


def forced_move(album: Album, at_table: bool) -> m.Move | None:
    """Return the move that needs no decision now, if any. Real dice have to be typed."""
    state = album.state
    if state.phase is not Phase.ROUNDS:
        return None
    if state.pick.step is Step.DUTY:
        return m.DutySong(next(iter(state.duty_songs(state.player))))
    if takes_choices(state) and (move := _choice_put_in(album)):
        return move
    if places := dice_due(state):
        if places in album.history.rolls or at_table:
            return album.history.rolls.get(places)
        chance = Chance(state.setup.seed)
        return m.Roll(tuple(chance.roll(SIDES, *place) for place in places))
    return m.Keep() if state.pick.step is Step.SHIFT and not ways_to_shift(state) else None


def undo(album: Album, player: str) -> None:
    """Take back the player's last decision. The dice that followed it will come again."""
    _go_back(album, player, _last_decision(album))


def may_undo(album: Album, player: str) -> bool:
    """Say whether `undo` would work now."""
    with suppress(CompanionError):
        _check_way_back(album, player, _last_decision(album))
        return True
    return False


def retype(album: Album, player: str, dice: tuple[int, ...]) -> None:
    """Put right the real dice that were typed last."""
    if (index := last_typed_roll(album)) is None:
        raise CompanionError("Only dice that you have just typed can be typed again.")
    check_roll(album.history.trail[index].before, m.Roll(dice))
    _go_back(album, player, index)
    album.play(player, m.Roll(dice, at_table=True))


def last_typed_roll(album: Album) -> int | None:
    """Find the place in the trail of real dice after which nothing has been decided."""
    trail = album.history.trail
    for index in reversed(range(len(trail))):
        if isinstance(move := trail[index].move, m.Roll) and move.at_table:
            return index
        if _is_decision(trail[index]):
            break
    return None


def _choice_put_in(album: Album) -> m.ChosenSong | m.Lapsed | None:
    state = album.state
    for entry, (mover, choice) in album.choices.items():
        if choice.target == state.player:
            unpaid = why_not_pay(state, mover, choice.pay, shift=False)
            if unpaid or state.why_not_pick(choice.song):
                return m.Lapsed(entry)
            return m.ChosenSong(choice.song, mover, choice.pay, entry)
    return None


def _last_decision(album: Album) -> int:
    trail = album.history.trail
    for index in reversed(range(len(trail))):
        if _is_decision(trail[index]):
            return index
    raise CompanionError("There is nothing to undo. A roll always stands.")


def _is_decision(made: PastMove) -> bool:
    if isinstance(made.move, m.Keep):
        return bool(ways_to_shift(made.before))
    return not isinstance(made.move, m.Roll | m.DutySong | m.ChosenSong | m.Lapsed)


def _go_back(album: Album, player: str, index: int) -> None:
    _check_way_back(album, player, index)
    album.play(player, m.Undo(len(album.history.trail) - index))


def _check_way_back(album: Album, player: str, index: int) -> None:
    undone = album.history.trail[index:]
    if any(made.player != player for made in undone):
        raise RefusedError("There is nothing of yours to undo: another player has moved.", "amend")
    if any(isinstance(made.move, m.Amend) for made in undone):
        raise CompanionError("An undo cannot go back past an amendment. Amend again instead.")
    if index < album.history.floor:
        raise RefusedError(
            "That stands: you may have seen this round's other cards since.", "amend"
        )
    album.check_fetched("ballot", "delivery", "drop")
    if album.ledger.ballots:
        raise RefusedError("The vote has begun, so the turns stand.", "amend")
    for card in album.state.cards[len(undone[0].before.cards) :]:
        if not album.ledger.is_open(card):
            raise RefusedError(f"Card {card.id} is no longer open, so it stands.", "amend")
