"""Who may come in: each guard, refusing."""

import json
import re
import time
from pathlib import Path

import httpx
import pytest

from companion.web import addresses, transfers
from companion.web.app import SCREENS
from companion.web.call import Call
from companion.web.routing import Screen
from tests.web import Web

SONG = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
CLASS = "game: maids\nplayers: Ana, Ben, bot\nseed: 2\n"
PROXY = "https://band.example.org"
ROUTES = [
    (method, route.path)
    for screen in SCREENS
    for route in screen.routes
    for method in sorted(route.methods - {"HEAD"})
]


@pytest.fixture(autouse=True)
def games(tmp_path):
    (tmp_path / "music").mkdir()
    for name, text in {"song.txt": SONG, "class.txt": CLASS, "other.txt": CLASS}.items():
        (tmp_path / "music" / name).write_text(text)


@pytest.fixture
def serve(tmp_path):
    started = []
    yield lambda **how: started.append(Web(tmp_path / "music", **how)) or started[-1]
    for each in started:
        each.close()


def filled(path, item):
    return re.sub(r"\{\w+(:\w+)?\}", "x", path.replace("{item}", item))


def test_without_a_key_every_route_is_refused(web):
    stranger = web.client(None)
    others = [("GET", "/static/js/page.js"), ("GET", "/no/such/page"), ("GET", "/?key=wrong")]
    for method, path in [*ROUTES, *others]:
        assert stranger.request(method, filled(path, "song.txt")).status_code == 401, path


@pytest.mark.parametrize("role", [("player", "Ana"), ("table", None), ("join", None)])
def test_a_guests_link_opens_nothing_outside_its_game(web, role):
    guest = web.client(role[0], "class.txt", role[1])
    for method, path in ROUTES:
        for item in ("other.txt", "song.txt", "missing.txt"):
            status = guest.request(method, filled(path, item)).status_code
            assert status == (404 if path.startswith(("/jobs/", "/plays/")) else 403), path


def test_a_guests_home_is_their_game(web):
    answer = web.client("table", "class.txt").get("/", headers={"Accept": "text/html"})
    assert answer.headers["location"] == "/open/class.txt?as=table"


def test_only_the_owner_hands_out_links(web):
    player = web.client("player", "class.txt", "Ana")
    assert player.get("/links/class.txt").status_code == 403
    for action in ("issue", "sit", "withdraw"):
        answer = player.post(f"/links/class.txt/{action}", json={"player": "Ben", "role": "player"})
        assert (answer.status_code, answer.json()) == (403, {"error": "Only the host can do that."})


def test_a_key_becomes_a_cookie_and_leaves_the_address(web):
    answer = web.client(None).get(web.link())
    assert (answer.status_code, answer.headers["location"]) == (303, "/")
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))


def test_a_foreign_host_is_refused(web):
    assert web.client().get("/", headers={"Host": "rebound.example"}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_change_from_a_foreign_page_is_refused(web, headers):
    owner = web.client()
    assert owner.post("/notebook/new", headers=headers).status_code == 403
    assert not (web.folder / "New Song.txt").exists()
    assert owner.post("/notebook/new", headers={"Origin": web.origin}).status_code == 200


def test_pages_carry_a_policy(web):
    for answer in (web.client().get("/"), web.client(None).get("/")):
        assert answer.headers["content-security-policy"].startswith("default-src 'self';")
        assert answer.headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded", "Via", "X-Real-IP"])
def test_the_owners_key_does_not_work_through_a_proxy(web, header):
    assert web.client(None).get(web.link(), headers={header: "x"}).status_code == 403
    assert web.client().get("/", headers={header: "x"}).status_code == 401


def test_a_silent_proxy_on_this_computer_carries_players_but_not_the_owner(serve):
    web = serve(proxy=PROXY)
    proxied = web.client(None, origin=f"http://{web.site.addresses.guests[0]}")
    owners = {"key": web.site.keys.owner.key}
    for host in ("band.example.org", web.site.addresses.owner):
        assert proxied.get("/", params=owners, headers={"Host": host}).status_code == 403
    link = web.link("player", "class.txt", "Ana")
    assert link.startswith(f"{PROXY}/?key=")
    answer = proxied.get(link.removeprefix(PROXY), headers={"Host": "band.example.org"})
    assert "Secure" in answer.headers["set-cookie"]


def test_the_owners_key_does_not_work_over_the_network(serve, monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["127.0.0.2"])
    web = serve(share=True)
    assert web.link("join", "class.txt").startswith("http://127.0.0.2:")
    phone = web.client("join", "class.txt", origin=web.site.addresses.guest_origin)
    assert phone.get("/join/class.txt").status_code == 200
    assert phone.get("/", params={"key": web.site.keys.owner.key}).status_code == 403


def test_a_phone_claims_one_free_seat_until_the_owner_frees_it(web):
    first, second = web.client("join", "class.txt"), web.client("join", "class.txt")

    def claim(phone, player):
        return phone.post("/join/class.txt/claim", json={"player": player}).status_code

    assert claim(web.client("table", "class.txt"), "Ana") == 403
    assert [claim(first, "Ana"), claim(first, "Ben")] == [200, 403]
    assert [claim(second, "Ana"), claim(second, "bot")] == [400, 400]
    web.client().post("/links/class.txt/withdraw", json={"role": "player", "player": "Ana"})
    assert claim(second, "Ana") == 200
    assert "You are" in second.get("/join/class.txt").text
    assert "You are" not in first.get("/join/class.txt").text
    assert "You are" not in second.get("/join/class.txt?as=table").text


def test_links_outlive_a_restart_outside_the_folder_until_withdrawn(serve):
    before = serve()
    key = before.link("player", "class.txt", "Ana").partition("=")[2]
    before.close()
    web = serve()
    assert not any(key in path.read_text() for path in web.folder.iterdir())
    player = web.client(None)
    assert player.get("/", params={"key": key}).status_code == 303
    with player.stream("GET", "/join/class.txt/events") as events:
        lines = events.iter_lines()
        assert next(lines).startswith("id: ")
        web.client().post("/links/class.txt/withdraw", json={"role": "player", "player": "Ana"})
        list(lines)  # it ends
    assert player.get("/join/class.txt").status_code == 401


@pytest.mark.parametrize(
    "name", ["..%2Foutside.txt", "%2E%2E", "..%5Coutside.txt", "link.txt", "a%00b", ".hidden.txt"]
)
def test_no_name_or_link_leads_outside_the_folder(web, tmp_path, name):
    (tmp_path / "outside.txt").write_text(SONG)
    (web.folder / ".hidden.txt").write_text(SONG)
    (web.folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    owner = web.client()
    assert owner.get(f"/notebook/{name}/state").status_code == 404
    assert "link.txt" not in owner.get("/").text


def test_a_style_outside_the_folder_waits_for_the_owners_approval(web, tmp_path):
    style = tmp_path / "mine.toml"
    style.write_text('based-on = "pop"\n')
    (web.folder / "song.txt").write_text(SONG + "style: ../mine.toml\n")
    owner = web.client()
    refused = owner.get("/hear/song.txt?to=0.1")
    assert (refused.status_code, refused.json()["approve"]) == (403, str(style))
    owner.post("/approve", json={"path": str(style)})
    assert owner.get("/hear/song.txt?to=0.1").status_code == 200
    assert json.loads(web.site.keys.path.read_text())["approved"] == [str(style)]


def test_an_album_with_a_link_that_leads_outside_is_not_opened(web, run, tmp_path):
    (tmp_path / "songs.txt").write_text("".join(f"Song {n}\n" for n in range(20)))
    run("album", "new", web.folder / "band", "--players", "Ana,Ben,Cy", "--songs", "songs.txt")
    owner = web.client()
    assert owner.get("/links/band").status_code == 200
    (web.folder / "band" / "tracks").symlink_to(tmp_path)
    assert owner.get("/links/band").status_code == 403


def test_a_mistake_in_a_record_is_quoted_to_the_owner_alone(web):
    guest = web.client("join", "class.txt")
    (web.folder / "class.txt").write_text(CLASS + "copies: hA qB\n")
    assert "class.txt, line 4" in web.client().get("/join/class.txt/state").json()["error"]
    assert "hA" not in guest.get("/join/class.txt/state").text


@pytest.fixture
def uploads(serve, monkeypatch):
    """The app with one more screen, which keeps what is sent and serves it back."""
    screen = Screen("files")

    @screen.upload("keep")
    def keep(call: Call):
        return {"name": call.site.folder.keep(call.upload).name}

    @screen.upload("echo")
    def echo(call: Call):
        return transfers.audio_file(call.upload)

    @screen.post("slow")
    def slow(call: Call):
        made = call.scratch() / "made.txt"
        return call.job(lambda progress: (progress(0.5), made.write_text("done"), made)[-1])

    monkeypatch.setattr("companion.web.app.SCREENS", (*SCREENS, screen))
    return serve()


def test_an_upload_stays_in_the_folder_and_replaces_nothing(uploads):
    owner = uploads.client()
    names = [
        owner.put("/files/keep", params={"name": name}, content=b"x").json()["name"]
        for name in ("../../take.wav", "C:\\take.WAV", "..wav", "con.mid")
    ]
    assert names == ["take.wav", "take 2.wav", "upload.wav", "con-.mid"]
    assert all((uploads.folder / name).read_bytes() == b"x" for name in names)


def test_an_upload_is_served_as_audio_or_as_an_attachment(uploads):
    owner = uploads.client()
    page = owner.put("/files/echo?name=a.html", content=b"<p>")
    assert page.headers["content-disposition"].startswith("attachment")
    assert page.headers["content-type"] == "application/octet-stream"
    sound = owner.put("/files/echo?name=a.mp3", content=b"<p>")
    assert sound.headers["content-type"] == "audio/mpeg"
    assert sound.headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("content", [b"x" * 11, iter([b"x" * 6] * 2)], ids=["told", "untold"])
def test_too_large_an_upload_leaves_nothing(uploads, monkeypatch, content):
    monkeypatch.setattr(transfers, "LARGEST_UPLOAD", 10)
    assert uploads.client().put("/files/keep?name=a.wav", content=content).status_code == 413
    assert not (uploads.folder / "a.wav").exists()


def test_an_upload_that_breaks_off_leaves_nothing(uploads):
    def broken():
        yield b"half"
        while not list(uploads.site.scratch.glob("*/a.wav")):
            time.sleep(0.01)
        raise ConnectionAbortedError

    with pytest.raises((ConnectionAbortedError, httpx.TransportError)):
        uploads.client().put("/files/keep?name=a.wav", content=broken())
    deadline = time.monotonic() + 30
    while list(uploads.site.scratch.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert not (uploads.folder / "a.wav").exists()


def test_slow_work_is_followed_to_its_file_by_its_asker_alone(uploads):
    owner, guest = uploads.client(), uploads.client("table", "class.txt")
    job = owner.post("/files/slow").json()["job"]
    while "result" not in (answer := owner.get(f"/jobs/{job}").json()):
        assert 0 <= answer["progress"] <= 0.5
    assert owner.get(answer["result"]["download"]).text == "done"
    assert guest.get(answer["result"]["download"]).status_code == 404


def test_stored_links_of_format_1_still_open(web):
    stored = Path(__file__).parents[2] / "formats" / "web-links-1.json"
    web.site.keys.path.write_bytes(stored.read_bytes())
    player = web.client(None)
    player.get("/?key=a-players-key")
    assert "You are <bdi>Ana" in player.get("/join/class.txt").text
