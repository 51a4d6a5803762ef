import pytest

from companion.games.loading import load_game
from companion.games.notebook.game import next_deal
from companion.games.notebook.notation import AmbiguousMoveError, hook_text, read_move
from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.music.song import Mood, Theme
from tests.companion.games.notebook.sheets import FORMATS, game, played, sheet


def test_a_record_of_format_1_still_reads():
    loaded = load_game(Record.load(FORMATS / "notebook-1.txt"))
    shown = loaded.as_json()
    assert hook_text(loaded.brief().hook) == "4e 4e 5e 5e 5w 1q 2w 3w"
    assert loaded.brief().themes[3] == Theme(Mood.LOSS, "leaving home")
    assert (shown["title"], shown["themes"]) == ("#1 Hit", list("DCDSC"))
    assert shown["hook"][5] == {"line": 1, "value": "quarter"}
    # The radio ends on 6 hearts, 6 diamonds, 6 clubs and 8 spades, and the jacks lead.
    assert shown["score"] == {
        "notes": 560, "missed": -100, "melodic": 0, "lyrical": 60, "preview": 200, "total": 720,
    }  # fmt: skip
    assert (shown["finished"], shown["released"], shown["rank"]) == (
        True, True, "Your Fans Like It",
    )  # fmt: skip


def test_a_paper_sheet_of_format_1_still_reads():
    loaded = load_game(Record.load(FORMATS / "notebook-sheet-1.txt"))
    shown = loaded.as_json()
    assert hook_text(loaded.brief().hook) == "3w 4h 5q 5e 4e 2e 1e 3w"
    assert loaded.brief().title == "Notebook Sheet 1"
    assert (shown["finished"], shown["score"], shown["rank"]) == (True, None, None)


def test_a_style_header_names_the_style():
    assert game("Style: Reggae").as_json()["style"] == "reggae"


def test_no_move_follows_the_last_turn():
    with pytest.raises(CompanionError, match="game is over"):
        load_game(Record.load(FORMATS / "notebook-1.txt").with_moves("deal 2H 3H"))


@pytest.mark.parametrize("card", ["10h", "TH", "10♥", "10♥️", "10♡", "t❤️", "10 H", "１０Ｈ"])
def test_a_card_may_be_typed_in_many_ways(card):
    assert game(f"Deal {card}, ks", f"{card} NOTE").sheet.lines == (5,)


@pytest.mark.parametrize("typed", ["5h beam", "5h beam 2", "5h beam 2-3", "5H beam 2, 3"])
def test_what_is_the_only_choice_may_be_left_out(typed):
    assert str(read_move(typed, sheet("1w 3q 5q", hand="5H 2S"))) == "5H beam 2 3"


@pytest.mark.parametrize("typed", ["QD note", "QD edit", "5H beam 4"])
def test_a_choice_is_never_guessed(typed):
    with pytest.raises(AmbiguousMoveError, match="could be"):
        played(sheet("4w 5w 1q 3q 1q", hand="QD 5H"), typed)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["deal 5H"], "line 2: a deal is two cards"),
        (["deal 5H 11S"], "line 2: '11S' is not a card"),
        (["5H note"], "line 2: no cards are dealt"),
        (["deal 5H KS", "", "5H sing"], "line 4: '5H sing' is not a move"),
        (["deal 5H KS", "5H theme 2"], "line 3: .* like '5H theme'"),
        (["deal 5H KS", "5h"], "line 3: '5H' could be '5H (note 3|theme)' or '5H (note 3|theme)'"),
        (["deal 5H KS", "5H note -3"], "line 3: .* is not a move"),
        (["seed: abc"], "line 2: 'abc' is not a seed"),
        (["hook: 3w 6h"], "line 2: '6h' is not a note"),
        (["hook: " + "3w " * 9], "at most 8 notes"),
        (["themes: H X"], "'X' is not a suit"),
        (["themes: HHHHHH"], "at most 5 themes"),
        (["hook: 3w", "deal 5H KS"], "line 3: .* has no moves"),
        (["lines: A 2 / 3 4"], "five lines"),
        (["lines: A 2 / 3 4 / 5 6 / 7 8 / 9 10 K"], "no line takes J, Q"),
        (["suits: love"], "not a suit and its theme"),
        (["suits: H love, H war"], "two themes"),
        (["preview-column: 14"], "from 1 to 13"),
        (["every-line: yes"], "bonus, release or never"),
    ],
)
def test_a_mistake_is_named_with_its_line(lines, message):
    with pytest.raises(CompanionError, match=message):
        game(*lines)


@pytest.mark.parametrize(
    "lines",
    ["9 10 Q / 7 8 Q / 5 6 K / 3 4 J / A 2 J", "9tq, 78q, 56k, 34j, a2j",
     "9,10,Q | 7,8,Q | 5,6,K | 3,4,J | A,2,J"],
)  # fmt: skip
def test_the_lines_are_a_setting(lines):
    assert game(f"Lines: {lines}", "deal AH KS", "AH note").sheet.lines == (5,)


def test_a_suit_keeps_its_mood_unless_its_words_name_another():
    brief = game("suits: ♥️ Loss; diamonds = money", "themes: ♥ diamonds c").brief()
    assert brief.themes == (
        Theme(Mood.LOSS, "Loss"), Theme(Mood.GOOD_TIMES, "money"), Theme(Mood.DEFIANCE, "defiance"),
    )  # fmt: skip


def test_a_seed_deals_the_same_cards_for_ever():
    assert str(next_deal(sheet(), 3)) == "deal 4D AC"


def test_a_seed_passes_over_cards_that_were_dealt_by_hand():
    first, second = next_deal(sheet(), 3)
    later = played(sheet(), f"deal {first} KS", "KS note")
    assert next_deal(later, 3).first == second
