"""Meter Maids on phones: a whole game, its secrets, one screen passed round, and real cards."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from playwright.sync_api import expect

import companion
from companion.games.maids.bot import best_action
from companion.games.maids.session import MaidsSession, replay_and_deal
from companion.storage.records import Record
from tests.web import Web, caught_up, double_tap, failing_saves, held_saves

LESSON = "game: maids\nplayers: Ana, Ben\nseed: 2\ndeal Ana qA hB\ndeal Ben qC rest\n"
REAL = """game: maids
players: Ana, Ben
deck: real
Ben chord qC qE qG
Ana 4/4 hA hB
Ana bar #2 hC hD
"""
TABLE = "/maids/class.txt"


def moves(web, name="class.txt"):
    return [m.text for m in Record.load(web.folder / name).moves if not m.text.startswith("deal")]


@pytest.fixture
def lesson(web):
    (web.folder / "class.txt").write_text(LESSON)
    return web


def lay(page, move):
    """Make a move as a child would: by tapping cards, and then what they claim."""
    word, *rest = move.split()
    if word == "draw":
        page.locator(f'[data-draw="{0 if rest == ["mystery"] else rest[-1]}"]').tap()
        return
    target = f"{word} {rest.pop(0)}" if word in ("bar", "replace") else word
    for card in ["bar"] * (word == "bar") + rest:
        held = "rest" if card in ("rq", "rh") else card
        page.locator(f'[data-card="{held}"]:enabled').first.tap()
        if card == "rh":
            page.get_by_role("button", name="Make it 2").last.tap()
    page.locator(f'[data-lay="{target}"]').tap()


@pytest.mark.live
def test_a_whole_game_on_two_phones_and_a_projector(web, visit):
    path = web.folder / "class.txt"
    path.write_text("game: maids\nplayers: Ana, Ben, bot, bot\nseed: 4\ncopies: 1\nplays: hidden\n")
    projector, phones = visit(web.link("table", "class.txt"), "projector"), {}
    for name in ("Ana", "Ben"):
        phones[name] = visit(web.link("join", "class.txt"), "phone")
        phones[name].get_by_role("button", name=name).tap()
        expect(phones[name].locator("#hand")).to_contain_text(f"{name}, these are your cards")
    while (session := MaidsSession.open(path)).waiting_for:
        page, state = phones[session.waiting_for[0]], session.game.state
        caught_up(page, session.revision)
        with page.expect_response(lambda answer: answer.url.endswith("/play")) as answered:
            lay(page, str(best_action(state.sight)))
        assert answered.value.ok
    assert any(re.match(r"(Ana|Ben) (\d/4|chord)", move) for move in moves(web))
    expect(projector.locator("#turn")).to_contain_text(companion.show(path)["winners"][0])
    with projector.expect_response(lambda answer: "/piece" in answer.url) as piece:
        projector.get_by_role("button", name="Hear the table as a piece").click()
    assert piece.value.ok


@pytest.mark.live
def test_one_screen_is_passed_round_and_a_dragged_measure_is_counted(lesson, visit):
    page = visit(lesson.link())
    page.goto(lesson.origin + TABLE)
    page.get_by_role("button", name="I am Ana").click()
    page.get_by_role("dialog").get_by_role("button", name="I am Ana").click()
    page.get_by_role("button", name="half B", exact=True).drag_to(page.locator("#tray"))
    expect(page.locator("#beats")).to_have_text("2 beats")
    quarter = page.get_by_role("button", name="quarter A", exact=True)
    quarter.drag_to(page.locator("#tray"), target_position={"x": 8, "y": 20})
    expect(page.locator(".counts i")).to_have_text(["1", "2", "3"])
    page.get_by_role("button", name="Claim 4/4", exact=True).click()
    expect(page.locator("#why")).to_contain_text("That is 3 beats, and 4/4 holds 4.")
    page.get_by_role("button", name="Claim 3/4", exact=True).click()
    expect(page.get_by_role("button", name="I am Ben")).to_be_visible()
    expect(page.locator("#hand")).to_have_count(0)
    assert moves(lesson) == ["Ana 3/4 qA hB"]


@pytest.mark.live
def test_the_score_of_real_cards_is_kept_and_corrected(web, visit):
    page = visit(web.link(), "phone")
    page.get_by_role("button", name="Play Meter Maids").tap()
    page.get_by_label("The players").fill("Ana, Ben")
    page.get_by_label("Cards").select_option("real")
    page.get_by_role("button", name="Start the game").tap()
    page.get_by_label("A claim by").select_option(label="Ben")
    lay(page, "4/4 qA qB rh")
    page.get_by_role("button", name="Correct").tap()
    page.get_by_role("button", name="Change move 1").tap()
    field = page.get_by_label("Who played what")
    expect(field).to_have_value("Ben 4/4 quarter A, quarter B, half rest")
    field.fill("Ana 4/4 quarter A, eighths B D, half rest")
    field.press("Enter")
    expect(page.locator(".toast")).to_contain_text("Check eighths B D")
    page.locator("#corrections [data-close]").tap()
    page.get_by_role("button", name="End the game").tap()
    page.get_by_role("button", name="Finish").tap()
    expect(page.locator("#turn")).to_have_text("Ana won")
    assert moves(web, "Meter Maids.txt") == ["Ana 4/4 qA eBD rh", "end Ana 0, Ben 0"]


@pytest.mark.live
def test_no_double_tap_draws_twice_or_opens_the_next_hand(lesson, visit):
    page = visit(lesson.link("tablet", "class.txt"), "tablet")

    def take_screen():
        assert double_tap(page.get_by_role("button", name="show my cards")) == []
        expect(page.locator("#hand")).to_have_count(0)
        assert double_tap(page.locator("dialog[open] .primary")) == [TABLE + "/take"]
        expect(page.locator("#hand")).to_be_visible()

    take_screen()
    assert double_tap(page.locator("#draw-1")) == [TABLE + "/play"]
    assert double_tap(page.locator("#undo")) == [TABLE + "/undo"]
    for card in ("qA", "hB"):
        double_tap(page.locator(f"[data-card={card}]"))
    double_tap(page.get_by_role("button", name="Take back quarter A"))
    expect(page.locator("#beats")).to_have_text("2 beats")
    assert double_tap(page.locator("#plays button").first) == [TABLE + "/play"]
    take_screen()
    assert double_tap(page.locator("#cover")) == [TABLE + "/cover"]
    expect(page.locator("#shown-before")).to_be_visible()
    take_screen()
    for _ in range(2):
        assert double_tap(page.locator("#draw-0")) == [TABLE + "/play"]
    expect(page.locator("#turn")).to_have_text("Pass the screen to Ana")
    expect(page.locator("#hand, dialog[open]")).to_have_count(0)
    assert moves(lesson) == ["Ana 3/4 qA hB", "Ben draw mystery", "Ben draw mystery"]


@pytest.mark.live
def test_no_double_tap_of_the_host_counts_twice_and_all_go_on_to_the_next_game(web, visit):
    (web.folder / "class.txt").write_text(REAL)
    page = visit(web.link(), "tablet")
    page.goto(web.origin + TABLE)
    for card in ("qC", "hD"):
        double_tap(page.locator(f"[data-card={card}]"))
    assert double_tap(page.locator('[data-lay="3/4"]')) == [TABLE + "/play"]
    page.locator("#show-corrections").click()
    assert double_tap(page.get_by_label("Strike out move 1")) == [TABLE + "/strike"]
    assert len(moves(web)) == 3
    assert double_tap(page.locator(".toast").get_by_text("Undo")) == [TABLE + "/restore"]
    page.get_by_label("Change move 2").click()
    page.get_by_label("Who played what").fill("Ben 4/4 half A, half B")
    assert double_tap(page.get_by_role("button", name="Save")) == [TABLE + "/correct"]
    page.keyboard.press("Escape")
    page.locator("#show-teacher").click()
    page.get_by_label("For a chord").fill("8 9")
    assert double_tap(page.get_by_text("Use these")) == [TABLE + "/settings"]
    page.locator("#show-ending").click()
    page.get_by_label("Cards left with Ben").fill("2")
    assert double_tap(page.get_by_text("Finish")) == [TABLE + "/play"]
    expect(page.locator("#sum-1")).to_have_text(
        "8 for a chord + 8 for 2 measures of 4/4 − 2 for cards left = 14"
    )
    phone = visit(web.link("player", "class.txt", "Ben"), "phone")
    assert double_tap(page.locator("#again")) == [TABLE + "/again"]
    expect(phone.locator("#hand")).to_contain_text("Ben, these are all the cards")
    assert page.url == phone.url.partition("?")[0] == web.origin + "/maids/class%202.txt"


@pytest.mark.live
def test_a_correction_is_never_lost_and_never_looks_saved_unless_it_is(web, visit):
    path = web.folder / "class.txt"
    path.write_text(REAL)
    page = visit(web.link(), "small")
    page.goto(web.origin + TABLE)
    page.locator("#show-corrections").tap()
    page.get_by_label("Change move 1").tap()
    field, listed = page.get_by_label("Who played what"), page.locator("#moves span").first
    field.fill("Ben chord half C, half D, half E")
    field.press("Enter")
    expect(field).to_have_attribute("data-unsaved", "")
    expect(listed).to_have_text("Ben chord quarter C, quarter E, quarter G")
    with failing_saves(page):
        field.fill("Ana chord hC hE hG")
        field.press("Enter")
        expect(page.locator(".toast")).to_contain_text("did not answer")
    with held_saves(page):
        field.press("Enter")
        field.press_sequentially(" h")
        path.write_text(REAL + "Ben 3/4 hA qB\n")
        expect(page.locator("#moves li")).to_have_count(4)
        field.press_sequentially("B")
    expect(listed).to_have_text("Ana chord half C, half E, half G")
    expect(field).to_have_value("Ana chord hC hE hG hB")
    field.press("Enter")
    expect(field).to_be_hidden()
    assert moves(web)[0] == "Ana chord hC hE hG hB"


@pytest.mark.live
def test_the_teachers_typing_outlasts_a_move_and_a_failed_save(lesson, visit):
    path = lesson.folder / "class.txt"
    page = visit(lesson.link())
    page.goto(lesson.origin + TABLE)
    page.locator("#show-teacher").click()
    field = page.get_by_label("For Teamwork")
    field.fill("5")
    with failing_saves(page):
        field.press("Enter")
        expect(field).to_have_attribute("data-unsaved", "")
    with held_saves(page):
        field.press("Enter")
        page.get_by_label("For a chord").fill("8 9")
        session = MaidsSession.open(path)
        session.set_up({"plays": "hidden"}, session.revision)
        session.play("3/4 qA hB", session.revision)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.get_by_label("For a chord")).to_have_value("8 9")
    assert double_tap(page.locator("#open-hands")) == []
    assert double_tap(page.locator("dialog[open] .primary").last) == [TABLE + "/settings"]
    assert double_tap(page.locator("#close-hands")) == [TABLE + "/settings"]
    field.press("Enter")
    expect(field).to_be_hidden()
    record = Record.load(path)
    stored = [record.header(name) for name in ("teamwork-points", "chord-points", "plays")]
    assert stored == ["5", "8 9", "hidden"]


@pytest.mark.parametrize(
    "role", [("player", "Ana"), ("table", None), ("tablet", None), ("join", None), ("owner",)]
)
def test_no_byte_that_a_link_gets_depends_on_anothers_cards(lesson, role):
    """Ben's hand, the Mystery pile and the bottom of the Mess change places, and nothing shows."""
    path = lesson.folder / "class.txt"
    session = MaidsSession.open(path)
    session.play("3/4 qA hB", session.revision)
    session.play("m m", session.revision)
    client = lesson.client(role[0], *(("class.txt", role[1]) if role[1:] else ()))
    gets = ["", "/state", "/hint", "/claim?number=1", "/piece?to=0.1"]
    addresses = [TABLE + get for get in gets] + ["/join/class.txt"]
    addresses += ["/song/class.txt/state"] * (role[0] != "owner")

    def everything():
        refused = client.post(
            TABLE + "/play", json={"move": "Ben 3/4 qC rh", "revision": session.revision}
        )
        with client.stream("GET", TABLE + "/events") as events:
            event = re.sub(rb"(data|id): \d+", b"", next(events.iter_bytes()))
        return [refused.content, event, *(client.get(address).content for address in addresses)]

    before, bens = everything(), session.view("Ben")
    lines = path.read_text().splitlines()
    at = {line.split()[1]: n for n, line in enumerate(lines) if line.startswith("deal")}
    ben, mystery, mess = (lines[at[to]].split() for to in ("Ben", "mystery", "mess"))
    ben[2:4], mystery[2:4], mess[2:4] = mess[2:4], ben[2:4], mystery[2:4]
    for words in (ben, mystery, mess):
        lines[at[words[1]]] = " ".join(words)
    path.write_text("\n".join(lines).replace("seed: 2", "seed: 3"))
    assert MaidsSession.open(path).view("Ben") != bens
    assert everything() == before


def test_a_link_does_only_its_own_part(lesson):
    ana, ben = (lesson.client("player", "class.txt", name) for name in ("Ana", "Ben"))
    table, owner = lesson.client("table", "class.txt"), lesson.client()

    def status(client, action, **fields):
        revision = owner.get(TABLE + "/state").json()["revision"]
        return client.post(f"{TABLE}/{action}", json={"revision": revision, **fields}).status_code

    assert [status(c, "play", move="draw 1") for c in (ben, table, owner)] == [400, 403, 403]
    assert status(ana, "play", move="3/4 qA hB") == 200
    assert [status(ben, "undo"), status(table, "undo")] == [400, 403]
    assert [status(ana, a, hands="open", player="Ben") for a in ("settings", "take")] == [403, 403]
    assert status(owner, "take", player="Ben") == 403  # a phone holds that seat
    assert moves(lesson) == ["Ana 3/4 qA hB"]


@pytest.mark.live
def test_a_small_phone_is_shown_why_a_play_is_refused(lesson, visit):
    page = visit(lesson.link("player", "class.txt", "Ana"), "phone")
    page.set_viewport_size({"width": 360, "height": 560})
    lay(page, "4/4 qA hB")
    expect(page.locator("#why")).to_contain_text("That is 3 beats")
    expect(page.locator("#why")).to_be_in_viewport(ratio=1)


@pytest.mark.live
@pytest.mark.parametrize("moves_left", [6, 0])
def test_six_players_fit_an_old_projector_and_no_phone_scrolls_sideways(web, visit, moves_left):
    text = "game: maids\nplayers: Ana, Benjamin Oyelaran-Smith, Cy, Di, Ed, Flo\nseed: 5\n"
    played = replay_and_deal(
        Record.parse(web.folder / "class.txt", text + "hands: open"), auto=True
    )
    played.record.cut_to(len(played.history) - moves_left).save()
    page = visit(web.link("table", "class.txt"))
    page.set_viewport_size({"width": 1024, "height": 768})
    for seat in range(6):
        expect(page.locator(f"#seat-{seat}")).to_be_in_viewport(ratio=1)
    page = visit(web.link("tablet", "class.txt"), "phone")
    for width, height in ((320, 568), (568, 320)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.live
def test_six_players_and_the_code_fit_the_hosts_screen_with_a_hand_or_without(tmp_path, visit):
    with closing(Web(tmp_path / "music", proxy="https://band.test")) as web:
        text = "game: maids\nplayers: Ana, Benjamin Oyelaran-Smith, Cy, Di, Ed, Flo\nseed: 5\n"
        session = MaidsSession(Record.parse(web.folder / "class.txt", text))
        for _ in range(3):
            session.play("draw 1 2", session.revision)
        page = visit(web.link(), "tablet")
        page.goto(web.origin + TABLE)
        for part in ("#code", "#helpers", ".seats"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="show my cards").click()
        page.locator("dialog[open] .primary").click()
        for part in ("#hand", "#helpers", ".seats"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 1024


def test_the_host_downloads_the_childrens_sheet(lesson):
    session = MaidsSession.open(lesson.folder / "class.txt")
    session.play("3/4 qA hB", session.revision)
    owner = lesson.client()
    sheet = owner.get(TABLE + "/sheet?instrument=recorder")
    assert sheet.headers["content-disposition"].startswith("attachment")
    assert "Count to 3" in sheet.text


def test_six_phones_that_all_tap_at_once_play_each_card_once(web):
    names = ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"]
    (web.folder / "class.txt").write_text(f"game: maids\nplayers: {', '.join(names)}\nseed: 1\n")
    phones = [web.client("player", "class.txt", name) for name in names]
    for _ in range(6):
        move = {
            "move": "draw mystery",
            "revision": phones[0].get(TABLE + "/state").json()["revision"],
        }
        with ThreadPoolExecutor(12) as pool:
            taps = [pool.submit(phone.post, TABLE + "/play", json=move) for phone in phones * 2]
        assert sum(tap.result().status_code == 200 for tap in taps) == 1
    assert moves(web) == [f"{name} draw mystery" for name in names[:3] for _ in range(2)]
