"""Any card game's record, drawn as the whole table may see it."""

from companion import terminal
from companion.games.loading import Game
from companion.games.notebook.game import Notebook
from companion.games.song import PlainSong
from companion.terminal.maids.view import game_view
from companion.terminal.notebook.view import sheet_view
from companion.terminal.song import show_song


def show_game(game: Game) -> None:
    """Print a game as it stands, with its score."""
    if isinstance(game, PlainSong):
        show_song(game)
        return
    terminal.show(sheet_view(game.view()) if isinstance(game, Notebook) else game_view(game.view()))
