"""Opening an album that has been played, beside a new one: `companion show`, as a whole process.

    python benchmarks/album.py

Exits with status 1 if a target is missed.
"""

import os
import sys
import tempfile
from pathlib import Path

from timing import COMPANION, best_costs, cost_of

MOVES = 200
MOST_OF_A_NEW_ONE = 1.3
ROUNDS = 5


def album(folder: Path, name: str, simulated: bool) -> Path:
    songs, path = folder / "songs.txt", folder / name
    songs.write_text("".join(f"Demo {number}\n" for number in range(1, 23)), encoding="utf-8")
    cost_of([*COMPANION, "album", "new", path, "--players=Ana,Ben", "--songs", songs, "--seed=1"])
    if simulated:
        cost_of([*COMPANION, "album", "simulate", path])
    return path


def lines_of(path: Path) -> list[str]:
    return (path / "album.txt").read_text(encoding="utf-8").splitlines(keepends=True)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["COMPANION_HOME"] = str(folder / "settings")
        new = album(folder, "new", simulated=False)
        begun, whole = (
            album(folder, "begun", simulated=True),
            album(folder, "whole", simulated=True),
        )
        headers = len(lines_of(new)) + 1  # and the line that marks a game by bots
        # It keeps the whole album's deliveries, so it has more files to read than a real one.
        kept = "".join(lines_of(begun)[: headers + MOVES])
        (begun / "album.txt").write_text(kept, encoding="utf-8")
        labels = ["new", f"{MOVES} moves", f"finished, {len(lines_of(whole)) - headers} moves"]
        commands = ([*COMPANION, "show", path] for path in (new, begun, whole))
        costs = best_costs(*commands, rounds=ROUNDS)
    for label, cost in zip(labels, costs, strict=True):
        print(f"{label:20} {cost} {cost.seconds / costs[0].seconds:5.2f} times")
    print(f"{MOVES} moves may take at most {MOST_OF_A_NEW_ONE} times.")
    return int(costs[1].seconds / costs[0].seconds > MOST_OF_A_NEW_ONE)


if __name__ == "__main__":
    sys.exit(main())
