"""What holds for every command: help, completion, colour, and the ways in which output fails."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import click
import pytest

from companion.cli import companion
from tests import needs

GAME = Path(__file__).parents[2] / "formats" / "notebook-1.txt"
COMMAND = [sys.executable, "-m", "companion"]


def every_command(command=companion, parent=None, name="companion"):
    context = click.Context(command, parent, name, terminal_width=78)
    yield context
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from every_command(command.get_command(context, child), context, child)


@pytest.mark.parametrize("context", [*every_command()], ids=lambda context: context.command_path)
def test_every_help_has_an_example_and_fits_a_terminal(context):
    lines = context.get_help().splitlines()[1:]
    assert "example" in "\n".join(lines).lower()
    assert any(context.command_path in line for line in lines)
    assert max(map(len, lines)) <= 80
    assert not any("<=" in line or ">=" in line for line in lines)


def test_a_bare_command_says_what_to_try(run):
    assert "companion demo" in run().stdout


def test_the_version(run):
    assert version("composition-companion") in run("--version").stdout


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("exprot", "Did you mean 'export'?"),
        ("album trun", "Did you mean 'turn'?"),
        ("maids ply", "Did you mean 'play'?"),
        ("album show band", "Did you mean 'companion show'?"),
        ("mix band", "Did you mean 'companion album mix'?"),
        ("notebook song.txt", "Did you mean 'companion notebook play song.txt'?"),
        ("--loud", "--loud"),
        ("play song.txt --key D dorian", "(dorian). Put quotes around words that belong together."),
        ("export song.txt song.mid", "-o before the file to write"),
        ("album away band --until 31/12/2030", "'31/12/2030' is not a day. Write the year, month"),
        ("analyze --json", "Missing argument 'DEMO'"),
    ],
)
def test_a_slip_gets_two_lines(run, typed, message):
    said = run(*typed.split(), status=2).stderr
    assert message in said
    assert len(said.splitlines()) == 2


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("show export-1.mid", "companion analyze export-1.mid"),
        ("play album-1", "companion album mix album-1 SONG"),
    ],
)
def test_the_wrong_command_for_a_file_names_the_right_one(run, typed, meant):
    assert meant in run(*typed.split(), cwd=GAME.parent, status=1).stderr


def test_show_tells_once_what_a_song_leaves_unused(run, tmp_path):
    (tmp_path / "song.txt").write_text("game: song\nbpm: 90\nform: verse\nbridge-chords: Am F")
    said = run("show", "song.txt").stderr
    assert (said.count("'bpm' is not a setting"), said.count("the form has no bridge")) == (1, 1)


def test_a_path_is_printed_as_it_is(run):
    assert "Wrote two  spaces.mid" in run("export", GAME, "-o", "two  spaces.mid").stdout


def test_tab_completes_in_bash(run, tmp_path):
    (tmp_path / "completion.bash").write_text(run("completion", "bash").stdout)
    script = (
        "source completion.bash; COMP_WORDS=(companion album tr); COMP_CWORD=2;"
        '_companion_completion companion; echo "${COMPREPLY[@]}"'
    )
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [needs.program("bash"), "-c", script], cwd=tmp_path, env=os.environ | {"PATH": path},
        capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert done.stdout.split() == ["tracklist"]


@pytest.mark.parametrize(("no_color", "is_red"), [("", True), ("1", False)])
def test_no_color_is_obeyed(run, no_color, is_red):
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": no_color}
    assert ("31m" in run("show", GAME, env=os.environ | terminal).stdout) == is_red


def test_an_old_consoles_encoding_gets_plain_signs(run):
    shown = run("show", GAME, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
    assert shown.isascii()
    assert "?" not in shown


@pytest.mark.parametrize(
    "typed", [["--help"], ["show", GAME], ["show", GAME, "--json"], ["styles"]]
)
def test_a_closed_pipe_ends_in_silence(typed):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, *typed], stdout=writer, stderr=subprocess.PIPE, text=True, check=False
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_full_disk_under_the_output_loses_no_move(tmp_path):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, "notebook", "play", "song.txt", "--seed", "1"], cwd=tmp_path, input="1\n",
            stdout=full, stderr=subprocess.PIPE, text=True, check=False,
        )  # fmt: skip
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left" in done.stderr
    assert "seed: 1" in (tmp_path / "song.txt").read_text()
