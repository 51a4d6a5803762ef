"""What a teacher sets, what children say, and keeping the score of real cards."""

from dataclasses import replace
from pathlib import Path

import pytest

from companion import show, terminal
from companion.games.maids.advice import score_sum
from companion.games.maids.session import MaidsSession
from companion.storage.records import Record
from companion.terminal.maids.dialogue import MaidsDialogue
from generators.music.errors import CompanionError
from tests.companion.games.maids.tables import real

PLAY = ("maids", "play", "game.txt")
LESSON = "game: maids\nplayers: Ana, Ben\nseed: 2\ndeal Ana qA hB\n"


@pytest.fixture
def table(tmp_path):
    return lambda *lines: MaidsSession(replace(real(*lines).record, path=tmp_path / "game.txt"))


def moves(session):
    return [line.text for line in Record.load(session.path).moves]


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("4/4 half A, quarter B, quarter rest", "4/4 hA qB rq"),
        ("5/4 A crotchet B minim minim rest", "5/4 qA hB rh"),
        ("3/4 half-note G pair of eighths A B", "3/4 hG eAB"),
        ("3/4 hC DE quavers", "3/4 hC eDE"),
        ("chord quarter note C, quarter note E, qG", "chord qC qE qG"),
    ],
)
def test_cards_may_be_spoken(said, written):
    assert str(real(f"Ana {said}").history[0].move) == written


def test_a_pass_and_a_lone_repeat_are_told_their_rule(run, tmp_path):
    (tmp_path / "game.txt").write_text(LESSON)
    said = run(*PLAY, "--open-hands", typed="pass\nAna repeat\n").stderr.splitlines()
    assert [line.partition(".")[0] for line in said] == [
        "Nobody may pass",
        "A Repeat is never played alone",
    ]


def test_the_flags_are_kept_and_scored_by(run, tmp_path):
    flags = ("--short", "--rise", "any", "--meter-points", "1 2 3 4", "--chord-points", "20,30")
    claims = "Ana 4/4 qA qD rh\nBen replace hF\nBen chord qC qE qG\nend 0 0\n"
    run(*PLAY, "--table", "--players", "Ana,Ben", *flags, "--teamwork-points", "5", typed=claims)
    assert [player["score"] for player in show(tmp_path / "game.txt")["players"]] == [2, 25]
    record = Record.load(tmp_path / "game.txt")
    assert (record.header("copies"), record.header("format")) == ("1", "2")
    assert "has begun" in run(*PLAY, "--rise", "step", status=1).stderr
    assert "line" not in run(*PLAY, "--chord-points", "7", status=1).stderr
    assert Record.load(tmp_path / "game.txt") == record


def test_hidden_plays_are_named_by_no_list_number_or_hint(run, tmp_path):
    (tmp_path / "game.txt").write_text(LESSON)
    assert "3/4 qA hB" in run(*PLAY, "--open-hands").stdout
    done = run(*PLAY, "--open-hands", "--hide-plays", typed="hint\nmore\n6\n")
    assert "3/4 qA hB" not in done.stdout + done.stderr
    assert not show(tmp_path / "game.txt")["players"][0]["claims"]
    run(*PLAY, "--open-hands", typed="3/4 qA hB\n")
    assert show(tmp_path / "game.txt")["players"][0]["claims"]


def test_four_open_hands_fit_80_by_24_all_game_long(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(terminal, "height", lambda: 24)
    monkeypatch.setenv("COLUMNS", "80")
    text = "game: maids\nplayers: Ana, Ben, Cy, Di\nseed: 4\n"
    session = MaidsSession(Record.parse(tmp_path / "game.txt", text), open_hands=True)
    while session.waiting_for:
        MaidsDialogue(session).show()
        shown = capsys.readouterr().out
        assert len(shown.splitlines()) <= 23
        assert all(" ".join(map(str, s.hand[:9])) in shown for s in session.view().seats)
        session.play(session.hint().move, session.revision)


def test_an_unlikely_card_is_accepted_with_one_warning(table):
    session = table("Ana 3/4 hA qB", "Ben 3/4 hA qB")
    (warning,) = session.play("Ana 4/4 hA hB", session.revision).news
    assert warning.startswith("Check hA: that makes 3 on the table, and our deck has 2.")
    assert session.play("Ben chord qC qE qG", session.revision).news == ()


def test_an_earlier_claim_is_corrected_or_struck_and_later_ones_keep_their_place(table):
    session = table("Ben chord qC qE qG", "Ana 4/4 qA qB rh", "Ben replace #2.1 hC")
    session.correct(0, "Ana chord hC hE hG", session.revision)
    assert moves(session)[0] == "Ana chord hC hE hG"
    session.correct(0, None, session.revision)
    assert moves(session) == ["Ana 4/4 qA qB rh", "Ben replace #1.1 hC"]
    for breaking in (None, "Ana 4/4 qC qD rh"):
        with pytest.raises(CompanionError, match=r"Correct 'Ben replace #1\.1 hC' first"):
            session.correct(0, breaking, session.revision)
    assert len(moves(session)) == 2


def test_a_meter_goes_to_another_player_with_its_bars(table):
    session = table("Ana 3/4 hA qB", "Ana 4/4 hC hD", "Ana bar #2 hE hF", "Ana bar #1 hC qD")
    session.correct(1, "Ben 4/4 hC hD", session.revision)
    assert moves(session) == [
        "Ana 3/4 hA qB",
        "Ben 4/4 hC hD",
        "Ben bar #2 hE hF",
        "Ana bar #1 hC qD",
    ]


@pytest.mark.parametrize("index", [0, 2, 3])
def test_a_struck_move_is_put_back_as_it_was(table, index):
    played = ["Ben chord qC qE qG", "Ana 4/4 qA qB rh", "Ana bar #2 hE hF", "Ben replace #2.1 hC"]
    session = table(*played)
    session.correct(index, None, session.revision)
    session.put_back(index, played[index], session.revision)
    assert moves(session) == played


def test_only_whoever_keeps_the_score_takes_back_the_end(table):
    session = table("Ana 3/4 hA qB", "end 1 2")
    assert [session.can_undo(name) for name in ("Ana", "Ben", None)] == [False, False, True]


def test_a_score_is_added_up_part_by_part(table):
    claims = ("Ana 4/4 eAB eCD hE", "Ana bar #1 qF qG rh repeat", "Ana chord qC qE qG")
    game = table(*claims, "Ben 3/4 qA qB rq", "Ana replace #3.1 qC", "end 4 0").game
    assert score_sum(game.state.table, 0, cards_left=4) == [
        ("2 measures of 4/4, doubled", 16),
        ("A to G", 5),
        ("a chord", 7),
        ("Teamwork", 3),
        ("cards left", -4),
    ]
    assert game.state.scores[0] == 27


def test_a_stored_game_of_format_2_keeps_its_points():
    stored = show(Path(__file__).parents[3] / "formats" / "maids-2.txt")
    assert [player["score"] for player in stored["players"]] == [3, 25]
