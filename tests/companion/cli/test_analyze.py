import json
import os

import pytest

from generators.music.performance import Marker
from midi_out.audio import speakers
from midi_out.smf.write import midi_bytes
from tests.midi_out.smf.hex_files import smf
from tests.sketches import BAR, comping, line, part, sketch

CHART = "Am | F | C G | E7 | Am / / G | Dm / F / | Am"
TUNE = "E5 - C5 B4 | A4 - C5 F5 | E5 - D5 - | B4 - G#4 B4 | A4 - C5 B4 | A4 - C5 - | A4 - - -"


@pytest.fixture(autouse=True)
def demo(tmp_path):
    parts = part("Flûte", line(TUNE), 73), part("Keys", comping(CHART))
    made = sketch(*parts, markers=(Marker(0, "Verse"), Marker(5 * BAR, "Tag")))
    (tmp_path / "demo.mid").write_bytes(midi_bytes(made))


@pytest.mark.parametrize("typed", ["demo.mid --check", "--check demo.mid"])
def test_the_check_is_played_wherever_its_flag_stands(run, monkeypatch, typed):
    played = []
    monkeypatch.setattr(speakers, "play_blocks", lambda blocks, rate: played.append(next(blocks)))
    assert "A minor" in run("analyze", *typed.split()).stdout
    assert played[0].any()


def test_with_no_audio_device_the_check_names_its_file(run, monkeypatch):
    monkeypatch.setattr(speakers.miniaudio, "Backend", [])
    assert "--check check.mp3" in run("analyze", "demo.mid", "--check", status=1).stderr


def test_the_chart_reads_like_a_musicians(run):
    assert run("analyze", "demo.mid").stdout.splitlines() == [
        "Sketch",
        "Key     A minor",
        "Tempo   100 bpm",
        "Meter   4/4",
        "Melody  Flûte",
        "Groove  straight, accents on 1",
        "",
        "Verse",
        "1 | Am       | F  | C G | E7 |",
        "5 | Am / / G |",
        "",
        "Tag",
        "6 | Dm F     | Am |",
    ]


def test_a_narrow_terminal_gets_two_bars_a_line(run):
    assert (
        "3 | C G      | E7 |"
        in run("analyze", "demo.mid", env=os.environ | {"COLUMNS": "24"}).stdout
    )


def test_json(run):
    found = json.loads(run("analyze", "demo.mid", "--json").stdout)
    assert found.pop("chords")[2:4] == [
        {"beat": 8, "seconds": 4.8, "symbol": "C"},
        {"beat": 10, "seconds": 6, "symbol": "G"},
    ]
    assert found.pop("beat_seconds") == pytest.approx([0.6 * beat for beat in range(28)])
    assert found.pop("bar_seconds") == pytest.approx([2.4 * bar for bar in range(7)])
    assert found == {
        "key": "A minor",
        "mode": "minor",
        "tempo": 100,
        "meter": "4/4",
        "melody": "Flûte",
        "proposed": False,
        "tuning": 0,
        "sureness": None,
        "bars": [0, 4, 8, 12, 16, 20, 24],
        "groove": {"accents": [0], "swing": 0.5, "swing_unit": 8, "breaks": []},
    }


def test_corrections_are_taken(run):
    flags = "--key", "A dorian", "--chords", "Am7 | D9", "--melody-track", "keys"
    found = json.loads(run("analyze", "demo.mid", "--json", *flags).stdout)
    assert (found["key"], found["mode"], found["melody"]) == ("A minor", "dorian", "Keys")
    assert [chord["symbol"] for chord in found["chords"]] == ["Am7", "D9"] * 3 + ["Am7"]


@pytest.mark.parametrize(
    ("flag", "status", "message"),
    [("--key", 2, "not a key"), ("--chords", 2, "not a chord"), ("--melody-track", 1, "'Keys'")],
)
def test_a_wrong_correction_is_explained(run, flag, status, message):
    assert message in run("analyze", "demo.mid", flag, "Q", status=status).stderr


@pytest.mark.parametrize(
    ("track", "message", "key"),
    [
        ("00 992450 60 892440", "only drums", None),
        ("00 903e50 60 803e40", "too few different notes", "D major"),
    ],
)
def test_a_demo_with_little_to_go_by_says_so(run, tmp_path, track, message, key):
    (tmp_path / "thin.mid").write_bytes(smf(track))
    done = run("analyze", "thin.mid")
    assert message in done.stderr
    assert f"Key     {key}" in done.stdout if key else "Key" not in done.stdout


@pytest.mark.parametrize("command", ["analyze", "play"])
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.mid", smf("00 c001 60 903c00"), "a.mid is a MIDI file, but it has no notes"),
        ("a.mid", b"<html>Not found</html>", "not a MIDI file"),
        ("a.mp3", b"ID3\4\0\0\0", "cannot be read"),
    ],
    ids=["no notes", "a web page", "audio"],
)
def test_no_notes_and_no_midi_file_are_said(run, tmp_path, command, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in run(command, name, status=1).stderr
    assert not list(tmp_path.glob("*.wav"))
