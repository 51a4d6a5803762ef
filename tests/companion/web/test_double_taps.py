"""Double taps on the controls that the tests of each screen do not reach."""

import pytest
from playwright.sync_api import expect

from companion.games.album import actions
from companion.games.album.folder.store import create, editing, open_album
from companion.games.album.rules.moves import Pay
from companion.games.album.rules.setup import DiceSource
from companion.games.album.rules.songs import Facts
from companion.storage.records import Record
from tests.companion.games.album.tables import pick, setup
from tests.companion.games.album.tones import write_tone
from tests.companion.web.test_album_browser import button, confirm_twice, tap_twice
from tests.companion.web.test_maids import LESSON, TABLE, moves
from tests.web import double_tap

pytestmark = pytest.mark.live

TWO_NOTES = "game: notebook\ndeck: real\ndeal 5H AS\n5H note\ndeal 6H 2S\n6H note\n"


def test_halving_beaming_and_missing_in_the_notebook(web, visit):
    path = web.folder / "game.txt"
    path.write_text(TWO_NOTES)
    page = visit(web.link(), "phone")
    page.goto(f"{web.origin}/notebook/game.txt")

    def turn(deal, control):
        path.write_text(f"{path.read_text()}deal {deal}\n")
        page.locator(f"[data-pick='{deal.split()[0]}']").click()
        assert double_tap(page.locator(f"{control}:visible")) == ["/notebook/game.txt/play"]
        return Record.load(path).moves[-1].text

    assert turn("5S 3S", "[aria-label^='Halve measure 1']") == "5S edit 1"
    path.write_text(
        path.read_text() + "deal 5C 4S\n5C edit 1\ndeal 5D 7S\n5D edit 2\ndeal 6C 8S\n6C edit 2\n"
    )
    assert turn("6D 9S", ".place.beam").startswith("6D beam")
    notes = zip(
        ("AH", "2H", "AD", "2D", "AC", "2C"), ("3H", "4H", "3D", "4D", "3C", "4C"), strict=True
    )
    path.write_text(path.read_text() + "".join(f"deal {a} {b}\n{a} note\n" for a, b in notes))
    assert turn("9H 10H", "#miss-9H") == "9H miss"


def test_a_bar_and_a_filled_rest(web, visit):
    claim = "game: maids\nplayers: Ana, Ben\ndeck: real\nAna 3/4 hA qB\nBen 3/4 qC qD rq\n"
    (web.folder / "class.txt").write_text(claim)
    page = visit(web.link(), "tablet")
    page.goto(web.origin + TABLE)
    for cards, target in ((("bar", "hC", "qD"), "bar #1"), (("qE",), "replace #2.1")):
        for card in cards:
            page.locator(f"[data-card={card}]").click()
        assert double_tap(page.locator(f"[data-lay='{target}']")) == [TABLE + "/play"]
    assert [move.split()[1] for move in moves(web)[2:]] == ["bar", "replace"]


def test_joining_and_inviting_at_a_table(web, visit):
    (web.folder / "class.txt").write_text(LESSON)
    phone = visit(web.link("join", "class.txt"), "small")
    assert double_tap(button(phone, "Ben")) == ["/join/class.txt/claim"]
    expect(phone.locator("#hand")).to_contain_text("Ben, these are your cards")
    page = visit(web.link(), "small")
    page.goto(f"{web.origin}/links/class.txt")
    expect(page.get_by_role("link", name="Invite")).to_be_in_viewport(ratio=1)
    confirm_twice(page, "Free the seat", "withdraw")
    tap_twice(page, "Undo", "reinstate", within="#toasts")
    confirm_twice(page, "This is me", "sit")
    confirm_twice(page, "Make a new code", "withdraw")
    confirm_twice(page, "Make a new link", "withdraw")
    expect(page.locator(".seats .badge")).to_have_text(["you", "seated"])


def test_starting_an_album_and_its_first_turn(web, visit, tmp_path):
    page = visit(web.link(), "phone")
    page.get_by_text("Make an album with your band").click()
    page.locator("#new-album [name=players]").fill("Ana, Ben")
    page.get_by_text("Other ways to name the songs").click()
    page.locator("#new-album [name=titles]").fill("\n".join("abcdefghijkl"))
    tap_twice(page, "Start the album", "new")
    page.wait_for_url("**/links/Our*")
    [folder] = web.folder.glob("Our*")
    (tmp_path / "outside").mkdir()
    demo = write_tone(tmp_path / "outside" / "demo.wav", 440)
    actions.describe_song(folder, "Ana", "1", Facts(), [demo])
    page.goto(page.url.replace("/links/", "/album/"))
    confirm_twice(page, "Allow that folder", "approve")
    assert web.site.keys.is_approved(demo.resolve())


def test_altering_in_ones_own_words_and_starting_a_turn(web, visit):
    folder = create(web.folder / "a", setup(2, 14, dice=DiceSource.TABLE)).folder
    with editing(folder) as game:
        pick(game, 1, 1, 3)
    page = visit(web.link("player", "a", "Ana"), "phone")
    page.get_by_label("The track, in your own words").fill("the claps")
    tap_twice(page, "Alter it", "play")
    assert [card.track for card in open_album(folder).state.cards] == ["the claps"]
    actions.skip(folder, "Ana")
    actions.amend_bonus(folder, "Ana", 1)
    actions.choose(folder, "Ana", "5", Pay.BONUS, "Ben")
    page = visit(web.link("player", "a", "Ben"), "phone")
    tap_twice(page, "Start my turn", "play")
    assert open_album(folder).state.pick.song == 5


def test_downloading_a_song_from_home(web, visit):
    (web.folder / "Rain.txt").write_text("game: notebook\nhook: 3w 4h\nform: verse\n")
    page = visit(web.link(), "phone")
    button(page, "More for Rain").click()
    for name, file in (("MIDI", "Rain.mid"), ("Sound", "Rain.mp3")):
        with page.expect_download() as fetched:
            tap_twice(page, name, "export")
        assert fetched.value.suggested_filename == file
