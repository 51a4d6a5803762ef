"""How often the Meter Maids bot beats a uniformly random legal player, seats alternated.

    python benchmarks/maids_bot.py [GAMES] [FIRST_SEED] [stacks|heap] [step|any]

Exits with status 1 if the bot wins under 90% of the games. A tie is not a win.
"""

import sys
import time
from random import Random
from statistics import fmean

from companion.games.maids.bot import best_action
from companion.games.maids.game import next_deal
from companion.games.maids.rules import MaidsState, after
from companion.games.maids.settings import Layout, MaidsSettings, Rise

LEAST_WINS = 0.9


def duel(settings: MaidsSettings, seed: int) -> tuple[int, int]:
    """The bot's score and the random player's. The bot starts on even seeds."""
    state, chance, bot = MaidsState.new(settings), Random(seed), seed % 2
    while state.undealt:
        state = after(state, 0, next_deal(state, seed))
    while not state.finished:
        sight = state.sight
        action = best_action(sight) if state.seat == bot else chance.choice(sight.legal_actions())
        state = after(state, state.seat, action)
    return state.scores[bot], state.scores[1 - bot]


def main(games: str = "200", first: str = "1", mess: str = "stacks", rise: str = "step") -> int:
    settings, start = MaidsSettings(mess=Layout(mess), rise=Rise(rise)), time.process_time()
    scores = [duel(settings, int(first) + game) for game in range(int(games))]
    wins = sum(bot > other for bot, other in scores)
    bot, other = map(fmean, zip(*scores, strict=True))
    print(
        f"The bot wins {wins} of {games} ({wins / len(scores):.1%}), by {bot:.1f} points to "
        f"{other:.1f} on average, in {(time.process_time() - start) / len(scores):.2f} CPU seconds "
        "a game."
    )
    return int(wins < LEAST_WINS * len(scores))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
