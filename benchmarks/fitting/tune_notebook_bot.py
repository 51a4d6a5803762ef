"""Fit the notebook bot's weights by self-play, and print them for its outlook.py.

    python benchmarks/fitting/tune_notebook_bot.py [GENERATIONS]

Each generation tries pairs of opposite nudges on the same deals, and moves toward the better of
each pair. Its seeds lie apart from those of the benchmark.
"""

import sys
from dataclasses import asdict
from math import exp
from random import Random
from statistics import fmean

from companion.games.chance import Chance
from companion.games.notebook.bot import first_sight
from companion.games.notebook.cards import DECK, PlayingCard
from companion.games.notebook.outlook import Weights
from companion.games.notebook.rules import NotebookDeal, after
from companion.games.notebook.sheet import Sheet, score

FIRST_SEED = 1_000_000
PAIRS, DEALS = 80, 3
NUDGE = 0.3  # as a weight's logarithm
FIRST_STEP = 0.012  # of the same, for each point of slope; later steps are shorter
SHARES = {"own_face", "rival_face", "scarcity", "scarcity_decay", "trend_note", "gap_note"}


def total(weights: Weights, deck: list[PlayingCard]) -> int:
    sheet = Sheet()
    for deal in map(NotebookDeal, deck[::2], deck[1::2]):
        sheet = first_sight(after(sheet, deal), weights)[0][2]
    return score(sheet).total


def moved(weights: Weights, direction: dict[str, float], size: float) -> Weights:
    values = {name: value * exp(size * direction[name]) for name, value in asdict(weights).items()}
    return Weights(**{name: min(v, 0.95) if name in SHARES else v for name, v in values.items()})


def main(generations: int = 40) -> None:
    weights, chance = Weights(), Random(0)
    for generation in range(generations):
        slope, means = dict.fromkeys(asdict(weights), 0.0), []
        for _ in range(PAIRS):
            seed = FIRST_SEED + int(chance.random() * FIRST_SEED)
            decks = [Chance(seed).shuffled(DECK, deal) for deal in range(DEALS)]
            direction = {name: chance.gauss() for name in slope}
            tried = [moved(weights, direction, size) for size in (NUDGE, -NUDGE)]
            up, down = (fmean(total(each, deck) for deck in decks) for each in tried)
            means += [up, down]
            for name in slope:
                slope[name] += (up - down) * direction[name] / PAIRS
        weights = moved(weights, slope, FIRST_STEP * (1 - generation / generations))
        print(generation, round(fmean(means)), {k: round(v, 3) for k, v in asdict(weights).items()})


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
