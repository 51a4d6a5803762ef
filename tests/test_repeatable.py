"""The same record gives the same music on every Python.

From 3.12, `sum` rounds floats differently, which is enough to turn a tie between two bass notes
the other way. `math.fsum` gives one answer everywhere.
"""

import builtins
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import companion
from companion import cli
from generators.overdub.directive import Do

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
OURS = tuple(str(ROOT / package) for package in ("companion", "generators", "midi_out"))


@pytest.fixture
def float_sums(monkeypatch):
    """The lines of ours where `sum` has added up floats."""
    places, plain_sum = set(), sum

    def watched(numbers, start=0):
        total, caller = plain_sum(numbers, start), sys._getframe(1)
        if isinstance(total, float) and caller.f_code.co_filename.startswith(OURS):
            places.add(f"{caller.f_code.co_filename}:{caller.f_lineno}")
        return total

    monkeypatch.setattr(builtins, "sum", watched)
    return places


@pytest.mark.parametrize("record", ["notebook-pop.txt", "maids.txt"])
def test_no_song_depends_on_how_sum_rounds(record, float_sums, tmp_path):
    for style in companion.styles():
        companion.export(EXAMPLES / record, tmp_path / f"{style['name']}.mid", style=style["name"])
    assert float_sums == set()


@pytest.mark.parametrize("instrument", ["keyboard", "alter"])
@pytest.mark.parametrize("do", [do.value for do in Do])
def test_no_overdub_depends_on_how_sum_rounds(do, instrument, float_sums, tmp_path):
    companion.overdub(EXAMPLES / "maids.mid", tmp_path / "more.mid", do=do, instrument=instrument)
    assert float_sums == set()


@pytest.mark.parametrize(
    "command", ["demo --seed 1 --no-play -o out", "maids play game.txt --players bot,bot --seed 1"]
)
def test_no_bot_depends_on_how_sum_rounds(command, float_sums, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(cli.companion, command.split())
    assert done.exit_code == 0, done.output
    assert float_sums == set()
