"""The habits that the frame gives every screen, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.web import double_tap, failing_saves, held_saves

pytestmark = pytest.mark.live

GAME = "game: notebook\nseed: 7\ndeal 5H JS\nJS note 2\n"
SONG = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"


@pytest.fixture
def page(web, visit):
    (web.folder / "game.txt").write_text(GAME)
    page = visit(web.link())
    page.goto(f"{web.origin}/notebook/game.txt")
    return page


def add(page, html):
    """Put controls of the test's own on the page."""
    page.evaluate(
        "html => document.querySelector('main').insertAdjacentHTML('afterbegin', html)", html
    )


def test_a_second_tap_neither_undoes_again_nor_answers_a_question(web, page):
    page.locator("[data-pick]").first.click()
    page.locator(".place:visible").first.click()
    expect(page.locator("#summary")).to_contain_text("Turn 3 of 26")
    assert double_tap(page.get_by_role("button", name="Undo")) == ["/notebook/game.txt/undo"]
    expect(page.locator("#summary")).to_contain_text("Turn 2 of 26")
    page.get_by_role("button", name="Undo").click()  # a test's click waits the moment out
    expect(page.locator("#summary")).to_contain_text("Turn 1 of 26")

    does = """data-act="title" data-fields='{"title": "Seen"}'"""
    add(page, f'<button id="hand" data-secret="Ana" {does}>Hand</button>')
    page.add_style_tag(content="#hand, dialog .primary { position: fixed; inset: 0 auto auto 0 }")
    assert double_tap(page.locator("#hand")) == []
    page.get_by_role("button", name="I am Ana").click()
    expect(page.get_by_label("The song’s title")).to_have_value("Seen")


def test_a_control_that_repeats_takes_both_taps(page):
    add(page, '<button id="more" data-repeat>+</button>')
    with pytest.raises(AssertionError, match="2 of the two"):
        double_tap(page.locator("#more"))


def test_typing_outlasts_a_slow_save_a_change_from_outside_and_a_failure(web, page):
    title = page.get_by_label("The song’s title")
    with held_saves(page):
        title.fill("Harbour")
        title.press("Enter")
        title.press_sequentially(" Wall")
    expect(page).to_have_title("Harbour · Composition Companion")
    expect(title).to_have_value("Harbour Wall")

    with failing_saves(page):
        title.blur()
        expect(title).to_have_attribute("data-unsaved", "")
    path = web.folder / "game.txt"
    path.write_text(path.read_text().replace("Harbour", "Quay"))
    expect(page).to_have_title("Quay · Composition Companion")
    expect(title).to_have_value("Harbour Wall")
    page.get_by_role("button", name="Try again").click()
    expect(title).not_to_have_attribute("data-unsaved", "")
    assert "Harbour Wall" in path.read_text()


def test_a_dialog_opens_on_what_is_stored_and_sends_only_changes(page):
    add(
        page,
        """
        <button data-dialog="facts" data-fill='{"title": "One", "key": "G", "song": 1}'>One</button>
        <button data-dialog="facts" data-fill='{"title": "Two", "song": 2}'>Two</button>
        <dialog id="facts"><form data-act="title" data-changes><input type="hidden" name="song">
        <input name="title" id="name"><input name="key" id="key"><button>Save</button>
        </form></dialog>""",
    )
    page.get_by_role("button", name="One", exact=True).click()
    page.fill("#name", "Abandoned")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Two", exact=True).click()
    assert (page.input_value("#name"), page.input_value("#key")) == ("Two", "")
    page.fill("#name", "Three")
    with page.expect_request("**/title") as sent:
        page.get_by_role("button", name="Save").click()
    assert sent.value.post_data_json.keys() == {"revision", "song", "title"}
    expect(page.locator("#facts")).to_be_hidden()


def test_a_song_can_be_stopped_from_inside_a_dialog_and_gives_way_to_another(web, page):
    (web.folder / "song.txt").write_text(SONG)
    add(page, '<button data-sound="/hear/song.txt">Hear</button><dialog id="d">Rules</dialog>')
    other = page.context.new_page()
    other.goto(page.url)
    add(other, '<button data-sound="/hear/song.txt">Hear</button>')
    hear, other_hear = (
        each.get_by_role("button", name="Hear", exact=True) for each in (page, other)
    )
    other_hear.click()
    expect(other.locator("#under-way")).to_contain_text("Playing")
    hear.click()
    expect(other_hear).to_have_attribute("aria-pressed", "false")
    page.evaluate("document.getElementById('d').showModal()")
    page.locator("#d").get_by_role("button", name="Stop").click()
    expect(page.locator('[data-sound="/hear/song.txt"]')).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize("width", [320, 560])
def test_a_message_leaves_a_dialogs_close_button_clear(web, page, width):
    (web.folder / "song.txt").write_text(SONG)
    page.set_viewport_size({"width": width, "height": 480})
    page.goto(f"{web.origin}/song/song.txt")
    page.get_by_role("button", name="Download").first.click()
    page.evaluate("async () => (await import('/static/js/ui.js')).toast('News. '.repeat(40))")
    message = page.locator("dialog[open] .toast").bounding_box()
    close = page.locator("dialog[open]").get_by_role("button", name="Close").bounding_box()
    assert 0 <= message["x"] < message["x"] + message["width"] <= close["x"]


def test_a_guests_address_lets_them_in_from_another_browser_until_it_is_withdrawn(web, visit):
    (web.folder / "class.txt").write_text("game: maids\nplayers: Ana, Ben\nseed: 2\n")
    in_chat_app = visit(web.link("player", "class.txt", "Ben"))
    in_safari = visit(in_chat_app.url)
    assert in_safari.url == in_chat_app.url
    assert in_safari.context.cookies()[0]["value"] == in_chat_app.context.cookies()[0]["value"]
    web.site.keys.withdraw("class.txt")
    expect(visit(in_chat_app.url).locator("h1")).to_have_text("You need a link")


def test_seven_stands_in_one_browser_all_stay_current(web, visit):
    (web.folder / "song.txt").write_text(SONG)
    context = visit(web.link()).context
    stands = [context.new_page() for _ in range(7)]  # a browser has six connections
    for stand in stands:
        stand.goto(f"{web.origin}/stand/song.txt")
    (web.folder / "song.txt").write_text(SONG + "title: Harbour\n")
    for stand in stands:
        expect(stand).to_have_title("Harbour · Composition Companion")


def test_without_a_wake_lock_a_playing_stand_runs_a_video_that_has_sound(web, visit):
    (web.folder / "song.txt").write_text(SONG)
    page = visit(web.link("table", "song.txt"))
    page.evaluate("delete Navigator.prototype.wakeLock")
    page.locator("#play").click()
    expect(page.locator("#awake")).to_have_js_property("videoWidth", 2)
    expect(page.locator("#awake")).to_have_js_property("paused", False)
    assert page.evaluate("!awake.muted && awake.srcObject.getAudioTracks().length") == 1
    page.locator("#stop").click()
    expect(page.locator("#awake")).to_have_js_property("paused", True)
