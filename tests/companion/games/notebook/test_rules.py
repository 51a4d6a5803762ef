import pytest

from companion.games.notebook.cards import Suit
from companion.games.notebook.notation import hook_text
from companion.games.notebook.rules import IllegalMoveError, legal_plays, menu
from companion.games.notebook.settings import NotebookSettings
from tests.companion.games.notebook.sheets import played, sheet

FULL = "1w 1w 1w 1w 1w 1w 1w 1w"


def plays(start, card):
    return {str(play).split(" ", 1)[1] for play in legal_plays(start) if str(play.card) == card}


@pytest.mark.parametrize(
    ("ranks", "lines"),
    [("A 2", "1"), ("3 4", "2"), ("5 6 K", "3"), ("7 8", "4"), ("9 10", "5"), ("J", "12"),
     ("Q", "45")],
)  # fmt: skip
def test_a_rank_writes_on_its_lines_only(ranks, lines):
    for rank in ranks.split():
        start = sheet(hand=f"{rank}H {rank}S")
        assert plays(start, f"{rank}H") == {"theme", *(f"note {line}" for line in lines)}


def test_a_note_is_whole_and_takes_the_leftmost_empty_measure():
    assert hook_text(played(sheet("1h", hand="5H 2S"), "5H note").hook) == "1h 3w"


def test_a_theme_takes_the_leftmost_box_and_suits_may_repeat():
    result = played(sheet(themes="S H", hand="5H 2C"), "5H theme")
    assert result.themes == (Suit.SPADES, Suit.HEARTS, Suit.HEARTS)


@pytest.mark.parametrize(("before", "result"), [("3w 3w", "3w 3h"), ("3w 3h", "3w 3q")])
def test_an_edit_halves_a_note_even_before_the_hook_is_full(before, result):
    assert hook_text(played(sheet(before, hand="KH 2S"), "KH edit 2").hook) == result


@pytest.mark.parametrize(("neighbour", "result"), [(1, "1e 3e 5q"), (3, "1q 3e 5e")])
def test_a_beam_takes_the_chosen_neighbour_on_any_line(neighbour, result):
    start = sheet("1q 3q 5q", hand="5H 7S")
    assert hook_text(played(start, f"5H beam 2 {neighbour}").hook) == result


def test_the_menu_lists_a_beam_once():
    listed = [str(play) for play in menu(sheet("3q 3q", hand="5H 7S"))]
    assert [play for play in listed if "beam" in play] == ["5H beam 1 2"]


def test_a_card_may_miss_while_the_other_is_playable_and_boxes_are_empty():
    start = sheet(FULL, hand="5H AS")
    assert plays(start, "5H") == {"theme", "miss"}
    assert played(start, "5H miss").misses == 1


def test_a_lone_quarter_or_an_eighth_does_not_forbid_a_miss():
    assert plays(sheet("3q 1w 3e 3e 1w 1w 1w 3q", "HHHHH", "5H 7S"), "5H") == {"miss"}


@pytest.mark.parametrize(
    ("hook", "move", "reason"),
    [
        ("", "5H note 4", "5H fits line 3"),
        (FULL, "5H note", "measures are full"),
        ("", "5H theme", "boxes are full"),
        ("1w", "5H edit 1", "measure 1 is on line 1"),
        ("1w", "5H edit", "cannot edit any note"),
        ("3w", "5H edit 2", "no note in measure 2"),
        ("3w", "5H edit 0", "no note in measure 0"),
        ("3q 3q", "5H edit 1", "only be beamed"),
        ("3e 3e", "5H edit 1", "never changes"),
        ("3e 3e 3q", "5H beam 3 2", "two quarters"),
        ("3q 3h", "5H beam 1 2", "two quarters"),
        ("1q 3q", "5H beam 1 2", "measure 1 is on line 1"),
        ("3q 1w 3q", "5H beam 1 3", "adjacent"),
        ("3q 1w 1w 1w 1w 1w 1w 3q", "5H beam 8 1", "adjacent"),
        ("", "5H miss", "may miss only"),
        ("3h 1w 1w 1w 1w 1w 1w 1w", "5H miss", "may miss only"),
        ("3q 1q 1w 1w 1w 1w 1w 1w", "5H miss", "may miss only"),
        ("", "6H note", "not in hand"),
        ("", "deal 2C 3C", "still to be played"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(hook, move, reason):
    with pytest.raises(IllegalMoveError, match=reason):
        played(sheet(hook, "HHHHH", "5H 7S"), move)


@pytest.mark.parametrize("moves", [["deal 5H 5H"], ["deal 5H KS", "5H note", "deal 2C KS"]])
def test_no_card_is_dealt_twice(moves):
    with pytest.raises(IllegalMoveError, match="dealt already"):
        played(sheet(), *moves)


def test_only_the_other_card_marks_the_radio():
    result = played(sheet(), "deal KH QS", "KH note", "deal JD 4C", "JD theme")
    assert (result.radio, result.melodic) == ((0, 0, 1, 1), (0, 1, 0))


def test_the_preview_counts_that_turns_theme():
    start = sheet(themes="S S", hand="5D 2H", radio=(5, 3, 1, 1))
    assert played(start, "5D theme").preview == 100
    assert played(start, "5D note").preview == 0
    assert played(start, "2H theme").preview is None


def test_the_preview_counts_that_turns_note_and_melodic_mark_and_needs_no_other_line():
    start = sheet("3w 3w 3w", "S S D", "5D KH", radio=(5, 3, 1, 1))
    assert played(start, "5D note").preview == 200


def test_the_preview_is_scored_once():
    start = sheet("3w 3w 3w", "S S D", "5D KH", radio=(5, 3, 6, 1), preview=0)
    assert played(start, "5D note").preview == 0


def test_the_preview_column_is_a_setting():
    start = sheet(themes="SSD", hand="5D 2H", radio=(2, 1, 0, 0))
    assert (
        played(start._replace(settings=NotebookSettings(preview_column=3)), "5D note").preview
        == 100
    )
