"""The recorder in Chromium, whose microphone is a file or a simulated room."""

import errno
import shutil
import wave

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.editor import SongSession
from companion.games.album import actions
from companion.games.album.folder.store import create, editing, open_album
from companion.games.album.rules.songs import Facts
from companion.songs.track_files import track_path
from generators.songwriting.track_places import start_of
from midi_out.synth.render import rendered
from tests import needs
from tests.companion.games.album.tables import card, picks, setup
from tests.companion.games.album.tones import RATE, envelope, samples_of
from tests.web import UNUSED_FEATURES, double_tap, failing_saves, held_saves

pytestmark = pytest.mark.live

SONG = """game: notebook
hook: 3w 4h 5q 5e 4e 2e 1e 3w
themes: H S D D C
style: pop
key: C
tempo: 120
form: verse (4), chorus (4)
verse-chords: C | F | G | C
verse-melody: E4q G4q rh | A4h F4h | G4h rh | C4w
verse-lyrics: Rain on the old tin roof
"""
VOICE = 7000
"""Hertz of the one note that the singer sings."""

# The microphone opens only when the test says so, as when someone answers the browser's question.
ASKING = """{
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  const allowed = new Promise((resolve) => { window.allow = resolve; });
  navigator.mediaDevices.getUserMedia = (wanted) => allowed.then(() => ask(wanted));
}"""
REFUSING = """navigator.mediaDevices.getUserMedia = async () => {
  throw new DOMException("Permission denied", "NotAllowedError");
}"""
# All reaches the microphone 0.237 s late. It hears the clicks, as if a headphone were held to it,
# and a singer at 7 s of the backing, but never the backing.
HEADPHONES = """{
  let room;
  AudioContext.prototype.createMediaStreamSource = function () {
    room = new DelayNode(this, { delayTime: 0.237 });
    return room;
  };
  const click = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) {
    this.connect(room);
    click.call(this, at);
  };
  const play = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (at, offset) {
    const voice = new OscillatorNode(this.context, { frequency: 7000 });
    voice.start(at - offset + 7);
    voice.stop(at - offset + 7.5);
    play.call(this, at, offset);
  };
}"""
LOSING_AN_ANSWER = """() => {
  const open = XMLHttpRequest.prototype.open;
  XMLHttpRequest.prototype.open = function (method, address) {
    if (address.includes("/record?")) {
      XMLHttpRequest.prototype.open = open;
      this.addEventListener("load", (event) => {
        event.stopImmediatePropagation();
        this.dispatchEvent(new ProgressEvent("error"));
      });
    }
    open.call(this, method, address);
  };
}"""
FULL_DEVICE = """IDBObjectStore.prototype.put = () => {
  throw new DOMException("Full", "QuotaExceededError");
}"""


@pytest.fixture(scope="module")
def microphone(tmp_path_factory):
    return write(tmp_path_factory.mktemp("microphone") / "heard.wav", sung(np.zeros(RATE), 0))


@pytest.fixture(scope="module")
def chromium(chromium, microphone):
    """In place of the usual browser, one that hears the file `microphone`."""
    chromium.close()
    browser = chromium.browser_type.launch(
        executable_path=needs.program("chromium", "chromium-browser", "google-chrome"),
        args=[
            *("--disable-gpu", "--mute-audio", "--no-proxy-server"),
            f"--disable-features={','.join(UNUSED_FEATURES)}",
            *("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"),
            f"--use-file-for-fake-audio-capture={microphone}",
        ],
    )
    yield browser
    browser.close()


@pytest.fixture
def song(web):
    (web.folder / "Rain.txt").write_text(SONG)
    return SongSession(web.folder / "Rain.txt")


def write(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


def band_of(song):
    return np.concatenate(list(rendered(song.source.performance())), axis=1).mean(axis=0)


def sung(backing, at, late=0.0):
    """The backing 12 dB down, a note at this second of it, and silence in front."""
    samples = backing / 4
    note = 0.4 * np.sin(2 * np.pi * VOICE * np.arange(RATE // 2) / RATE)
    samples[round(at * RATE) :][: len(note)] += note
    return np.concatenate((np.zeros(round(late * RATE)), samples))


def opened(visit, web, address, *scripts, size="laptop", seat=()):
    page = visit(web.link(*seat), size)
    for script in scripts:
        page.add_init_script(script)
    page.goto(web.origin + address)
    return page


def press(page, name):
    page.locator(f"#recorder-{name}").click()


def open_recorder(page):
    with page.expect_response("**/backing*") as backing:
        page.locator("[data-record]").first.click()
    backing.value.finished()


def record_until(page, second):
    press(page, "record")
    page.evaluate("window.allow?.()")
    page.wait_for_function(
        "least => { const now = document.getElementById('recorder-time');"
        " return now.offsetParent && +now.textContent.split(':')[1] >= least; }",
        arg=second,
    )


def keep(page):
    press(page, "keep")
    expect(page.locator("#recorder")).to_be_hidden()


def keep_with_the_answer_lost(page):
    """The server gets the take, and the page hears nothing of it."""
    page.evaluate(LOSING_AN_ANSWER)
    press(page, "keep")
    expect(page.locator("#recorder-trouble")).to_contain_text("try Keep again")


def kept_file(song):
    [track] = song.source.written.tracks
    return track_path(song.source.record, track)


def note_start(path):
    level = envelope(samples_of(path), VOICE)
    return np.argmax(level > level.max() / 2) / RATE


def note_in(song):
    """The second of the song at which its one track has the singer's note."""
    [track] = song.source.written.tracks
    return start_of(song.source.song, track) + note_start(kept_file(song))


def test_a_take_lands_by_the_backing_in_it(web, song, visit, microphone):
    write(microphone, sung(band_of(song), 3, late=2.6))  # the count-in, and 0.4 s more
    page = opened(visit, web, "/song/Rain.txt", ASKING)
    open_recorder(page)
    expect(page.locator("#recorder-words")).to_have_text("Rain on the old tin roof")
    expect(page.locator("#recorder-bars li")).to_have_text(["C", "F", "G", "C"])
    record_until(page, 6)
    assert page.locator("#recorder meter").evaluate("meter => meter.value") > -50
    expect(page.locator("#recorder-bars [aria-current]")).to_have_count(1)
    double_tap(page.locator("#recorder-stop"))
    expect(page.locator("#recorder-news")).to_contain_text("by the backing that is heard in it")
    press(page, "listen")
    expect(page.locator("#recorder-listen")).to_have_attribute("aria-pressed", "true")
    for _ in range(3):
        page.locator("#recorder").get_by_role("button", name="Later").click()
    assert double_tap(page.locator("#recorder-keep")) == ["/song/Rain.txt/record"]
    expect(page.locator("#tracks")).to_contain_text("Vocal")
    assert note_in(song) == pytest.approx(3.03, abs=0.01)
    page.reload()
    page.locator("[data-record]").first.click()
    expect(page.locator("#recorder-record")).to_be_visible()  # and no take waits


def test_on_headphones_a_take_lands_by_the_remembered_test(web, song, visit):
    page = opened(visit, web, "/song/Rain.txt#2", HEADPHONES)
    open_recorder(page)
    press(page, "test")
    expect(page.locator("#recorder-news")).to_contain_text("The delay is 237 ms")
    page.reload()
    open_recorder(page)
    expect(page.locator("#recorder-from")).to_have_value("Chorus")
    record_until(page, 10)
    press(page, "stop")
    expect(page.locator("#recorder-news")).to_contain_text("by the delay that was measured")
    keep(page)
    assert note_in(song) == pytest.approx(7, abs=0.01)


def test_a_card_is_recorded_over_the_demo(web, song, visit, microphone):
    folder = create(web.folder / "Ours", setup(2, 12)).folder
    demo = write(folder / "demo.wav", band_of(song))
    actions.describe_song(folder, "Ana", "1", Facts(tempo="120", meter="4/4"), [demo])
    with editing(folder) as album:
        picks(album, 1, 2)
    write(microphone, sung(band_of(song), 3, late=2.6))
    page = opened(visit, web, "/album/Ours", ASKING, size="small", seat=("player", "Ours", "Ana"))
    open_recorder(page)
    record_until(page, 6)
    press(page, "stop")
    keep_with_the_answer_lost(page)
    keep(page)
    album = open_album(folder)
    assert len(album.ledger.deliveries(card(album, "Ana-1.1"))) == 1
    delivery = album.ledger.take(card(album, "Ana-1.1")).delivery
    note = delivery.start + note_start(folder / delivery.file)
    assert note == pytest.approx(3, abs=0.01)
    assert web.client("player", "Ours", "Ben").get("/album/Ours/backing?card=Ana-1.1").is_error


def test_no_mishap_costs_a_take(web, song, visit, monkeypatch):
    page = opened(visit, web, "/song/Rain.txt")
    open_recorder(page)
    record_until(page, 2)
    page.reload()
    page.get_by_role("button", name="Open it").click()
    expect(page.locator("#recorder-news")).to_contain_text("It starts")
    press(page, "again")
    page.locator("#toasts").get_by_role("button", name="Undo").click()
    trouble = page.locator("#recorder-trouble")
    with failing_saves(page):
        press(page, "keep")
        expect(trouble).to_contain_text("did not reach the server. It is still on this device")

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(shutil, "copyfileobj", no_room)
        press(page, "keep")
        expect(trouble).to_contain_text("It is still on this device")
        expect(trouble).not_to_contain_text("did not reach")
    song.edit("set_option", song.revision, name="tempo", value="90")
    press(page, "keep")
    expect(trouble).to_contain_text("the song is now in C major, 90 bpm")
    song.undo(song.revision)
    page.reload()
    page.get_by_role("button", name="Open it").click()
    with held_saves(page):
        press(page, "keep")
        press(page, "again")  # too late
        assert song.source.written.tracks == ()
    expect(page.locator("#recorder")).to_be_hidden()
    assert len(samples_of(kept_file(song))) > 3.7 * RATE  # the count-in, and two seconds


def test_a_take_that_is_kept_twice_is_one_track_at_its_last_place(web, song, visit):
    page = opened(visit, web, "/song/Rain.txt")
    open_recorder(page)
    record_until(page, 1)
    press(page, "stop")
    expect(page.locator("#recorder-news")).to_contain_text("It starts")
    page.locator("#recorder-start").fill("1.5")
    keep_with_the_answer_lost(page)
    assert len(song.source.written.tracks) == 1
    page.locator("#recorder").get_by_role("button", name="Later").click()
    keep(page)
    [track] = song.source.written.tracks
    assert start_of(song.source.song, track) == pytest.approx(1.51)


@pytest.mark.parametrize("is_entered", [False, True])
def test_a_start_typed_during_the_search_stands(web, song, visit, microphone, is_entered):
    write(microphone, sung(band_of(song), 3, late=2.6))  # so the search would move it by 0.4 s
    page = opened(visit, web, "/song/Rain.txt", ASKING)
    open_recorder(page)
    record_until(page, 6)
    news, start = page.locator("#recorder-news"), page.locator("#recorder-start")
    with page.expect_response("**/place?*"), held_saves(page):
        press(page, "stop")
        expect(news).to_have_text("Finding its place…")
        start.fill("1.5")
        if is_entered:
            start.press("Enter")
    if not is_entered:
        expect(news).to_contain_text("by the backing that is heard in it")
    start.blur()
    expect(news).to_contain_text("It starts at 0:01.5, where you put it")
    page.locator("#recorder").get_by_role("button", name="Later").click()
    expect(start).to_have_value("1.510")
    keep(page)
    [track] = song.source.written.tracks
    assert start_of(song.source.song, track) == pytest.approx(1.51)


def test_a_start_is_read_as_people_type_it(web, song, visit):
    page = opened(visit, web, "/song/Rain.txt")
    open_recorder(page)
    record_until(page, 1)
    press(page, "stop")
    news, trouble, start = (page.locator(f"#recorder-{it}") for it in ("news", "trouble", "start"))
    for typed, seconds, said in [
        ("0,75", "0.750", "at 0:00.75,"),
        ("-0:00.04", "-0.040", "0.04 s before the song"),
        (" 2 s", "2.000", "at 0:02,"),
        ("1:05", "65.000", "at 1:05,"),
    ]:
        start.fill(typed)
        start.press("Enter")
        expect(start).to_have_value(seconds)
        expect(news).to_contain_text(said)
    press(page, "keep")
    expect(trouble).to_contain_text("Choose a place inside it. It is still on this device.")
    start.fill("3")
    start.press("Enter")
    start.fill("1e30")
    press(page, "keep")
    expect(start).to_be_focused()
    assert start.evaluate("field => field.validationMessage").startswith("Type a time")
    expect(page.locator("#recorder-keep")).not_to_have_attribute("aria-busy", "true")
    assert song.source.written.tracks == ()
    page.reload()
    page.get_by_role("button", name="Open it").click()
    expect(start).to_have_value("3.000")
    start.fill("2.2")
    start.press("Escape")
    page.get_by_role("button", name="Open it").click()
    expect(start).to_have_value("2.200")


@pytest.mark.parametrize("is_name_taken", [False, True])
def test_a_waiting_take_is_found_after_the_song_is_renamed(web, song, visit, is_name_taken):
    (web.folder / "Other.txt").write_text(SONG)
    page = opened(visit, web, "/song/Rain.txt")
    open_recorder(page)
    record_until(page, 1)
    with page.expect_response("**/Rain.txt/cues"):
        page.goto(f"{web.origin}/song/Other.txt")
    page.wait_for_timeout(300)
    expect(page.locator("#toasts")).not_to_contain_text("waiting")
    web.client().post("/rename", json={"item": "Rain.txt", "title": "Hail"}).raise_for_status()
    if is_name_taken:
        (web.folder / "Rain.txt").write_text(SONG.replace("tempo: 120", "tempo: 90"))
    page.goto(f"{web.origin}/song/Hail.txt")
    expect(page.locator("#toasts")).to_contain_text("A take for “Rain” is waiting")
    page.get_by_role("button", name="Open it here").click()
    keep(page)
    assert len(samples_of(kept_file(SongSession(web.folder / "Hail.txt")))) > RATE


def test_a_double_tap_counts_once_on_start_listen_and_go_again(web, song, visit):
    page = opened(visit, web, "/song/Rain.txt", size="phone")
    open_recorder(page)
    double_tap(page.locator("#recorder-record"))
    expect(page.locator("#recorder-time")).to_contain_text("● 0:04")
    press(page, "stop")
    expect(page.locator("#recorder-news")).to_contain_text("It starts")
    double_tap(page.locator("#recorder-listen"))
    expect(page.locator("#recorder-listen")).to_have_attribute("aria-pressed", "true")
    assert double_tap(page.locator("#recorder-again")) == []
    expect(page.locator("#recorder-record")).to_be_visible()


def test_a_device_with_no_room_says_so_and_the_take_is_kept_all_the_same(web, song, visit):
    page = opened(visit, web, "/song/Rain.txt", FULL_DEVICE)
    open_recorder(page)
    record_until(page, 1)
    expect(page.locator("#recorder-trouble")).to_contain_text("no room")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Open it").click()
    with page.expect_download() as saved:
        press(page, "download")
    keep(page)
    assert kept_file(song).read_bytes() == saved.value.path().read_bytes()


@pytest.mark.parametrize(
    "script", [REFUSING, "delete Navigator.prototype.mediaDevices"], ids=["refused", "plain-http"]
)
def test_with_no_microphone_the_phones_recorder_does_it(web, song, visit, tmp_path, script):
    page = opened(visit, web, "/song/Rain.txt", script, size="phone")
    open_recorder(page)
    with page.expect_file_chooser() as recorder:
        page.get_by_text("Open the phone’s recorder").click()
    assert recorder.value.element.get_attribute("capture") == ""
    recorder.value.set_files(write(tmp_path / "rec_001.wav", sung(band_of(song), 3, late=2.3)))
    expect(page.locator("#recorder-news")).to_contain_text("2.3 s before the song, by the backing")
    keep(page)
    assert note_in(song) == pytest.approx(3, abs=0.01)


def test_the_stand_records_a_track_of_its_song(web, song, visit):
    page = opened(visit, web, "/stand/Rain.txt")
    open_recorder(page)
    record_until(page, 1)
    press(page, "stop")
    keep(page)
    assert kept_file(song).name == "Vocal.wav"
    expect(page.locator("#chord")).to_have_text("C")
