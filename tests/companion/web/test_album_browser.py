"""A band plays Album Brew in Chromium, each player in a browser of their own."""

import re

import pytest
from playwright.sync_api import expect

from companion.games.album.folder.store import open_album
from tests.companion.games.album.tones import write_tone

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
    page.locator("#deliver .primary").click()
    expect(page.get_by_role("alert").filter(has_text="Give the track's file")).to_be_visible()
    page.locator("#deliver [type=file]").set_input_files(file)
    page.locator("#deliver [name=note]").fill(note)
    page.locator("#deliver .primary").click()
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
    expect(ben.locator("[data-card='Ben-1.1'] .ideas li")).to_have_count(6)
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
