"""Analyzing recordings, and demos without a click, and correcting what is found."""

import json
from dataclasses import replace

import numpy as np
import pytest

import companion
from companion.demos.opening import open_demo
from companion.demos.options import read_corrections
from companion.storage.midi_files import read_midi
from generators.analysis.report import as_json
from generators.analysis.tempo_map import FoundBeats
from generators.music.chords import Chord
from generators.music.meter import Meter
from generators.music.performance import PlayedNote, TempoChange, Track
from midi_out.audio.decode import Recording
from midi_out.smf.write import midi_bytes
from tests import demos
from tests.recordings import RATE, Made, away, band, hummed, spoken

TUNE = [(60, 1), (62, 1), (64, 1.5), (60, 0.5), (65, 1), (65, 1), (64, 2)]
TUNE += [(62, 1), (64, 0.5), (65, 0.5), (67, 1), (59, 1), (60, 4)]


@pytest.fixture(scope="module")
def memo(tmp_path_factory):
    made = band("G Em C D", bars=13, cents=-30, rests=(8,))
    made.sound[RATE // 10 : RATE // 4] += np.random.default_rng(1).normal(0, 0.1, 3307)  # a cough
    return made, open_demo(made.saved(tmp_path_factory.mktemp("memo") / "memo.wav"))


def corrected(opened, **typed):
    demo = open_demo(opened.path, read_corrections(typed), measured=opened.measured).demo
    return as_json(demo.heard, demo.timed)


def test_a_memo_gives_its_beats_bars_tuning_key_chords_and_break(memo):
    made, found = memo[0], corrected(memo[1])
    assert found["beat_seconds"] == pytest.approx(made.beats[:-1], abs=0.03)
    assert found["bar_seconds"] == pytest.approx(made.bars[:-1], abs=0.03)
    assert (found["key"], found["meter"]) == ("G major", "4/4")
    assert found["tuning"] == pytest.approx(-30, abs=5)
    assert found["tempo"] == pytest.approx(100, abs=3)
    symbols = [chord["symbol"] for chord in found["chords"]]
    assert " ".join(symbols) == "N.C. G Em C D G Em C N.C. G Em C D G"
    assert [c["seconds"] for c in found["chords"][1:]] == pytest.approx(made.bars[:-1], abs=0.03)
    assert len(found["groove"]["breaks"]) == 1
    assert min(found["sureness"].values()) >= 0.5


def test_the_chart_counts_from_the_musics_first_bar_and_says_how_sure_it_is(run, memo):
    before = memo[1].path.read_bytes()
    said = run("analyze", memo[1].path).stdout
    assert "bar 1 at 0:01.3" in said and "cents flat" in said and "Trust   beats sure" in said
    assert " 1 | G | Em | C | D    |" in said and "Breaks  in bar 8" in said
    assert memo[1].path.read_bytes() == before


@pytest.mark.parametrize(
    ("shape", "meter"), [({"size": 3, "tempo": 132}, "3/4"), ({"parts": 3, "tempo": 72}, "12/8")]
)
def test_other_meters_are_heard(tmp_path, shape, meter):
    made = band(bars=8, **shape)
    found = companion.analyze(made.saved(tmp_path / "take.flac"))
    assert found["meter"] == meter
    assert found["bar_seconds"] == pytest.approx(made.bars[:-1], abs=0.03)


def test_each_usual_error_is_put_right_in_a_word(memo):
    made, opened = memo
    between = (made.beats[1:] + made.beats[:-1]) / 2
    assert corrected(opened, tempo="half")["tempo"] == pytest.approx(50, abs=2)
    for tempo in ("double", 190):
        doubled = corrected(opened, tempo=tempo)["beat_seconds"]
        assert away([*made.beats[:-1], *between[:-1]], doubled).max() < 0.04
    assert away(between[:-1], corrected(opened, offbeat=True)["beat_seconds"]).max() < 0.04
    for place, first in (("2", 1), ("0:04.93", 6)):
        bars = corrected(opened, first_bar=place)["bar_seconds"]
        assert bars == pytest.approx(made.beats[first:-1:4], abs=0.03)
    assert corrected(opened, first_bar="1&")["bar_seconds"][0] == pytest.approx(
        between[0], abs=0.04
    )
    assert set(np.diff(corrected(opened, meter="3/4", first_bar=1)["bars"])) == {3}
    found = corrected(opened, key="Em", chords="Em7 | A7")
    assert found["key"] == "E minor"
    assert [chord["symbol"] for chord in found["chords"][1:4]] == ["Em7", "A7", "Em7"]


@pytest.mark.parametrize("share", [0, 0.08, 0.25, 0.5, 0.7])
def test_a_time_that_is_given_is_where_the_bar_is_and_nothing_else_moves(memo, share):
    made, opened = memo
    time = round(made.beats[5] + share * (made.beats[6] - made.beats[5]), 2)
    found = corrected(opened, first_bar=f"{time}s")
    assert found["bar_seconds"][0] == pytest.approx(time, abs=0.002)
    assert (found["tempo"], found["meter"]) == (pytest.approx(100, abs=3), "4/4")
    if share == 0.5:  # where the hi-hat plays, so all the bars go with it
        assert found["bar_seconds"][3] == pytest.approx(made.beats[17:19].mean(), abs=0.03)


@pytest.mark.parametrize("shape", [{"size": 3, "tempo": 132}, {"parts": 3, "tempo": 72}])
def test_a_meter_keeps_the_tempo_and_a_tempo_keeps_the_meter(tmp_path, shape):
    opened = open_demo(band(bars=8, **shape).saved(tmp_path / "take.wav"))
    heard = corrected(opened)
    for meter in ("4/4", "6/8", "5/4"):
        found = corrected(opened, meter=meter)
        assert (found["meter"], found["tempo"]) == (meter, pytest.approx(heard["tempo"], rel=0.04))
    for tempo, factor in (("half", 0.5), ("double", 2), (round(heard["tempo"]), 1)):
        found = corrected(opened, tempo=tempo)
        assert found["meter"] == heard["meter"]
        assert found["tempo"] == pytest.approx(factor * heard["tempo"], rel=0.04)


def test_a_tempo_keeps_a_meter_that_was_only_a_guess(tmp_path, monkeypatch):
    monkeypatch.setattr("generators.analysis.sound.beats.LIKELY", 1.1)  # so nothing is sure
    opened = open_demo(band("C", bars=9, parts=3, tempo=110).saved(tmp_path / "take.wav"))
    heard = corrected(opened)
    assert corrected(opened, tempo=round(heard["tempo"]))["meter"] == heard["meter"] == "12/8"


def test_a_meter_of_eighths_too_quick_to_follow_keeps_the_tempo(tmp_path):
    opened = open_demo(band(bars=12, tempo=168).saved(tmp_path / "take.wav"))
    heard, found = corrected(opened), corrected(opened, meter="7/8")
    assert heard["tempo"] == pytest.approx(168, rel=0.04)
    assert (found["meter"], found["tempo"]) == ("7/8", pytest.approx(168, rel=0.04))


def test_the_check_has_the_recording_and_a_click_on_each_beat(run, memo, tmp_path):
    made, opened = memo
    done = run("analyze", opened.path, "--json", "--check", "check.wav")
    assert json.loads(done.stdout)["meter"] == "4/4"
    sound = np.concatenate(list(Recording(tmp_path / "check.wav").blocks(RATE, 1)), axis=1)[0]
    assert np.corrcoef(sound[: len(made.sound)], made.sound)[0, 1] > 0.6

    def strongest(second):
        spectrum = np.abs(np.fft.rfft(sound[round((second - 0.05) * RATE) :][: RATE // 10]))
        return 1000 + 10 * spectrum[100:].argmax()

    clicks = [strongest(second) for second in made.beats[28:32]]  # in the silent bar
    assert clicks == [2100, 1400, 1400, 1400]


def test_a_hummed_tune_becomes_notes_in_bars_with_chords_for_it(tmp_path):
    heard = open_demo(hummed(TUNE * 2).saved(tmp_path / "hum.m4a")).demo.heard
    first = heard.bars[heard.bar_one].start
    assert [note.pitch for note in heard.melody] == [pitch for pitch, _ in TUNE * 2]
    starts = np.cumsum([0, *(beats for _, beats in TUNE * 2)])[:-1]
    assert [(note.start - first) / heard.resolution for note in heard.melody] == starts.tolist()
    assert (str(heard.key), str(heard.meter), heard.is_proposed) == ("C major", "4/4", True)
    assert heard.tuning == pytest.approx(-25, abs=10)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: np.zeros(5 * RATE), "is silent"),
        (lambda: np.full(5 * RATE, 0.25), "is silent"),
        (lambda: np.random.default_rng(1).normal(0, 0.1, 12 * RATE), "speech or noise"),
        (lambda: spoken().sound, "speech or noise"),
        (lambda: band(bars=1, wait=0).sound[: RATE // 2], "too little music"),
        (lambda: band(bars=1, wait=0).sound[:40], "too little music"),
    ],
)
def test_what_is_no_music_gets_one_clear_line(run, tmp_path, make, words):
    Made(make().astype(np.float32), None, 4).saved(tmp_path / "memo.wav")
    done = run("analyze", "memo.wav", status=1)
    assert words in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--first-bar 5:00", "past the end"),
        ("--first-bar 7.3", "write 7.3s"),
        ("--melody-track voice", "has no tracks"),
        ("--check out.pdf", "End its name in .wav"),
    ],
)
def test_a_wrong_correction_is_explained(run, memo, flags, words):
    assert words in run("analyze", memo[1].path, *flags.split(), status=1).stderr


def test_the_check_never_replaces_the_recording(run, memo):
    assert "not replaced" in run("analyze", memo[1].path, "--check", memo[1].path, status=1).stderr


@pytest.fixture
def no_click(tmp_path):
    """Eight bars at 93, in a file that says 120, so that a tick is 1/960 of a second."""
    beat, notes = 960 * 60 / 93, []
    for bar, chord in enumerate(map(Chord.parse, ["C", "Am", "F", "G"] * 2)):
        for place in range(4):
            start = round((4 * bar + place) * beat) + 500
            pitches = [60 + pitch for pitch in chord.pitch_classes]
            pitches += [36 + chord.root.pitch_class] * (place % 2 == 0)
            notes += [PlayedNote(start, start + 560, pitch, 80, 0) for pitch in pitches]
    song = demos.performance(Track.of("Keys", notes), bars=11)
    (tmp_path / "free.mid").write_bytes(
        midi_bytes(replace(song, tempos=(TempoChange(0, 500_000),)))
    )
    return tmp_path / "free.mid", (500 + beat * np.arange(32)) / 960


def test_a_midi_demo_without_a_click_gets_its_own_beats(no_click):
    path, beats = no_click
    found = companion.analyze(path)
    assert (round(found["tempo"]), found["meter"]) == (93, "4/4")
    assert found["bar_seconds"] == pytest.approx(beats[::4], abs=0.02)
    assert [chord["symbol"] for chord in found["chords"]][-8:] == ["C", "Am", "F", "G"] * 2


def test_the_files_own_tempo_says_that_it_was_played_to_its_click_after_all(no_click):
    kept = companion.analyze(no_click[0], tempo=120)
    assert (kept["tempo"], kept["sureness"]) == (120, None)
    assert kept["beat_seconds"][:4] == [0, 0.5, 1, 1.5]
    assert round(companion.analyze(no_click[0], tempo=100)["tempo"]) == 93


@pytest.mark.parametrize("instrument", ["strings", "alter"])
def test_its_part_is_in_time_with_the_playing_on_the_files_own_tempo(
    no_click, tmp_path, instrument
):
    path, beats = no_click
    companion.overdub(path, tmp_path / "out.mid", do="rhythm", instrument=instrument, bars="5-8")
    before, after = (read_midi(file).performance for file in (path, tmp_path / "out.mid"))
    assert after.tempos == before.tempos
    old, new = ([n for track in song.tracks for n in track.notes] for song in (before, after))
    assert {note for note in old if note.start < beats[15] * 960} <= set(new)
    added = [after.seconds_at(note.start) for note in set(new) - set(old)]
    assert len(added) > 8 and min(added) > beats[16] - 0.03 and away(added, beats).max() < 0.03


@pytest.mark.parametrize("wait", [0, 0.01, 0.04, 0.2, 0.45, 2.0, 7.31])
@pytest.mark.parametrize(
    ("meter", "downbeats"), [("4/4", (0, 4)), ("3/4", (2, 5, 7)), ("6/8", (1, 3))]
)
def test_a_tempo_map_puts_each_beat_and_bar_line_on_its_second(wait, meter, downbeats):
    seconds = tuple(wait + 0.5 * n + 0.004 * n * n for n in range(12))
    found = FoundBeats(seconds, downbeats, Meter.parse(meter))
    song = found.tempo_map("", seconds[-1] + 1)
    assert [song.seconds_at(tick) for tick in found.ticks()] == pytest.approx(seconds, abs=0.011)
    assert {found.ticks()[n] for n in downbeats} <= {bar.start for bar in song.bars}
    assert all(bar.end - bar.start == bar.meter.ticks() for bar in song.bars)
    assert all(60 < tempo.bpm < 600 for tempo in song.tempos)
