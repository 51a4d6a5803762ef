"""Exporting a song to .mid, beside MMA making a backing track of as many bars from given chords.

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
ROUNDS = 4
MOST_OF_MMA = {84: 3.0, 840: 2.0}
"""For a song of so many bars, how many times as long as MMA we may take."""
MOST_MEGABYTES = 100


def backing_track(folder: Path, bars: int) -> Command:
    chords = islice(cycle(("C", "Am", "F", "G")), bars)
    lines = "".join(f"{number} {chord}\n" for number, chord in enumerate(chords, 1))
    (folder / "peer.mma").write_text(f"Tempo 120\nGroove PopBallad\n{lines}", encoding="utf-8")
    return ["mma", "-m", str(bars), folder / "peer.mma"]


def form_of(bars: int) -> str:
    """An intro and an outro of 12 bars in all, around sections that repeat every 36."""
    middle = "verse (16), chorus (8), bridge (12), " * ((bars - 12) // 36)
    return f"intro (4), {middle}outro (8)"


def export(folder: Path, seed: int, bars: int) -> Command:
    """Have a bot play a game, give its song so many bars, and return the command to export it."""
    record = folder / str(seed) / "demo.txt"
    cost_of([*COMPANION, "demo", "--seed", str(seed), "--no-play", "-o", record.parent])
    lines = record.read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if not line.startswith("form:")]
    lines.insert(1, f"form: {form_of(bars)}")
    record.write_text("\n".join(lines), encoding="utf-8")
    return [*COMPANION, "export", record, "-o", folder / "song.mid"]


def meets_targets(bars: int) -> bool:
    """Measure songs of so many bars, and print the figures."""
    with tempfile.TemporaryDirectory() as name:
        exports = [export(Path(name), seed, bars) for seed in SEEDS]
        theirs, *ours = best_costs(backing_track(Path(name), bars), *exports, rounds=ROUNDS)
    print(f"{bars} bars\n  mma            {theirs}")
    for seed, cost in zip(SEEDS, ours, strict=True):
        print(f"  export, game {seed} {cost}")
    ratio = median(cost.seconds for cost in ours) / theirs.seconds
    megabytes = max(cost.megabytes for cost in ours)
    print(f"  time, against mma {ratio:6.2f} (at most {MOST_OF_MMA[bars]})")
    print(f"  megabytes         {megabytes:6.0f} (at most {MOST_MEGABYTES})")
    return not (ratio > MOST_OF_MMA[bars] or megabytes > MOST_MEGABYTES)


def main() -> int:
    if not shutil.which("mma"):
        sys.exit("The peer is missing. Install Debian's package mma.")
    results = [meets_targets(bars) for bars in MOST_OF_MMA]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
