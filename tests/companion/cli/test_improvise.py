"""`--improvise`, from the commands and the API."""

import shutil
from pathlib import Path

import pytest

import companion
from companion.storage.midi_files import read_midi

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def song(run, tmp_path):
    hook, themes = "3w 4h 5q 5e 4e 2e 1e 3w", "H S D D C"
    done = run("notebook", "sheet", "song.txt", "--hook", hook, "--themes", themes)
    assert "companion play song.txt --improvise" in done.stdout
    return tmp_path / "song.txt"


def test_the_command_and_the_api_give_the_same_improvisation(run, song):
    run("export", song, "-o", "one.mid", "--improvise")
    [two] = companion.export(song, song.with_name("two.mid"), improvise=True)
    assert two.read_bytes() == song.with_name("one.mid").read_bytes()
    assert [marker.name for marker in read_midi(two).performance.markers] == [
        "Intro",
        *("Solo 1 (love)", "Solo 2 (loss)", "Solo 3 (good times)"),
        *("Solo 4 (good times)", "Solo 5 (defiance)"),
        "Outro",
    ]


def test_it_is_never_kept_over_the_song(run, song):
    plain = Path(shutil.copy(song, song.with_name("plain.txt")))
    run("export", song, "-o", "one.mid", "--improvise", "--key", "Bb", "--keep")
    run("export", plain, "-o", "two.mid", "--key", "Bb", "--keep")
    assert song.read_text() == plain.read_text()


@pytest.mark.parametrize(
    ("source", "why"),
    [("maids.txt", "a Meter Maids piece has none"), ("maids.mid", "only a song with a hook")],
)
def test_what_has_no_hook_is_refused(run, tmp_path, source, why):
    done = run("export", EXAMPLES / source, "-o", "out.mid", "--improvise", status=1)
    assert why in done.stderr
    assert not (tmp_path / "out.mid").exists()
