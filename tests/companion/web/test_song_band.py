"""Directing the band from the Song screen, with every control tapped twice."""

import re

import pytest
from playwright.sync_api import expect

from companion.storage.records import Record
from tests.companion.web.song_page import SONG, button, engraved, once, saving, song_fixture  # noqa: F401
from tests.web import failing_saves, held_saves

pytestmark = pytest.mark.live


@pytest.fixture
def page(song, visit):
    (song.folder / "song.txt").write_text(SONG.replace("outro (2)", "verse (4), outro (2)"))
    page = visit(song.link())
    page.goto(f"{song.origin}/song/song.txt")
    engraved(page)
    return page


def header(song, name):
    return Record.load(song.folder / "song.txt").header(name)


def test_players_and_directions_are_set_for_a_section_or_its_kind_and_heard(song, page):
    button(page, "Arrangement").click()
    with page.expect_response(lambda answer: "/sound" in answer.url) as heard:
        once(button(page, "Bass in Verse 2"))
    assert float(heard.value.headers["sound-from"]) > 10
    expect(button(page, "Bass in Verse 2")).to_have_attribute("aria-pressed", "false")
    expect(button(page, "Bass in Verse 1")).to_have_attribute("aria-pressed", "true")
    assert header(song, "verse-2-mix") == "bass=off"

    choices = page.get_by_role("group", name="Directions")
    with failing_saves(page):
        choices.get_by_label("Key").select_option("+2")
        expect(choices.get_by_label("Key")).to_have_value("")
    with saving(page):
        choices.get_by_label("Key").select_option("+2")
    button(page, "All of its kind").click()
    with saving(page):
        choices.get_by_label("Groove").select_option("half-time")
    expect(button(page, "Groove of Verse 1: half-time")).to_be_visible()
    expect(button(page, "Key of Verse 2: D major")).to_be_visible()
    assert (header(song, "verse-groove"), header(song, "verse-2-key")) == ("half-time", "+2")

    button(page, "Section").click()
    expect(page.locator("#sounds-in")).to_have_text("Written in C major, sounds in D major")
    expect(page.locator("#chords button")).to_have_text(["C", "F", "G", "C"])
    expect(page.locator("#staff .harm")).to_have_text(["C", "F", "G", "C"])


def test_the_bass_is_edited_as_the_melody_is_and_goes_back_to_the_bands(song, page):
    button(page, "Bass").click()
    first = page.locator("#melody .note").first
    expect(first).to_have_accessible_name(re.compile("^C[123], bar 1, beat 1,"))
    first.focus()
    with held_saves(page):
        page.keyboard.press("ArrowUp")
        page.keyboard.press("ArrowUp")
    expect(first).to_have_accessible_name(re.compile("^E[123], bar 1, beat 1,"))
    assert header(song, "verse-1-bass").startswith("E")
    with saving(page):
        page.get_by_label("How often it repeats").select_option("1")
    expect(page.locator("#melody .repeat").first).to_be_visible()
    once(button(page, "Use in every verse"))
    assert header(song, "verse-2-bass") == header(song, "verse-1-bass")
    once(button(page, "Back to the band’s"))
    expect(first).to_have_accessible_name(re.compile("^C"))
    assert (header(song, "verse-1-bass"), header(song, "verse-2-bass")[0]) == (None, "E")


def test_steps_are_tapped_while_saves_are_slow_and_one_that_fails_goes_out(song, page):
    button(page, "Drums").click()
    page.get_by_label("Add a drum").select_option("cowbell")
    once(button(page, "Cowbell, bar 1, beat 1"))
    with held_saves(page):
        for beat in ("2.5", "4.75"):
            button(page, f"Cowbell, bar 1, beat {beat}").click()
    last = button(page, "Cowbell, bar 1, beat 3")
    with page.expect_response(lambda answer: "/sound" in answer.url):
        last.click()
    with failing_saves(page):
        last.click()
        expect(page.locator("[data-tone=error]")).to_be_visible()
    expect(last).to_have_attribute("aria-pressed", "true")
    assert "cowbell=x.....x. x......x" in header(song, "verse-1-drums")
