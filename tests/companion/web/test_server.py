"""The command, and what has to hold when tabs, commands and kills meet on one record."""

import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest

from companion.games.notebook.session import NotebookSession
from companion.storage.records import Record
from companion.web import folder as folders
from midi_out.synth.render import RING_OUT

GAME = "game: notebook\nseed: 7\n"
SONG = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"


def plays_in(path):
    return [line.text for line in Record.load(path).moves if not line.text.startswith("deal")]


def first_move(state):
    move = re.search('data-move="([^"]+)"', state["html"])[1]
    return {"move": move, "revision": state["revision"]}


@pytest.fixture
def start(tmp_path):
    """Start the real command, and return its process and the link that it printed."""
    processes = []

    def start(listen="127.0.0.1:0"):
        command = [
            sys.executable,
            "-m",
            "companion",
            "web",
            tmp_path,
            "--no-open",
            "--listen",
            listen,
        ]
        processes.append(
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        )
        lines = (re.search(r"http://\S+", line) for line in processes[-1].stdout)
        return processes[-1], next(filter(None, lines))[0]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_a_kill_loses_no_move_and_the_same_browser_carries_on(start, tmp_path):
    (tmp_path / "game.txt").write_text(GAME)
    process, link = start()
    place = httpx.URL(link).netloc.decode()
    with httpx.Client(
        base_url=f"http://{place}", trust_env=False, verify=False, timeout=60
    ) as page:
        page.get(link)
        state, played = page.get("/notebook/game.txt/state").json(), []
        for _ in range(3):
            played.append(first_move(state)["move"])
            state = page.post("/notebook/game.txt/play", json=first_move(state)).json()["state"]
        process.kill()
        process.wait()
        assert plays_in(tmp_path / "game.txt") == played
        process, again = start(place)
        assert again == link
        assert page.post("/notebook/game.txt/play", json=first_move(state)).status_code == 200
        with page.stream("GET", "/events"), page.stream("GET", "/hear/game.txt"):
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[0]
    assert (process.returncode, said.splitlines()[-1]) == (0, "Stopped. Everything is saved.")
    assert "Traceback" not in said


def test_of_many_tabs_that_play_at_once_one_is_taken(web):
    (web.folder / "game.txt").write_text(GAME)
    tabs = [web.client() for _ in range(6)]
    for turn in range(1, 4):
        move = first_move(tabs[0].get("/notebook/game.txt/state").json())
        with ThreadPoolExecutor(len(tabs)) as pool:
            sent = [pool.submit(tab.post, "/notebook/game.txt/play", json=move) for tab in tabs]
        assert sorted(each.result().status_code for each in sent) == [200] + [409] * 5
        assert len(plays_in(web.folder / "game.txt")) == turn


def test_a_move_at_the_terminal_is_announced_and_makes_the_tab_stale(web):
    path, tab = web.folder / "game.txt", web.client()
    path.write_text(GAME)
    seen = tab.get("/notebook/game.txt/state").json()
    with tab.stream("GET", "/notebook/game.txt/events") as stream:
        events = (line for line in stream.iter_lines() if line.startswith("data: "))
        before = next(events)
        session = NotebookSession(Record.load(path))
        session.play(move := session.choices()[-1].move, session.revision)
        assert next(events) != before
    for action in ("play", "undo"):
        assert tab.post(f"/notebook/game.txt/{action}", json=first_move(seen)).json()["stale"]
    assert plays_in(path) == [move]


@pytest.mark.parametrize("body", [b"{", b"[]", b"{}", b'{"move": [], "revision": 1}', b"\xff"])
def test_an_unreadable_action_is_refused_in_words(web, body):
    (web.folder / "game.txt").write_text(GAME)
    answer = web.client().post("/notebook/game.txt/play", content=body)
    assert answer.status_code == 400
    assert answer.json()["error"].endswith("try again.")


def test_sound_starts_at_the_moment_asked_for(web):
    (web.folder / "song.txt").write_text(SONG)
    answer = web.client().get("/hear/song.txt", params={"from": 30, "to": 31})
    frames = np.frombuffer(answer.content, "<i2").reshape(-1, 2)
    assert answer.headers["sound-from"] == "30.0"
    assert len(frames) / 44100 == pytest.approx(1 + RING_OUT, abs=0.01)
    loudness = [np.abs(frames[at : at + 11025]).mean() for at in (0, len(frames) - 11025)]
    assert loudness[0] > 200 > 10 * loudness[1] / 2


def test_a_browser_that_hangs_up_ends_the_rendering(web, monkeypatch):
    ended = threading.Event()

    def endless(*_, **__):
        try:
            while True:
                yield np.zeros((2, 4096), np.float32)
        finally:
            ended.set()

    monkeypatch.setattr("midi_out.synth.render.rendered", endless)
    (web.folder / "song.txt").write_text(SONG)
    with web.client().stream("GET", "/hear/song.txt") as sound:
        pieces = sound.iter_bytes()
        assert next(pieces)
        assert not ended.is_set()
    assert ended.wait(30)


def test_home_lists_a_damaged_record_and_keeps_a_title_as_text(web):
    (web.folder / "odd #1?.txt").write_text(SONG + "title: <script>x</script>\n")
    (web.folder / "bad.txt").write_text(GAME + "5H flies\n")
    (web.folder / "shopping.txt").write_text("strings\n")
    owner = web.client()
    page = owner.get("/").text
    assert "<script>x" not in page
    assert "shopping" not in page
    assert "Needs attention" in page
    assert "odd%20%231%3F.txt" in page
    assert owner.get("/notebook/odd%20%231%3F.txt").status_code == 200
    assert owner.get("/notebook/bad.txt").json()["error"].startswith("bad.txt, line 3:")


def test_the_folder_is_the_current_one_only_if_it_holds_music(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(folders, "user_music_path", lambda: tmp_path / "Music")
    assert folders.default_folder() == tmp_path / "Music" / "Composition Companion"
    (tmp_path / "song.txt").write_text(SONG)
    assert folders.default_folder() == tmp_path


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--listen", "here"], "has no port"),
        (["--listen", "127.0.0.1:70000"], "has no port"),
        (["--listen", "my-mac:80"], "not an IP address"),
        (["--url", "http://band.example.org"], "not an HTTPS address"),
        (["--url", "https://example.org/band"], "without a path"),
    ],
)
def test_a_bad_address_is_refused(run, flags, words):
    assert words in run("web", ".", "--no-open", *flags, status=1).stderr


def test_a_port_in_use_is_refused(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        listen = f"127.0.0.1:{taken.getsockname()[1]}"
        said = run("web", ".", "--no-open", "--listen", listen, status=1).stderr
    assert "is in use. Name another with --listen." in said
