"""What a card says of its song: only what is sure, and only bars that it shows."""

import json
import re

import pytest

import companion
from companion.games.album import actions
from companion.games.album.folder.store import open_album
from companion.games.album.prompts.slots import VAGUE, song_slots
from companion.games.album.rules.songs import Facts
from companion.games.album.sound.facts import known
from midi_out.smf.write import midi_bytes
from tests import demos
from tests.recordings import band, hummed

pytestmark = pytest.mark.usefixtures("begun")


def facts(tmp_path):
    return known(open_album(tmp_path / "a"), 1)


def test_a_guess_is_no_fact_and_one_correction_at_a_time_is_asked_for(cli, tmp_path):
    lengths = [1.3, 0.7, 0.9, 1.6, 0.6, 1.1, 1.9, 0.8, 1.2, 0.5, 1.4] * 3
    hummed([(60 + 2 * (n % 3), beats) for n, beats in enumerate(lengths)]).saved(tmp_path / "m.wav")
    cli("album song a 1 --file m.wav")
    assert facts(tmp_path).song.facts_line == ""
    assert song_slots(facts(tmp_path), lambda *_: 0) == VAGUE
    assert "only a guess" in cli("album prompts a 1.1")
    answers = {"tempo": "--tempo 96", "meter": "--meter 4/4", "first bar": "--start 0.8"}
    answers |= {"key": "--key C", "chords": "--chords C"}
    while doubt := facts(tmp_path).doubt:
        (asked,) = re.findall(r"give the song its ([a-z ]+)\.", doubt)
        cli(f"album song a 1 {answers.pop(asked)}")
    assert facts(tmp_path).song.facts_line == "C major, 96 bpm, 4/4"


def test_a_chart_that_is_cut_off_says_so_and_no_later_bar_is_named(cli, tmp_path):
    band("C F G C " * 4 + "Am F G Am " * 2, bars=24, tempo=140).saved(tmp_path / "m.wav")
    cli("album song a 1 --file m.wav")
    about = facts(tmp_path)
    assert about.chart == "C | F | G | C | " * 3 + "C | F | G | C … (bars 1 to 16 of 24)"
    first, last = song_slots(about, lambda *_: 0), song_slots(about, lambda n, _: n - 1)
    assert first["bars"] == "bars 1 to 4 (from 0:01)"
    assert re.fullmatch(r"the 4 bars from 0:3\d", last["bars"])
    assert re.fullmatch(r"the bar at 0:2\d", last["late"])


def test_a_correction_beats_the_demos_name_and_the_last_one_counts_everywhere(cli, tmp_path):
    band(bars=8).saved(tmp_path / "Gm.wav")
    cli("album song a 1 --file Gm.wav")
    assert facts(tmp_path).song.key == "G minor"
    cli("analyze Gm.wav --key F --keep")
    assert facts(tmp_path).song.key == "F major"
    assert facts(tmp_path).chart == "Am | F | C | G (repeated to the end)"
    cli("album song a 1 --key Dm")
    assert facts(tmp_path).song.key == "D minor"

    def keys():
        heard = companion.analyze(tmp_path / "Gm.wav")["key"]
        return facts(tmp_path).song.key, heard, json.loads(cli("show a --json"))["songs"][0]["key"]

    assert keys() == ("D minor",) * 3
    cli("analyze Gm.wav --key Em --keep")
    assert keys() == ("E minor",) * 3
    cli("album song a 1 --key Dm")
    assert keys() == ("D minor",) * 3
    cli("album song a 1 --key", "")
    assert "corrections kept" not in cli("analyze Gm.wav")


def test_what_an_album_said_elsewhere_reaches_the_demo_unless_the_demo_refuses_it(cli, tmp_path):
    (tmp_path / "m.mid").write_bytes(midi_bytes(demos.band()))
    said = Facts(key="Am", tempo="77", chords="Am | Dm")
    actions.describe_song(tmp_path / "a", "Ben", "1", said, [tmp_path / "m.mid"])
    assert facts(tmp_path).song.facts_line == "A minor, 77 bpm, 4/4"
    assert "A minor\nTempo   100" in cli("analyze m.mid")  # its click allows no other tempo
    assert "The demo keeps to its own 100 bpm" in cli("album song a 1")
    assert "keeps to its own" not in cli("album song a 1 --tempo 100")
    cli("album song a 1 --tempo 77")
    assert facts(tmp_path).song.facts_line == "A minor, 77 bpm, 4/4"
    (tmp_path / "m.mid").unlink()
    assert facts(tmp_path).song.chords == "Am | Dm"
