"""Album Brew over HTTP: what each link gets and may do, uploads, and a server that is killed."""

import errno
import html
import io
import os
import re
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from datetime import date
from functools import partial
from itertools import product

import httpx
import pytest

from companion.games.album import actions
from companion.games.album.bot import simulate
from companion.games.album.delivering import MixPlacement, deliver
from companion.games.album.folder.store import create, editing, open_album
from companion.games.album.rules import moves as m
from companion.games.album.rules.songs import Facts
from companion.games.album.rules.state import CardId
from companion.web.keys import Access, Keys
from companion.web.screens.album import screen
from generators.overdub.directive import Do, Effect
from tests.companion.games.album.tables import NAMES, card, pick, picks, play, setup
from tests.companion.games.album.tones import heard, write_tone
from tests.web import Web

DEMO, ANA, CY = TONES = 300, 700, 1700
ROUTES = {
    method: [
        route.path.replace("{item}", "a")
        for route in screen.routes
        if method in route.methods and "{item}" in route.path
    ]
    for method in ("GET", "POST", "PUT")
}


@pytest.fixture
def folder(web, tmp_path):
    """Ana's card on song 1 is blind to Ben, and so is Cy's, which alters it. Ana is in turn."""
    folder = create(web.folder / "a", setup(3)).folder
    facts, demo = Facts(key="C", tempo="120"), write_tone(folder / "demo.wav", DEMO)
    actions.describe_song(folder, "Ana", "1", facts, [demo])
    with editing(folder) as game:
        play(pick(game, 1, 6, 4, 3), m.Choose(Do.OPPOSE, "zq-choice"))
        picks(game, 2, 1, 3, 4, 5, 6, 7, 8, 9)
        pick(play(pick(game, 1, 1, 3), m.Alter("Ana-1.1")), 10)
    actions.amend_card(folder, "Ana", "1.1", actions.CardEdit(note="zq-note"), "zq-why")
    deliver(folder, "Ana", "1.1", [write_tone(tmp_path / "zq.wav", ANA)], "zq-ana")
    beside = MixPlacement(replaces="nothing")
    deliver(folder, "Cy", "2.1", [write_tone(tmp_path / "zq.wav", CY)], "zq-cy", beside)
    return folder


def post(client, action, **fields):
    revision = client.get("/album/a/state").json()["revision"]
    return client.post(f"/album/a/{action}", json={"revision": revision} | fields)


def all_that_it_gets(client, scratch):
    """The bytes of every route, asked about every card, and the tones in any sound among them."""
    sent, tones = b"", set()
    for path, name in product(ROUTES["GET"], ("Ana-1.1", "Ben-1.1", "Cy-2.1")):
        fields = {"song": 1, "card": name, "more": 0, "player": "Ana", "as": "Ana"}
        if path.endswith("events"):
            with client.stream("GET", path) as events:
                sent += next(events.iter_bytes())
            continue
        answer = client.get(path, params=fields)
        if job := re.fullmatch(rb'{"job":"(.+)"}', answer.content):
            while "progress" in (state := client.get(f"/jobs/{job[1].decode()}").json()):
                time.sleep(0.02)
            answer = client.get(f"/jobs/{job[1].decode()}/file") if "result" in state else answer
        sent += answer.content + str(answer.headers).encode()
        files = [answer.content]
        if answer.content.startswith(b"PK"):
            zipped = zipfile.ZipFile(io.BytesIO(answer.content))
            files = [zipped.read(name) for name in zipped.namelist()]
        for content in files * (not path.endswith("sketch")):  # a sketch has notes of its own
            if content.startswith((b"RIFF", b"ID3")):
                scratch.write_bytes(content)
                tones |= set(heard(scratch, TONES))
    return sent, tones


@pytest.mark.parametrize("link", [("player", "a", "Ben"), ("table", "a"), ("owner",)])
def test_no_byte_sent_to_a_link_has_anothers_secret(web, folder, tmp_path, link):
    sent, tones = all_that_it_gets(web.client(*link), tmp_path / "got")
    files = [path.name[-10:].encode() for path in folder.glob("tracks/*")]
    secrets = [b"zq-", b"Oppose / Keyboard", b"Alter /", b"oppose, keyboard", *files]
    assert [secret for secret in secrets if secret in sent] == []
    assert tones == {DEMO}


def test_the_same_search_finds_them_for_a_player_who_may_know(web, folder, tmp_path):
    sent, tones = all_that_it_gets(web.client("player", "a", "Cy"), tmp_path / "got")
    assert set(re.findall(rb"zq-\w+", sent)) == {b"zq-note", b"zq-why", b"zq-ana", b"zq-cy"}
    assert b"Oppose / Keyboard" in sent and tones == set(TONES)


def test_no_link_can_play_anothers_part(web, folder):
    fields = {"move": "song 11", "card": "Ana-1.2", "player": "Ana", "note": "x", "keep": 1}
    ben, table = web.client("player", "a", "Ben"), web.client("table", "a")
    before = sorted(folder.rglob("*")), (folder / "album.txt").read_text()
    for path in ROUTES["POST"]:
        assert post(table, path.rpartition("/")[2], **fields).status_code == 403, path
    for action in ("skip", "simulate", "take-back", "resolve", "relink"):
        assert post(ben, action, **fields).status_code == 403
    for action, more in [
        *((name, {}) for name in ("play", "undo", "drop", "deliver")),
        ("play", {"move": "skip Ana"}),
        ("amend", {"card": "Ana-1.1", "strike": "yes"}),
        ("song", {"song": 1, "melody": "../other.txt"}),
    ]:
        assert post(ben, action, **fields | more).status_code == 400, action
    assert (sorted(folder.rglob("*")), (folder / "album.txt").read_text()) == before


def test_a_ballot_changes_nothing_that_another_link_gets(web, folder):
    simulate(folder, "vote")
    ana, ben = (web.client("player", "a", name) for name in ("Ana", "Ben"))
    seen = []
    for ballot in ({"song-1": "2", "song-5": "1"}, {}):
        assert post(ana, "vote", **ballot).status_code == 200
        seen.append(ben.get("/album/a").content)
    assert seen[0] == seen[1]
    assert "bonus point" in post(ben, "vote", **{"song-1": "60"}).json()["error"]


def test_every_other_action_is_on_disk_and_is_done_once(web, folder):
    ben, owner = web.client("player", "a", "Ben"), web.client()
    owner.post("/links/a/sit", json={"player": "Cy"})
    for client, action, fields in [
        (ben, "choose", {"song": 12, "target": "Cy", "pay": "bonus"}),
        (ben, "withdraw", {}),
        (ben, "away", {"first": str(date.today()), "last": str(date.today())}),
        (ben, "back", {}),
        (ben, "instruments", {"names": "banjo"}),
        (ben, "drop", {"card": "Ben-1.2"}),
        (ben, "amend", {"card": "Ben-2.1", "song": "13", "effect": "lagged"}),
        (ben, "bonus", {"player": "Ana", "points": "2"}),
        (ben, "round-days", {"days": "7"}),
        (ben, "song", {"song": 2, "title": "Salt", "key": "Dm", "tempo": ""}),
        (ben, "add-song", {"title": "Late"}),
        (ben, "remove-song", {"song": 22}),
        (owner, "skip", {"player": "Ana"}),
    ]:
        fields["revision"] = client.get("/album/a/state").json()["revision"]
        twice = [client.post(f"/album/a/{action}", json=fields).status_code for _ in range(2)]
        assert twice == [200, 409], action
    album = open_album(folder)
    assert (album.state.player, album.state.bonus["Ana"], album.choices) == ("Ben", 7, {})
    assert [song.title for song in album.songs[1::20]] == ["Salt", "Late"]


def test_a_delivery_whose_upload_breaks_off_leaves_nothing(web, folder):
    ben, before = web.client("player", "a", "Ben"), sorted(folder.rglob("*"))

    def breaking():
        yield b"RIFF" * 1000
        raise ConnectionResetError

    first = ben.put("/album/a/upload?name=one.wav", content=b"sound").json()["upload"]
    with suppress(ConnectionResetError, httpx.HTTPError):
        ben.put("/album/a/upload?name=two.wav", content=breaking())
    assert post(web.client("player", "a", "Ana"), "deliver", card="1.2", uploads=first).is_error
    lost = post(ben, "deliver", card="Ben-1.1", uploads=f"{first} never-came")
    assert "Send it again" in lost.json()["error"]
    assert sorted(folder.rglob("*")) == before


def test_a_demo_outside_the_folder_is_not_opened_until_it_is_approved(web, folder, tmp_path):
    (tmp_path / "private").mkdir()
    demo = write_tone(tmp_path / "private" / "memo.wav", DEMO)
    actions.describe_song(folder, "Ben", "3", Facts(), [demo])
    ben, owner = web.client("player", "a", "Ben"), web.client()
    assert ben.get("/album/a/mix?song=3").status_code == 400
    assert str(demo.parent) in owner.get("/album/a").text
    assert str(demo.parent) not in ben.get("/album/a").text
    owner.post("/approve", json={"path": str(demo.parent)})
    assert ben.get("/album/a/mix?song=3").headers["content-type"] == "audio/mpeg"


def test_an_album_starts_from_uploads_a_folder_or_titles_or_not_at_all(web):
    owner, names = web.client(), [f"Demo {n}.m4a" for n in range(12)]
    (web.folder / "demos").mkdir()
    for name in names:
        (web.folder / "demos" / name).touch()

    def new(count=0, **fields):
        sent = [owner.put("/album/upload", params={"name": n}, content=b"x") for n in names[:count]]
        uploads = " ".join(each.json()["upload"] for each in sent)
        return owner.post("/album/new", json={"players": "Ana, Ben", "uploads": uploads} | fields)

    assert "12 to 36" in new(3, title="Few").json()["error"]
    assert new(title="Out", source="..").status_code == 403
    new(12, title="A"), new(title="B", source="demos"), new(title="C", titles="\n".join(names))
    files = [open_album(web.folder / name).song(1).files for name in "ABC"]
    assert files == [("demos/Demo 0.m4a",), ("../demos/Demo 0.m4a",), ()]
    assert sorted(path.name for path in web.folder.iterdir()) == ["A", "B", "C", "demos"]


def test_eight_players_at_once_lose_and_double_nothing_when_the_server_is_killed(tmp_path):
    """Each gives themselves three points and delivers twice. With no answer, they send it again."""
    root, done = (tmp_path / "music").resolve(), []
    folder = create(root / "a", setup(8)).folder
    with editing(folder) as game:
        picks(game, *range(1, 17))
    keys = {name: Keys(root).issue(Access.PLAYER, "a", name).key for name in NAMES}
    command = [sys.executable, "-m", "companion", "web", root, "--no-open", "--listen"]
    stack = ExitStack()

    def start(port):
        server = subprocess.Popen(
            [*command, f"127.0.0.1:{port}"], stdout=subprocess.PIPE, text=True
        )
        stack.enter_context(server)
        stack.callback(server.kill)
        ports = (re.search(r"127.0.0.1:(\d+)", line) for line in server.stdout)
        return server, next(filter(None, ports))[1]

    def until_answered(send):
        for _ in range(1200):
            with suppress(httpx.TransportError):
                return send()
            time.sleep(0.1)
        raise TimeoutError

    def player(name):
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as page:
            until_answered(lambda: page.get("/", params={"key": keys[name]}))
            acts = [("bonus", {"player": name, "points": 1})] * 3
            acts += [("deliver", {"card": own, "note": name}) for own in ("1.1", "1.2")]
            for action, fields in acts:
                state = until_answered(lambda: page.get("/album/a/state")).json()
                same = partial(
                    page.post, f"/album/a/{action}", json=fields | {"revision": state["revision"]}
                )
                assert until_answered(same).status_code in (200, 409)
                done.append(name)

    with stack, ThreadPoolExecutor(8) as pool:
        server, port = start(0)
        players = [pool.submit(player, name) for name in NAMES]
        while len(done) < 16 and not any(each.done() for each in players):
            time.sleep(0.005)
        server.kill()
        server.wait()
        assert len(done) < 40
        start(port)
        for each in players:
            each.result()
    album = open_album(folder)
    assert dict(album.state.bonus) == dict.fromkeys(NAMES, 8)
    assert [len(album.ledger.deliveries(each)) for each in album.state.cards] == [1] * 16


def test_the_owner_relinks_a_demo_and_the_band_downloads_the_album(web, folder, tmp_path):
    owner, demo = web.client(), write_tone(tmp_path / "new.wav", CY).read_bytes()
    owner.post("/links/a/sit", json={"player": "Cy"})
    sent = owner.put("/album/a/upload?name=../new.wav", content=demo).json()["upload"]
    assert post(owner, "relink", song=2, uploads=sent).status_code == 200
    assert open_album(folder).song(2).files == ("demos/new.wav",)
    assert post(owner, "simulate").status_code == 200
    was = ",".join(map(str, open_album(folder).tracklist))
    assert [post(owner, "tracklist", was=was, order="2").status_code for _ in "12"] == [200, 409]
    zipped = zipfile.ZipFile(io.BytesIO(owner.get(finished(owner, "finished")["download"]).content))
    assert zipped.namelist() == ["01 Song 2.mp3"]


def test_seeded_dice_roll_by_themselves_and_the_owner_settles_a_conflict(web, folder):
    record, ana, owner = folder / "album.txt", web.client("player", "a", "Ana"), web.client()
    before = record.read_text()
    assert 'data-step="place"' in post(ana, "play", move="song 11").json()["state"]["html"]
    (folder / "album (conflicted copy).txt").write_text(f"{before}{date.today()} Ana song 12\n")
    assert "disagree" in ana.get("/album/a/state").json()["notices"][0]
    assert "Go on from this one" in owner.get("/album/a").text
    assert post(owner, "resolve", keep=2).json()["state"]["notices"] == []
    assert open_album(folder).state.pick.song == 12


def finished(client, action, **fields):
    job = client.get(f"/album/a/{action}", params=fields).json()["job"]
    while "progress" in (answer := client.get(f"/jobs/{job}").json()):
        time.sleep(0.02)
    return answer["result"]


def test_a_mix_its_stems_and_the_zip_tell_what_they_lack(web, folder):
    ana = web.client("player", "a", "Ana")
    (folder / "demo.wav").unlink()
    mix = ana.get("/album/a/mix?song=1")
    told = [ana.get(mix.headers["Notices"]).json()["result"], finished(ana, "stems", song=1)]
    assert all("The demo is left out" in answer["notices"][0] for answer in told)
    sought = ana.get(mix.url, headers={"Range": "bytes=9-", "If-Range": mix.headers["ETag"]})
    assert sought.status_code == 206
    simulate(folder)
    actions.set_tracklist(folder, "Ana", "1,2")
    first, second = finished(ana, "finished")["notices"]
    assert "Song 1: The demo is left out" in first and "Song 2 has no demo" in second


def test_a_full_mix_can_be_switched_back_and_a_new_take_keeps_its_place(web, folder, tmp_path):
    cy, take = web.client("player", "a", "Cy"), write_tone(tmp_path / "t.wav", CY).read_bytes()

    def delivered(content=None, **fields):
        if content:
            sent = cy.put("/album/a/upload?name=t.wav", content=content)
            fields["uploads"] = sent.json()["upload"]
        answer = post(cy, "deliver", card="Cy-2.1", **fields).json()
        album = open_album(folder)
        last = album.ledger.take(card(album, "Cy-2.1")).delivery
        return answer.get("error") or (last.start, last.holds, last.replaces)

    held = (CardId.parse("Ana-1.1"),)
    assert delivered(start="0:42.5", kind="mix") == (42.5, held, "")
    assert delivered(take) == (42.5, held, "")
    assert delivered(**{"holds-Ana-1.1": ""}) == (42.5, (), "")
    assert delivered(kind="stem", start="") == (0, None, "")
    assert delivered(take[:60_000]).startswith("t.wav is cut off")


def test_a_correction_changes_only_the_fields_that_are_sent(web, folder):
    ana = web.client("player", "a", "Ana")
    for fields in ({"second-effect": "overdriven"}, {"effect": "clean"}, {"note": ""}):
        assert post(ana, "amend", card="Ana-1.1", **fields).status_code == 200
    amended = card(open_album(folder), "Ana-1.1")
    assert (amended.directive.effects, amended.note) == ((Effect.CLEAN, Effect.OVERDRIVEN), "")


def test_a_seat_opens_in_anothers_browser_only_after_a_yes_and_the_band_is_told(web, folder):
    owner, ben, cy = web.client(), *(web.client("player", "a", name) for name in ("Ben", "Cy"))
    anas = web.link("player", "a", "Ana")
    for client in (owner, ben):
        assert "Are you" in client.get(anas).text
        assert "zq-ana" not in client.get("/album/a/state").text
    assert open_album(folder).ledger.looks == []
    assert owner.post(anas, headers={"Origin": "http://localhost:1"}).status_code == 403
    for client in (owner, ben):
        assert client.post(anas).is_redirect
        assert "zq-ana" in client.get("/album/a/state").text
    owner.post("/links/a/sit", json={"player": "Ben"})
    post(owner, "simulate", until="4")
    post(owner, "take-back")
    owner.post("/duplicate", json={"item": "a"})
    board = html.unescape(cy.get("/album/a/state").json()["html"])
    for mark in ("took Ana's seat", "took Ben's seat", "Ana's link was", "with bots", "a copy"):
        assert mark in board


def test_the_hosts_browser_is_asked_at_the_networks_address_too(tmp_path):
    with closing(Web(tmp_path / "music", share=True)) as web:
        if not web.site.addresses.guests:
            pytest.skip("This computer is on no network.")
        create(web.folder / "a", setup())
        link, page = web.link("player", "a", "Ana"), {"Accept": "text/html"}
        asked, let_in = (
            client.get(link, headers=page, follow_redirects=True)
            for client in (web.client(), web.client(None))
        )
    assert "Are you" in asked.text
    assert (let_in.url.host, let_in.url.path) == (httpx.URL(link).host, "/album/a")


def test_troubles_with_the_sync_are_told_without_files_and_the_owner_has_a_way_out(web, folder):
    owner, ben, record = web.client(), web.client("player", "a", "Ben"), folder / "album.txt"
    whole = record.read_text()
    (folder / "entries" / "0099-drop-0a1b2c.json").write_text("{")
    record.write_text(whole[: whole.rindex("\n", 0, -1) + 1] + "nonsense: 1\n")
    told = ben.get("/album/a/state").json()["notices"]
    assert len(told) == 3
    for damage in (record.read_text, lambda: record.write_text(whole + "2026-01-01 An")):
        damage()
        told.append(ben.get("/album/a/state").json().get("error", ""))
        assert "spare copy" in owner.get("/album/a").text
    assert not re.search(r"/|\.txt|\.json|companion|--", " ".join(told))
    assert post(owner, "resolve", keep=2).status_code == 200
    assert record.read_text() == whole


def test_a_new_album_on_a_full_disk_leaves_nothing_and_says_why(web, monkeypatch):
    owner, room, fsync = web.client(), iter(range(5)), os.fsync
    sent = [owner.put(f"/album/upload?name={n}.wav", content=b"x").json() for n in range(12)]

    def filling(file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(file)

    monkeypatch.setattr(os, "fsync", filling)
    uploads = " ".join(each["upload"] for each in sent)
    error = owner.post("/album/new", json={"players": "Ana, Ben", "uploads": uploads}).json()
    assert error["error"].startswith("That could not be saved: the disk is full")
    assert list(web.folder.iterdir()) == []


def undo(client, answer):
    """Press the Undo that an answer offers."""
    [offer] = answer.json()["news"]
    return post(client, offer["act"], **(offer["fields"] or {}))


def test_a_drop_and_a_strike_are_undone_unless_they_lifted_a_blind(web, folder):
    ana, before = web.client("player", "a", "Ana"), open_album(folder).state
    assert undo(ana, post(ana, "drop", card="Ana-1.2")).is_success
    assert undo(ana, post(ana, "amend", card="Ana-1.2", strike="yes")).is_success
    album = open_album(folder)
    assert album.state == before and album.ledger.is_open(card(album, "Ana-1.2"))
    assert post(ana, "put-back").status_code == 400

    ben = web.client("player", "a", "Ben")
    assert "Undo" not in post(ben, "drop", card="Ben-1.1").text
    assert "the drop stands" in post(ben, "resume", card="Ben-1.1").text
    assert "Undo" not in post(ben, "amend", card="Ben-1.1", strike="yes").text
    assert post(ben, "put-back").status_code == 400


def test_a_strike_stands_once_the_album_has_moved_on(web, folder):
    ana = web.client("player", "a", "Ana")
    struck = post(ana, "amend", card="Ana-1.2", strike="yes")
    assert post(web.client("player", "a", "Ben"), "put-back").status_code == 400
    actions.amend_bonus(folder, "Ben", 1)
    assert "moved on" in undo(ana, struck).text
    assert open_album(folder).state.card(CardId.parse("Ana-1.2")) is None


def test_a_new_demo_is_undone(web, folder, tmp_path):
    host = web.client()
    host.post("/links/a/sit", json={"player": "Ana"})
    sound = write_tone(tmp_path / "new.wav", 500).read_bytes()
    upload = host.put("/album/a/upload?name=new.wav", content=sound).json()["upload"]
    relinked = post(host, "relink", song="1", uploads=upload)
    assert open_album(folder).song(1).files == ("demos/new.wav",)
    assert undo(host, relinked).is_success
    assert open_album(folder).song(1).files == ("demo.wav",)


def test_a_seek_in_a_mix_gets_only_its_range_until_the_mix_changes(web, folder):
    ana, mix = web.client("player", "a", "Ana"), "/album/a/mix?song=1"
    whole = ana.get(mix)
    seek = {"Range": "bytes=100-199", "If-Range": whole.headers["etag"]}
    part = ana.get(mix, headers=seek)
    assert (part.status_code, part.content) == (206, whole.content[100:200])
    post(ana, "level", card="Ana-1.1", level="-6")
    assert ana.get(mix, headers=seek).status_code == 200
