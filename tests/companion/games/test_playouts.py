"""What holds for both card games under random play, through the session interface alone."""

import json
from random import Random

import pytest
from rich.console import Console

from companion.games.loading import load_game
from companion.games.maids.session import MaidsSession
from companion.games.notebook.session import NotebookSession
from companion.games.session import IllegalMoveError, StaleMoveError, plain
from companion.storage.records import Record
from companion.terminal.maids.view import game_view
from companion.terminal.notebook.view import turn_view
from generators.music.errors import CompanionError


def notebook_limits(shown):
    assert shown["score"]["total"] <= 1220
    eighths = sum(note["value"] == "eighth" for note in shown["hook"])
    assert eighths in ((0, 2, 4) if shown["released"] else (0, 2, 4, 6, 8))


def maids_limits(shown):
    players = shown["players"]
    assert sum(len(player["claims"]) for player in players) <= 15
    assert sum(player["teamwork"] for player in players) <= 10


GAMES = {
    # name: its session, how a terminal draws its view, and what its end must satisfy
    "notebook": (NotebookSession, lambda view: turn_view(view, [], 99), notebook_limits),
    "maids": (MaidsSession, game_view, maids_limits),
}


def started(folder, name, seed=1, **headers):
    record = Record.new(folder / "game.txt", name).with_header("seed", str(seed))
    for header, value in headers.items():
        record = record.with_header(header, value)
    return GAMES[name][0](record)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", GAMES)
def test_random_play_ends_and_every_step_saves_draws_and_undoes(name, seed, tmp_path, capfd):
    _, draw, limits = GAMES[name]
    session, chance, console = started(tmp_path, name, seed), Random(seed), Console(width=200)
    while session.waiting_for:
        (player,) = session.waiting_for
        view, before = session.view(player), session.path.read_text()
        drawn = "".join(segment.text for segment in console.render(draw(view)))
        assert max(map(len, drawn.splitlines())) < 80
        json.dumps(plain([view, session.choices(player)]))
        move = chance.choice(session.choices(player)).move
        session.play(move, session.revision, player)
        if session.waiting_for:
            assert session.path.read_text().startswith(before)
        else:  # the song is written, and undo takes out all of it but its format
            assert Record.load(session.path).header("kept")
            before = before.replace("format: 1", "format: 2")
        if move == "draw mystery":
            with pytest.raises(CompanionError, match="Mystery card has been seen"):
                session.undo()
            continue
        session.undo()
        assert (session.path.read_text(), session.view(player)) == (before, view)
        session.play(move, session.revision, player)
    shown = json.loads(json.dumps(load_game(Record.load(session.path)).as_json()))
    assert (shown["game"], shown["finished"]) == (name, True)
    limits(shown)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", GAMES)
def test_a_move_chosen_before_another_is_refused(name, tmp_path):
    one = started(tmp_path, name)
    other, seen = type(one)(Record.load(one.path)), one.revision
    move = one.choices("You")[0].move
    one.play(move, seen)
    saved = one.path.read_text()
    for late in (lambda: one.play(move, seen), lambda: other.play(move, seen)):
        with pytest.raises(StaleMoveError):
            late()
    with pytest.raises(StaleMoveError):
        other.undo(seen)
    assert one.path.read_text() == saved
    assert other.view("You") == one.view("You")


def test_a_strange_header_is_returned_as_a_notice(tmp_path, capfd):
    (notice,) = started(tmp_path, "notebook", tempi="90").refresh().notices
    assert "line 4: 'tempi' is not a setting" in notice
    assert capfd.readouterr() == ("", "")


def test_a_view_is_the_same_whatever_its_player_cannot_know(tmp_path):
    one = started(tmp_path, "maids", players="Ana, Ben")
    lines = one.path.read_text().splitlines()
    at = {line.split()[1]: n for n, line in enumerate(lines) if line.startswith("deal")}
    ben, mystery, mess = (lines[at[to]].split() for to in ("Ben", "mystery", "mess"))
    ben[2:4], mystery[2:4], mess[2:4] = mystery[2:4], mess[2:4], ben[2:4]
    for words in (ben, mystery, mess):
        lines[at[words[1]]] = " ".join(words)
    (tmp_path / "other").mkdir()
    other = MaidsSession(Record.parse(tmp_path / "other" / "game.txt", "\n".join(lines)))
    assert other.view("Ben") != one.view("Ben")
    for player in ("Ana", None):
        assert other.view(player) == one.view(player)
        assert other.choices(player) == one.choices(player)
    assert other.revision == one.revision


def test_a_player_moves_hints_and_undoes_only_for_themselves(tmp_path):
    session = started(tmp_path, "maids", players="Ana, Ben")
    assert session.choices("Ben") == []
    for move in ("draw 1", "1", "Ana draw 1"):
        with pytest.raises(IllegalMoveError, match="next to play is Ana"):
            session.play(move, session.revision, "Ben")
    with pytest.raises(IllegalMoveError):
        session.hint("Ben")
    session.play("1 2", session.revision, "Ana")
    with pytest.raises(CompanionError, match="not yours to undo"):
        session.undo(player="Ben")
