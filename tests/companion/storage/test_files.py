import errno
import os
import stat
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import pytest

from companion.storage.files import read_file, replacing, write_file
from generators.music.errors import CompanionError

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and permissions")


@pytest.fixture
def song(tmp_path):
    path = tmp_path / "song.mid"
    path.write_bytes(b"old")
    return path


def test_the_old_file_stands_until_the_new_one_is_whole(song):
    with replacing(song) as file:
        file.write(b"new")
        file.flush()
        assert song.read_bytes() == b"old"
    assert song.read_bytes() == b"new"
    assert list(song.parent.iterdir()) == [song]


@pytest.mark.parametrize(
    ("trouble", "seen", "words"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, ""), CompanionError, "song.mid: the disk is full"),
    ],
)
def test_trouble_in_mid_write_leaves_the_old_file_and_no_draft(song, trouble, seen, words):
    with pytest.raises(seen, match=words), replacing(song) as file:
        file.write(b"half")
        raise trouble
    assert song.read_bytes() == b"old"
    assert list(song.parent.iterdir()) == [song]


def test_folders_are_made_and_a_long_name_fits(tmp_path):
    path = tmp_path / "a" / "b" / ("歌" * 80 + ".mid")
    write_file(path, b"new")
    assert path.read_bytes() == b"new"


def test_places_that_cannot_be_written(song):
    with pytest.raises(CompanionError, match="it is a folder"):
        write_file(song.parent, b"")
    with pytest.raises(CompanionError, match="a file stands where its folder should be"):
        write_file(song / "inside.mid", b"")


@posix
def test_a_link_is_followed_and_permissions_are_kept(song):
    song.chmod(0o640)
    link = song.with_name("link.mid")
    link.symlink_to(song)
    write_file(link, b"new")
    assert link.is_symlink()
    assert (song.read_bytes(), stat.S_IMODE(song.stat().st_mode)) == (b"new", 0o640)


@posix
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(CompanionError, match="not an ordinary file"):
        write_file(tmp_path / "pipe", b"")
    assert (tmp_path / "pipe").is_fifo()


def test_reading_up_to_a_limit(song):
    song.write_bytes(bytes(1 << 20))
    assert len(read_file(song, 1 << 20, "a song")) == 1 << 20
    song.write_bytes(bytes((1 << 20) + 1))
    with pytest.raises(CompanionError, match="over 1 MB, too big for a song"):
        read_file(song, 1 << 20, "a song")


def test_reading_what_is_no_file(tmp_path):
    with pytest.raises(CompanionError, match="There is no file"):
        read_file(tmp_path / "lost", 1, "a song")
    with pytest.raises(CompanionError, match="is a folder, not a song"):
        read_file(tmp_path, 1, "a song")


@pytest.mark.parametrize(("refusals", "content"), [(2, b"new"), (99, b"old")])
def test_a_file_that_windows_holds_open_is_waited_for(song, monkeypatch, refusals, content):
    replace, tries = Path.replace, count()

    def in_use(draft, target):
        if next(tries) < refusals:
            raise PermissionError(errno.EACCES, "")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", in_use)
    with nullcontext() if content == b"new" else pytest.raises(CompanionError, match="in use"):
        write_file(song, b"new")
    assert song.read_bytes() == content
    assert list(song.parent.iterdir()) == [song]


@pytest.mark.parametrize("writer", ["", "00000000-7."])
def test_a_draft_from_elsewhere_is_cleared_only_once_it_is_stale(tmp_path, writer):
    draft, own = tmp_path / f".song.wav.{writer}0a1b2c3d.tmp", tmp_path / ".notes.tmp"
    for path in (draft, own):
        path.touch()
    write_file(tmp_path / "a", b"")
    assert draft.exists()
    for path in (draft, own):
        os.utime(path, (0, 0))
    write_file(tmp_path / "a", b"")
    assert (draft.exists(), own.exists()) == (False, True)
