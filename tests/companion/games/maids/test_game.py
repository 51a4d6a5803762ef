import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from benchmarks.maids_bot import duel
from companion.games.loading import load_game
from companion.games.maids.bot import best_action
from companion.games.maids.cards import spelled
from companion.games.maids.mess import Mess
from companion.games.maids.session import replay_and_deal
from companion.games.maids.settings import MaidsSettings, read_players
from companion.storage.records import Record
from generators.music.errors import CompanionError
from tests.companion.games.maids.tables import cards, dealt, played, real

FORMATS = Path(__file__).parents[3] / "formats"


def record(*lines):
    return Record.parse(Path("game.txt"), "\n".join(("game: maids", *lines)))


def test_a_table_record_of_format_1():
    assert load_game(Record.load(FORMATS / "maids-table-1.txt")).as_json() == {
        "game": "maids", "title": "Maids Table 1", "finished": True, "winners": ["Ana"],
        "players": [
            {"name": "Ana", "score": 4 * 2 * 2 + 5 - 3, "teamwork": 0, "hand": ["?", "?", "?"],
             "claims": [{"meter": 4, "repeat": True,
                         "measures": [["qA", "qC", "hE"], ["qB", "qD", "eFG", "rq"]]}]},
            {"name": "Ben Lee", "score": 2 + 7 + 3 - 2, "teamwork": 1, "hand": ["qA", "bar"],
             "claims": [{"meter": 3, "measures": [["eAC", "qD", "rq"]], "repeat": False},
                        {"chord": ["eAB", "eCD", "eEF"]}]},
        ],
    }  # fmt: skip


def test_a_dealt_record_of_format_1_and_its_seed():
    stored = Record.load(FORMATS / "maids-1.txt")
    shown = load_game(stored).as_json()
    assert (shown["finished"], [player["score"] for player in shown["players"]]) == (True, [54, 61])
    dealt_again = replay_and_deal(stored.cut_to(0)).record.moves
    assert [move.text for move in dealt_again] == [move.text for move in stored.moves[:4]]


def test_the_example_is_a_finished_game():
    example = Record.load(FORMATS.parents[1] / "examples" / "maids.txt")
    assert load_game(example).as_json()["winners"] == ["Ana"]


def test_no_hand_is_in_the_json_until_the_end():
    shown = replay_and_deal(record("seed: 1")).as_json()
    assert shown["players"][0] == {"name": "You", "score": -2, "teamwork": 0, "claims": []}
    assert (shown["finished"], shown["winners"]) == (False, [])


def test_a_teacher_may_deal_some_cards_and_leave_the_rest_to_the_seed():
    state = replay_and_deal(record("players: Ana, Ben", "seed: 1", "deal Ben hA hA")).state
    others = [*state.hands[0], *state.mystery, *(card for _, card in state.mess.lying)]
    assert (spelled(state.hands[1]), len(others)) == ("hA hA", 76)
    assert cards("hA")[0] not in others


@pytest.mark.parametrize(
    "typed",
    ["ANA 4/4 QA EBC RH REPEAT", "Ana: 4 / 4 qa, bc, rest + Repeat.", "ana 4/4 repeat ♩A ♫BC hr"],
)
def test_a_move_as_people_type_it(typed):
    assert real(typed, typed).state == real(*["Ana 4/4 qA eBC rh repeat"] * 2).state


def test_claims_with_no_deal_and_no_seed_are_from_real_cards():
    assert load_game(record("players: Ana, Ben", "Ben 3/4 qA hB", "End: 1 1")).state.scores == [
        -1,
        2,
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["players: Ana"], "line 2: The game is for 2 to 6"),
        (["players: a1,a2,a3,a4,a5,a6,a7"], "this names 7"),
        (["players: Ana, ANA"], "Two players are called"),
        (["players: Ana, Ana."], "Two players are called"),
        (["players: Ana, ."], "punctuation alone"),
        (["players: Ana, Ana Bar"], "would read as a move by Ana"),
        (["players: Ana, Chord"], "'Chord' means something in the game"),
        (["copies: 4"], "line 2: copies is 1, 2 or 3"),
        (["mess: pile"], "mess is stacks or heap"),
        (["rise: up"], "rise is step or any"),
        (["meter-points: 3 4 5"], "give the points"),
        (["deal You qA"], "takes 2 cards"),
        (["deal You eAC qA"], "the deck has no more eAC"),
        (["deal You hA hA", "deal bot hA qA"], "line 3: the deck has no more hA"),
        (["deal You hA hA", "deal You qA qA"], "dealt already"),
        (["seed: 1", "You draw 1"], "not all dealt"),
        (["players: Ana, Ben", "Ana draw 1"], "draws are not typed"),
        (["players: Ana, Ben", "3/4 qA hB"], "who played it?"),
        (["players: Ana, Ben", "Bem 3/4 qA hB"], "'Bem' is not playing"),
        (["players: Ana, Ben", "end Ana 2"], "how many cards each player has left"),
        (["players: Ana, Ben", "end 2 200"], "only 78 cards"),
        (["players: Ana, Ben", "end 2 2", "Ana 3/4 qA hB"], "line 4: the game is over"),
    ],
)
def test_a_bad_record_is_refused_with_its_line(lines, message):
    with pytest.raises(CompanionError, match=re.escape(message)):
        load_game(record(*lines))


def test_a_move_that_could_be_two_is_not_guessed():
    table = ("Ana 3/4 qA qB rq", "Ana 3/4 qA qB rq")
    for move in ("Ana bar qA hB", "Ben replace qC"):
        with pytest.raises(CompanionError, match="Say which"):
            real(*table, move)


def test_bots_are_numbered_only_if_there_are_several():
    assert read_players("Ana,bot") == ("Ana", "bot")
    assert read_players(" bot, bot 1 ; Bot,") == ("bot 2", "bot 1", "Bot 3")


def test_the_bot_cannot_tell_what_is_hidden():
    state, chance = replay_and_deal(record("seed: 3", "players: Ana, Ben")).state, Random(1)
    while not state.finished:
        buried = [spot for spot, _ in state.mess.lying if state.mess.is_covered(spot)]
        blanked = tuple((s, cards("bar")[0] if s in buried else c) for s, c in state.mess.lying)
        hands = [
            hand if seat == state.seat else cards("bar " * len(hand))
            for seat, hand in enumerate(state.hands)
        ]
        other = replace(
            state, hands=tuple(hands), mess=Mess(state.mess.layout, blanked),
            mystery=cards("bar " * len(state.mystery)),
        )  # fmt: skip
        assert other.sight == state.sight
        state = played(state, str(chance.choice(state.sight.legal_actions())))


def test_the_bot_draws_the_card_that_makes_a_chord():
    assert str(best_action(dealt("hF hA").sight)) == "draw hC from 3"


def test_the_bot_empties_its_hand_when_the_game_is_about_to_end():
    assert str(best_action(dealt("qA hB rest", mess="qG").sight)) == "5/4 qA hB rh"


def test_the_bot_beats_a_random_player():
    scores = [duel(MaidsSettings(), seed) for seed in range(6)]
    assert all(bot > other for bot, other in scores)
