import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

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


def test_no_change_by_several_processes_is_lost(tmp_path):
    path = tmp_path / "game.txt"
    Record.new(path, "notebook").save()
    writers = [subprocess.Popen([sys.executable, "-c", ADD_LINES, path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    moves = sorted(line.text for line in Record.load(path).moves)
    assert moves == sorted(f"{name} {count}" for name in "abc" for count in range(20))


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
