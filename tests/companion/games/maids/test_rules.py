import re
from collections import Counter
from itertools import permutations, product
from random import Random

import pytest

from companion.games.maids.cards import BAR, DECK, HALF_REST, QUARTER_REST, REST, Kind, spelled
from companion.games.maids.game import next_deal
from companion.games.maids.mess import Mess
from companion.games.maids.moves import AddBar, ClaimChord, ClaimMeter, Draw, Replace
from companion.games.maids.notation import move_text, read_move
from companion.games.maids.rules import MaidsState, after
from companion.games.maids.settings import Layout, MaidsSettings, Rise
from generators.music.errors import CompanionError
from tests.companion.games.maids.tables import cards, dealt, played, real


def refused(message):
    return pytest.raises(CompanionError, match=re.escape(message))


def new_game(seats, seed=1, **settings):
    state = MaidsState.new(MaidsSettings(tuple("UVWXYZ"[:seats]), **settings))
    while state.undealt:
        state = after(state, 0, next_deal(state, seed))
    return state


def test_the_deck():
    kinds = Counter(card.kind.name for card in DECK)
    assert kinds == {"HALF": 14, "QUARTER": 21, "PAIR": 21, "REST": 10, "BAR": 6, "REPEAT": 6}
    names = Counter(map(str, DECK))
    assert {names[f"h{x}"] for x in "ABCDEFG"} == {2}
    assert {names[f"q{x}"] for x in "ABCDEFG"} == {3}
    assert {names[f"e{x}"] for x in ("AB", "BC", "CD", "DE", "EF", "FG", "GA")} == {3}


@pytest.mark.parametrize(
    ("seats", "stacks"), [(2, [12, 12, 12, 12, 11]), (6, [11, 10, 10, 10, 10])]
)
def test_the_set_up(seats, stacks):
    state = new_game(seats)
    assert [len(hand) for hand in state.hands] == [2] * seats
    assert (len(state.mystery), state.seat, state.table.teamwork_left) == (15, 0, 10)
    assert list(Counter(spot.place for spot, _ in state.mess.lying).values()) == stacks
    assert [*map(state.table.meters_left, (3, 4, 5, 6)), state.table.chords_left] == [3] * 5


def test_a_draw_is_two_cards_one_after_the_other():
    state = played(dealt(), "draw 1")
    assert (state.seat, state.mess.uncovered[1]) == (0, cards("qA")[0])
    state = played(state, "draw qA")
    assert (state.seat, spelled(state.hands[0])) == (1, "hA qA")
    assert spelled(played(state, "draw mystery", "draw 5").hands[1]) == "hE bar"


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (["draw qA"], "no qA lies uncovered"),
        (["draw qA from 1"], "the card at 1 is hA, not qA"),
        (["draw 1", "draw 1", "draw 1"], "no card lies uncovered at 1"),
        (["draw m", "draw m", "draw m"], "the Mystery pile is empty"),
        (["draw 1", "3/4 qF hG"], "Draw a second card"),
        (["Ben draw 1"], "the next to play is Ana"),
        (["pass"], "nobody may pass"),
        (["end 1 2"], "the game ends by itself"),
        (["3/4 qA hB"], "your hand lacks qA, hB"),
        (["3/4 qF hG repeat"], "your hand lacks repeat"),
        (["5/4 qF hG rq rq"], "your hand lacks a further rest"),
        (["3/4 qF hG", "draw 1", "draw 1", "bar qA qB rq"], "lacks qA, qB, bar"),
    ],
)
def test_a_turn_is_one_action_with_cards_that_are_there(moves, message):
    with refused(message):
        played(dealt("qF hG rest"), *moves)


def test_a_heap_card_is_free_once_both_cards_across_it_are_gone():
    heap = Mess.laid(Layout.HEAP, cards("qA qB qC " + "bar " * 8 + "hA hB " + "rest " * 8))
    assert spelled(heap.uncovered.values()) == "hA hB" + " rest" * 8
    assert spelled(heap.without(2).uncovered.values()).startswith("qA hB rest")
    assert spelled(heap.without(2).without(4).uncovered.values()).startswith("qA qB rest")


@pytest.mark.parametrize(
    "claim",
    ["3/4 qA hB", "4/4 qA eBC qD rq", "4/4 hG hA", "5/4 eFG eAB rq rh", "6/4 hA hB rh",
     "6/4 eAB eCD eEF eGA eBC eDE"],
)  # fmt: skip
def test_a_full_rising_measure_claims_its_meter(claim):
    table = real(f"Ana {claim}").state.table
    assert spelled(table.claims[0].measures[0]) == claim[4:]
    assert table.meters_left(int(claim[0])) == 2


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("4/4 hA hB qC", "that is 5 beats, and 4/4 holds 4"),
        ("4/4 qA eBC", "that is 2 beats, and 4/4 holds 4"),
        ("3/4 hA rq", "needs two note cards"),
        ("3/4 eAB rh", "A pair of eighths is one card"),
        ("3/4 qA rq qB", "rests come last"),
        ("3/4 qC hE", "after C comes D, not E"),
        ("3/4 qC hB", "after C comes D, not B"),
        ("3/4 eAB hB", "after B comes C, not B"),
        ("3/4 qA hB bar", "a bar has no beats"),
        ("2/4 qA qB", "the meter cards are"),
        ("6/8 hA hB hC", "the meter cards are"),
        ("5/4 qA qB rest rest", "say which rest is which"),
        ("3/4 A B C", "how long is the A?"),
        ("chord qA qC", "3 or 4 cards"),
        ("chord qA qC qE qG qB", "3 or 4 cards"),
        ("chord qA hC qE", "qA is a quarter and hC is a half"),
        ("chord qA eCD qE", "all of one length"),
        ("chord qA qC qD", "a third above C is E, not D"),
        ("chord qA qC qE qA", "a third above E is G, not A"),
        ("chord qA qC qE rq", "no rest"),
        ("chord qA qC qE repeat", "no rest, Bar or Repeat"),
    ],
)
def test_a_refusal_says_why_in_musical_terms(claim, message):
    with refused(message):
        real(f"Ana {claim}")


def test_any_rise_stays_within_an_octave():
    assert len(real("rise: any", "Ana 4/4 qC qE qG qC", "Ben 3/4 qG hF").state.table.claims) == 2
    with refused("going up, C E G D passes the next C"):
        real("rise: any", "Ana 4/4 qC qE qG qD")
    with refused("within an octave"):
        real("rise: any", "Ana 3/4 qC qA eCD")


@pytest.mark.parametrize("claim", ["3/4 qA hB", "chord qA qC qE"])
def test_each_card_is_claimed_only_as_often_as_there_are_copies(claim):
    real("copies: 2", f"Ana {claim}", f"Ben {claim}")
    with refused("card is claimed"):
        real("copies: 2", *[f"Ana {claim}"] * 3)


def test_a_chord_is_laid_from_its_root():
    assert (
        spelled(real("Ana chord eGA eCD eAB eEF").state.table.claims[0].cards) == "eAB eCD eEF eGA"
    )


def test_a_bar_starts_anywhere_and_takes_no_meter_card():
    state = played(dealt("qA hB bar qF hG repeat"), "3/4 qA hB", "draw 1", "draw 1")
    state = played(state, "bar qF hG repeat")
    assert (state.hands[0], state.table.meters_left(3)) == ((), 2)
    assert state.table.claims[0].measures == (cards("qA hB"), cards("qF hG"))


TABLE = ("Ana 5/4 qA qB qC rq rq", "Ana chord qA qC qE", "Ana 4/4 qA qB rh repeat")


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("Ana bar #1 hA hB", "that is 4 beats, and 5/4 holds 5"),
        ("Ana bar #1 hA rh rq", "needs two note cards"),
        ("Ana bar #2 qA hB", "a chord is never extended"),
        ("Ana bar #3 hA hB", "a Repeat closes #3"),
        ("Ana bar #4 hA hB", "there is no #4"),
        ("Ben bar #1 hA hB qC", "A Bar goes on your own meter"),
        ("Ana replace #1 qD", "only in another player's meter"),
        ("Ben replace #1 qE", "after C comes D, not E"),
        ("Ben replace #1 hD", "the first rest lasts 1 beat, and a half lasts 2"),
        ("Ben replace #3 qC", "the first rest lasts 2 beats, and a quarter lasts 1"),
        ("Ben replace #1 rq", "only a note card"),
        ("Ben replace #2 qG", "a chord has no rests"),
        ("Ben replace #1.2 qD", "#1 has no measure 2"),
    ],
)
def test_what_a_bar_and_a_replacement_may_not_do(move, message):
    with refused(message):
        real(*TABLE, move)


def test_even_with_real_cards_a_meter_has_an_end():
    with refused("line 28: a meter holds at most 24 measures"):
        real("Ana 3/4 qA hB", *["Ana bar qA hB"] * 24)


def test_rests_are_replaced_in_order_even_under_a_repeat():
    game = real(*TABLE, "Ben replace eDE", "Ben replace qF", "Ben replace hC")
    first, _, third = game.state.table.claims
    assert (first.measures, third.measures) == ((cards("qA qB qC eDE qF"),), (cards("qA qB hC"),))
    with refused("no rest to replace in"):
        played(game.state, "Ben replace #1 qG")


def test_replacing_brings_the_rest_and_a_teamwork_card():
    state = played(dealt("qA qB rest", "qC"), "3/4 qA qB rq", "replace qC")
    assert (state.hands[1], state.table.teamwork, state.seat) == ((REST,), (1,), 0)


def test_there_is_no_replacing_after_the_tenth_teamwork_card():
    moves = ["Ana 6/4 qA qB rq rq rq rq"] * 3
    moves += [f"Ben replace #{n} q{x}" for n in (1, 2, 3) for x in "CDEF"]
    table = real(*moves[:13]).state.table
    assert not any(isinstance(play, Replace) for play in table.plays(1, cards("qE")))
    with refused("no Teamwork card is left"):
        real(*moves[:14])


def test_the_game_ends_between_two_draws_when_the_mess_is_empty():
    state = played(dealt(mess="qA"), "draw 1")
    assert state.finished
    with refused("the game is over"):
        played(state, "draw mystery")


def test_the_game_ends_with_the_last_card_to_claim():
    state = dealt("qA hB hA hB qC hA qB qC qE", "hA hB hA hB hC", copies=1)
    state = played(state, "3/4 qA hB", "4/4 hA hB", "5/4 hA hB qC", "6/4 hA hB hC")
    assert not state.finished
    state = played(state, "draw 1", "draw 1", "draw 2", "draw 2", "chord qA qC qE")
    assert state.finished


@pytest.mark.parametrize(
    ("lines", "scores"),
    [
        (["Ana 3/4 qA hB", "Ben 4/4 hA hB"], [3, 4]),
        (["Ana 5/4 hA hB qC", "Ben 6/4 hA hB hC"], [5, 6]),
        (["meter-points: 1, 2, 30, 4", "Ana 5/4 hA hB qC"], [30, 0]),
        (["Ana 4/4 hA hB", "Ana bar hA hB", "Ana bar hA hB"], [12, 0]),
        (["Ana 4/4 hA hB repeat", "Ben 3/4 qA hB", "Ben bar qA hB repeat"], [8, 12]),
        (["Ana 4/4 eAB eCD eEF qG"], [4 + 5, 0]),
        (["Ana 4/4 eAB eCD eEF qG", "Ana bar eAB eCD eEF qG repeat"], [16 + 5, 0]),
        (["Ana 4/4 eAB eCD hE", "Ana 3/4 qF hG"], [7, 0]),
        (["Ana 4/4 eAB eCD eEF rq", "Ben replace qG"], [4 + 5, 3]),
        (["Ana chord hA hC hE", "Ben chord eAB eCD eEF eGA"], [7, 10]),
        (["Ana 3/4 qA hB", "end Ben 1, Ana 5"], [3 - 5, -1]),
    ],
)
def test_each_scoring_line(lines, scores):
    assert real(*lines).state.scores == scores


def test_the_highest_score_wins_and_a_tie_is_shared():
    assert real("Ben 3/4 qA hB", "end 0 2").state.winners == [1]
    assert real("Ben 3/4 qA hB", "end 0 3").state.winners == [0, 1]


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize(("mess", "rise"), list(product(Layout, Rise)))
def test_random_play_ends_with_every_card_accounted_for(seats, mess, rise):
    for seed in range(4):
        state, chance = new_game(seats, seed, mess=mess, rise=rise), Random(seed)
        for _ in range(200):  # 74 draws, 15 claims, 6 Bars and 10 replacements at most
            if state.finished:
                break
            action = chance.choice(state.sight.legal_actions())
            typed = move_text(state.seat, action, state.settings.players)
            assert read_move(typed, state) == (state.seat, action)
            state = after(state, state.seat, action)
            piles = [*state.hands, state.mystery, [card for _, card in state.mess.lying]]
            piles += [claim.cards for claim in state.table.claims]
            assert Counter(card for pile in piles for card in pile) == Counter(DECK)
        assert state.finished


@pytest.mark.parametrize("rise", Rise)
def test_the_listed_plays_are_all_that_the_rules_allow(rise):
    hand = cards("qA eBC qC qE rest")
    state = dealt("qF hG qA qB rest qA eBC qC qE bar", "qA qB rest", rise=rise)
    state = played(state, "3/4 qF hG", "3/4 qA qB rq")
    tries = [Replace(n, 1, card) for n in (1, 2) for card in hand]
    for laid in (laid for size in range(2, 6) for laid in permutations(hand, size)):
        tries.append(ClaimChord(laid))
        for rest in (QUARTER_REST, HALF_REST):
            measure = tuple(rest if card.kind is Kind.REST else card for card in laid)
            tries += [ClaimMeter(beats, measure) for beats in (3, 4, 5, 6)]
            tries += [AddBar(n, measure) for n in (1, 2)]

    def outcome(play):
        try:
            return state.table.after(0, play)
        except CompanionError:
            return None

    listed = list(state.table.plays(0, (*hand, BAR)))
    assert set(map(outcome, listed)) == set(map(outcome, tries)) - {None}
    assert {type(play) for play in listed} == {ClaimMeter, AddBar, ClaimChord, Replace}
    assert sum(isinstance(action, Draw) for action in state.sight.legal_actions()) == 6
