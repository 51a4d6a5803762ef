"""Another take and keeping it, through the real second process."""

import time

import pytest

from companion.playback.jam.takes import Take
from companion.songs.options import SongFlags
from companion.sources import Source
from companion.terminal.jam.stand import Stand
from generators.music.pitch import Key
from midi_out.smf.write import midi_bytes
from tests.jamming import Bench
from tests.playing import song, track

SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
FLAGS = SongFlags(key=Key.parse("C"), tempo=100)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "song.txt").write_text(SHEET)
    return tmp_path / "song.txt"


def jam_on(path):
    return Bench(Take.of(Source.open(path, FLAGS), FLAGS)).jam


def press(jam, keys):
    """The song waits, so changes land at once."""
    for key in keys:
        Stand(jam).press(key)
        deadline = time.monotonic() + 60
        while jam.news.endswith("…"):
            assert time.monotonic() < deadline
            time.sleep(0.02)
            jam.tend()


def heard(jam):
    return list(jam.transport.settings.cues)


def test_what_is_kept_is_what_the_record_plays_from_then_on(path):
    jam = jam_on(path)
    first = heard(jam)
    press(jam, "t")
    assert heard(jam) != first
    assert path.read_text() == SHEET
    press(jam, "k")
    assert heard(Bench(Take.of(Source.open(path), SongFlags())).jam) == heard(jam)
    press(jam, "uu+k")
    kept = Source.open(path).score()
    assert (str(kept.key), kept.tempo) == ("D major", 104)
    assert kept.chords[0].chord == jam.transport.song.chords[0].chord.transposed(2)


def test_in_a_loop_only_that_section_changes_and_there_is_a_way_back(path):
    jam = jam_on(path)
    first = heard(jam)
    press(jam, "b")
    assert jam.news == "This is the first take."
    jam.steering.loop_over("verse")
    press(jam, "t")
    assert jam.news.startswith("Take 1, verse=2.")
    assert heard(jam)[:50] == first[:50]
    press(jam, "b")
    assert heard(jam) == first


def test_a_file_that_names_no_chords_gets_them_by_ear(tmp_path):
    triads = ((62, 66, 69), (62, 67, 71), (61, 64, 69), (62, 66, 69))
    notes = [(n * 1920, (n + 1) * 1920, p) for n, triad in enumerate(triads) for p in triad]
    demo = song(track("Piano", 0, notes), length=7680, key=Key.parse("C"))
    (tmp_path / "demo.mid").write_bytes(midi_bytes(demo))
    take = Take.of(Source.open(tmp_path / "demo.mid"), SongFlags())
    assert (take.is_by_ear, str(take.cues.song.key)) == (True, "D major")
    assert [str(change.chord.root) for change in take.cues.song.chords] == ["D", "G", "A", "D"]


def test_a_record_that_cannot_be_written_is_told_and_the_jam_goes_on(path):
    jam = jam_on(path)
    path.unlink()
    path.mkdir()
    press(jam, "k")
    assert "is a folder" in jam.news


def test_keys_pressed_while_the_band_works_all_count_in_their_order_even_after_q(path):
    jam = jam_on(path)
    for key in "ttkq":
        Stand(jam).press(key)
    jam.finish()
    assert Source.open(path).song.take == 3


def test_k_keeps_the_take_that_was_announced_although_its_bar_line_has_not_come(path):
    jam = jam_on(path)
    first = heard(jam)
    jam.transport.resume()
    press(jam, "tk")
    assert heard(jam) == first
    assert Source.open(path).song.take == 2


def test_a_key_that_is_held_down_does_not_push_out_a_keep(path):
    jam = jam_on(path)
    for key in "tkttttttq":
        Stand(jam).press(key)
    jam.finish()
    assert Source.open(path).song.take == 2
