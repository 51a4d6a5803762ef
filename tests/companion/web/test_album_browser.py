"""A band plays Album Brew in Chromium, each player in a browser of their own."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from companion.games.album import actions
from companion.games.album.bot import simulate
from companion.games.album.folder.store import create, editing, open_album
from companion.games.album.rules.setup import DiceSource
from companion.games.album.rules.songs import Facts
from tests.companion.games.album.tables import card, picks, setup
from tests.companion.games.album.tones import write_tone
from tests.web import double_tap, failing_saves, held_saves

pytestmark = pytest.mark.live


def roll(page, *faces):
    for die, face in enumerate(faces):
        page.locator(f"#turn label:has([name=die{die}][value='{face}'])").click()
    page.get_by_role("button", name="That is what I rolled").click()


def pick(page, song, drag=False):
    """Reinforce Rhythm / Strings / Lagged, with real dice."""
    page.get_by_label(f"Pick {song}", exact=True).click()
    roll(page, 4, 1)
    if drag:
        page.locator("[data-die='1']").drag_to(page.locator("[data-column=instrument] .spot"))
        page.locator("[data-die='0']").drag_to(page.locator("[data-column=do] .spot"))
    else:
        page.locator("[data-column=do] .target").press("Enter")
        page.locator("[data-column=instrument] .spot").click()
    page.get_by_role("button", name="Place them").click()
    page.get_by_role("button", name="Keep the dice").click()
    roll(page, 2 if drag else 3)
    if drag:  # by the round's grace move
        page.get_by_label("Shift EFFECT to 3").click()
    expect(page.locator("#die-effect-3")).to_be_visible()
    page.get_by_role("button", name="Keep the dice").click()


def deliver(page, card, file, note):
    page.locator(f"[data-card='{card}']").get_by_role("button", name="Deliver").click()
    page.locator("dialog[open] .primary").click()
    expect(page.get_by_role("alert").filter(has_text="Give the track's file")).to_be_visible()
    page.locator("dialog[open] [type=file]").set_input_files(file)
    page.locator("dialog[open] [name=note]").fill(note)
    page.locator("dialog[open] .primary").click()
    expect(page.locator(f"[data-card='{card}']")).to_have_count(0)
    assert "Give the track's file" not in page.locator("#toasts").inner_text()


def test_from_the_demos_through_a_blind_to_the_track_list(web, visit, tmp_path):
    demos = [write_tone(tmp_path / f"Demo {n}.wav", 200 + n, start=0) for n in range(1, 13)]
    host = visit(web.link())
    host.get_by_text("Make an album with your band").click()
    host.locator("#new-album [name=title]").fill("Ours")
    host.locator("#new-album [name=players]").fill("Ana, Ben")
    host.locator("#new-album [type=file]").set_input_files(demos)
    host.get_by_label("We roll real dice").check()
    host.get_by_role("button", name="Start the album").click()
    host.wait_for_url("**/links/Ours")
    ana = visit(web.link("player", "Ours", "Ana"))
    ben = visit(web.link("player", "Ours", "Ben"), "phone")

    ana.get_by_label("Play Demo 1", exact=True).click()
    expect(ana.locator("#listening-state")).to_be_empty()
    ana.locator("#listening-close").click()
    pick(ana, "Demo 1", drag=True)
    pick(ana, "Demo 2")
    expect(ana.locator("#turn-over")).to_contain_text("Ana picked Demo 1 and Demo 2 in round 1")
    ana.evaluate("delete Navigator.prototype.clipboard")  # as on a phone, over plain HTTP
    ana.get_by_role("button", name="Copy for the chat").click()
    ana.get_by_role("button", name="My instruments").click()
    ana.locator("#instruments input").press("ControlOrMeta+v")
    expect(ana.locator("#instruments input")).to_have_value(re.compile("^Ours: Ana picked"))
    ana.keyboard.press("Escape")
    expect(ben.locator("#song-1")).to_contain_text("double blind with Ana")
    pick(ben, "Demo 1")
    pick(ben, "Demo 3")

    deliver(ana, "Ana-1.1", demos[5], "marimba")
    expect(ben.locator("#song-1")).to_contain_text("secret, double blind (delivered)")
    assert "marimba" not in ben.content()
    ben.locator("[data-card='Ben-1.1'] [data-more]").click()
    expect(ben.locator("[data-card='Ben-1.1'] .ideas li")).to_have_count(7)
    deliver(ben, "Ben-1.1", demos[7:9], "spoons")
    expect(ben.locator("#song-1")).to_contain_text("marimba")
    with ana.expect_download():
        ana.locator("[data-card='Ana-1.2']").get_by_role("button", name="Stems").click()

    host.goto(f"{web.origin}/album/Ours")
    host.get_by_role("button", name="Rehearse with bots").click()
    host.locator("#rehearse select").select_option("polish")
    host.get_by_role("button", name="Let them play").click()
    ana.locator("#polish-note").fill("a new ending")
    ana.get_by_label("Pick Demo 4").click()
    for page in (ben, ana):
        page.get_by_role("button", name="Pass", exact=True).click()
        page.locator("dialog[open] .primary").click()
    for page in (ana, ben):
        for song in (7, 7, 3):
            page.get_by_label(f"A point more for Demo {song}", exact=True).click()
        page.get_by_role("button", name="Cast my ballot").click()
        expect(page.locator("dialog[open]")).to_contain_text("Vote without them?")
        page.locator("dialog[open] .primary").click()
    expect(host.locator(".tracks li").first).to_contain_text("1. Demo 7")
    ben.get_by_label("Move Demo 3 up").click()
    expect(ana.locator(".tracks li").first).to_contain_text("1. Demo 3")

    album = open_album(web.folder / "Ours")
    assert (album.result.votes[7], album.tracklist[:2]) == (4, (3, 7))
    assert album.state.polish[0].note == "a new ending"
    assert len(album.ledger.take(album.state.cards[2]).delivery.files) == 2


@pytest.fixture
def folder(web):
    """Real dice. Ana has cards on songs 1 and 2, Ben on 3 and 4, and Ana is in turn."""
    folder = create(web.folder / "a", setup(2, 14, dice=DiceSource.TABLE)).folder
    with editing(folder) as game:
        picks(game, 1, 2, 3, 4)
    return folder


def button(page, name, within="body"):
    return page.locator(within).get_by_role("button", name=name, exact=True).first


def tap_twice(page, name, *sends, within="body"):
    """Double-tap a button, which has to send these actions and no more."""
    sent = double_tap(button(page, name, within))
    assert [path.rpartition("/")[2] for path in sent] == list(sends), name


def confirm_twice(page, name, *sends, within="body"):
    """Double-tap a button that asks first, and then the yes."""
    tap_twice(page, name, within=within)
    sent = double_tap(page.locator("dialog[open] .primary[value=yes]"))
    assert [path.rpartition("/")[2] for path in sent] == list(sends), name


def send_twice(page, opener, name, *sends, within="body", **typed):
    """Open a dialog, fill it in, and double-tap one of its buttons."""
    button(page, opener, within).click()
    for field, value in typed.items():
        place = page.locator(f"dialog[open] [name={field}], dialog[open] [type={field}]").first
        place.set_input_files(value) if field == "file" else place.fill(value)
    tap_twice(page, name, *sends, within="dialog[open]")


def open_song(page, number):
    page.locator(f"#song-{number} summary").click()
    return f"#song-{number}"


def test_a_double_tap_in_a_turn_makes_one_move(web, visit, folder):
    page = visit(web.link("player", "a", "Ana"), "phone")

    def rolled(name, *faces, within="#turn"):
        for die, face in enumerate(faces):
            page.locator(f"{within} label:has([name=die{die}][value='{face}'])").click()
        tap_twice(page, name, "play", within=within)

    tap_twice(page, "Pick Song 5", "play")
    rolled("That is what I rolled", 1, 2)
    button(page, "I mistyped the dice").click()
    rolled("Put it right", 6, 3, within="dialog[open]")
    for column in ("do", "instrument"):
        assert double_tap(page.locator(f"[data-column={column}] .target")) == []
    tap_twice(page, "Place them", "play")
    tap_twice(page, "Keep the dice", "play")
    tap_twice(page, "Roll for me", "play")
    tap_twice(page, "Undo", "undo")
    tap_twice(page, "Keep the dice", "play")  # the same button is back, for the third die
    assert len(double_tap(page.locator("#turn .shift").first)) == 1
    tap_twice(page, "Keep the dice", "play")
    assert len(double_tap(page.locator("#turn .menu > button[name=move]").first)) == 1
    while page.locator("#turn[data-step=choose]").count():
        page.locator("#turn .menu > button[name=move]").first.click()
        expect(page.locator("#turn:not([data-step=choose])")).to_be_visible()
    tap_twice(page, "Alter the demo", "play")
    confirm_twice(page, "Skip", "play")
    state = open_album(folder).state
    assert (state.player, len(state.cards), state.cards[-1].song) == ("Ben", 5, 5)


def test_a_double_tap_outside_a_turn_does_a_thing_once(web, visit, folder, tmp_path):
    take, page = write_tone(tmp_path / "take.wav", 440), visit(web.link())
    page.get_by_text("Make an album with your band").click()
    page.locator("#new-album [name=players]").fill("Ana, Ben")
    page.get_by_text("Other ways to name the songs").click()
    page.locator("#new-album [name=titles]").fill("\n".join("abcdefghijkl"))
    with held_saves(page) as held:
        button(page, "Start the album").dblclick(delay=100)
        page.wait_for_timeout(300)
        assert len(held) == 1
    page.wait_for_url("**/links/Our*")
    page.goto(f"{web.origin}/links/a")
    tap_twice(page, "Make a link", "issue")
    confirm_twice(page, "Withdraw", "withdraw")
    confirm_twice(page, "Make a new link", "withdraw")
    tap_twice(page, "Undo", "reinstate", within="#toasts")
    confirm_twice(page, "This is me", "sit", within=".seats > li:last-child")
    page.goto(f"{web.origin}/album/a")
    send_twice(page, "Deliver", "Deliver", "upload", "deliver", file=take)
    confirm_twice(page, "Drop the card", "drop")
    tap_twice(page, "Undo", "resume", within="#toasts")
    song = open_song(page, 3)
    send_twice(page, "Choose it for someone", "Put it in", "choose", within=song)
    send_twice(page, "Title, key and chords", "Keep", "song", within=song, key="Dm")
    for _ in range(2):
        send_twice(page, "New demo", "Use it", "upload", "relink", within=song, file=take)
    tap_twice(page, "Undo", "link-back", within="#toasts")
    send_twice(page, "Correct", "Correct it", "amend", within=song, note="slower")
    button(page, "Correct", song).click()
    confirm_twice(page, "Remove the card", "amend")
    tap_twice(page, "Undo", "put-back", within="#toasts")
    tap_twice(page, "Withdraw my choice", "withdraw")
    confirm_twice(page, "Take it out", "remove-song", within=open_song(page, 13))
    tap_twice(page, "Undo", "add-song", within="#toasts")
    send_twice(page, "My instruments", "Keep", "instruments", names="banjo")
    send_twice(page, "Away", "I am away", "away", last=str(date.today()))
    send_twice(page, "Away", "I am back", "back")
    send_twice(page, "Songs, points and days", "Add it", "add-song", title="Late")
    send_twice(page, "Songs, points and days", "Correct", "bonus", points="2")
    send_twice(page, "Songs, points and days", "Change", "round-days", days="7")
    confirm_twice(page, "Skip Ana", "skip")
    album = open_album(folder)
    assert (album.state.bonus["Ben"], len(album.songs), album.state.player) == (7, 15, "Ben")
    send_twice(page, "Rehearse with bots", "Let them play", "simulate")
    confirm_twice(page, "Take it back", "take-back")

    actions.vote(simulate(folder, "vote").folder, "Ana", {1: 2})
    confirm_twice(page, "Cast my ballot", "vote")
    tap_twice(page, "Leave Song 1 off", "tracklist")
    assert len(double_tap(page.locator(".tracks [aria-label^=Move]").first)) == 1
    tap_twice(page, "Add to the track list", "tracklist", within=open_song(page, 1))
    tap_twice(page, "Back to the vote’s list", "tracklist")

    (folder / "album.txt").unlink()
    confirm_twice(page, "Go on from this one", "resolve")
    page.goto(web.link("player", "a", "Ana"))
    button(page, "I am Ana").click()
    expect(page.locator("#news")).to_contain_text("the host took Ana's seat")


def test_typing_outlasts_slow_and_failing_saves_and_a_bandmates_changes(web, visit, folder):
    page = visit(web.link("player", "a", "Ana"), "phone")
    button(page, "Title, key and chords", open_song(page, 1)).click()
    key, tempo, keep = (
        page.locator(f"#facts {it}") for it in ("[name=key]", "[name=tempo]", ".primary")
    )
    key.fill("Dm")
    actions.describe_song(folder, "Ben", "1", Facts("Salt", chords="Dm | F"))
    expect(page.locator("#song-1")).to_contain_text("Salt")
    with failing_saves(page):
        keep.click()
        expect(key).to_have_attribute("data-unsaved", "")
    with held_saves(page):
        keep.click()
        tempo.fill("96")
    expect(key).not_to_have_attribute("data-unsaved", "")
    expect(tempo).to_have_value("96")
    keep.click()
    expect(page.locator("#facts")).to_be_hidden()
    song = open_album(folder).song(1)
    assert (song.title, song.chords, song.key, song.tempo) == ("Salt", "Dm | F", "D minor", "96")

    simulate(folder, "polish")
    page.locator("#polish-note").fill("a new ending")
    page.locator(".pick").first.click()
    expect(page.locator("#turn-over")).to_be_visible()
    actions.skip(folder, "Ben")
    page.locator("#polish-note").fill("claps")
    page.locator(".pick").first.click()  # and it is her turn again at once
    expect(page.locator("#polish-note")).to_have_value("")
    actions.skip(folder, "Ana")
    assert [each.note for each in open_album(folder).state.polish] == ["a new ending", "claps"]

    one, two = (page.get_by_label(f"Points for Song {n}", exact=True) for n in (2, 3))
    one.fill("2")
    with held_saves(page):
        button(page, "Cast my ballot").click()
        page.locator("dialog[open] .primary").click()
        two.fill("1")
    expect(button(page, "Vote again")).to_be_visible()
    assert (one.input_value(), two.input_value()) == ("2", "1")
    page.reload()
    assert (one.input_value(), two.input_value()) == ("2", "")


def test_each_upload_goes_to_its_own_card_and_can_be_stopped(web, visit, folder, tmp_path):
    takes = [write_tone(tmp_path / f"{n}.wav", 440, seconds=n) for n in (1, 2)]
    page = visit(web.link("player", "a", "Ana"), "phone")
    field = page.locator("dialog[open]").locator

    def send(name, take, start):
        button(page, "Deliver", f"[data-card='{name}']").click()
        field("[type=file]").set_input_files(take)
        field("[name=start]").fill(start)
        field(".primary").click()

    with held_saves(page) as held:
        send("Ana-1.1", takes[1], "0:05")
        button(page, "Stop").click()
        expect(field("[name=start]")).to_have_attribute("data-unsaved", "")
        held.clear()
        page.keyboard.press("Escape")
        send("Ana-1.1", takes[0], "0:42.5")
        page.keyboard.press("Escape")
        send("Ana-1.2", takes[1], "0:07")
    expect(page.locator("[data-card]")).to_have_count(0)
    album = open_album(folder)
    sent = [album.ledger.deliveries(card(album, f"Ana-1.{n}")) for n in (1, 2)]
    sizes = [take.stat().st_size for take in takes]
    assert [(only.delivery.size, only.delivery.start) for (only,) in sent] == [
        (sizes[0], 42.5),
        (sizes[1], 7),
    ]
    button(page, "Deliver again", open_song(page, 1)).click()
    expect(field("[name=start]")).to_have_value("0:42.5")
