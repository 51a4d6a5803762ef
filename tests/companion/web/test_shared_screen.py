"""Meter Maids on a screen that is passed round, and the next game at the same table."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from companion.games.maids.session import MaidsSession, replay_and_deal
from companion.storage.records import Record
from tests.companion.web.test_maids import TABLE, moves

LESSON = """game: maids
players: Ana, Ben, Cy
seed: 2
deal Ana qA hB
deal Ben qC rest
deal Cy hF hF
"""


@pytest.fixture(autouse=True)
def lesson(web):
    (web.folder / "class.txt").write_text(LESSON)


@pytest.fixture(params=["owner", "tablet"])
def shared(web, request):
    return web.client(request.param, None if request.param == "owner" else "class.txt")


def do(client, action, table=TABLE, **fields):
    revision = client.get(f"{table}/state").json()["revision"]
    return client.post(f"{table}/{action}", json={"revision": revision, **fields})


def html(client, table=TABLE):
    return client.get(f"{table}/state").json()["html"]


def hand(client):
    return re.findall(r'data-card="(\w+)"', html(client))


def marked(client):
    seats = re.findall(r'(?s)id="seat-\d".*?<bdi>(\w+)(.*?)</section>', html(client))
    return [name for name, seat in seats if "shown on a shared screen" in seat]


def test_a_hand_is_shown_only_once_its_player_has_asked_and_only_there(web, shared):
    assert hand(shared) == []
    assert do(shared, "play", move="3/4 qA hB").status_code == 403
    assert shared.get(TABLE + "/hint").status_code == 403
    assert do(shared, "take", player="Ben").status_code == 403
    do(shared, "take", player="Ana")
    assert hand(shared) == ["qA", "hB"]
    other = web.client("tablet", "class.txt")
    assert (hand(other), marked(other)) == ([], ["Ana"])
    assert "data-card" not in shared.get(TABLE + "/state?as=table").text
    do(shared, "cover")
    assert (hand(shared), marked(shared)) == ([], ["Ana"])


def test_no_undo_and_no_move_made_again_uncovers_a_hand(shared):
    for _ in range(2):
        do(shared, "take", player="Ana")
        assert "data-card" not in do(shared, "play", move="3/4 qA hB").text
        do(shared, "take", player="Ben")
        assert hand(shared) == ["qC", "rest"]
        undone = do(shared, "undo")
        assert undone.is_success
        assert "data-card" not in undone.text


def test_a_mystery_card_that_was_seen_stays_drawn(web, shared):
    do(shared, "take", player="Ana")
    do(shared, "play", move="draw mystery")
    do(shared, "play", move="draw 1")
    assert do(shared, "undo").is_success
    assert "has been seen" in do(shared, "undo").json()["error"]
    assert "has been seen" in do(web.client("player", "class.txt", "Ana"), "undo").json()["error"]
    assert moves(web) == ["Ana draw mystery"]


def test_the_hosts_own_hand_waits_too_while_the_screen_is_with_another(web):
    host = web.client()
    host.get(web.link("player", "class.txt", "Ana"))
    web.link("player", "class.txt", "Cy")
    do(host, "take", player="Ana")
    do(host, "play", move="draw 1 2")
    do(host, "take", player="Ben")
    do(host, "play", move="draw 1 2")
    assert hand(host) == []
    do(web.client("player", "class.txt", "Cy"), "play", move="draw 1 2")
    assert hand(host) == []


def test_a_seat_with_a_phone_is_not_the_tablets(web):
    tablet = web.client("tablet", "class.txt")
    do(tablet, "take", player="Ana")
    ana = web.client("player", "class.txt", "Ana")
    assert (hand(tablet), marked(ana)) == ([], ["Ana"])
    assert do(tablet, "take", player="Ana").status_code == 403
    do(ana, "play", move="3/4 qA hB")
    assert do(tablet, "undo").status_code == 400
    assert do(tablet, "settings", hands="open").status_code == 403
    assert do(web.client("table", "class.txt"), "take", player="Ben").status_code == 403


def test_a_withdrawn_tablet_sees_nothing(web):
    invitations = html(web.client(), "/links/class.txt")
    tablet = web.client(None)
    tablet.get(re.search(r'(?s)A tablet to pass round.*?data-copy="(.*?)"', invitations)[1])
    assert do(tablet, "take", player="Ana").is_success
    web.client().post("/links/class.txt/withdraw", json={"role": "tablet"})
    assert tablet.get(TABLE + "/state").status_code in (401, 403)


def test_the_host_who_scans_the_code_is_asked_and_leaves_a_mark(web):
    host = web.client()
    assert "Are you Ben?" in html(host, "/join/class.txt")
    assert "Are you Ben?" not in html(web.client("join", "class.txt"), "/join/class.txt")
    host.post("/join/class.txt/claim", json={"player": "Ben"})
    web.client("join", "class.txt").post("/join/class.txt/claim", json={"player": "Cy"})
    assert marked(web.client("table", "class.txt")) == ["Ben"]


@pytest.mark.parametrize("action", ["/download", "/duplicate"])
def test_a_copy_of_the_game_leaves_a_mark_until_the_end(web, action):
    tablet, mark = web.client("tablet", "class.txt"), "The host has a copy"
    assert mark not in html(tablet)
    assert web.client().post(action, json={"item": "class.txt"}).is_success
    do(tablet, "take", player="Ana")
    do(tablet, "play", move="3/4 qA hB")
    assert mark in html(tablet)
    finish(web.folder / "class.txt")
    assert mark not in html(tablet, do(tablet, "again").json()["go"])


@pytest.mark.parametrize("link", [{"role": "tablet"}, {"role": "player", "player": "Ben"}])
def test_a_withdrawal_is_undone(web, link):
    host, guest = web.client(), web.client(item="class.txt", **link)
    [undo] = host.post("/links/class.txt/withdraw", json=link).json()["news"]
    assert guest.get(TABLE + "/state").status_code == 401
    assert host.post(f"/links/class.txt/{undo['act']}", json=undo["fields"]).is_success
    assert guest.get(TABLE + "/state").is_success


def test_an_undo_does_not_take_a_seat_from_its_new_phone(web):
    host, old = web.client(), web.client("player", "class.txt", "Ben")
    seat = {"role": "player", "player": "Ben"}
    host.post("/links/class.txt/withdraw", json=seat)
    new = web.client("player", "class.txt", "Ben")
    assert host.post("/links/class.txt/reinstate", json=seat).status_code == 400
    assert (old.get(TABLE + "/state").status_code, hand(new)) == (401, ["qC", "rest"])


def test_a_title_is_kept_as_typed_and_invites_by_it(web):
    host = web.client()
    table = host.post("/maids/new", json={"players": "Ana, Ben", "title": "4b: Mon/Tue"})
    assert "4b: Mon/Tue" in html(host, table.json()["go"].replace("/maids/", "/links/"))


def test_hands_that_the_teacher_laid_open_keep_a_mark(web):
    host = web.client()
    do(host, "settings", hands="open")
    assert hand(host) == ["qA", "hB"]
    do(host, "settings", hands="secret")
    assert (hand(host), marked(host)) == ([], ["Ana", "Ben", "Cy"])


def test_with_real_cards_the_tablet_claims_for_those_without_a_phone(web):
    (web.folder / "class.txt").write_text("game: maids\nplayers: Ana, Ben\ndeck: real\n")
    web.link("player", "class.txt", "Ana")
    tablet = web.client("tablet", "class.txt")
    for player, move in (("Ana", "Ana"), ("Ben", "Ana"), ("Ben", "Ben")):
        do(tablet, "play", player=player, move=f"{move} 3/4 qA hB")
    assert moves(web) == ["Ben 3/4 qA hB"]


def finish(path, headers=""):
    replay_and_deal(Record.parse(path, headers + path.read_text()), auto=True).record.save()


def test_play_again_keeps_the_settings_and_the_seats_and_deals_anew(web, shared):
    path = web.folder / "class.txt"
    assert do(shared, "again").status_code == 400
    finish(path, "copies: 1\nchord-points: 8 9\ntitle: Monday\nstyle: blues\n")
    first, ben = MaidsSession.open(path).game, web.client("player", "class.txt", "Ben")
    assert do(ben, "again").status_code == 403
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda _: do(shared, "again").json()["go"], range(3)))
    assert answers == [do(ben, "again").json()["go"]] * 3 == ["/maids/class%202.txt"] * 3
    second = MaidsSession.open(web.folder / "class 2.txt").game
    assert second.state.settings == first.state.settings
    assert set(second.record.headers) == {"game", "format", "seed"} | {
        *("players", "copies", "chord-points")
    }
    assert second.record.moves[:4] != first.record.moves[:4]
    assert Record.load(path) == first.record
    assert "<bdi>Ben</bdi>, these are your cards" in html(ben, answers[0])
    assert "Pass the screen to <bdi>Ana" in html(shared, answers[0])
    finish(second.record.path)
    assert do(shared, "again", answers[0]).json()["go"] == "/maids/class%203.txt"


def test_an_old_link_does_not_lead_to_a_seat_that_was_given_away_since(web):
    finish(web.folder / "class.txt")
    ben, host = web.client("player", "class.txt", "Ben"), web.client()
    do(host, "again")
    host.post("/links/class 2.txt/withdraw", json={"role": "player", "player": "Ben"})
    web.link("player", "class 2.txt", "Ben")
    assert do(ben, "again").status_code == 403


def test_a_child_who_scans_the_old_code_chooses_a_seat_in_the_next_game(web):
    finish(web.folder / "class.txt")
    late = web.client("join", "class.txt")
    do(web.client(), "again")
    late.post("/join/class.txt/claim", json={"player": "Cy"})
    assert "Who are you?" in html(late, do(late, "again").json()["go"])


def test_stored_links_of_format_2_still_open(web):
    stored = Path(__file__).parents[2] / "formats" / "web-links-2.json"
    web.site.keys.path.write_bytes(stored.read_bytes())
    tablet = web.client(None)
    tablet.get("/?key=a-tablets-key")
    assert marked(tablet) == ["Ana"]
    finish(web.folder / "class.txt")
    (web.folder / "class 2.txt").write_text(LESSON)
    assert "I am <bdi>Ana" in html(tablet, do(tablet, "again").json()["go"])
