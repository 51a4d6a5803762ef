from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from companion.games.notebook.advice import reasons
from companion.games.notebook.bot import best_play, first_sight
from companion.games.notebook.game import load, next_deal
from companion.games.notebook.notation import read_move
from companion.games.notebook.rules import after, legal_plays
from companion.games.notebook.session import auto_play, replay_and_deal
from companion.games.notebook.sheet import Sheet, score
from tests.companion.games.notebook.sheets import game, sheet


def total(choose, seed):
    state = Sheet()
    while not state.finished:
        state = after(state, choose(state) if state.hand else next_deal(state, seed))
    return score(state).total


def test_the_bot_plays_a_seed_the_same_way_twice_and_charts():
    record = auto_play(Path("song.txt"), 1)
    assert record == auto_play(Path("song.txt"), 1)
    assert load(record).sheet.finished
    assert score(load(record).sheet).total >= 800


def test_the_bot_sees_nothing_of_the_seed():
    one, other = (game(f"seed: {seed}", "deal QH 5S").sheet for seed in (1, 2))
    assert one == other
    assert best_play(one) == best_play(other)


def test_the_outlook_alone_averages_over_1000():
    assert fmean(total(lambda s: first_sight(s)[0][1], seed) for seed in range(100)) > 1000


def test_random_play_averages_about_287_as_in_an_independent_simulation():
    chance = Random(0)
    totals = [total(lambda s: chance.choice(legal_plays(s)), seed) for seed in range(300)]
    assert fmean(totals) == pytest.approx(287, abs=45)


def test_the_bot_spends_the_last_turn_on_release_and_not_on_a_beam():
    last = sheet("3q 3q 1w 1w 1w 1w 1w 1w", "HHHH", "5H 7S", radio=(7, 6, 6, 6), unseen=())
    assert best_play(last).action.value == "theme"


def test_the_bot_releases_a_song_under_other_settings():
    start = game("every-line: release", "preview-column: 4", "lines: A2J/34J/5K/678Q/9TQ")
    assert replay_and_deal(start.record.with_header("seed", "5"), auto=True).sheet.released


@pytest.mark.parametrize(
    ("start", "move", "reason"),
    [
        (sheet("3q 3q", hand="5H KS"), "5H beam", "worth 200. On the radio, K♠ makes K the trend"),
        (sheet("3h 3q", hand="5H 2S"), "5H edit 1", "measures 1 and 2 nearer a pair"),
        (sheet("3w 3w", hand="5H 2S"), "5H note", "3 of the 4 notes that a K trend wants"),
        (sheet("3w 3w 3w 3w", hand="5H 2S"), "2S note", "Line 1 is empty"),
        (sheet("", "HH", "5H 2S", radio=(2, 1, 1, 5)), "5H theme", "preview, for 100 points"),
    ],
)
def test_a_hint_says_why(start, move, reason):
    assert reason in reasons(start, read_move(move, start))
