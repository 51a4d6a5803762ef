"""The Notebook, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from companion.storage.records import Record
from tests.web import double_tap, failing_saves, held_saves

pytestmark = pytest.mark.live


def moves(web, name="New Song.txt"):
    return [line.text for line in Record.load(web.folder / name).moves]


def test_a_turn_by_keyboard_sounds_its_note_and_reaches_a_second_tab(web, visit):
    (web.folder / "game.txt").write_text("game: notebook\nseed: 7\ndeal 5H JS\n")
    page = visit(web.link())
    page.get_by_role("link", name="Game").click()
    other = page.context.new_page()
    other.goto(page.url)
    expect(page.locator("[data-pick]:visible")).to_have_count(2)
    expect(page.locator(".place:visible")).to_have_count(0)
    page.keyboard.press("2")
    assert page.locator(".place:visible").all_inner_texts() == ["+50", "+50", "+10"]
    page.get_by_role("button", name="Write a whole note: line 2").focus()
    with page.expect_response(lambda answer: "/notes?first=1&last=1" in answer.url) as sounded:
        page.keyboard.press("Enter")
    assert sounded.value.ok
    assert moves(web, "game.txt")[1] == "JS note 2"
    expect(other.locator("#summary")).to_contain_text("Turn 2 of 26")
    other.get_by_role("button", name="Undo").click()
    expect(page.locator("#summary")).to_contain_text("Turn 1 of 26")


def test_a_real_deck_is_entered_by_tapping_cards(web, visit):
    page = visit(web.link(), "phone")
    page.get_by_role("button", name="Use your own deck").tap()
    page.get_by_role("button", name="queen of hearts").tap()
    page.get_by_role("button", name="10 of spades").tap()
    page.locator("[data-pick=QH]").tap()
    page.get_by_role("button", name="Make it a theme").tap()
    expect(page.get_by_role("button", name="10 of spades")).to_be_disabled()
    assert moves(web) == ["deal QH 10S", "QH theme"]


def test_nothing_can_be_tapped_before_its_script_has_arrived(web, visit):
    page, held = visit(web.link(), "phone"), []
    page.route("**/js/notebook.js", lambda route: held.append(route))
    page.get_by_role("button", name="Use your own deck").tap()
    card = page.locator("[data-deal=QH]")
    card.wait_for(state="attached")
    while not held:
        page.wait_for_timeout(20)
    expect(card).to_be_hidden()
    held[0].continue_()
    card.tap()
    expect(card).to_have_attribute("aria-pressed", "true")


def test_a_paper_sheet_is_entered_by_tapping_the_staff(web, visit):
    page = visit(web.link())
    page.get_by_role("button", name="Copy a paper sheet").click()
    for spot in ("1-3", "2-5", "2-5", "2-5", "1-2"):
        page.get_by_label("Measure {}, line {}".format(*spot.split("-"))).click()
    for box in (0, 0, 1):
        page.locator(f"[data-box='{box}']").click()
    expect(page.locator("#theme-1-H")).to_be_visible()
    page.get_by_label("The song’s title").fill("Rain # 2")
    page.keyboard.press("Enter")
    expect(page).to_have_title("Rain # 2 · Composition Companion")
    record = Record.load(web.folder / "New Song.txt")
    assert [record.header(name) for name in ("hook", "themes")] == ["2w 5q", "D H"]


@pytest.mark.parametrize("size", [(320, 568), (568, 320), (844, 390)])
def test_on_a_small_phone_the_cards_cover_no_place_on_the_staff(web, visit, size):
    (web.folder / "game.txt").write_text("game: notebook\nseed: 7\ndeal 5H JS\n")
    page = visit(web.link(), "phone")
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(f"{web.origin}/notebook/game.txt")
    page.locator("[data-pick=JS]").tap()
    staff, hand = (page.locator(part).bounding_box() for part in (".staff", ".hand"))
    assert staff["x"] + staff["width"] <= hand["x"] or staff["y"] + staff["height"] <= hand["y"]
    for part in (".measures", ".two-cards", ".boxes"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    page.get_by_label("The song’s title").tap(timeout=10_000)
    expect(page.get_by_label("The song’s title")).to_be_focused()


def test_no_double_tap_plays_deals_or_undoes_twice(web, visit):
    (web.folder / "game.txt").write_text("game: notebook\ndeck: real\n")
    page, game = visit(web.link(), "small"), "/notebook/game.txt"
    page.goto(web.origin + game)
    assert double_tap(page.locator("[data-deal=QH]")) == []
    assert double_tap(page.locator("[data-deal=KS]")) == [f"{game}/play"]
    for place in (".place.theme", ".place.note"):
        double_tap(page.locator("[data-pick=QH]"))
        assert double_tap(page.locator(f"{place}:visible").first) == [f"{game}/play"]
        assert len(moves(web, "game.txt")) == 2
        assert double_tap(page.locator("#undo")) == [f"{game}/undo"]
    assert moves(web, "game.txt") == ["deal QH KS"]


def test_no_double_tap_writes_or_erases_twice_on_paper(web, visit):
    path = web.folder / "game.txt"
    path.write_text("game: notebook\nhook: 3w 4h\nthemes: S C\n")
    page, saved = visit(web.link(), "tablet"), ["/notebook/game.txt/paper"]
    page.goto(f"{web.origin}/notebook/game.txt")
    for control in ("#erase-note", ".toast button", "#erase-theme", "#spot-3-1", "#next-box"):
        assert double_tap(page.locator(control).last) == saved
    assert [Record.load(path).header(name) for name in ("hook", "themes")] == ["3w 4h 1w", "S H"]


def test_a_title_is_typed_on_while_its_save_is_slow_or_fails(web, visit):
    path = web.folder / "game.txt"
    path.write_text("game: notebook\nseed: 7\ndeal 5H JS\n")
    page = visit(web.link())
    page.goto(f"{web.origin}/notebook/game.txt")
    title = page.get_by_label("The song’s title")
    with held_saves(page):
        title.fill("Rain")
        title.press("Enter")
        path.write_text(path.read_text() + "5H note\n")
        expect(page.locator("#summary")).to_contain_text("Turn 2 of 26")
        title.press_sequentially(" on")
    expect(page).to_have_title("Rain · Composition Companion")
    with failing_saves(page):
        title.press_sequentially(" Tin")
        title.press("Enter")
        expect(title).to_have_attribute("data-unsaved", "")
    page.get_by_role("button", name="Try again").click()
    expect(page).to_have_title("Rain on Tin · Composition Companion")


def test_a_page_says_that_it_has_lost_the_server_and_catches_up(web, visit):
    path = web.folder / "game.txt"
    path.write_text("game: notebook\nseed: 7\ndeal 5H JS\n")
    page = visit(web.link())
    page.goto(f"{web.origin}/notebook/game.txt")
    web.stop()
    expect(page.locator("#trouble")).to_contain_text("not answering")
    path.write_text(path.read_text() + "5H note\n")
    web.start()
    expect(page.locator("#summary")).to_contain_text("Turn 2 of 26")
    expect(page.locator("#trouble")).to_be_hidden()
