"""Putting right an earlier move of a game with real cards, with the later ones left standing."""

from dataclasses import replace

from companion.games.maids.game import Made, Maids
from companion.games.maids.moves import AddBar, ClaimChord, ClaimMeter, Replace
from companion.games.maids.notation import move_text, read_move
from companion.games.maids.rules import MaidsState, after
from companion.storage.records import Record
from generators.music.errors import CompanionError


def corrected(game: Maids, index: int, typed: str | None) -> Record:
    """Return the record with another move at `index`, from 0, or with None without that move.

    Later moves keep to their claims, whose numbers may change. One that no longer holds is named.
    """
    history, players = game.history, game.state.settings.players
    if not game.state.real:
        raise CompanionError("Only a game with real cards is corrected. Here, use undo.")
    if index not in range(len(history)):
        raise CompanionError("There is no such move.")
    state = MaidsState.new(game.state.settings, real=True)
    for made in history[:index]:
        state = after(state, *made)
    number = len(state.table.claims) + 1
    new = None if typed is None else Made(*read_move(typed, state))
    state = after(state, *new) if new else state
    shift, changes = _claims(new) - _claims(history[index]), {index: new}
    for at, (seat, move) in enumerate(history[index + 1 :], index + 1):
        try:
            if shift and isinstance(move, AddBar | Replace) and move.number >= number:
                if shift < 0 and move.number == number:
                    raise CompanionError("it is played on that claim.")
                move = replace(move, number=move.number + shift)
                changes[at] = Made(seat, move)
            state = after(state, seat, move)
        except CompanionError as error:
            later = move_text(*history[at], players)
            raise CompanionError(
                f"Correct '{later}' first, as it would no longer hold: {error}"
            ) from None
    lines = list(game.record.lines)
    for at, change in sorted(changes.items(), reverse=True):
        line = game.record.moves[at].number
        lines[line - 1 : line] = [move_text(*change, players)] if change else []
    return replace(game.record, lines=tuple(lines))


def _claims(made: Made | None) -> bool:
    return made is not None and isinstance(made.move, ClaimMeter | ClaimChord)
