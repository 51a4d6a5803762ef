"""Huge input, a full disk and a read-only folder, through the real command."""

import ctypes
import os
import struct

import pytest

resource = pytest.importorskip("resource", reason="needs limits on a process")

SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
CROWD = "game: maids\nplayers: a" + "".join(f",p{n}" for n in range(30_000)) + "\n"
NEARLY_1_MB = 1_040_000
EXPORT = ("export", "song.txt", "-o", "out.mid")
OVERDUB = ("overdub", "--do", "mimic", "--instrument", "throat", "-o", "out.mid")
STYLED, SUNG = (*EXPORT, "--style", "my.toml"), (*OVERDUB, "--melody", "tune.txt")


def capped():
    """Far more than any refusal takes, and far less than a runaway."""
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if os.uname().sysname == "Linux":
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))


def midi(events):
    header = b"MThd" + struct.pack(">LHHH", 6, 0, 1, 480)
    return header + b"MTrk" + struct.pack(">L", len(events) + 4) + events + b"\0\xff\x2f\0"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def song(tmp_path):
    path = tmp_path / "song.txt"
    path.write_text(SHEET, "utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "content", "command", "cause"),
    [
        ("song.txt", lambda: SHEET + "#" * (1 << 20), EXPORT, "over 1 MB"),
        ("song.txt", lambda: SHEET + "key: C" + "#" * NEARLY_1_MB, EXPORT, "is not a key"),
        ("song.txt", lambda: SHEET + "style: " + "a" * NEARLY_1_MB, EXPORT, "aaa...aaa"),
        ("song.txt", lambda: SHEET + "verse-chords: " + "C " * 500_000, EXPORT, "2000 bars"),
        ("song.txt", lambda: "game: notebook\n" + "deal 5H KS\n" * 90_000, EXPORT, "line 3"),
        ("song.txt", lambda: CROWD + "a: b c\n" * 90_000, EXPORT, "players"),
        ("song.txt", lambda: SHEET + "length: 61:00", EXPORT, "to 60:00"),
        ("song.txt", lambda: SHEET + "tempo: 301", EXPORT, "30 to 300"),
        ("my.toml", lambda: "#" * (2 << 20), STYLED, "over 1 MB"),
        ("my.toml", lambda: "\na" + ".a" * 500_000 + " = 1", STYLED, "line 2"),
        ("my.toml", lambda: "[a" + '."a"' * 250_000 + "]", STYLED, "line 1"),
        ("tune.txt", lambda: "C|" * 500_000, SUNG, "2000 bars"),
        ("tune.txt", lambda: "C " * 500_000, SUNG, "2000 bars"),
        ("a.mid", lambda: midi(b"\0\x90\x3c\x40" * (4 << 20)), ("analyze", "a.mid"), "16 MB"),
        ("a.mid", lambda: midi(b"\0\x90\x3c\x40" * (3 << 20)), ("analyze", "a.mid"), "many events"),
        ("a.mid", lambda: midi(b"\xff\xff\xff\x7f\x90\x3c\x40"), (*OVERDUB, "a.mid"), "3 hours"),
    ],
)
def test_too_much_is_refused_in_a_line(run, tmp_path, name, content, command, cause):
    made = content()
    (tmp_path / name).write_bytes(made if isinstance(made, bytes) else made.encode())
    error = run(*command, status=1, preexec_fn=capped).stderr
    assert cause in error
    assert error.count("\n") == 1
    assert len(error) < 500
    assert not (tmp_path / "out.mid").exists()


def test_a_pile_of_accents_is_read(run, song):
    song.write_text(SHEET + "# a" + "\u0301\u0316" * 250_000, "utf-8")
    assert "Wrote" in run(*EXPORT, preexec_fn=capped).stdout


def test_thousands_of_strange_headers_get_ten_warnings_and_a_count(run, song):
    song.write_text(SHEET + "".join(f"h{n}: 1\n" for n in range(50_010)), "utf-8")
    warnings = run(*EXPORT, preexec_fn=capped).stderr.splitlines()
    assert len(warnings) == 11
    assert "50,000 more" in warnings[-1]


WRITERS = [
    (*EXPORT, "--key", "D", "--keep"),
    ("export", "song.txt", "-o", "out.wav"),
    ("export", "song.txt", "--stems", "."),
    (*OVERDUB, "--key", "Am", "--effect", "otherworldly"),
    ("demo", "--no-play", "-o", "."),
]


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_changes_no_file(run, tmp_path, monkeypatch, command):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    # Under this limit Python would cut its .pyc files short, and break every later import.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (tmp_path / "out.mid").write_bytes(b"old")
    before = files_in(tmp_path)
    error = run(*command, status=1, preexec_fn=no_room).stderr
    assert "no room" in error
    assert error.count("\n") == 1
    assert files_in(tmp_path).items() >= before.items()
    assert not list(tmp_path.glob("*.tmp"))


def bound_by_permissions():
    """Root gives up, for the command, its right to write anywhere."""
    drop_capability, write_anywhere = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_capability, write_anywhere, 0, 0, 0)


@pytest.mark.parametrize("command", WRITERS)
def test_a_read_only_folder_changes_no_file(run, tmp_path, command):
    before = files_in(tmp_path)
    tmp_path.chmod(0o555)
    try:
        error = run(*command, status=1, preexec_fn=bound_by_permissions).stderr
    finally:
        tmp_path.chmod(0o755)
    assert "read-only" in error
    assert error.count("\n") == 1
    assert files_in(tmp_path) == before


def test_a_title_in_any_script_survives_a_pipe_under_a_narrow_locale(run, song):
    song.write_text(SHEET + "title: 夜の歌 שלום\n", "utf-8")
    narrow = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    usual = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    assert "夜の歌 שלום" in run("show", song, env=usual | narrow).stdout
