"""Keeping what was just played. A beat is half a second, and a bar two."""

import io
import time
from pathlib import Path

import pytest

from companion.playback.jam.keep_that import offer_of
from companion.playback.jam.steering import Interplay
from companion.playback.jam.takes import Take
from companion.songs.options import SongFlags
from companion.sources import Source
from companion.terminal.jam.last_phrase import ask_to_keep
from generators.music.errors import CompanionError
from generators.music.hook_track import intervals
from generators.songwriting.edits import section_called
from tests.jamming import Bench, chord, played, song_take

TUNE = [(0, 1, "E5"), (1, 0.5, "D5"), (1.5, 0.5, "C5"), (2, 2, "A4"), (4, 1, "F4"), (5, 2, "A4")]
"""Beat, beats and pitch."""
KEYS = {"E5": 76, "D5": 74, "C5": 72, "A4": 69, "F4": 65}


def tune(start, semitones=0):
    """Play it a little loosely."""
    return [
        event
        for (beat, beats, name), off in zip(TUNE, (-0.02, 0.02, -0.01, 0.03, 0, 0.02), strict=True)
        for event in chord(start + beat / 2 + off, beats / 2 * 0.9, KEYS[name] + semitones)
    ]


def solo(take, events, until=12, **plan):
    loop = take.form.find("solo")
    bench = Bench(take, start=loop.start, loop=loop, **plan)
    bench.plug_in(events)
    bench.run(until=until)
    return offer_of(bench.jam.band)


def written(folder, name):
    return section_called(Source.open(folder / "song.txt").written, name)


def notes(section, first=0):
    own = (note.later(-first * 1920) for note in section.notes)
    return [(n.start / 480, n.length / 480, str(n.pitch)) for n in own if 0 <= n.start < 3840]


def chart(section):
    return " | ".join(" ".join(map(str, bar)) for bar in section.chart)


@pytest.mark.parametrize("semitones", [0, 3])
def test_the_last_phrase_becomes_a_new_section_in_the_songs_own_key(tmp_path, semitones):
    events = played(0, 0.75, 0.25, 80) + tune(2, semitones) + chord(40, 0.1, 90)
    offer = solo(song_take(tmp_path), events, until=70, transposition=semitones)
    assert offer.summary == f"2 bars of yours over {'Cm | Ab' if semitones else 'Am | F'}"
    offer.keep(0)
    names = [section.name for section in Source.open(tmp_path / "song.txt").written.sections]
    assert names == ["Verse 1", "Solo", "Bridge", "Trade", "Chorus", "Outro"]
    bridge = written(tmp_path, "bridge")
    assert (notes(bridge), chart(bridge)) == (TUNE, "Am | F | Am | F")


def test_a_phrase_goes_where_it_was_played_or_to_the_start_of_a_section(tmp_path):
    take = song_take(tmp_path)
    verse, offer = written(tmp_path, "verse"), solo(take, tune(2))
    assert [place.name for place in offer.places] == [
        *("a new bridge", "the melody of Solo, from bar 2"),
        *("the melody of Verse 1", "the melody of Chorus", "a new verse", "a new chorus"),
    ]
    offer.keep(1)
    offer.keep(2)
    assert notes(written(tmp_path, "solo"), first=1) == TUNE
    now = written(tmp_path, "verse")
    assert (notes(now), chart(now)[:6]) == (TUNE, "Am | F")
    assert (notes(now, first=2), now.chart[2:]) == (notes(verse, first=2), verse.chart[2:])


def test_a_phrase_can_be_a_new_chorus_beside_the_old_one(tmp_path):
    offer = solo(song_take(tmp_path), tune(2))
    old = written(tmp_path, "chorus")
    offer.keep([place.name for place in offer.places].index("a new chorus"))
    _, _, new, _, other, _ = Source.open(tmp_path / "song.txt").written.sections
    assert (new.name, notes(new), chart(new)) == ("Chorus", TUNE, "Am | F | Am | F")
    assert (other.name, other.melody, other.chart) == ("Chorus 2", old.melody, old.chart)


def test_a_pickup_stays_a_pickup(tmp_path):
    solo(song_take(tmp_path), chord(1.75, 0.2, 67) + tune(2)).keep(0)
    bridge = written(tmp_path, "bridge")
    assert (bridge.notes[0].start, notes(bridge), chart(bridge)[:6]) == (-240, TUNE, "Am | F")


def test_a_left_hands_chords_are_kept_alone_or_under_their_phrase(tmp_path):
    hands = [(1.9, 50, 53), (4.05, 43, 47), (5, 40, 44), (6, 45, 48), (8, 46, 50)]
    events = [event for time, *keys in hands for event in chord(time, 0.3, *keys)]
    take, interplay = song_take(tmp_path), Interplay(left_hand=60)
    assert solo(take, events + tune(6), interplay=interplay).summary.endswith("over Am | Bb")
    offer = solo(take, events, until=30, interplay=interplay)
    assert offer.summary == "your chords Dm | G E | Am | Bb"
    offer.keep([place.name for place in offer.places].index("the chords of Chorus"))
    assert chart(written(tmp_path, "chorus")).startswith("Dm | G E | Am | Bb | Dm")


def test_a_phrase_is_saved_in_the_record_as_it_is_by_then_and_can_be_taken_out(tmp_path):
    offer, path = solo(song_take(tmp_path), tune(2)), tmp_path / "song.txt"
    path.write_text(edited := path.read_text().replace("key: C", "key: D\ntitle: Later"))
    kept = offer.keep(0)
    assert "title: Later" in path.read_text()
    assert notes(written(tmp_path, "bridge"))[0] == (0, 1, "F#5")
    kept.undo()
    assert path.read_text() == edited
    kept = offer.keep(0)
    path.write_text(path.read_text().replace("Later", "Latest"))
    with pytest.raises(CompanionError, match="has changed since"):
        kept.undo()


def test_a_phrase_over_the_improvisation_is_kept_in_the_song_itself(tmp_path):
    solo(song_take(tmp_path, improvise=True), tune(2)).keep(0)
    names = [section.name for section in Source.open(tmp_path / "song.txt").written.sections]
    assert names == ["Verse 1", "Solo", "Trade", "Chorus", "Bridge", "Outro"]


@pytest.mark.parametrize("name", ["maids-1.txt", "notebook-1.txt", "song-3.txt"])
def test_every_place_on_offer_takes_the_phrase_and_keeps_the_words(tmp_path, name):
    path = tmp_path / name
    path.write_bytes((Path(__file__).parents[3] / "formats" / name).read_bytes())
    source = Source.open(path)
    take = Take.of(source, SongFlags())
    solos = [section for section in take.form.sections if section.name == "Solo"]
    bench = Bench(take, start=(solos or take.form.sections)[0].bars.start)
    bench.plug_in(played(0.1, 1.6, 0.3, 80, pitches=(60, 71, 61, 70, 62)))
    bench.run(until=3)
    offer, words = offer_of(bench.jam.band), {s.lyrics for s in source.written.sections}
    for index in range(len(offer.places)):
        kept = offer.keep(index)
        sections = Source.open(path).written.sections
        leaps = [" ".join(map(str, intervals([n.pitch.midi for n in s.notes]))) for s in sections]
        assert any("11 -10 9 -8" in each for each in leaps)
        assert {section.lyrics for section in sections} >= words
        kept.undo()


def test_the_keys_offer_a_phrase_and_keep_it_even_as_the_jam_stops(tmp_path):
    take, shown = song_take(tmp_path), []
    bench = Bench(take, start=take.form.find("solo").start)
    bench.plug_in(tune(2))
    bench.press(1, "m")
    bench.press(7, "m")
    bench.at(7.5, lambda: shown.extend(run.text for r in bench.stand.rows(79, 24) for run in r))
    bench.press(8, "1")
    bench.run(until=8.1)
    assert bench.news[0].startswith("There is no phrase yet.")
    assert "1 a new bridge" in shown
    assert not bench.transport.wanted.muted
    assert bench.session.save()[0].startswith("Kept as a new bridge.")
    assert notes(written(tmp_path, "bridge")) == TUNE


def press_and_wait(bench, seconds, *keys):
    """The fake clock stands still until the other processes have done."""

    def wait():
        while bench.jam.takes.is_busy:
            time.sleep(0.01)
            bench.jam.takes.tend()

    bench.press(seconds, *keys)
    bench.at(seconds + 0.2, wait)


@pytest.mark.parametrize("semitones", [0, 1])
def test_a_kept_phrase_is_heard_on_the_next_pass_until_it_is_taken_out(tmp_path, semitones):
    take = song_take(tmp_path, "form: solo (4), chorus (4)", "solo-chords: C | Am | F | G")
    bench = Bench(take, loop=take.form.find("solo"), transposition=semitones)
    bench.plug_in(tune(2, semitones))
    if semitones:  # the record gets the new key, and the band must not move by it again
        press_and_wait(bench, 0.5, "k")
    press_and_wait(bench, 6.5, "m", "2")
    heard = []
    bench.at(15, lambda: heard.extend(bench.heard("Lead", start=9.9, stop=14)))
    press_and_wait(bench, 15.2, "z")
    bench.run(until=23)
    assert [pitch for _, pitch, _ in heard] == [KEYS[name] + semitones for *_, name in TUNE]
    assert not bench.heard("Lead", start=16)


def asked_afterwards(folder, monkeypatch, typed, keys=()):
    bench = Bench(song_take(folder, "form: solo (4)", "solo-chords: C | Am | F | G"))
    bench.plug_in(tune(2))
    bench.press(7, *keys)
    bench.run()
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    ask_to_keep(bench.jam)
    return [section.name for section in Source.open(folder / "song.txt").written.sections]


def test_the_last_phrase_can_be_kept_when_the_song_has_ended(tmp_path, monkeypatch, capsys):
    assert asked_afterwards(tmp_path, monkeypatch, "\n1\n") == ["Solo"]
    assert asked_afterwards(tmp_path, monkeypatch, "9\n1\n") == ["Solo", "Bridge"]
    assert notes(written(tmp_path, "bridge")) == TUNE
    assert "Keep 2 bars of yours over Am | F as:\n  1 a new bridge" in capsys.readouterr().out


@pytest.mark.parametrize("keys", ["q", "m2"])
def test_nobody_is_asked_who_stopped_or_has_kept_it(tmp_path, monkeypatch, capsys, keys):
    assert asked_afterwards(tmp_path, monkeypatch, "1\n", keys) == ["Solo"]
    assert not capsys.readouterr().out
