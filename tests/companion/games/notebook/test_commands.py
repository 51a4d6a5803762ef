import json
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from companion.games.notebook.game import load
from companion.games.notebook.session import NotebookSession
from companion.sources import Source
from companion.storage.records import Record
from companion.terminal.notebook.dialogue import NotebookDialogue
from tests.companion.games.notebook.sheets import FORMATS, game

PLAY = ("notebook", "play", "song.txt")
SHEET = ("notebook", "sheet", "song.txt", "--hook", "3w 4h 5q 5e 4e 2e 1e 3w", "--themes", "HSDDC")


@pytest.fixture
def song(tmp_path):
    return tmp_path / "song.txt"


def moves(path):
    return [line.text for line in Record.load(path).moves]


@pytest.fixture
def started(song):
    """A seeded game in its own process, and a way to wait for its next prompt."""
    command = [sys.executable, "-m", "companion", "notebook", "play", song, "--seed", "1"]
    processes = []

    def start():
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(subprocess.Popen(command, bufsize=0, **pipes))
        wait_for_prompt(processes[-1])
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def wait_for_prompt(process):
    seen = b""
    while not seen.endswith(b"quit): "):
        seen += (more := process.stdout.read(4096))
        assert more, seen


def test_a_whole_game_by_number_fits_80_columns_without_colour(run, song):
    shown = run(*PLAY, "--seed", 1, typed="help\nhint\n" + "1\n" * 26).stdout
    assert load(Record.load(song)).finished
    assert max(map(len, shown.splitlines())) <= 80
    assert "\x1b" not in shown
    assert "companion play song.txt" in shown


def test_a_game_without_a_seed_stores_the_one_it_drew(run, song):
    run(*PLAY, typed="1\n1\n")
    run("notebook", "play", "again.txt", "--seed", Record.load(song).header("seed"), typed="1\n1\n")
    assert moves(song) == moves(song.with_name("again.txt"))


def test_undoing_and_resuming_bring_the_same_cards(run, song):
    run("notebook", "play", "straight.txt", "--seed", 4, typed="1\n1\n1\n")
    first = run(*PLAY, "--seed", 4, typed="undo\n2\n2\nquit\n1\n")
    run(*PLAY, typed="undo\nUNDO\n1\n1\n1\n")
    assert "nothing to undo" in first.stderr
    assert song.read_text() == song.with_name("straight.txt").read_text()


def test_a_hint_can_be_typed_as_it_is_given(run, song):
    number, move = re.search(r"Try (\d+): (.*?)\.", run(*PLAY, typed="hint\n").stdout).groups()
    run(*PLAY, typed=f"{number}\n")
    assert moves(song)[1] == move


def test_mistakes_are_explained_and_asked_again(run, song):
    done = run(*PLAY, "--table", typed="5H\n5h ks\n99\n5H note 1\nhnit\nlisten\nKS theme # ok\n")
    for message in ("not a move", "from 1 to 4", "fits line 3", "mean 'hint'", "no note yet"):
        assert message in done.stderr
    assert moves(song) == ["deal 5H KS", "KS theme"]


def test_a_table_game_resumes_at_the_table_and_a_mistyped_deal_can_be_undone(run, song):
    run(*PLAY, "--table", typed="deal 5♥ K♠\n5h note\n", env={**os.environ, "PYTHONUTF8": "1"})
    run(*PLAY, typed="QD 2S\nundo\nQD 2C\n")
    assert moves(song) == ["deal 5H KS", "5H note 3", "deal QD 2C"]


def test_the_bot_plays_real_cards(run, song):
    done = run(*PLAY, "--table", "--auto", typed="5H KS\n")
    assert len(moves(song)) == 2
    assert f"The bot played {moves(song)[1]}." in done.stdout


def test_a_hand_typed_record_resumes_with_its_comments(run, song):
    song.write_text("Game: Notebook\n# on the bus\ndeal 5h ks\n5h note  # nice\n", "utf-8-sig")
    run(*PLAY, "--auto")
    assert "# on the bus\ndeal 5h ks\n5h note  # nice\n" in song.read_text("utf-8")
    assert json.loads(run("show", song, "--json").stdout)["finished"]


def test_a_paper_sheet_is_stored_with_its_song(run, song):
    assert "eighth" in run(*SHEET).stdout
    old = Source.open(FORMATS / "notebook-sheet-1.txt").song
    assert Record.load(song).header("chorus-melody")
    assert Source.open(song).song.sections == old.sections


@pytest.mark.parametrize(
    ("content", "command", "message"),
    [
        ("my lyrics\n", PLAY, "not a game record"),
        ("game: maids\n", PLAY, "holds a game of 'maids'"),
        ("game: chess\n", ("show", "song.txt"), "line 1: 'chess' is not a game"),
        ("game: notebook\nformat: 4\n", PLAY, "Update"),
        ("game: notebook\nseed: 1\n", (*PLAY, "--seed", 2), "seed 1"),
        ("game: notebook\ndeck: blue\n", PLAY, "line 2"),
        ("game: notebook\ndeal 5H KS\n5H miss\n", PLAY, "song.txt, line 3"),
        ("game: notebook\n", SHEET, "exists already"),
    ],
)
def test_a_refusal_changes_no_file(run, song, content, command, message):
    song.write_text(content)
    assert message in run(*command, status=1).stderr
    assert song.read_text() == content


def test_opening_a_finished_game_changes_nothing(run, song):
    content = (FORMATS / "notebook-1.txt").read_text().encode("utf-8-sig")
    song.write_bytes(content)
    assert "Your Fans Like It" in run(*PLAY, "--auto").stdout
    assert song.read_bytes() == content


def test_the_last_move_of_a_finished_game_can_be_taken_back(run, song):
    run(*PLAY, "--seed", 4, "--auto")
    moves = Record.load(song).moves
    run(*PLAY, typed="\nundo\n")
    assert Record.load(song).moves == moves
    run(*PLAY, typed="undo\n")
    assert [move.text for move in Record.load(song).moves] == [move.text for move in moves[:-1]]


def test_a_misspelt_setting_is_named_but_a_song_option_is_not(run, song):
    song.write_text("game: notebook\ntempo: 90\npreveiw column: 5\n")
    (warning,) = run("show", song).stderr.splitlines()
    assert "line 3" in warning
    assert "Did you mean 'preview-column'?" in warning


def test_a_title_stays_text_and_an_old_console_gets_ascii(run, song):
    song.write_text("game: notebook\ntitle: [/red] :smile: \x1b[2J\nhook: 3q\nthemes: H\n")
    shown = run("show", song, env={**os.environ, "PYTHONIOENCODING": "ascii"}).stdout
    assert shown.startswith("[/red] :smile: [2J")
    assert "|-- q --|" in shown
    assert "[H love" in shown


def test_listen_plays_the_hook_so_far(monkeypatch, song):
    heard = []
    monkeypatch.setattr("companion.terminal.playback.play.listen", heard.append)
    record = game("deck: real", "deal AH KS", "AH note", "deal 9H KD", "9H note").record
    NotebookDialogue(NotebookSession(replace(record, path=song))).commands["listen"]()
    (hook,) = (track for track in heard[0].tracks if track.name == "Hook")
    low, high = (note.pitch for note in hook.notes)
    assert low < high


def test_an_edit_made_during_play_is_kept(started, song):
    process = started()
    Record.load(song).with_header("title", "Rain").save()
    process.communicate(b"1\n")
    assert (Record.load(song).header("title"), len(moves(song))) == ("Rain", 3)


def test_moves_made_elsewhere_are_not_overwritten(started, run, song):
    process = started()
    run(*PLAY, typed="1\n1\n")
    elsewhere = song.read_text()
    assert b"changed elsewhere" in process.communicate(b"2\n")[1]
    assert song.read_text() == elsewhere


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_saves_and_leaves(started, song):
    process = started()
    process.stdin.write(b"1\n")
    wait_for_prompt(process)
    process.send_signal(signal.SIGINT)
    # Python sees a signal that lands just before its read only once the read returns.
    shown, errors = process.communicate(b"1\n")
    assert (process.returncode, errors) == (0, b"")
    assert b"Saved." in shown
    assert len(moves(song)) == 3


def test_a_kill_at_any_moment_leaves_a_record_that_resumes(started, run, song):
    run("notebook", "play", "whole.txt", "--seed", 1, typed="1\n" * 26)
    whole = moves(song.with_name("whole.txt"))
    for delay in range(8):
        process = started()
        before = len(moves(song))
        process.stdin.write(b"1\n")
        wait_for_prompt(process)
        process.stdin.write(b"1\nundo\n" * 200)
        time.sleep(delay * 0.007)
        process.kill()
        process.wait()
        assert moves(song) in (whole[: before + 2], whole[: before + 4])
    run(*PLAY, typed="1\n" * 26)
    assert moves(song) == whole
