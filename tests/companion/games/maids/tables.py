"""Games set up for a test, from words."""

from dataclasses import replace
from pathlib import Path

from companion.games.maids.cards import read_card
from companion.games.maids.game import load
from companion.games.maids.mess import Mess
from companion.games.maids.notation import read_move
from companion.games.maids.rules import MaidsState, after
from companion.games.maids.settings import MaidsSettings
from companion.storage.records import Record


def cards(text):
    return tuple(map(read_card, text.split()))


def real(*lines, players="Ana, Ben"):
    """A game with real cards, from its further headers and its moves."""
    text = "\n".join(("game: maids", f"players: {players}", "deck: real", *lines))
    return load(Record.parse(Path("game.txt"), text))


def dealt(ana="", ben="", mess="qA qB qC qD qE hA hB hC hD hE", mystery="bar repeat", **settings):
    """A game in progress, with Ana to play. The Mess is named from the bottom."""
    settings = MaidsSettings(("Ana", "Ben"), **settings)
    return replace(
        MaidsState.new(settings), hands=(cards(ana), cards(ben)), undealt=(),
        mess=Mess.laid(settings.mess, cards(mess)), mystery=cards(mystery),
    )  # fmt: skip


def played(state, *moves):
    for move in moves:
        state = after(state, *read_move(move, state))
    return state
