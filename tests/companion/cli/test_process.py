"""The command wherever it is started: closed streams, a bare locale, signals and other shells."""

import os
import signal
import subprocess
import sys
import time

import pytest

COMMAND = [sys.executable, "-m", "companion"]
SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
posix = pytest.mark.skipif(os.name != "posix", reason="this system has no such signals or shells")


@pytest.fixture
def song(tmp_path):
    (tmp_path / "song.txt").write_text(SHEET + "tmepo: 90\n")  # which gets a warning
    return tmp_path / "song.txt"


@posix
@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_the_work_is_done_with_streams_closed(song, closed):
    export = [*COMMAND, "export", "song.txt", "-o", "song.mid"]
    done = subprocess.run(
        ["sh", "-c", f'"$@" {closed}', "sh", *export], cwd=song.parent, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert song.with_suffix(".mid").read_bytes().endswith(b"\xff\x2f\x00")


def test_every_file_is_written_though_nobody_reads_the_warning(song):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, "export", "song.txt", "-o", "song.mid", "--stems", "stems"],
        cwd=song.parent, stdout=writer, stderr=writer,
    )  # fmt: skip
    os.close(writer)
    assert done.returncode == 0
    assert song.with_suffix(".mid").read_bytes().endswith(b"\xff\x2f\x00")
    assert any((song.parent / "stems").iterdir())


def test_a_game_is_played_to_its_end_though_nobody_reads_on(tmp_path, run):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, "notebook", "play", "g.txt", "--seed", "1"],
        cwd=tmp_path, input=b"1\n" * 26, stdout=writer, stderr=subprocess.PIPE,
    )  # fmt: skip
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert '"finished": true' in run("show", "g.txt", "--json").stdout


@posix
def test_a_name_survives_a_locale_of_ascii_alone(tmp_path, run):
    bare = {"env": os.environ | {"LC_ALL": "C"}}
    run("maids", "play", "é.txt", "--players", "Zoë,Al", "--table", typed="Zoë 3/4 qA hB\n", **bare)
    assert "players: Zoë, Al" in (tmp_path / "é.txt").read_text("utf-8")
    run("export", "é.txt", "--stems", "stems", **bare)
    assert any("Zoë" in path.name for path in (tmp_path / "stems").iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="here Python always reads names whole")
def test_a_name_that_python_is_set_to_garble_is_refused(tmp_path, run):
    only_ascii = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    refused = run("maids", "play", "g.txt", "--players", "Zoë,Al", env=only_ascii, status=1)
    assert "PYTHONUTF8=1" in refused.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("mark", ["\u202e", "\u2067", "\x9b"])
def test_marks_that_a_terminal_obeys_reach_no_screen_and_no_file_name(tmp_path, run, mark):
    game = "maids", "play", "g.txt", "--players", f"A{mark}na,Al", "--table"
    said = [
        run(*game, typed="Ana 3/4 qA hB\n"),
        run("export", "g.txt", "--stems", "stems"),
        run("show", f"no{mark}ne.txt", status=1),
    ]
    assert not any(mark in done.stdout + done.stderr for done in said)
    assert any(path.stem.endswith("Ana") for path in (tmp_path / "stems").iterdir())


@pytest.mark.parametrize("typed", [["-o", "~/a.mid"], ["--output=~/a.mid"], ["-o~/a.mid"]])
def test_a_tilde_that_the_shell_left_is_the_home_folder(song, run, monkeypatch, typed):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(song.parent / "home"))
    run("export", song, *typed)
    assert sorted(path.name for path in song.parent.iterdir()) == ["home", "song.txt"]
    assert (song.parent / "home" / "a.mid").exists()


def test_rich_text_is_named_as_such(tmp_path, run):
    (tmp_path / "song.rtf").write_text(r"{\rtf1\ansi \f0 game: notebook\ }")
    assert "as plain text" in run("show", "song.rtf", status=1).stderr


def test_zsh_gets_its_completion_switched_on_first(run):
    assert "compinit" in run("completion", "zsh").stdout.splitlines()[0]


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_command_ended_in_mid_write_leaves_nothing_past_the_next(song, run, name):
    def hidden():
        return list(song.parent.glob(".*"))

    export = [*COMMAND, "export", song, "-o", "long.wav", "--length", "10:00"]
    with subprocess.Popen(export, cwd=song.parent, stderr=subprocess.PIPE) as process:
        while not hidden():
            assert process.poll() is None
            time.sleep(0.01)
        run("export", song, "-o", "beside.mid")
        assert hidden() or process.poll() == 0  # a living command's draft is left alone
        process.send_signal(getattr(signal, name))
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == -getattr(signal, name)
    if name == "SIGKILL":
        assert hidden()
        run("export", song, "-o", "next.mid")
    assert hidden() == []
