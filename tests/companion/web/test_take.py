"""The screen of a take."""

import os
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from generators.music.performance import Marker
from midi_out.smf.write import midi_bytes
from tests.takes import BEAT, HOOK, band, line, with_take
from tests.web import double_tap

SONG = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
EVERY_FIT = "C4:.5 C#4:.5 D4 Eb4 C4:.5 G#4:.5"


@pytest.fixture
def takes(web):
    """Four takes of Rain, the oldest first. Nothing was played in the second."""
    (web.folder / "Rain.txt").write_text(SONG)
    over = replace(band(), markers=(Marker(0, "Intro"), Marker(8 * BEAT, "Solo 1 (<b>love)")))
    played = [
        with_take(over, line("C4 D4 F#4"), late_ms=40),
        over,
        with_take(over, line(EVERY_FIT) + line(HOOK, at=16)),
        with_take(over, line("C4")),
    ]
    for number, performance in enumerate(played, 1):
        path = web.folder / f"Rain take {number}.mid"
        path.write_bytes(midi_bytes(performance))
        os.utime(path, (1e9 + number, 1e9 + number))


def test_a_take_with_nothing_played_says_how_to_make_one(web, takes):
    page = web.client().get("/take/Rain take 2.mid")
    assert "it has no notes of yours" in page.text
    assert 'href="/stand/Rain.txt"' in page.text


def test_a_take_that_belongs_to_no_song_is_reviewed_too(web):
    (web.folder / "Idea.mid").write_bytes(midi_bytes(with_take(band(), line(HOOK))))
    assert "You brought in the hook once" in web.client().get("/take/Idea.mid").text


def test_from_home_to_a_take_and_its_places(web, takes, visit):
    page = visit(web.link(), "small")
    page.get_by_text("4 takes").click()
    page.get_by_role("link", name="Take 3").click()
    first = "Play from bar 1, C. In the chord: 2. Passing: 1. In the scale: 1. Blue: 1. Outside: 1."
    expect(page.get_by_role("button", name=first)).to_be_visible()
    expect(page.get_by_role("heading", name="Solo 1 (<b>love)")).to_be_visible()
    quoted = page.locator(".bar:has(.quote)")
    assert quoted.evaluate_all("bars => bars.map(bar => bar.dataset.number)") == ["5", "6"]
    shapes = page.locator(".legend .head").evaluate_all(
        """heads => heads.map(head => {
          const style = getComputedStyle(head, "::before");
          return [style.clipPath, style.borderRadius, style.borderWidth, style.rotate].join();
        })"""
    )
    assert len(set(shapes)) == 5
    expect(page.locator("#takes h3")).to_contain_text(["This take", "Take 1"])
    expect(page.locator("#takes li")).to_have_count(2)
    expect(page.locator("#takes li").last).to_contain_text("40 ms behind")
    expect(page.locator("#again")).to_have_attribute("href", "/stand/Rain.txt?improvise=1")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    with page.expect_request("**/hear/*from=8&to=12*"):
        page.locator("#went-well button").first.click()
    expect(page.locator(".bar.chosen")).to_have_count(2)
    expect(quoted.first).to_be_in_viewport()
    expect(page.locator(".bar.here")).to_have_count(1)

    page.get_by_label("From bar", exact=True).fill("3")
    with page.expect_request("**/hear/*from=4&to=8*"):
        page.get_by_label("To bar").fill("4")
        page.keyboard.press("Enter")
    double_tap(page.locator("#loop"))
    expect(page.locator("#loop")).to_have_attribute("aria-pressed", "true")
    page.locator("#play").click()
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")
    with page.expect_request("**/hear/*from=2&to=32*"):
        page.locator(".bar").nth(1).click()


def test_a_finished_game_leads_on_to_improvising(web):
    (web.folder / "Rain.txt").write_text(SONG)
    assert 'href="/stand/Rain.txt?improvise=1"' in web.client().get("/notebook/Rain.txt").text
