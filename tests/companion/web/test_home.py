"""Home's library, as the server keeps it."""

import io
import os
import re
import time
from datetime import datetime
from html import unescape
from zipfile import ZipFile

import pytest

from companion.demos.choices import DemoChoices, choices_path
from companion.editor import SongSession
from companion.games.notebook.session import auto_play
from companion.playback.jam.plan import JamPlan
from companion.playback.jam.remote import JamReport
from companion.playback.jam.rendered import resting_jam
from companion.playback.jam.view import view_of
from companion.sources import Source
from companion.storage.records import Record
from generators.songwriting.edits import section_called
from midi_out.smf.write import midi_bytes
from tests import demos
from tests.recordings import band, hummed

CLASS = "game: maids\nplayers: Ana, Ben\nseed: 2\n"


@pytest.fixture
def owner(web):
    return web.client()


def song(web, name, year=2020, **headers):
    path = web.folder / f"{name}.txt"
    path.write_text("game: song\n" + "".join(f"{k}: {v}\n" for k, v in headers.items()), "utf-8")
    os.utime(path, (datetime(year, 3, 9, 12).timestamp(),) * 2)


def page(owner, **query):
    return owner.get("/state", params=query).json()["html"]


def titles(owner, **query):
    return [unescape(t) for t in re.findall(r"<h3><a [^>]*><bdi>(.*?)<", page(owner, **query))]


def result(owner, answer):
    """Follow an answer's job to its end."""
    job = answer.raise_for_status().json()["job"]
    while "progress" in (now := owner.get(f"/jobs/{job}").json()):
        time.sleep(0.02)
    return now.get("result", now)


def test_songs_are_sorted_and_found_by_what_they_show(web, owner):
    song(web, "Zoë 10", 2019, style="blues", key="Bb")
    song(web, "Zoë 9", 2021, style="rock", key="G")
    song(web, "big sky", 2020, style="folk", key="A major")
    assert titles(owner) == ["Zoë 9", "Big Sky", "Zoë 10"]
    assert titles(owner, order="oldest") == ["Zoë 10", "Big Sky", "Zoë 9"]
    assert titles(owner, order="title") == ["Big Sky", "Zoë 9", "Zoë 10"]
    assert titles(owner, order="style") == ["Zoë 10", "Big Sky", "Zoë 9"]
    assert titles(owner, order="key") == ["Big Sky", "Zoë 10", "Zoë 9"]
    assert titles(owner, search="zoe BLU") == titles(owner, search="bb major") == ["Zoë 10"]
    assert titles(owner, search="g major") == ["Zoë 9"]
    shown = page(owner, search="blues")
    assert all(fact in shown for fact in ("Blues", "B♭ major", "9 Mar 2019"))
    song(web, "Zoë 10", 2019, style="waltz", key="Bb")
    assert titles(owner, search="blues") == []


def test_a_long_list_comes_in_pages_and_is_searched_whole(web, owner):
    for number in range(35):
        song(web, f"Song {number}", 2000 - number % 30)
    assert (len(titles(owner)), len(titles(owner, show=60))) == (30, 35)
    assert titles(owner, search="29") == ["Song 29"]


def test_a_game_that_names_no_style_or_key_shows_those_of_its_song(web, owner):
    path = web.folder / "old.txt"
    for themes in ("H S D D C", "C C S H H", "D H C S S"):
        path.write_text(f"game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: {themes}\n")
        made = Source.open(path).song
        assert titles(owner, search=f"{made.style} {made.key}") == ["Old"]


def test_a_lucky_deal_is_written_only_when_kept_and_only_once(web, owner):
    assert "Not kept yet" in page(owner, lucky=7)
    assert owner.get("/lucky", params={"lucky": 7, "to": 0.2}).is_success
    assert list(web.folder.iterdir()) == []
    for seed in (7, 7, 8):
        owner.post("/keep", json={"lucky": seed})
    assert titles(owner, order="title") == ["Lucky Deal", "Lucky Deal 2"]
    path = web.folder / "Lucky Deal.txt"
    assert Record.load(path).text == auto_play(path, 7).text


def test_players_links_follow_their_game_and_open_no_other(web, owner):
    (web.folder / "class.txt").write_text(CLASS)
    ana = web.client("player", "class.txt", "Ana")
    owner.post("/rename", json={"item": "class.txt", "title": "Year 4"})
    (web.folder / "class.txt").write_text(CLASS)
    assert ana.get("/maids/class.txt/state").status_code == 403
    assert ana.get("/maids/Year 4.txt/state").is_success
    owner.post("/duplicate", json={"item": "Year 4.txt"})
    assert ana.get("/maids/Year 4 copy.txt/state").status_code == 403
    [undo] = owner.post("/remove", json={"item": "Year 4.txt"}).json()["news"]
    (web.folder / "Year 4.txt").write_text(CLASS)
    assert ana.get("/maids/Year 4.txt/state").status_code == 401
    owner.post(undo["act"], json=undo["fields"])
    assert ana.get("/maids/Year 4 2.txt/state").is_success


class SilentJam:
    """Stands in for the band on this computer, which needs a sound card."""

    def __init__(self, order):
        order.plan.record.write_bytes(b"MThd")
        self.report = JamReport(view_of(resting_jam(order.take, JamPlan())))

    def close(self):
        self.report = JamReport()


def test_a_song_and_its_take_stay_in_place_while_it_is_recorded(web, owner, monkeypatch):
    monkeypatch.setattr("companion.web.screens.stand.RemoteJam", SilentJam)
    song(web, "Rain")
    owner.post("/stand/Rain.txt/start", json={"record": True}).raise_for_status()
    assert owner.post("/remove", json={"item": "Rain take.mid"}).status_code == 400
    renaming = {"item": "Rain.txt", "title": "Sun"}
    stop = owner.post("/rename", json=renaming).json()["offer"]
    owner.post(stop["act"], json=stop["fields"])
    owner.post("/rename", json=renaming)
    assert sorted(path.name for path in web.folder.iterdir()) == ["Sun take.mid", "Sun.txt"]


def test_emptying_the_bin_spares_what_the_page_had_not_seen(web, owner):
    song(web, "Seen"), song(web, "Unseen")
    [undo] = owner.post("/remove", json={"item": "Seen.txt"}).json()["news"]
    owner.post("/remove", json={"item": "Unseen.txt"})
    owner.post("/empty", json={"entries": undo["fields"]["entry"]})
    assert [path.name for path in web.folder.rglob("*.txt")] == ["Unseen.txt"]
    assert owner.post(undo["act"], json=undo["fields"]).status_code == 404


def test_a_download_holds_an_outside_style_only_once_that_is_approved(web, owner):
    style = web.folder.parent / "mine.toml"
    style.write_text('based-on = "blues"')
    song(web, "Rain", style="../mine.toml")
    refused = owner.post("/download", json={"item": "Rain.txt"})
    assert refused.status_code == 403
    owner.post("/approve", json={"path": refused.json()["approve"]})
    made = result(owner, owner.post("/download", json={"item": "Rain.txt"}))
    with ZipFile(io.BytesIO(owner.get(made["download"]).content)) as archive:
        assert archive.namelist() == ["music/Rain.txt", "mine.toml"]
    owner.post("/remove", json={"item": "Rain.txt"})
    assert style.exists()


def test_a_file_that_was_corrected_as_a_demo_is_brought_in_as_corrected(web, owner):
    content = midi_bytes(demos.band(bars=8))
    (web.folder / "Memo.mid").write_bytes(content)
    DemoChoices({"key": "F# minor"}).save(choices_path(web.folder / "Memo.mid"))
    result(owner, owner.put("/bring", params={"name": "New.mid", "make": "song"}, content=content))
    assert titles(owner, search="f# minor", order="title") == ["Demo", "Memo"]  # by its own title


@pytest.fixture
def edited_demo(web, owner):
    """A song from a MIDI file in C major, with words, a chord, a direction and a comment added."""
    content = midi_bytes(demos.band(bars=18))
    result(owner, owner.put("/bring", params={"name": "Rain.mid", "make": "song"}, content=content))
    session = SongSession(web.folder / "Rain.txt")
    for edit, arguments in [
        ("set_words", {"words": "Rain on the roof"}),
        ("set_bar_chords", {"bar": 2, "chords": "Eb7"}),
        ("set_direction", {"name": "energy", "value": "2"}),
    ]:
        session.edit(edit, session.revision, section="verse-1", **arguments)
    for name, value in (("style", "reggae"), ("tempo", "77")):
        session.edit("set_option", session.revision, name=name, value=value)
    session.path.write_text(session.path.read_text() + "# ask Ben\n")
    return session


def heard_again(owner, session, **correction):
    answer = result(owner, owner.post("/hear-again", json={"item": "Rain.txt", **correction}))
    song = session.source.written
    first = section_called(song, "verse-1")
    assert (song.style, song.tempo, first.directions.energy) == ("reggae", 77, 2)
    assert first.lyrics == ("Rain on the roof",) and "# ask Ben" in session.path.read_text()
    return song, answer["notices"]


def test_a_song_that_is_heard_again_keeps_its_edits(web, owner, edited_demo):
    session = edited_demo
    session.edit("add_section", session.revision, place=1, kind="bridge")
    before = session.source.written
    choices = choices_path(web.folder / "Rain original.mid")  # as the Demo screen corrects it
    DemoChoices.load(choices).with_typed({"chords": "Dm"}).save(choices)
    song, notices = heard_again(owner, session, key="D dorian")
    assert (str(song.key), notices) == ("D dorian", [])
    assert [s.notes for s in song.sections] == [s.notes for s in before.sections]
    assert song.sections[:2] == before.sections[:2]
    assert {str(change.chord) for change in song.sections[-1].chords} == {"Dm"}


def test_a_band_that_is_heard_again_changes_only_with_a_correction(web, owner, tmp_path):
    sound = band(bars=8).saved(tmp_path / "Memo.wav").read_bytes()
    result(owner, owner.put("/bring", params={"name": "Memo.wav", "make": "song"}, content=sound))
    session = SongSession(web.folder / "Memo.txt")
    session.edit("set_direction", session.revision, section="verse", name="bass", value="C2h G2h")
    for name, value in (("voice", "bass"), ("meter", "6/8"), ("key", "F# minor")):
        session.edit("set_option", session.revision, name=name, value=value)
    before = session.path.read_text()
    assert "news" in result(owner, owner.post("/hear-again", json={"item": "Memo.txt"}))
    assert session.path.read_text() == before
    session.edit("set_bar_chords", session.revision, section="verse", bar=1, chords="G7")
    moved = result(owner, owner.post("/hear-again", json={"item": "Memo.txt", "first_bar": "2"}))
    assert "the chords of Verse 1" in moved["notices"][-1]["text"]


def test_a_transposed_song_stays_so_and_edits_that_no_longer_fit_are_offered(
    web, owner, edited_demo
):
    session = edited_demo
    session.edit("set_option", session.revision, name="key", value="E")
    before = session.path.read_text()
    song, (left,) = heard_again(owner, session, meter="3/4")
    assert (str(song.key), str(song.meter)) == ("E major", "3/4")
    assert left["text"].endswith("your changes to the chords of Verse 1.")
    back = owner.post(left["act"], json=left["fields"]).json()["item"]
    assert (web.folder / back).read_text() == before


def test_a_hummed_tune_is_heard_again_with_a_correction(web, owner, tmp_path):
    tune = [(pitch, 1) for pitch in (60, 62, 64, 65, 67, 65, 64, 62, 60, 64, 67, 60) * 2]
    sound = hummed(tune).saved(tmp_path / "Hum.wav").read_bytes()
    result(owner, owner.put("/bring", params={"name": "Hum.wav", "make": "song"}, content=sound))
    owner.post("/rename", json={"item": "Hum.txt", "title": "Bus stop"})
    path = web.folder / "Bus stop.txt"
    before = path.read_text()
    for correction in ({"meter": "3/4"}, {"key": "A minor"}):
        result(owner, owner.post("/hear-again", json={"item": path.name, **correction}))
    heard = Source.open(path).song
    assert (heard.title, str(heard.meter), str(heard.key)) == ("Bus stop", "3/4", "A minor")
    assert before in [old.read_text() for old in web.folder.glob(".*/*/*.txt")]
    assert titles(owner) == ["Bus stop"]
    result(owner, owner.post("/hear-again", json={"item": path.name, "key": ""}))
    assert str(Source.open(path).song.key) == "C major"
    after = path.read_text()
    refused = result(owner, owner.post("/hear-again", json={"item": path.name, "key": "X"}))
    assert ("error" in refused, path.read_text()) == (True, after)
