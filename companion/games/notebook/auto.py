"""The bot plays a game to its end."""

from pathlib import Path

from companion.games.chance import seeded
from companion.games.notebook.bot import best_play
from companion.games.notebook.game import NAME, Notebook, load, next_deal
from companion.storage.records import Record


def auto_play(path: Path, seed: int) -> Record:
    """A whole new game. The record is not saved."""
    return played_out(load(seeded(Record.new(path, NAME), seed)), seed).record


def played_out(game: Notebook, seed: int) -> Notebook:
    while not game.finished:
        sheet = game.sheet
        game = game.then(best_play(sheet) if sheet.hand else next_deal(sheet, seed))
    return game
