"""The Song screen in a hurry: double taps, and typing while saves are slow or fail."""

import pytest
from playwright.sync_api import expect

from companion.storage.records import Record
from tests.companion.web.song_page import (  # noqa: F401
    SONG,
    button,
    drag,
    edit,
    engraved,
    form,
    job_result,
    once,
    page_fixture,
    saving,
    song_fixture,
    verse,
)
from tests.web import failing_saves, held_saves

pytestmark = pytest.mark.live


def test_a_double_tap_on_the_form_counts_once_and_a_removal_can_be_undone(song, page):
    once(button(page, "Move the section later"))
    assert form(song) == ["intro", "chorus", "verse", "outro"]
    once(button(page, "Move the section earlier"))
    once(page.locator("#remove"))
    assert form(song) == ["intro", "chorus", "outro"]
    expect(page.locator("#toasts")).to_contain_text("Removed Verse 1.")
    once(page.locator("#toasts button"))
    assert verse(song).chords == ("C", "F", "G", "C")
    once(page.locator("#undo"))
    assert form(song) == ["intro", "chorus", "verse", "outro"]
    once(page.locator("#redo"))
    button(page, "Add a section").click()
    once(button(page, "Bridge"))
    assert form(song) == ["intro", "verse", "bridge", "chorus", "outro"]


def test_a_double_tap_in_a_section_counts_once(song, page):
    page.locator("#melody .note").first.focus()
    once(page.locator("#note-remove"))
    once(page.locator("#note-add"))
    assert len(verse(song).notes) == 6
    page.get_by_role("button", name="Bar 2: F.").click()
    page.locator("#chord-typed").fill("Dm")
    once(button(page, "Use it"))
    button(page, "Type it").click()
    page.get_by_label("Chords, such as").fill("C | Dm | G7 | C")
    once(button(page, "Use what I typed"))
    once(button(page, "Lock the chords"))
    assert verse(song).locked == ("melody",)
    button(page, "Other takes").click()
    once(button(page, "Keep take 2"))
    for name in ("Mute Drums", "Write it anew in this style", "Another take of it all"):
        once(button(page, name))
    record = Record.load(song.folder / "song.txt")
    assert (record.header("mix"), record.header("take")) == ("drums=off", "2, verse=2")


def test_chords_and_a_melody_typed_together_outlast_a_failed_save_and_are_both_kept(song, page):
    button(page, "Type it").click()
    page.get_by_label("Chords, such as").fill("Am | Dm | E | Am")
    melody = page.get_by_label("Melody, such as")
    melody.fill("A4w | D5w | B4w | A4w")
    with failing_saves(page):
        button(page, "Use what I typed").click()
        expect(melody).to_have_attribute("data-unsaved", "")
    page.keyboard.press("Escape")
    button(page, "Type it").click()
    with saving(page), held_saves(page):
        button(page, "Use what I typed").click()
        melody.fill("A4w | D5w | B4w | C5w")
    assert (verse(song).chords[0], verse(song).notes[-1].pitch) == ("Am", "A4")
    expect(melody).to_have_value("A4w | D5w | B4w | C5w")
    button(page, "Use what I typed").click()
    expect(page.locator("#typing")).to_be_hidden()
    assert (verse(song).chords[0], verse(song).notes[-1].pitch) == ("Am", "C5")


def test_typing_goes_on_while_saves_are_slow_or_fail(song, page):
    title, bars = page.locator("#title"), page.locator("#bars")
    with saving(page), held_saves(page):
        title.fill("Harbour")
        title.press("Enter")
        title.press_sequentially(" Wall")
    expect(title).to_have_value("Harbour Wall")
    with saving(page):
        title.press("Enter")
    with failing_saves(page):
        bars.fill("6")
        bars.press("Enter")
        expect(bars).to_have_attribute("data-unsaved", "")
    with saving(page):
        button(page, "Try again").click()
    assert (Record.load(song.folder / "song.txt").title, verse(song).bars) == ("Harbour Wall", 6)
    expect(bars).not_to_have_attribute("data-unsaved", "")


def test_edits_that_wait_for_a_slow_save_stay_with_their_section(song, page):
    page.locator("#melody .note").first.focus()
    with held_saves(page):
        for key in ("ArrowUp", "ArrowUp", "Shift+ArrowLeft"):
            page.keyboard.press(key)
        page.locator("#form").get_by_role("button", name="Chorus").click()
    page.locator("#form").get_by_role("button", name="Verse").click()
    expect(page.locator("#melody .note").first).to_have_accessible_name(
        "G4, bar 1, beat 1, 0.5 beats"
    )
