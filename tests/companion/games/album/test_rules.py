"""The rules, in the order of docs/album.md."""

import pytest

from companion.games.album.record.entries import SongChoice, Withdrawal
from companion.games.album.rules import moves as m
from companion.games.album.rules.costs import ways_to_pay
from companion.games.album.rules.dice import ways_to_shift
from companion.games.album.rules.moves import Pay
from companion.games.album.rules.setup import PolishLimit
from companion.games.album.rules.state import Phase, Step
from companion.games.album.turn import carry_on
from generators.music.errors import CompanionError
from generators.overdub.directive import Do, Effect, Instrument
from tests.companion.games.album.tables import (
    DO,
    EFFECT,
    INSTRUMENT,
    album,
    card,
    dice,
    pick,
    picks,
    placed,
    play,
    roll,
    skip,
    staged,
)


def last(game):
    return game.state.additions[-1]


def refused(game, move, why):
    before = game.state
    with pytest.raises(CompanionError, match=why):
        play(game, move)
    assert game.state is before


def go_on(game):
    carry_on(game, game.state.player, at_table=True)
    return game


@pytest.mark.parametrize(
    ("faces", "words"),
    [
        ((1, 1, 1), "mimic strings clean"),
        ((2, 2, 2), "ambiance throat overdriven"),
        ((3, 4, 3), "counterpoint keyboard lagged"),
        ((4, 5, 4), "rhythm etc otherworldly"),
        ((5, 1, 1), "oppose strings clean"),
    ],
)
def test_the_table(faces, words):
    got = last(pick(album(), 1, *faces)).directive
    assert f"{got.do.value} {got.instrument.value} {got.effects[0].value}" == words


def test_a_six_is_any_entry_of_its_column_with_a_note():
    game = pick(album(), 1, 6, 6, 6)
    refused(game, m.Choose(Effect.LAGGED), "does not come here")
    play(game, m.Choose(Do.OPPOSE, "slowly"), m.Choose(Instrument.ETC), m.Choose(Effect.LAGGED))
    assert (last(game).directive.do, last(game).note) == (Do.OPPOSE, "slowly")


def test_alter_names_a_track_and_counts_as_an_addition():
    game = play(pick(album(), 1, 1, 3, 1), m.Alter("the bass"))
    assert (last(game).track, game.state.counts[1]) == ("the bass", 1)


def test_alter_may_be_rerolled_for_free_again_and_again():
    game = pick(staged(), 1, 1, 3, 1)
    play(game, m.Reroll(), roll(3), m.Keep(), m.Reroll(), roll(4), m.Keep())
    assert (last(game).directive.instrument, game.state.bonus["Ana"]) == (Instrument.KEYBOARD, 5)


def test_a_chosen_alter_cannot_be_rerolled():
    refused(play(pick(album(), 1, 1, 6, 1), m.Choose(Instrument.ALTER)), m.Reroll(), "not come")


def test_effect_five_ends_in_two_different_effects_that_are_never_shifted_or_doubles():
    game = play(pick(album(), 1, 1, 2, 5), roll(5), roll(3))
    refused(game, m.Shift(EFFECT, 1, Pay.BONUS), "does not come here")
    play(game, roll(3), roll(5), roll(6))
    refused(game, m.Choose(Effect.LAGGED), "does not come here")
    play(game, m.Choose(Effect.CLEAN))
    assert last(game).directive.effects == (Effect.LAGGED, Effect.CLEAN)
    assert not game.state.duties


def test_each_player_has_two_picks_in_seat_order_and_a_song_may_be_picked_again():
    game = picks(album(3), 1, 1, 1, 2, 2, 2, 3)
    assert [str(c.id) for c in game.state.additions] == [
        *("Ana-1.1", "Ana-1.2", "Ben-1.1", "Ben-1.2", "Cy-1.1", "Cy-1.2", "Ana-2.1")
    ]
    with pytest.raises(CompanionError, match="Ana's turn"):
        game.play("Ben", m.PickSong(1))


def test_two_dice_go_on_two_columns_and_only_then_comes_the_third():
    game = play(album(), m.PickSong(1), roll(4, 2))
    refused(game, roll(1), "does not come here")
    refused(game, m.Place(DO, DO), "does not come here")
    play(game, m.Place(EFFECT, DO), m.Keep())
    refused(game, roll(1, 1), "one die")
    refused(game, roll(7), "one die")
    got = last(play(game, roll(5), m.Keep())).directive
    assert (got.do, got.instrument, got.effects) == (
        Do.AMBIANCE,
        Instrument.ETC,
        (Effect.OTHERWORLDLY,),
    )


@pytest.mark.parametrize(("face", "steps", "now"), [(1, -1, 6), (6, 1, 1), (3, 1, 4), (3, -1, 2)])
def test_a_shift_is_one_step_and_wraps(face, steps, now):
    game = play(placed(staged(), do=face), m.Shift(DO, steps, Pay.BONUS))
    assert (game.state.pick.faces[DO], game.state.bonus["Ana"]) == (now, 4)


def test_the_pair_has_one_paid_shift_and_the_third_die_another():
    game = play(placed(staged()), m.Shift(DO, 1, Pay.BONUS))
    refused(game, m.Shift(INSTRUMENT, 1, Pay.BONUS), "only one paid")
    play(game, m.Keep(), roll(1))
    refused(game, m.Shift(DO, 1, Pay.BONUS), "just been rolled")
    play(game, m.Shift(EFFECT, 1, Pay.BONUS))
    refused(game, m.Shift(EFFECT, 1, Pay.HIDDEN), "only one paid")
    assert game.state.bonus["Ana"] == 3


def test_the_fifth_addition_locks_and_naming_a_locked_song_costs_nothing():
    game = pick(staged({1: 4}), 1)
    assert game.state.locked == (1,)
    refused(game, m.PickSong(1), "locked")
    refused(game, m.ChosenSong(1, "Ben", Pay.BONUS, "x"), "locked")
    refused(game, m.PickSong(23), "not in the pool")


def test_no_nineteenth_song_is_started():
    game = pick(staged(dict.fromkeys(range(1, 18), 1)), 20)
    refused(game, m.PickSong(18), "18 songs")
    assert game.state.legal_songs() == [*range(1, 18), 20]


def test_at_twelve_locks_the_round_is_played_out_with_nothing_delivered():
    game = picks(staged(dict.fromkeys(range(1, 12), 5) | {12: 4}), 12, 13, 13)
    assert (game.state.phase, len(game.state.locked)) == (Phase.ROUNDS, 12)
    assert pick(game, 13).state.phase is Phase.POLISH


def test_a_pick_with_no_legal_song_is_skipped():
    game = pick(staged(dict.fromkeys(range(1, 12), 5) | {12: 4}, songs=12), 12)
    assert (game.state.phase, len(game.state.additions)) == (Phase.POLISH, 60)


def test_doubles_as_rolled_oblige_the_next_player():
    game = play(placed(album(3), 7, 2, 2), m.Shift(DO, 1, Pay.GRACE), m.Keep(), roll(1), m.Keep())
    pick(game, 8)
    refused(game, m.PickSong(1), "does not come here")
    assert (go_on(game).state.player, game.state.pick.song) == ("Ben", 7)


def test_doubles_made_by_a_shift_oblige_nobody():
    game = play(placed(album()), m.Shift(DO, 1, Pay.GRACE), m.Keep(), roll(2), m.Keep())
    assert not game.state.duties


def test_doubles_carry_into_the_next_round_but_not_from_its_last_pick():
    game = pick(pick(picks(album(), 1, 2), 3, 1, 1), 4, 1, 1)
    assert list(game.state.duty_songs("Ana")) == [3]


def test_doubles_on_a_fifth_addition_oblige_nobody_and_a_duty_lapses_when_its_song_locks():
    assert not pick(staged({1: 4}), 1, 1, 1).state.duties
    game = pick(staged({1: 3}), 1, 1, 1)
    assert game.state.duties
    assert pick(game, 1).state.pick.step is Step.SONG


def test_a_duty_lapses_if_no_round_follows():
    game = pick(pick(skip(staged(dict.fromkeys(range(1, 13), 5))), 13, 1, 1), 14)
    assert (game.state.phase, game.state.duties) == (Phase.POLISH, ())


def test_two_duties_fill_both_picks_oldest_first():
    game = pick(pick(album(), 9, 1, 1), 4, 1, 1)
    dice(go_on(dice(go_on(game))))
    assert [c.song for c in game.state.additions[2:]] == [9, 4]


def test_two_duties_for_one_song_count_as_one():
    game = dice(go_on(pick(pick(album(), 9, 1, 1), 9, 1, 1)))
    assert (game.state.pick.step, len(card(game, "Ben-1.1").answers)) == (Step.SONG, 2)


def test_a_bonus_move_needs_a_point():
    refused(placed(staged(bonus={"Ana": 0, "Ben": 5})), m.Shift(DO, 1, Pay.BONUS), "no bonus")


def test_a_hidden_move_makes_the_next_own_choice_random_until_the_dice_name_a_legal_song():
    game = play(placed(staged({8: 5})), m.Shift(DO, 1, Pay.HIDDEN), m.Keep(), roll(1), m.Keep())
    refused(game, m.PickSong(2), "does not come here")
    assert not play(game, roll(4, 5), roll(2, 2)).state.pick.song  # song 23, then the locked 8
    assert (play(game, roll(3, 2)).state.pick.song, game.state.debts["Ana"]) == (14, 0)


def test_nobody_makes_two_hidden_moves_in_a_row_and_debts_add_up():
    game = play(staged(), m.ChosenSong(1, "Ben", Pay.HIDDEN, "a"))
    assert ways_to_pay(game.state, "Ben", shift=False) == [Pay.BONUS]
    play(game, roll(1, 2), m.Place(DO, INSTRUMENT), m.Shift(DO, 1, Pay.HIDDEN))
    play(game, m.Keep(), roll(1), m.Keep(), m.ChosenSong(1, "Ben", Pay.HIDDEN, "b"))
    assert game.state.debts == {"Ana": 1, "Ben": 2}


def test_a_magic_move_pays_the_next_player_for_a_shift_and_the_player_chosen_for():
    game = play(staged(players=3, round=11), m.ChosenSong(1, "Cy", Pay.MAGIC, "a"))
    play(game, roll(1, 2), m.Place(DO, INSTRUMENT), m.Shift(DO, 1, Pay.MAGIC))
    assert game.state.bonus == {"Ana": 7, "Ben": 7, "Cy": 5}


@pytest.mark.parametrize(("number", "second"), [(10, Pay.HIDDEN), (11, Pay.MAGIC)])
def test_magic_takes_the_place_of_hidden_moves_from_round_eleven(number, second):
    assert ways_to_shift(placed(staged(round=number)).state) == [Pay.BONUS, second]


def test_magic_ends_at_the_fifth_magic_move():
    game = placed(staged(round=11, magic_moves=4))
    assert game.state.is_magic
    assert not play(game, m.Shift(DO, 1, Pay.MAGIC)).state.is_magic


def test_magic_ends_after_two_whole_rounds_without_a_magic_move():
    quiet = staged(round=11)
    assert [skip(quiet, 2).state.is_magic for _ in range(3)] == [True, False, False]
    busy = play(placed(staged(round=12)), m.Shift(DO, 1, Pay.MAGIC))
    assert [skip(busy, 2).state.is_magic for _ in range(3)] == [True, True, False]


def test_magic_ends_when_round_twenty_starts():
    game = staged(round=19, last_magic_round=19)
    assert game.state.is_magic
    assert not skip(game, 2).state.is_magic


def test_each_player_has_one_grace_in_rounds_one_and_two_and_it_is_never_saved():
    game, had = album(), []
    for song in range(1, 7):
        had.append(Pay.GRACE in ways_to_shift(placed(game, song).state))
        skip(game)
    assert had == [True, True, True, True, False, False]


def test_grace_is_free_on_top_of_a_paid_shift_once_and_never_chooses_a_song():
    game = album()
    refused(game, m.ChosenSong(1, "Ben", Pay.GRACE, "a"), "never a choice of song")
    play(placed(game), m.Shift(DO, 1, Pay.BONUS), m.Shift(DO, 1, Pay.GRACE))
    assert (game.state.pick.faces[DO], game.state.bonus["Ana"]) == (3, 4)
    placed(play(game, m.Keep(), roll(1), m.Keep()))
    refused(game, m.Shift(DO, 1, Pay.GRACE), "no grace")


def test_the_fifth_addition_has_a_grace_for_that_pick_alone():
    game = placed(staged({1: 4}))
    assert Pay.GRACE in ways_to_shift(game.state)
    placed(play(game, m.Keep(), roll(1), m.Keep()), 2)
    assert Pay.GRACE not in ways_to_shift(game.state)


def test_a_duty_comes_first_then_a_move_then_an_owed_random_pick_then_the_player():
    game = pick(pick(staged(debts={"Ana": 0, "Ben": 1}), 5, 1, 1), 6)
    game.enter("Ana", SongChoice("Ben", 9, Pay.BONUS))
    assert (go_on(game).state.pick.song, game.state.bonus["Ana"]) == (5, 5)
    assert (go_on(dice(game)).state.pick.song, game.state.bonus["Ana"]) == (9, 4)
    assert go_on(skip(dice(game))).state.pick.step is Step.RANDOM_SONG
    assert go_on(dice(play(game, roll(1, 1)))).state.pick.step is Step.SONG


def test_a_choice_put_in_ahead_costs_nothing_if_it_lapses_or_is_withdrawn():
    game = staged({1: 4})
    game.enter("Ana", SongChoice("Ben", 1, Pay.BONUS))
    game.enter("Ana", Withdrawal(game.enter("Ana", SongChoice("Ben", 2, Pay.BONUS)).id))
    go_on(picks(game, 1, 2))
    assert (game.state.pick.step, game.state.bonus["Ana"], game.choices) == (Step.SONG, 5, {})


def polishing(limit=PolishLimit.EACH):
    game = staged(dict.fromkeys(range(1, 13), 5) | {13: 1})
    game.history.state = game.state._replace(setup=album(polish=limit).setup)
    return skip(game, 2)


def test_polish_names_a_started_song_once_and_up_to_three_each():
    game = play(polishing(), m.Polish(1))
    refused(game, m.Polish(1), "named in this round")
    refused(game, m.Polish(14), "never started")
    refused(game, roll(1, 2), "does not come here")
    play(game, *map(m.Polish, (13, 3, 4, 5, 6)))
    assert [c.player for c in game.state.polish] == ["Ana", "Ben"] * 3
    assert game.phase is Phase.VOTE


def test_polish_may_be_passed():
    game = play(skip(polishing()), m.Polish(1), m.Polish(2))
    assert [c.player for c in game.state.polish] == ["Ben", "Ben"]
    assert skip(game).phase is Phase.VOTE


def test_polish_total_is_three_songs_in_all():
    assert play(polishing(PolishLimit.TOTAL), *map(m.Polish, (1, 2, 3))).phase is Phase.VOTE
