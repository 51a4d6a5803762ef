"""Exporting a song to .mid, beside MMA making a backing track of the same length from given chords.

    python benchmarks/export.py

Exits with status 1 if a target is missed.
"""

import shutil
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from timing import COMPANION, Command, best_costs, cost_of

SEEDS = range(1, 6)
ROUNDS = 40
"""A run takes a tenth of a second, so it needs many to find a quiet one."""
MOST_OF_MMA, MOST_OF_MMA_WHEN_KEPT, MOST_MEGABYTES, MOST_TIME_GROWTH = 2.0, 1.6, 100, 12
BARS_IN_THREE_MINUTES = 90  # of 4/4 at 120


def backing_track(folder: Path) -> Command:
    chords = islice(cycle(("C", "Am", "F", "G")), BARS_IN_THREE_MINUTES)
    bars = "".join(f"{number} {chord}\n" for number, chord in enumerate(chords, 1))
    (folder / "peer.mma").write_text(f"Tempo 120\nGroove PopBallad\n{bars}", encoding="utf-8")
    return ["mma", folder / "peer.mma"]


def export(folder: Path, seed: int) -> Command:
    cost_of([*COMPANION, "demo", "--seed", str(seed), "--no-play", "-o", folder / str(seed)])
    return [*COMPANION, "export", folder / str(seed) / "demo.txt", "-o", folder / "song.mid"]


def export_kept(folder: Path, seed: int) -> Command:
    record = shutil.copy(folder / str(seed) / "demo.txt", folder / f"kept-{seed}.txt")
    command = [*COMPANION, "export", record, "-o", folder / "song.mid"]
    cost_of([*command, "--keep"])
    return command


def main() -> int:
    if not shutil.which("mma"):
        sys.exit("The peer is missing. Install Debian's package mma.")
    with tempfile.TemporaryDirectory() as name:
        games = [export(Path(name), seed) for seed in SEEDS]
        longer = [*games[0], "--length", "30:00"]
        kept_games = [export_kept(Path(name), seed) for seed in SEEDS]
        peer = backing_track(Path(name))
        theirs, long, *costs = best_costs(peer, longer, *games, *kept_games, rounds=ROUNDS)
    ours, kept = costs[: len(games)], costs[len(games) :]
    print(f"mma, 3 minutes             {theirs}")
    for seed, cost, when_kept in zip(SEEDS, ours, kept, strict=True):
        print(f"export, game {seed}, 3 minutes  {cost}   kept {when_kept}")
    print(f"export, game 1, 30 minutes {long}")
    figures = [
        ("time, against mma", median(c.seconds for c in ours) / theirs.seconds, MOST_OF_MMA),
        ("the same, kept", median(c.seconds for c in kept) / theirs.seconds, MOST_OF_MMA_WHEN_KEPT),
        ("megabytes", max(cost.megabytes for cost in ours), MOST_MEGABYTES),
        ("time, ten times as long", long.seconds / ours[0].seconds, MOST_TIME_GROWTH),
    ]
    for what, figure, most in figures:
        print(f"{what:26} {figure:6.2f} (at most {most})")
    return int(any(figure > most for _, figure, most in figures))


if __name__ == "__main__":
    sys.exit(main())
