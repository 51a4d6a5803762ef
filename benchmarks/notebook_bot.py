"""How well and how fast the notebook's bot plays, beside a random and a one-move player.

    python benchmarks/notebook_bot.py [DEALS] [FIRST_SEED]

Exits with status 1 if the bot misses a target.
"""

import sys
import time
from collections.abc import Callable
from random import Random
from statistics import fmean, stdev

from companion.games.notebook.bot import best_play, first_sight
from companion.games.notebook.game import next_deal
from companion.games.notebook.rules import Play, after, legal_plays
from companion.games.notebook.sheet import CHARTING, Sheet, score

LEAST_AVERAGE, LEAST_CHARTING, MOST_SECONDS = 1050, 0.98, 2.0


def measure(name: str, choose: Callable[[Sheet], Play], seeds: range) -> tuple[float, float, float]:
    totals, seconds = [], []
    for seed in seeds:
        sheet, start = Sheet(), time.process_time()
        while not sheet.finished:
            sheet = after(sheet, choose(sheet) if sheet.hand else next_deal(sheet, seed))
        totals.append(score(sheet).total)
        seconds.append(time.process_time() - start)
    average, charting = fmean(totals), fmean(total >= CHARTING for total in totals)
    print(
        f"{name:<9} average {average:4.0f} +-{stdev(totals) / len(totals) ** 0.5:2.0f}, "
        f"lowest {min(totals):5}, charts in {charting:6.1%}, "
        f"{fmean(seconds):.3f} CPU seconds a game (at most {max(seconds):.2f})"
    )
    return average, charting, fmean(seconds)


def main(deals: int = 200, first_seed: int = 1) -> int:
    seeds, chance = range(first_seed, first_seed + deals), Random(0)
    measure("random", lambda sheet: chance.choice(legal_plays(sheet)), seeds)
    *_, one_move = measure("one move", lambda sheet: first_sight(sheet)[0][1], seeds)
    average, charting, seconds = measure("bot", best_play, seeds)
    print(f"The bot takes {seconds / one_move:.0f} times as long as the one-move player.")
    return int(average < LEAST_AVERAGE or charting < LEAST_CHARTING or seconds >= MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
