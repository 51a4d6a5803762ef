"""From the music stand in a real Chromium, through RtMidi and JACK, to a receiver."""

import time

import mido
import pytest

from benchmarks.jack_leader import START, JackLeader, Script
from companion.storage.records import Record
from midi_out.smf.write import midi_bytes
from tests.jamming import chord, played, song_take, tune
from tests.live.rig import PATIENCE, RATE, wait_for

pytestmark = pytest.mark.live


@pytest.fixture
def receiver(rig):
    return rig.receiver()


@pytest.fixture
def page(receiver, web, visit):
    (web.folder / "tune.mid").write_bytes(midi_bytes(tune(bpm=240)))
    page = visit(web.link())
    page.goto(f"{web.origin}/stand/tune.mid")
    yield page
    web.stop()  # the jam, before its JACK server


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def choose(page, **choices):
    press(page, "MIDI outputs and inputs")
    for label, option in choices.items():
        page.get_by_role("combobox", name=label, exact=True).select_option(label=option)


def bass(receiver):
    return [note.message[1] for note in receiver.struck if note.message[0] == 0x91]


def test_a_port_is_tested_and_the_band_is_steered_answered_and_recorded(rig, receiver, web, page):
    from playwright.sync_api import expect

    keys = rig.sender()
    choose(page, **{"The band plays on": receiver.name, "You play on": keys.name})
    press(page, "Test")
    expect(page.locator("#toasts")).to_contain_text("Sent middle C to receiver:in")
    assert [note.message for note in receiver.struck] == [b"\x90\x3c\x60"]
    for name in ("Use this computer", "Record", "Drums", "Trade", "Play"):
        press(page, name)
    wait_for(lambda: 40 in bass(receiver), "the player's turn")
    now = time.monotonic()
    keys.play(
        (now + n / 4 + held, bytes((status, 60 + n, 100)))
        for n in range(4)
        for held, status in ((0, 0x90), (0.1, 0x80))
    )
    wait_for(lambda: 44 in bass(receiver), "the next turn")
    assert bass(receiver)[0] == 38
    assert not any(note.message[0] == 0x99 for note in receiver.struck)
    lead = [note.message[1] for note in receiver.struck if note.message[0] == 0x90]
    assert set(lead[3:]) - {72}  # an answer, where the lead's own part has only that note

    page.reload()  # the jam plays on, and the page picks it up
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    for name in ("A semitone higher", "A semitone higher", "Next section"):
        press(page, name)
    wait_for(lambda: 36 + 11 + 2 in bass(receiver), "the outro, a tone up")
    expect(page.locator("#section")).to_have_text("Outro")
    press(page, "Stop")
    expect(page.locator("#recorded")).to_contain_text("Recorded tune take.mid, with 4 notes")
    receiver.settle()
    assert receiver.sounding() == set()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    take = next(t for t in mido.MidiFile(download.value.path()).tracks if t.name == "Take")
    assert [message.note for message in take if message.type == "note_on"] == [60, 61, 62, 63]
    expect(page.locator("#key")).to_have_text("D major")


def test_it_follows_a_clock_and_sends_a_part_to_its_own_instrument(rig, receiver, page):
    from playwright.sync_api import expect

    leader, mono = JackLeader(rig.client("leader")), rig.receiver("mono")
    choose(page, **{"The band plays on": receiver.name, "Follow the clock of": leader.name})
    page.get_by_text("Send a part to an instrument").click()
    page.get_by_role("combobox", name="Pad", exact=True).select_option(label=mono.name)
    page.get_by_role("combobox", name="Pad: channel").select_option("7")
    press(page, "Use this computer")
    press(page, "Play")
    expect(page.locator("#cue")).to_contain_text("Waiting for leader:out")
    expect(page.get_by_role("button", name="Faster")).to_be_disabled()
    leader.play(Script(RATE).pulses(1, 200, is_playing=False).send(START).pulses(8, 200))
    wait_for(lambda: leader.is_done and not receiver.sounding(), "the leader's two bars")
    assert bass(receiver) == [36] * 4 + [37] * 4
    assert mono.struck[0].message == bytes((0x96, 55, 100))
    expect(page.locator("#section")).to_have_text("Trade")


def test_a_server_that_is_killed_leaves_no_note_sounding_and_keeps_the_take(
    rig, receiver, tmp_path
):
    import httpx

    (tmp_path / "tune.mid").write_bytes(midi_bytes(tune(bpm=240)))
    server = rig.companion("web", tmp_path, "--no-open", "--listen", "127.0.0.1:0")
    link = next(word for line in server.stdout for word in line.split() if "?key=" in word)
    with httpx.Client(trust_env=False, timeout=PATIENCE) as owner:
        owner.get(link)
        fields = {"routes": [{"output": f"port:{receiver.name}"}], "loop": True, "record": True}
        owner.post(link.partition("?")[0] + "stand/tune.mid/start", json=fields).raise_for_status()
    wait_for(lambda: len(bass(receiver)) > 4, "the band")
    server.kill()
    wait_for(lambda: not any("Companion" in name for name in rig.port_names()), "the jam to end")
    assert receiver.sounding() == set()
    notes = [m.note for m in mido.MidiFile(tmp_path / "tune take.mid") if m.type == "note_on"]
    assert len(notes) == len(receiver.struck)


def test_the_song_screen_plays_on_the_computer_too(receiver, web, page):
    from playwright.sync_api import expect

    sheet = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\nform: verse (8)\n"
    (web.folder / "song.txt").write_text(sheet)
    page.goto(f"{web.origin}/song/song.txt")
    choose(page, **{"The band plays on": receiver.name})
    press(page, "Use this computer")
    page.locator("#play").click()
    expect(page.locator("#time")).to_contain_text("0:02")
    assert receiver.struck
    page.locator("#play").click()
    wait_for(lambda: b"\xe0\x00\x40" in receiver.messages, "the stop")
    receiver.settle()
    assert receiver.sounding() == set()


def test_the_band_plays_without_a_remembered_keyboard_that_is_unplugged(receiver, page):
    from playwright.sync_api import expect

    routes = {"": {"output": f"port:{receiver.name}"}, "Pad": {"output": "port:Gone Keys"}}
    remembered = {"where": "computer", "input": "Gone Keys", "routes": routes}
    page.evaluate("(it) => localStorage['companion-devices'] = JSON.stringify(it)", remembered)
    page.reload()
    press(page, "Play")
    expect(page.locator("#toasts")).to_contain_text("Gone Keys is not plugged in")
    press(page, "Choose another")
    expect(page.get_by_role("combobox", name="You play on")).to_contain_text("Gone Keys (not here)")
    wait_for(lambda: bass(receiver), "the band")


def test_a_key_that_is_kept_moves_the_song_once(receiver, web, page):
    from playwright.sync_api import expect

    path = web.folder / "song.txt"
    path.write_text("game: song\nkey: C\nform: verse (32)\nverse-chords: C | F\n")
    page.goto(f"{web.origin}/stand/song.txt")
    choose(page, **{"The band plays on": receiver.name})
    for name in ("Use this computer", "A semitone higher", "A semitone higher"):
        press(page, name)
    for _ in range(2):
        press(page, "Play")
        press(page, "Keep take")
        expect(page.locator("#toasts")).to_contain_text("Kept")
        press(page, "Stop")
        expect(page.locator("#keep")).to_be_hidden()
        expect(page.locator("#moved")).not_to_contain_text("2")
        expect(page.locator("#key")).to_have_text("D major")
        assert Record.load(path).header("key") == "D major"
        page.evaluate("toasts.replaceChildren()")


def test_the_stand_shows_the_player_and_a_phrase_is_kept_even_after_the_end(
    rig, receiver, web, page
):
    from playwright.sync_api import expect

    keys, path = rig.sender(), song_take(web.folder, "tempo: 200").recipe.record.path
    before = path.read_text()
    page.goto(f"{web.origin}/stand/song.txt?improvise=1")
    choose(page, **{"The band plays on": receiver.name, "You play on": keys.name})
    for name in ("Use this computer", "Next section", "Band"):
        press(page, name)
    page.get_by_label("Your left hand").select_option(label="Below middle C")
    page.keyboard.press("Escape")
    press(page, "Play")
    began = wait_for(lambda: receiver.struck, "the band")[0].arrived
    events = chord(1, 0.3, 46, 50, 53) + played(1.2, 3.6, 0.15, 100)
    keys.play((began + time, bytes.fromhex(sent)) for time, sent in events)
    expect(page.locator("#chord [data-chord=Bb]")).to_be_visible()
    expect(page.locator("#played")).to_contain_text("CDEGA")
    expect(page.locator("#band")).to_contain_text("you")
    page.keyboard.press("m")
    expect(page.locator("#phrase")).to_contain_text("of yours over B♭")
    page.keyboard.press("Escape")
    press(page, "Stop")
    expect(page.locator("#your-line")).to_be_hidden()
    for name in ("Keep that", "a new bridge"):
        press(page, name)
    expect(page.locator("#toasts")).to_contain_text("Kept as a new bridge")
    assert "Bb" in Record.load(path).header("bridge-chords")
    press(page, "Undo")
    wait_for(lambda: path.read_text() == before, "the song as it was")
