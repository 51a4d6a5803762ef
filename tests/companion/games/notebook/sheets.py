"""Sheets for tests, written as a player would write them."""

from pathlib import Path

from companion.games.notebook.cards import DECK, read_card
from companion.games.notebook.game import load
from companion.games.notebook.notation import read_hook, read_move, read_themes
from companion.games.notebook.rules import after
from companion.games.notebook.sheet import Sheet
from companion.storage.records import Record

FORMATS = Path(__file__).parents[3] / "formats"


def sheet(hook="", themes="", hand="", **fields):
    notes, cards = read_hook(hook), tuple(map(read_card, hand.split()))
    return Sheet(
        lines=tuple(note.line for note in notes),
        lengths=tuple(note.value.value for note in notes),
        themes=read_themes(themes),
        hand=cards,
        unseen=tuple(card for card in DECK if card not in cards),
    )._replace(**fields)


def played(start, *moves):
    for move in moves:
        start = after(start, read_move(move, start))
    return start


def game(*lines):
    return load(Record.parse(Path("song.txt"), "\n".join(("game: notebook", *lines))))
