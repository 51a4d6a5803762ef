import json

from click.testing import CliRunner

from companion.cli import companion
from companion.storage.midi_files import read_midi
from companion.terminal.playback import play as listening


def test_the_demo_writes_a_finished_game_and_its_song(run, tmp_path):
    shown = run("demo", "--seed", "7", "--no-play").stdout
    assert run("show", "out/demo.txt").stdout in shown
    assert json.loads(run("show", "out/demo.txt", "--json").stdout)["finished"]
    run("export", "out/demo.txt", "-o", "again.mid")
    assert (tmp_path / "again.mid").read_bytes() == (tmp_path / "out/demo.mid").read_bytes()


def test_the_demo_replaces_nothing_and_plays_what_it_wrote(tmp_path, monkeypatch):
    played = []
    monkeypatch.setattr(listening, "play_song", lambda *arguments: played.append(arguments))
    mine = [tmp_path / "demo.txt", tmp_path / "demo-2.mid"]
    for path in mine:
        path.write_text("mine")
    assert (
        CliRunner().invoke(companion, ["demo", "--seed", "1", "-o", str(tmp_path)]).exit_code == 0
    )
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert played == [(read_midi(tmp_path / "demo-3.mid").performance, tmp_path / "demo-3.wav")]
