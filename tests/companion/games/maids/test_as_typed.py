"""Names and cards come back as people type them."""

import pytest

from companion import terminal
from companion.games.maids.notation import named_seat

TABLE = ("maids", "play", "game.txt", "--table", "--players")


@pytest.mark.parametrize(
    ("players", "typed", "seat"),
    [
        (["Zoë", "Ben"], "zoe", 0),
        (["Ben", "Søren Å"], "soren a", 1),
        (["Zoe", "Ben"], "zoë", 0),
        (["Zoë", "Zoe"], "zoe", 1),
        (["Zoë", "Zoé"], "zoe", None),
        (["Bär", "Ben"], "bar", None),
    ],
)
def test_accents_may_be_left_out_where_only_one_player_can_be_meant(players, typed, seat):
    assert named_seat([*typed.split(), "4/4"], players)[0] == seat


def test_a_name_cards_and_half_notes_are_shown_as_they_are_spelled(run, tmp_path):
    done = run(*TABLE, "Zoë,Ben", typed="zoe 6/4 hC hD hE\nben replace #1 hF\n")
    assert "Zoë 6/4 hC hD hE" in (tmp_path / "game.txt").read_text(encoding="utf-8")
    assert done.stderr == "There is no rest to replace in hC hD hE.\n"
    assert "◐ C" in done.stdout
    run(*TABLE, "zoe,ben")


def test_a_rehearsal_mark_with_an_accent_keeps_its_box(run, tmp_path):
    run(*TABLE, "Zoë,Ben", typed="zoe 6/4 hC hD hE\n")
    run("export", "game.txt", "-o", "game.html")
    marks = (tmp_path / "game.html").read_text(encoding="utf-8").split('class="reh"')[1:]
    own = [mark.partition("</g>")[0] for mark in marks if "Zoë" in mark.partition("</g>")[0]]
    assert own
    assert all("<rect" in mark for mark in own)


@pytest.mark.parametrize("has_ansi", [True, False])
def test_the_classic_windows_console_is_wiped_by_escape_codes_or_else_by_cls(
    has_ansi, monkeypatch, capsys
):
    from rich.console import Console

    old, commands = Console(force_terminal=True, legacy_windows=True, _environ={}), []
    monkeypatch.setattr(terminal, "console", lambda: old)
    monkeypatch.setattr(terminal, "_obeys_ansi", lambda: has_ansi)
    monkeypatch.setattr("os.system", commands.append)
    terminal.wipe()
    wiped = ("\x1b[2J\x1b[H\x1b[3J", []) if has_ansi else ("", ["cls"])
    assert (capsys.readouterr().out, commands) == wiped
