import json
import os
import sys
from dataclasses import replace

import pytest

from companion.games.maids.session import MaidsSession
from companion.storage.records import Record
from companion.terminal.maids.dialogue import MaidsDialogue
from companion.terminal.playback import play as listening
from tests.companion.games.maids.tables import real

PLAY = ("maids", "play", "game.txt")
STACKED = "game: maids\nplayers: Ana, Ben\nseed: 1\ndeal Ana qA hB\ndeal Ben hF hF\n"


@pytest.fixture
def game(tmp_path):
    return tmp_path / "game.txt"


def moves(game):
    return [move.text for move in Record.load(game).moves if not move.text.startswith("deal")]


def test_bots_play_the_same_game_from_the_same_seed(run, game):
    assert " won with " in run(*PLAY, "--players", "Ana,bot,bot", "--seed", 2, "--auto").stdout
    run("maids", "play", "again.txt", "--players", "Ana,bot,bot", "--seed", 2, "--auto")
    assert game.with_name("again.txt").read_text() == game.read_text()
    shown = json.loads(run("show", game, "--json").stdout)
    assert shown["finished"]
    assert [player["name"] for player in shown["players"]] == ["Ana", "bot 1", "bot 2"]


def test_the_hand_lists_its_claims_and_a_number_plays_one(run, game):
    game.write_text(STACKED.replace("Ben", "bot"))
    done = run(*PLAY, typed="4/4 qA hB\nhint\n6\n")
    assert "6 3/4 qA hB" in done.stdout
    assert "That is 3 beats, and 4/4 holds 4." in done.stderr
    assert "Try " in done.stdout
    assert "hF hF" not in done.stdout
    assert moves(game)[0] == "Ana 3/4 qA hB"
    run(*PLAY, typed="undo\n")
    assert moves(game) == []


def test_a_mystery_card_that_has_been_seen_cannot_go_back(run, game):
    game.write_text(STACKED.replace("Ben", "bot"))
    assert "cannot go back" in run(*PLAY, typed="m\nundo\n").stderr
    assert moves(game) == ["Ana draw mystery"]


def test_a_hand_is_hidden_until_its_owner_has_the_keyboard(run, game):
    game.write_text(STACKED)
    before, after = run(*PLAY, typed="\n6\nshow\nlisten 9\n").stdout.split("keyboard to Ben", 1)
    assert "Your hand  qA hB" in before.split("keyboard to Ana")[1]
    assert "hF hF" not in before + after + run("show", game).stdout
    assert "Your hand  hF hF" in run(*PLAY, typed="\n").stdout


def test_a_class_sees_every_hand(run, game):
    game.write_text(STACKED)
    shown = run(*PLAY, "--open-hands").stdout
    assert ("qA hB" in shown, "hF hF" in shown, "keyboard" in shown) == (True, True, False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_at_a_terminal_the_hand_is_wiped_and_one_key_too_many_plays_nothing(game):
    import pty
    import subprocess

    game.write_text(STACKED)
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "companion", *PLAY], cwd=game.parent, stdin=theirs, stdout=theirs,
        stderr=theirs, env=os.environ | {"TERM": "xterm", "NO_COLOR": "1"},
    )  # fmt: skip
    os.write(ours, b"\n6\n1\nhint\nquit\n")
    shown = b""
    while b"Saved." not in shown:
        shown += os.read(ours, 4096)
    assert process.wait(60) == 0
    os.close(ours), os.close(theirs)
    before, after = shown.decode().split("\x1b[3J")
    assert ("Your hand" in before, "Your hand" in after, "Try " in after) == (True, False, False)
    assert moves(game) == ["Ana 3/4 qA hB"]


def test_two_cards_are_drawn_on_one_line_or_two(run, game):
    game.write_text(STACKED)
    run(*PLAY, typed="1 m\nm\n1 2\n2\n")
    kinds = [move.split()[0] + move[-2:] for move in moves(game)]
    assert kinds == ["Ana 1", "Anary", "Benry", "Ben 2"]


def test_a_table_game_is_scored_from_its_claims(run, game):
    typed = "Ben 3/4 qA qB rest\nBen chord hA hC hE\nundo\nhint Ana qC\n"
    assert "replace #1.1 qC" in run(*PLAY, "--table", "--players", "Ana,Ben", typed=typed).stdout
    assert "Ana won with 2 points" in run(*PLAY, typed="Ana replace qC\nend 1 4\n").stdout
    assert moves(game) == ["Ben 3/4 qA qB rq", "Ana replace #1.1 qC", "end Ana 1, Ben 4"]
    assert "Ben won with 3 points" in run(*PLAY, typed="undo\nend 1 0\n").stdout


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("", ["--table"], "Say who is at the table"),
        ("", ["--table", "--players", "Ana,bot"], "no bot can play"),
        ("", ["--players", "Ana"], "2 to 6 players"),
        (STACKED, ["--table"], "dealt cards"),
        (STACKED, ["--players", "Ana,Cy"], "holds a game of Ana, Ben"),
        (STACKED, ["--seed", 2], "seed 1"),
        ("game: maids\nplayers: Ana, Ben\ndeck: real\n", ["--auto"], "no bot can play"),
        ("game: notebook\n", [], "not 'maids'"),
    ],
)
def test_a_refusal_changes_no_file(run, game, content, flags, message):
    game.write_text(content)
    assert message in run(*PLAY, *flags, status=1).stderr
    assert game.read_text() == content


def test_the_widest_game_fits_80_columns_of_plain_ascii(run, game):
    lines = ["A" * 24 + " 6/4 eAB eCD eEF eGA eBC eDE"] + ["A" * 24 + " bar hA hB hC"] * 3
    game.write_text(real(*lines, players="A" * 24 + ", Ben").record.text)
    shown = run(
        *PLAY, typed="help\n", env=os.environ | {"PYTHONIOENCODING": "ascii", "COLUMNS": "200"}
    )
    assert max(map(len, shown.stdout.splitlines())) < 80
    assert "?" not in shown.stdout


@pytest.fixture
def heard(monkeypatch, tmp_path):
    """What the words at the prompt send to be played."""
    sent = []
    monkeypatch.setattr(listening, "listen", lambda music, loop: sent.append((music, loop)))

    def heard(words):
        game = real("Ana 5/4 hA qB rh", "Ben chord qC qE qG", "Ana bar hC hD qE")
        session = MaidsSession(replace(game.record, path=tmp_path / "game.txt"))
        before = session.revision
        MaidsDialogue(session).answer(words)
        assert session.revision == before
        music, loop = sent.pop()
        return music, {track.name: track.notes for track in music.tracks}, loop

    return heard


def test_listen_counts_in_the_claim_last_played_on(heard, capsys):
    music, notes, loop = heard("listen")
    assert [(n.start / 480, n.pitch) for n in notes["Hook"]] == [
        (5, 69), (7, 71), (10, 72), (12, 74), (14, 76),
    ]  # fmt: skip
    assert (round(music.tempos[0].bpm), loop) == (96, False)
    assert "A               B       rest" in capsys.readouterr().out


def test_a_slow_loop_has_a_click_that_accents_three_and_two(heard):
    music, notes, loop = heard("slow loop #1.2")
    assert (round(music.tempos[0].bpm), music.length, loop) == (56, 5 * 480, True)
    assert [n.start for n in notes["Click"]] == [0, 480, 960, 1440, 1920]
    one, two, three, four, five = (n.velocity for n in notes["Click"])
    assert one > four > two == three == five


def test_a_players_chord_and_the_whole_table_can_be_heard(heard):
    assert [(n.start, n.pitch) for n in heard("loop Ben")[1]["Hook"]] == [(0, 60), (0, 64), (0, 67)]
    assert list(heard("listen all")[1]) == ["Ana", "Ben"]
