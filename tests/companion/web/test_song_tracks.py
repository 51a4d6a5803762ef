"""A song's tracks in the mixer, and an album's comments and levels, as the page shows them."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from companion.editor import SongSession
from companion.games.album.delivering import deliver
from companion.games.album.folder.store import create, editing, open_album
from generators.songwriting.track_places import start_of
from midi_out.smf.write import midi_bytes
from tests.companion.games.album.tables import card, picks, setup
from tests.companion.games.album.tones import write_tone
from tests.companion.web.test_recorder import SONG
from tests.takes import line, with_take
from tests.web import double_tap, failing_saves, held_saves

pytestmark = pytest.mark.live


def test_a_track_is_brought_mixed_moved_and_removed(web, visit, tmp_path):
    (web.folder / "Rain.txt").write_text(SONG)
    song = SongSession(web.folder / "Rain.txt")
    page = visit(web.link(), "small")
    page.goto(f"{web.origin}/song/Rain.txt")
    page.locator("#new-track [type=file]").set_input_files(write_tone(tmp_path / "Hum.wav", 440))
    expect(page.locator("#toasts")).to_contain_text("No backing is heard in it")
    assert len(double_tap(page.get_by_label("Mute Hum"))) == 1
    expect(page.get_by_label("Mute Hum")).to_have_attribute("aria-pressed", "true")
    page.get_by_label("Hum’s level").fill("-6")
    expect(page.locator(".track")).to_contain_text("−6 dB")
    page.get_by_label("Mute Hum").click()
    expect(page.locator(".track")).to_contain_text("off")
    page.reload()
    page.get_by_label("Mute Hum").click()
    expect(page.locator(".track")).to_contain_text("−6 dB")
    with failing_saves(page):
        page.get_by_label("Hum’s level").fill("3")
        expect(page.get_by_label("Hum’s level")).to_have_value("-6")

    page.get_by_label("Rename or move Hum").click()
    page.locator("#track [name=name]").fill("Oo, aa")
    page.locator("#track [name=at]").fill("chorus")
    page.locator("#track .primary").click()
    expect(page.get_by_role("alert").filter(has_text="A track's name")).to_be_visible()
    assert start_of(song.source.song, song.source.written.tracks[0]) == 0
    page.locator("#track [name=name]").fill("Oo")
    with held_saves(page):
        page.locator("#track .primary").click()
    expect(page.locator(".track .name")).to_have_text("Oo0:08")
    page.get_by_label("Rename or move Oo").click()
    page.locator("#track [name=at]").fill("0:07")
    assert len(double_tap(page.locator("#track .primary"))) == 1
    expect(page.locator(".track .name")).to_have_text("Oo0:07")

    page.get_by_label("Tempo", exact=True).fill("90")
    page.keyboard.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("Oo cannot follow that change")
    assert song.source.song.tempo == 120
    page.get_by_role("button", name="Change it anyway").click()
    expect(page.locator(".track")).to_contain_text("silent: it was recorded at 120 bpm")
    page.locator("#undo").click()
    expect(page.locator(".track .notice")).to_have_count(0)

    assert len(double_tap(page.get_by_label("Remove Oo"))) == 1
    page.locator("#toasts").get_by_role("button", name="Undo").click()
    expect(page.locator(".track")).to_contain_text("−6 dB")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    page.locator("[data-dialog=exports]").click()
    with page.expect_download() as stems:
        page.get_by_role("button", name="Sound stems").click()
    names = zipfile.ZipFile(io.BytesIO(stems.value.path().read_bytes())).namelist()
    assert [name for name in names if name.endswith("-Oo.wav")]
    (web.folder / song.source.written.tracks[0].file).unlink()
    page.reload()
    expect(page.locator(".track .notice")).to_contain_text("Oo")


def test_a_jams_take_is_kept_as_a_track(web, visit):
    (web.folder / "Rain.txt").write_text(SONG)
    song = SongSession(web.folder / "Rain.txt")
    jam = with_take(song.source.performance(), line("C4 D4 E4 G4"))
    (web.folder / "Rain take 1.mid").write_bytes(midi_bytes(jam))
    page = visit(web.link())
    page.goto(f"{web.origin}/take/Rain take 1.mid")
    with held_saves(page) as sent:
        page.get_by_role("button", name="Keep as a track").dblclick()
    expect(page.locator(".track")).to_have_count(1)
    assert len(sent) == 1
    [kept] = (track for track in song.source.performance().tracks if "take" in track.name.lower())
    assert [note.pitch for note in kept.notes] == [60, 62, 64, 67]


def test_a_bandmate_comments_at_a_moment_and_sets_a_level(web, visit, tmp_path):
    folder = create(web.folder / "Ours", setup(2, 12)).folder
    with editing(folder) as album:
        picks(album, 1, 2, 3, 4)
    deliver(folder, "Ana", "1.1", [write_tone(tmp_path / "take.wav", 440, seconds=30)])
    ben = visit(web.link("player", "Ours", "Ben"), "small")
    ben.locator("#song-1 summary").click()
    ben.get_by_label("Play Song 1", exact=True).click()
    ben.wait_for_function("() => document.querySelector('audio').currentTime > 0")
    ben.locator("audio").evaluate("audio => { audio.pause(); audio.currentTime = 12.4; }")
    ben.get_by_role("button", name="Comment").click()
    expect(ben.locator("#comment [name=at]")).to_have_value("0:12")
    ben.locator("#comment textarea").fill("Lovely <b>slide")
    with failing_saves(ben):
        ben.locator("#comment .primary").click()
        expect(ben.get_by_role("alert").filter(has_text="did not answer")).to_be_visible()
    assert len(double_tap(ben.locator("#comment .primary"))) == 1
    expect(ben.locator(".comments q")).to_have_text(["Lovely <b>slide"])
    expect(ben.locator("#toasts")).to_contain_text("That used a newer feature")

    assert len(double_tap(ben.get_by_role("button", name="Take back"))) == 1
    expect(ben.locator(".comments")).to_have_count(0)
    ben.locator("#toasts").get_by_role("button", name="Undo").click()
    ben.get_by_role("button", name="Ben at 0:12").click()
    ben.wait_for_function("() => document.querySelector('audio').readyState > 1")
    assert 10 <= ben.locator("audio").evaluate("audio => audio.currentTime") < 15
    with ben.expect_request("**/mix?*"), held_saves(ben):
        ben.get_by_label("Ana-1.1’s level").fill("-5")
    album = open_album(folder)
    assert album.ledger.take(card(album, "Ana-1.1")).delivery.level == -5
    assert ben.evaluate("document.documentElement.scrollWidth") == 320
