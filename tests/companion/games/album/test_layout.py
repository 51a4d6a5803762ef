from rich.cells import cell_len

from companion import terminal
from companion.terminal.album.layout import on_one_screen

POOL = [f"{n:3} Song {n}" for n in range(1, 26)]


def test_a_pipe_gets_one_song_a_line():
    assert on_one_screen(POOL) == POOL


def test_a_short_terminal_gets_two_columns(monkeypatch):
    monkeypatch.setattr(terminal, "height", lambda: 24)
    monkeypatch.setenv("COLUMNS", "80")
    rows = on_one_screen(["  1 夜のバス", "  2 " + "la " * 20 + "\n    end", *POOL[2:]])
    assert len(rows) == 13
    assert cell_len(rows[0].removesuffix(" 14 Song 14")) == 40
    assert rows[1] == "  2 " + "la " * 11 + "l…  15 Song 15"
    assert rows[-1] == " 13 Song 13"
