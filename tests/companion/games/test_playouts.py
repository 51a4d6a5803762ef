"""What holds for every game, under random play. A new game adds a row to GAMES."""

import json
from pathlib import Path
from random import Random

import pytest
from rich.console import Console

from companion.games.loading import load_game
from companion.games.notebook.rules import menu
from companion.storage.records import Record
from companion.terminal.maids.turn import MaidsTurn
from companion.terminal.notebook.turn import NotebookTurn


def notebook_limits(shown):
    assert shown["score"]["total"] <= 1220
    eighths = sum(note["value"] == "eighth" for note in shown["hook"])
    assert eighths in ((0, 2, 4) if shown["released"] else (0, 2, 4, 6, 8))


def maids_choices(turn):
    return turn.game.state.sight.legal_actions()


def maids_limits(shown):
    players = shown["players"]
    assert sum(len(player["claims"]) for player in players) <= 15
    assert sum(player["teamwork"] for player in players) <= 10


GAMES = {
    # name: its turn at the prompt, what may be typed there, and what its end must satisfy
    "notebook": (NotebookTurn.of, lambda turn: menu(turn.game.sheet), notebook_limits),
    "maids": (MaidsTurn.of, maids_choices, maids_limits),
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("name", GAMES)
def test_random_play_ends_and_every_step_saves_draws_and_undoes(name, seed):
    turn_of, choices, limits = GAMES[name]
    path, chance, console = Path("game.txt"), Random(seed), Console(width=200)
    turn = turn_of(Record.new(path, name).with_header("seed", str(seed)))
    while turn.prompt is not None:
        drawn = "".join(segment.text for segment in console.render(turn.view()))
        assert max(map(len, drawn.splitlines())) < 80
        record = turn.play(str(chance.choice(choices(turn))))
        later = turn_of(Record.parse(path, record.text))
        assert later.record.text.startswith(record.text)
        assert turn_of(later.undo()).record == turn.record
        turn = later
    shown = json.loads(json.dumps(load_game(turn.record).as_json()))
    assert (shown["game"], shown["finished"]) == (name, True)
    limits(shown)
