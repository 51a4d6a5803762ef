import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from subprocess import PIPE, STDOUT

import pytest

from companion.games.notebook.session import NotebookSession
from companion.games.session import StaleMoveError
from companion.storage import locks
from companion.storage.records import Record
from generators.music.errors import CompanionError

ADD_LINES = """
import pathlib, sys
from companion.storage.records import Record
for count in range(20):
    Record.update(pathlib.Path(sys.argv[1]), lambda old: old.with_moves(f"{sys.argv[2]} {count}"))
"""


HOLD = """
import os, pathlib, sys
import filelock  # while this user may still read it
from companion.storage import locks
locks.LOCK_SECONDS = 0.2
os.umask(0o077)
if sys.argv[2:]:
    os.setuid(int(sys.argv[2]))
with locks.locked(pathlib.Path(sys.argv[1])):
    print("held", flush=True)
    sys.stdin.read()
"""
PLACES = (
    "TMPDIR", "TEMP", "TMP", "HOME", "COMPANION_HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS", "XDG_STATE_HOME",
)  # fmt: skip


def environment_in(folder):
    folder.mkdir()
    return os.environ | dict.fromkeys(PLACES, str(folder))


@contextmanager
def holder(*args, **options):
    """A process that takes a lock, and keeps it to the end of the block."""
    command = [sys.executable, "-c", HOLD, *args]
    with subprocess.Popen(
        command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, text=True, **options
    ) as process:
        yield process


def test_no_change_is_lost_by_processes_with_different_environments(tmp_path):
    path = tmp_path / "band" / "game.txt"
    Record.new(path, "notebook").save()
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", ADD_LINES, path, name], env=environment_in(tmp_path / name)
        )
        for name in "abc"
    ]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    moves = sorted(line.text for line in Record.load(path).moves)
    assert moves == sorted(f"{name} {count}" for name in "abc" for count in range(20))
    assert list(path.parent.iterdir()) == [path]


def test_an_album_stays_locked_as_its_folder_is_made_and_until_its_holder_is_killed(tmp_path):
    album = tmp_path / "band" / "Album"
    with holder(album, env=environment_in(tmp_path / "other")) as first:
        assert first.stdout.readline() == "held\n"
        assert not album.parent.exists()
        album.mkdir(parents=True)
        with holder("album", cwd=album.parent) as second:
            assert "Another command is writing" in second.communicate()[0]
        first.kill()
    with locks.locked(album):
        assert list(album.parent.rglob("*")) == [album]


@pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="only root can be two users")
def test_two_users_take_turns_at_one_lock(tmp_path):
    path = tmp_path / "game.txt"
    with holder(path, "60001") as first:
        assert first.stdout.readline() == "held\n"
        with holder(path, "60002") as second:
            assert "Another command is writing" in second.communicate()[0]
    with holder(path, "60002") as second:
        assert second.communicate()[0] == "held\n"


def test_of_moves_made_at_once_only_the_saved_one_is_acknowledged(tmp_path):
    path = tmp_path / "game.txt"
    NotebookSession(Record.new(path, "notebook").with_header("seed", "3"))
    sessions = [NotebookSession(Record.load(path)) for _ in range(4)]
    together = threading.Barrier(len(sessions))

    def play(session):
        move, revision = session.choices(None)[0].move, session.revision
        together.wait()
        try:
            return bool(session.play(move, revision))
        except StaleMoveError:
            return False

    for turn in range(1, 6):
        with ThreadPoolExecutor(len(sessions)) as threads:
            assert sum(threads.map(play, sessions)) == 1
        assert sum(not line.text.startswith("deal") for line in Record.load(path).moves) == turn


def test_a_lock_that_is_never_let_go_gets_a_line(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "LOCK_SECONDS", 0.05)
    record = Record.new(tmp_path / "game.txt", "notebook")
    with (
        locks.locked(tmp_path / "." / "game.txt"),
        ThreadPoolExecutor(1) as other,
        pytest.raises(CompanionError, match="Another command is writing"),
    ):
        other.submit(record.save).result()
