"""Putting right an earlier move of a game with real cards, with the later ones left standing."""

from dataclasses import replace

from companion.games.maids.game import Maids, SeatedMove
from companion.games.maids.moves import AddBar, ClaimChord, ClaimMeter, Replace
from companion.games.maids.notation import move_text, read_move
from companion.games.maids.rules import MaidsState, after
from companion.storage.records import Record
from generators.music.errors import CompanionError


def corrected(game: Maids, index: int, typed: str | None, is_added: bool = False) -> Record:
    """Return the record with another move at `index`, from 0, or with None without that move.

    With `is_added`, the move goes in before the one at `index`. Later moves keep to their claims,
    whose numbers may change, and a meter's Bars go with it to a new owner. A later move that no
    longer holds is named.
    """
    history, players = game.history, game.state.settings.players
    if not game.state.real:
        raise CompanionError("Only a game with real cards is corrected. Here, use undo.")
    if index not in range(len(history) + is_added):
        raise CompanionError("There is no such move.")
    state = MaidsState.new(game.state.settings, real=True)
    for made in history[:index]:
        state = after(state, *made)
    number = len(state.table.claims) + 1
    old = None if is_added else history[index]
    new = None if typed is None else SeatedMove(*read_move(typed, state))
    state = after(state, *new) if new else state
    changes = {index: [new] if new else []}
    for at in range(index if is_added else index + 1, len(history)):
        try:
            made = _following(history[at], number, old, new)
            state = after(state, *made)
        except CompanionError as error:
            later = move_text(*history[at], players)
            raise CompanionError(
                f"Correct '{later}' first, or strike it out, as it would no longer hold: {error}"
            ) from None
        if made != history[at] or at == index:
            changes.setdefault(at, []).append(made)
    return _rewritten(game, changes)


def _following(
    later: SeatedMove, number: int, old: SeatedMove | None, new: SeatedMove | None
) -> SeatedMove:
    """Return a later move as it reads once `new` stands for `old`, where claim `number` is due."""
    move = later.move
    if not isinstance(move, AddBar | Replace) or move.number < number:
        return later
    if move.number == number and _is_claim(old):
        if not (new and _is_claim(new)):
            raise CompanionError("it is played on that claim.")
        return SeatedMove(new.seat, move) if isinstance(move, AddBar) else later
    shift = _is_claim(new) - _is_claim(old)
    return SeatedMove(later.seat, replace(move, number=move.number + shift))


def _rewritten(game: Maids, changes: dict[int, list[SeatedMove]]) -> Record:
    """Return the record with these moves in place of the one at each index."""
    record, players = game.record, game.state.settings.players
    numbers = [*(line.number for line in record.moves), len(record.lines) + 1]
    lines = list(record.lines)
    for at in sorted(changes, reverse=True):
        lines[numbers[at] - 1 : numbers[at]] = [move_text(*made, players) for made in changes[at]]
    return replace(record, lines=tuple(lines))


def _is_claim(made: SeatedMove | None) -> bool:
    return made is not None and isinstance(made.move, ClaimMeter | ClaimChord)
