"""Choosing a play. The bot is handed a sheet, and a sheet does not hold the deck's order.

It ranks the plays by their outlook. Where the best are close, it tries each against the same
imagined deals of the unseen cards, and drops those that fall behind.
"""

from random import Random

from companion.games.notebook.cards import PlayingCard
from companion.games.notebook.outlook import Forecaster, Weights
from companion.games.notebook.rules import Play, outcomes
from companion.games.notebook.sheet import Sheet

_WEIGHTS = Weights()
_CLOSE = 30  # points: a play further behind at first sight seldom turns out best
_ROUNDS = ((4, 4), (3, 4), (2, 8))  # the plays kept, and the deals that each then meets
_TURNS_AHEAD = 4  # beyond this, luck drowns the difference between two plays
_FIRST_SIGHT = 6  # the outlook counts as much as this many imagined deals


def best_play(sheet: Sheet) -> Play:
    """Choose the bot's play. The same sheet always gets the same answer."""
    ranked = first_sight(sheet, _WEIGHTS)
    results: dict[Sheet, Play] = {}
    totals: dict[Sheet, float] = {}
    for value, play, result in ranked:
        if value >= ranked[0][0] - _CLOSE and result not in results:
            results[result], totals[result] = play, value * _FIRST_SIGHT
    kept = list(results)
    chance = Random(sheet.turns_played)
    for count, deals in _ROUNDS:
        kept = kept[:count]
        if len(kept) == 1 or not sheet.unseen:
            break
        for _ in range(deals):
            deck = sorted(sheet.unseen, key=lambda _: chance.random())
            for result, value in zip(kept, _imagined(kept, deck), strict=True):
                totals[result] += value
        kept.sort(key=totals.__getitem__, reverse=True)
    return results[kept[0]]


def first_sight(sheet: Sheet, weights: Weights = _WEIGHTS) -> list[tuple[float, Play, Sheet]]:
    """Each legal play with its outlook and the sheet that it leaves, best first."""
    judge = Forecaster(sheet, weights)
    judged = [(judge.value(result), play, result) for play, result in outcomes(sheet)]
    return sorted(judged, key=lambda entry: -entry[0])


def _imagined(sheets: list[Sheet], deck: list[PlayingCard]) -> list[float]:
    """Each sheet's outlook after a few turns from this deck, played at first sight."""
    values: list[float] = []
    for dealt in range(0, min(len(deck), 2 * _TURNS_AHEAD), 2):
        hand, unseen = tuple(deck[dealt : dealt + 2]), tuple(deck[dealt + 2 :])
        sheets = [sheet._replace(hand=hand, unseen=unseen) for sheet in sheets]
        judge = Forecaster(sheets[0], _WEIGHTS)
        sheets = [max((result for _, result in outcomes(s)), key=judge.value) for s in sheets]
        values = list(map(judge.value, sheets))
    return values
