"""Starting or resuming: the flags are settled in the headers, so a game goes on as it was left."""

from pathlib import Path

from companion.games.chance import REAL_DECK, seeded
from companion.games.loading import load_game
from companion.games.maids.game import NAME, load
from companion.games.maids.settings import Settings, read_players
from companion.storage.records import Record
from generators.music.errors import CompanionError


def opened(path: Path, players: str | None, seed: int | None, table: bool, auto: bool) -> Record:
    """The record to play, not yet saved."""
    record = Record.load_or_new(path, NAME)
    if players is not None:
        record = _with_players(record, read_players(players))
    elif not record.header("players") and not record.moves:
        if table:
            raise CompanionError('Say who is at the table, as in --players "Ana,Ben".')
        names = read_players("bot, bot") if auto else Settings.players
        record = _with_players(record, names)
    load_game(record)  # for its warnings
    state = load(record).state
    if table and not state.real and record.moves:
        raise CompanionError(
            f"{path} holds a game with dealt cards. Leave out --table, or name a new file."
        )
    if not (table or state.real):
        return record if state.finished and seed is None else seeded(record, seed)
    if state.finished:
        return record
    if auto or seed is not None or any(map(state.settings.is_bot, range(len(state.hands)))):
        raise CompanionError(
            "With real cards only the claims are typed, so nothing is dealt and no bot can play. "
            "Leave out --seed, --auto and bots, or start a new file without --table."
        )
    return record.with_header("deck", REAL_DECK)


def _with_players(record: Record, names: tuple[str, ...]) -> Record:
    if not record.moves or not record.header("players"):
        return record.with_header("players", ", ".join(names))
    seated = Settings.of(record).players
    if [name.casefold() for name in names] != [name.casefold() for name in seated]:
        raise CompanionError(
            f"{record.path} holds a game of {', '.join(seated)}. "
            "Leave out --players to go on with it, or name a new file."
        )
    return record
