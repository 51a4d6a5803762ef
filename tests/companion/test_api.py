"""The public API is a promise: these calls have to go on working as they stand."""

import json
from pathlib import Path

import mido
import pytest

import companion

FORMATS = Path(__file__).parents[1] / "formats"
GAME = FORMATS / "notebook-1.txt"


def test_these_are_all_the_public_names():
    assert companion.__all__ == ["CompanionError", "analyze", "export", "overdub", "show", "styles"]


def test_show_and_styles_give_what_the_commands_print(run):
    assert companion.show(str(GAME)) == json.loads(run("show", GAME, "--json").stdout)
    assert companion.styles() == json.loads(run("styles", "--json").stdout)


def test_show_reads_an_album(run, tmp_path):
    (tmp_path / "songs.txt").write_text("".join(f"Song {n}\n" for n in range(20)))
    run("album", "new", "ours", "--players", "Ana,Ben", "--songs", "songs.txt")
    album = companion.show(tmp_path / "ours", player="ben")
    assert (album["phase"], len(album["songs"])) == ("rounds", 20)
    with pytest.raises(companion.CompanionError, match="Ana"):
        companion.show(tmp_path / "ours", player="Cy")


def test_export_writes_what_the_command_does(run, tmp_path):
    written = companion.export(
        GAME, tmp_path / "api.mid", stems=tmp_path / "stems", style="swing", key="F#m", tempo=132.5,
        meter="3/4", length="1:30", straight=True, humanize=True, pitches="staff", take="2, bass=3",
    )  # fmt: skip
    flags = "--style swing --key F#m --tempo 132.5 --meter 3/4 --length 1:30 --straight --humanize"
    run("export", GAME, "-o", "cli.mid", *flags.split(), "--pitches=staff", "--take=2,bass=3")
    assert written[0].read_bytes() == (tmp_path / "cli.mid").read_bytes()
    assert set(written[1:]) == set((tmp_path / "stems").iterdir())


def test_export_transposes_a_chart_for_a_horn(tmp_path):
    [chart] = companion.export(GAME, tmp_path / "horn.txt", key="C", transpose_for="Bb")
    assert "D major" in chart.read_text("utf-8")


def test_a_demo_is_analysed_and_overdubbed(tmp_path):
    [demo] = companion.export(GAME, tmp_path / "demo.mid", key="G", length=60, tempo=100)
    found = companion.analyze(demo, chords="G | D", key="G", melody_track="Lead")
    assert (found["key"], found["tempo"], found["melody"]) == ("G major", 100, "Lead")
    assert [chord["symbol"] for chord in found["chords"][:3]] == ["G", "D", "G"]
    said = companion.overdub(
        demo, tmp_path / "part.mid", do="ambiance", instrument="keyboard", effects=["lagged"],
        take=2, part_only=True,
    )  # fmt: skip
    assert said.endswith(".")
    [part] = mido.MidiFile(tmp_path / "part.mid").tracks[1:]
    assert part.name.startswith("Overdub")


def test_a_mistake_is_a_companion_error_and_changes_no_file(tmp_path):
    with pytest.raises(companion.CompanionError, match="not a key"):
        companion.export(GAME, tmp_path / "song.mid", key="H")
    with pytest.raises(companion.CompanionError, match="mimic"):
        companion.overdub(GAME, tmp_path / "song.mid", do="dance", instrument="etc")
    assert not list(tmp_path.iterdir())
