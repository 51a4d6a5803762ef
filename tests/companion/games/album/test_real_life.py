"""Undo, amendments, skipped turns and due dates."""

from datetime import date, timedelta

import pytest

from companion.games.album.record.entries import Away, Back
from companion.games.album.rules import moves as m
from companion.games.album.rules.state import CardId, Phase, Step
from companion.games.album.turn import carry_on, retype, undo
from generators.music.errors import CompanionError
from generators.overdub.directive import Effect, Instrument
from tests.companion.games.album.tables import (
    DO,
    EFFECT,
    album,
    card,
    deliver,
    pick,
    picks,
    placed,
    play,
    roll,
    skip,
    staged,
)

FIRST = CardId("Ana", 1, 1)


def amend(game, change, by="Ben"):
    game.play(by, m.Amend(change))
    return game.state


@pytest.mark.parametrize(
    ("first", "then"), [(False, False), (False, True), (True, False), (True, True)]
)
def test_an_undo_never_gives_a_new_roll_whichever_dice_are_used(first, then):
    game = play(album(seed=3), m.PickSong(1), *[roll(6, 6)] * first)
    carry_on(game, "Ana", first)
    pair = game.state.pick.pair
    undo(game, "Ana")
    carry_on(play(game, m.PickSong(2)), "Ana", then)
    assert (game.state.pick.song, game.state.pick.pair) == (2, pair)
    assert len(pair) == 2


def test_the_third_die_stays_when_the_placement_is_undone_and_points_come_back():
    game = play(placed(staged()), m.Shift(DO, 1, m.Pay.BONUS), m.Keep(), roll(4))
    undo(game, "Ana")
    undo(game, "Ana")
    carry_on(play(game, m.Place(EFFECT, DO), m.Keep()), "Ana", at_table=True)
    assert (list(game.state.pick.faces.values()), game.state.bonus["Ana"]) == ([1, 2, 4], 5)


def test_only_real_dice_that_were_just_typed_can_be_retyped():
    game = play(album(), m.PickSong(1), roll(1, 2))
    retype(game, "Ana", (1, 3))
    assert game.state.pick.pair == (1, 3)
    seeded = play(album(), m.PickSong(1))
    carry_on(seeded, "Ana", at_table=False)
    for other in (seeded, play(game, m.Place(DO, EFFECT))):
        with pytest.raises(CompanionError, match="just typed"):
            retype(other, "Ana", (6, 6))


def test_a_player_who_has_seen_the_round_cannot_undo_back_to_the_song():
    game = picks(album(), 1, 2, 3, 4)
    for _ in range(3):
        undo(game, "Ben")
    assert game.state.pick.step is Step.PLACE
    with pytest.raises(CompanionError, match="may have seen"):
        undo(game, "Ben")


def test_an_undo_stops_at_another_player_a_delivery_and_an_amendment():
    with pytest.raises(CompanionError, match="another player"):
        undo(picks(album(), 1, 2), "Ben")
    game = pick(album(), 1)
    deliver(game, "Ana-1.1")
    with pytest.raises(CompanionError, match="no longer open"):
        undo(game, "Ana")
    amend(game, m.AmendBonus("Ana", 1), by="Ana")
    with pytest.raises(CompanionError, match="amendment"):
        undo(game, "Ana")


def test_moving_an_old_card_unlocks_its_song_and_leaves_later_moves_and_its_delivery():
    game = picks(album(), 1, 1, 1, 1, 1, 2, 3, 4)
    deliver(game, "Ana-1.1")
    before = game.state
    now = amend(game, m.AmendCard(FIRST, song=2))
    assert (before.locked, now.locked, now.counts[1], now.counts[2]) == ((1,), (), 4, 2)
    assert (now.additions[1:], now.round, now.player) == (before.additions[1:], 3, "Ana")
    assert game.ledger.deliveries(card(game, "Ana-1.1"))
    assert now.corrections[0].player == "Ben"


def test_an_amendment_keeps_the_limits_and_counts_the_pick_in_progress():
    with pytest.raises(CompanionError, match="over 5"):
        amend(placed(staged({1: 1, 2: 4}), 2), m.AmendCard(FIRST, song=2))
    with pytest.raises(CompanionError, match="over 18"):
        amend(staged({1: 2} | dict.fromkeys(range(2, 19), 1)), m.AmendCard(FIRST, song=19))
    with pytest.raises(CompanionError, match="only 5"):
        amend(album(), m.AmendBonus("Ana", -6))
    with pytest.raises(CompanionError, match="two different"):
        amend(staged({1: 1}), m.AmendCard(FIRST, effects=(Effect.CLEAN,) * 2))


def test_a_duty_follows_its_amended_card_and_goes_with_a_struck_one():
    game = pick(pick(album(), 1, 1, 1), 2)
    assert list(amend(game, m.AmendCard(FIRST, song=7), "Ana").duty_songs("Ben")) == [7]
    now = amend(game, m.StrikeCard(FIRST), "Ana")
    assert (now.pick.step, dict(now.counts)) == (Step.SONG, {2: 1})


def test_an_amendment_after_the_rounds_does_not_reopen_them():
    game = skip(staged(dict.fromkeys(range(1, 13), 5)), 2)
    assert amend(game, m.AmendCard(FIRST, song=13)).phase is Phase.POLISH


def test_an_amended_directive_keeps_what_was_not_named():
    now = amend(staged({1: 1}), m.AmendCard(FIRST, instrument=Instrument.ALTER)).card(FIRST)
    assert (now.directive.do.value, now.track) == ("mimic", "the demo")


@pytest.mark.parametrize("has_begun", [False, True])
def test_anyone_may_skip_for_an_absent_player_whose_duty_waits(has_begun):
    game = pick(pick(album(), 1, 1, 1), 2)
    if has_begun:
        carry_on(game, "Ben", at_table=False)
    game.play("Ana", m.Skip("Ben"))
    assert (game.state.round, list(game.state.duty_songs("Ben"))) == (2, [1])


def test_days_away_move_the_due_date_once_however_many_are_away():
    def day(number):
        return date.today() + timedelta(days=number)

    game = album(round_days=10)
    assert game.due(1) is None
    assert pick(game, 1).due(1) == day(10)
    game.enter("Ana", Away(day(2), day(5)))
    game.enter("Ben", Away(day(4), day(6)))
    game.enter("Ben", Away(day(40), day(50)))
    assert game.due(1) == day(15)
    game.enter("Ben", Back(day(5)))
    assert game.due(1) == day(14)
    amend(game, m.AmendRoundDays(20))
    assert game.due(1) == day(24)
