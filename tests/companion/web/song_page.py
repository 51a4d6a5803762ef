"""A short song, open on the Song screen. The tests of that screen share it."""

import re
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from companion.editor import SongSession
from tests.web import caught_up, double_tap

SONG = """game: notebook
hook: 3w 4h 5q 5e 4e 2e 1e 3w
themes: H S D D C
style: pop
key: C
form: intro (2), verse (4), chorus (4), outro (2)
verse-chords: C | F | G | C
verse-melody: E4q G4q rh | A4h F4h | G4h rh | C4w
"""


def verse(web):
    return next(
        s for s in SongSession(web.folder / "song.txt").view().sections if s.id == "verse-1"
    )


def form(web):
    return [section.kind for section in SongSession(web.folder / "song.txt").view().sections]


@contextmanager
def saving(page):
    """Wait for the change to be saved and drawn, so that nothing moves under the next step."""
    with page.expect_response(re.compile("/(edit|line|undo|redo)$")) as sent:
        yield
    caught_up(page, sent.value.json()["state"]["revision"])
    engraved(page)


def engraved(page):
    if page.locator("#arrangement-view").is_visible():
        return
    expect(page.locator("#staff:not([aria-busy]) .engraved").first).to_be_visible()


def drag(page, locator, right=0, down=0):
    box = locator.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    with saving(page):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + right, y + down, steps=2)
        page.mouse.up()


@pytest.fixture(name="song")
def song_fixture(web):
    (web.folder / "song.txt").write_text(SONG)
    return web


@pytest.fixture(name="page")
def page_fixture(song, visit):
    page = visit(song.link())
    page.goto(f"{song.origin}/song/song.txt")
    engraved(page)
    return page


def edit(client, name, /, **fields):
    """Make an edit as the page does, and give the answer."""
    revision = client.get("/song/song.txt/state").json()["revision"]
    answer = client.post("/song/song.txt/edit", json={"edit": name, "revision": revision, **fields})
    assert answer.is_success, answer.text
    return answer.json()


def job_result(client, answer):
    """Follow slow work to its end."""
    job = answer.raise_for_status().json()["job"]
    while "result" not in (progress := client.get(f"/jobs/{job}").raise_for_status().json()):
        time.sleep(0.02)
    return progress["result"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def once(control):
    """Tap twice, of which only the first may be sent."""
    with saving(control.page):
        assert len(double_tap(control)) == 1
