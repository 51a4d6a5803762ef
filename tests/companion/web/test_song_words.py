"""The Song screen's words editor."""

import pytest
from playwright.sync_api import expect

from companion.editor import SongSession
from tests.web import caught_up, double_tap, failing_saves, held_saves

pytestmark = pytest.mark.live

SONG = """game: notebook
hook: 3w 4h 5q 5e 4e 2e 1e 3w
themes: H S D D C
style: pop
key: C
form: verse (8), chorus (8), chorus (8)
verse-chords: C | F | G | C
verse-melody: C4q D4q E4q G4q | A4h rh | G4q F4q E4q D4q | C4h rh
verse-melody: C4q D4q E4q G4q | A4h rh | G4q F4q E4q D4q | C4h rh
"""
_PASTE = """(input, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


@pytest.fixture
def page(web, visit):
    (web.folder / "song.txt").write_text(SONG)
    page = visit(web.link())
    page.goto(f"{web.origin}/song/song.txt")
    return page


def stored(web, name="verse-1"):
    sections = SongSession(web.folder / "song.txt").view().sections
    return next(section for section in sections if section.id == name)


def words(web, name="verse-1"):
    return [line.words for line in stored(web, name).lines]


def line(page, number):
    return page.get_by_label(f"Words, line {number}")


def count(page, number):
    return page.locator(".lyric-line .badge").nth(number - 1)


def enter(page, number, text):
    line(page, number).fill(text)
    page.keyboard.press("Enter")


def test_each_line_stays_where_it_is_typed_however_slowly_it_is_saved(web, page):
    with held_saves(page):
        enter(page, 3, "Third")
        enter(page, 1, "First")
        enter(page, 2, "Second one")
        line(page, 4).fill("Still typ")
    expect(count(page, 2)).to_have_text("3 of 5")
    expect(line(page, 4)).to_have_value("Still typ")
    assert words(web) == ["First", "Second one", "Third", ""]
    enter(page, 1, "")
    expect(count(page, 1)).to_be_hidden()
    assert words(web) == ["", "Second one", "Third", "Still typ"]
    assert [note.start for note in stored(web).notes if note.syllable == "Third"] == [16]


def test_a_pasted_verse_takes_a_line_each(web, page):
    line(page, 2).evaluate(_PASTE, "One\r\nTwo\r\n\r\nThree\r\nFour\r\n")
    expect(line(page, 5)).to_have_value("Four")
    assert words(web) == ["", "One", "Two", "Three", "Four"]


def test_a_line_that_could_not_be_saved_looks_unsaved_and_waits(web, page):
    with failing_saves(page):
        enter(page, 1, "Walking by the sea")
        expect(line(page, 1)).to_have_attribute("data-unsaved", "")
    for name in ("Chorus", "Verse"):
        page.locator("#form").get_by_role("button", name=name).first.click()
    expect(line(page, 1)).to_have_value("Walking by the sea")
    page.get_by_role("button", name="Try again").click()
    expect(count(page, 1)).to_have_text("5 of 5")
    expect(line(page, 1)).not_to_have_attribute("data-unsaved", "")


def test_a_fighting_stress_is_marked_and_fitting_asks_about_the_writers_notes(web, page):
    enter(page, 1, "Tonight we go home")
    expect(page.locator(".lyric-line .fights")).to_have_text("night")
    before = stored(web).notes
    page.get_by_role("button", name="Fit the tune to line 1").click()
    page.get_by_role("button", name="Cancel").click()
    assert stored(web).notes == before
    page.get_by_role("button", name="Fit the tune to line 1").click()
    page.get_by_role("button", name="Change my notes").click()
    expect(page.locator(".lyric-line .fights")).to_have_count(0)
    page.locator("#toasts").get_by_role("button", name="Undo").click()
    expect(page.locator(".lyric-line .fights")).to_have_count(1)
    assert stored(web).notes == before
    page.get_by_role("button", name="Rhymes for line 1").click()
    expect(page.locator("#rhyme-lists")).to_contain_text("roam")


def test_words_go_to_every_chorus_and_can_be_cleared_for_one_by_a_double_tap(web, page):
    page.locator("#form").get_by_role("button", name="Chorus 2").click()
    enter(page, 1, "Carry me over the water tonight")
    expect(count(page, 1)).to_be_visible()
    assert double_tap(page.get_by_role("button", name="Fit the tune to line 1")) == [
        "/song/song.txt/fit"
    ]
    first = stored(web, "chorus-1")
    assert first.lines[0].syllables == len(first.lines[0].beats)
    assert first.notes == stored(web, "chorus-2").notes
    page.get_by_label("The same words in every chorus").uncheck()
    assert len(double_tap(page.get_by_role("button", name="Clear the words"))) == 1
    assert (stored(web, "chorus-1").words, stored(web, "chorus-2").words) == (first.words, ())

    page.locator("#form").get_by_role("button", name="Chorus").first.click()
    with page.expect_response("**/edit") as shared:
        page.get_by_label("The same words in every chorus").check()
    caught_up(page, shared.value.json()["state"]["revision"])
    assert stored(web, "chorus-2").words == first.words
