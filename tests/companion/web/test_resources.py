"""Sound in windows, and what the server lets go of: stopped plays, downloads, a killed server."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

from companion.editor import SongSession
from companion.importing import heard_song
from companion.storage.sound_files import write_audio
from companion.web import plays
from companion.web.scratch import scratch_folder
from generators.analysis.sound import spectra
from generators.music.errors import CompanionError
from tests.recordings import band

SONG = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
RATE = 44100
WINDOWS = {"windows": "true"}


@pytest.fixture
def owner(web):
    noise = np.random.default_rng(3).uniform(-0.5, 0.5, (2, 60 * RATE)).astype(np.float32)
    write_audio(web.folder / "noise.wav", [noise], RATE)
    (web.folder / "song.txt").write_text(SONG)
    return web.client()


def windows(client, address, **fields):
    answers = [client.get(address, params=WINDOWS | fields)]
    while "Sound-Next" in answers[-1].headers:
        answers.append(client.get(answers[-1].headers["Sound-Next"]))
    return answers


def eventually(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_open(path):
    return any(os.path.realpath(file) == str(path) for file in Path("/proc/self/fd").iterdir())


@pytest.mark.parametrize("name", ["noise.wav", "song.txt"])
def test_short_windows_join_into_the_whole_sound(owner, name):
    span = {"from": 3, "to": 16}
    pieces = [answer.content for answer in windows(owner, f"/hear/{name}", **span)]
    assert max(map(len, pieces)) < 7 * 4 * RATE
    assert b"".join(pieces) == owner.get(f"/hear/{name}", params=span).content


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_play_that_is_stopped_hung_up_on_or_forgotten_closes_its_file(web, owner, monkeypatch):
    noise = (web.folder / "noise.wav").resolve()
    gc.disable()  # which would hide a leak
    try:
        for _ in range(5):
            following = owner.get("/hear/noise.wav", params=WINDOWS).headers["Sound-Next"]
            assert is_open(noise)
            owner.post(f"{following}/stop")
            assert not is_open(noise)
            with owner.stream("GET", "/hear/noise.wav") as sound:
                next(sound.iter_bytes())
            eventually(lambda: not is_open(noise))
        monkeypatch.setattr(plays, "_IDLE_SECONDS", 0.05)
        owner.get("/hear/noise.wav", params=WINDOWS)
        eventually(lambda: not is_open(noise))
    finally:
        gc.enable()


def test_only_its_listener_can_go_on_with_a_play(web, owner):
    following = owner.get("/hear/song.txt", params=WINDOWS).headers["Sound-Next"]
    assert web.client("table", "song.txt").get(following).status_code == 404
    assert owner.get(following).status_code == 200


def test_a_recording_that_is_cut_off_says_so_as_it_is_heard(web, owner):
    noise = web.folder / "noise.wav"
    noise.write_bytes(noise.read_bytes()[: 8 * 4 * RATE])
    last = windows(owner, "/hear/noise.wav")[-1]
    [notice] = owner.get(last.headers["Notices"]).json()["result"]["notices"]
    assert notice.startswith("noise.wav is cut off at 0:0")


def test_a_synth_that_dies_halfway_is_told_of_in_the_pages_words(owner, monkeypatch, caplog):
    def dying(*_, **__):
        yield np.zeros((2, RATE), np.float32)
        raise CompanionError("FluidSynth stopped. ‹synth› uses the built-in synth.")

    monkeypatch.setattr("midi_out.synth.render.rendered", dying)
    assert windows(owner, "/hear/song.txt")[-1].json() == {"error": "FluidSynth stopped."}
    assert len(owner.get("/hear/song.txt").content) == 4 * RATE
    assert "Traceback" not in caplog.text


def test_a_download_leaves_the_server_once_it_is_fetched(web, owner):
    fields = {"revision": owner.get("/song/song.txt/state").json()["revision"], "format": ".mid"}
    job = "/jobs/" + owner.post("/song/song.txt/export", json=fields).json()["job"]
    eventually(lambda: "result" in owner.get(job).raise_for_status().json())
    assert list(web.site.scratch.rglob("*.mid"))
    assert owner.get(f"{job}/file").content.startswith(b"MThd")
    eventually(lambda: not list(web.site.scratch.iterdir()))


def test_a_killed_servers_folder_is_removed_but_not_a_running_ones(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    holding = "from companion.web.scratch import *\nwith scratch_folder() as f: print(f); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", holding], **pipes) as other:
        theirs = Path(other.stdout.readline().strip())
        with scratch_folder():
            assert theirs.exists()
        other.kill()
    assert theirs.exists()
    with scratch_folder():
        assert not theirs.parent.exists()


def test_a_song_that_has_made_room_for_others_can_still_be_undone(web, owner):
    def edit(action, state, **fields):
        answer = owner.post(
            f"/song/song.txt/{action}", json=fields | {"revision": state["revision"]}
        )
        return answer.raise_for_status().json()["state"]

    def sessions():
        gc.collect()
        alive = (each for each in gc.get_objects() if isinstance(each, SongSession))
        return {each.path.name for each in alive if each.path.parent == web.folder.resolve()}

    before = owner.get("/song/song.txt/state").json()
    after = edit("edit", before, edit="set_option", name="tempo", value="77")
    for number in range(15):
        (web.folder / f"{number}.txt").write_text("game: song\nform: verse (1)\n")
        owner.get(f"/song/{number}.txt/state").raise_for_status()
    assert sessions() == {f"{number}.txt" for number in range(15)}
    assert edit("undo", after)["revision"] == before["revision"]


def test_making_a_song_of_an_open_demo_does_not_measure_it_again(web, owner, monkeypatch):
    path = band(bars=8).saved(web.folder.resolve() / "Kitchen.wav")
    owner.get("/demo/Kitchen.wav/sound", params={"to": 0.1}).raise_for_status()
    with monkeypatch.context() as patch:
        patch.setattr(spectra, "measure", None)
        assert heard_song(path, path.with_suffix(".txt")).song.tempo == pytest.approx(100, abs=5)
    band(bars=8, tempo=116).saved(path)
    assert heard_song(path, path.with_suffix(".txt")).song.tempo == pytest.approx(116, abs=5)
