"""The CPU time from a game to its score, band included, beside that of an earlier version.

    python benchmarks/compose.py [COMMIT]

COMMIT is taken from this repository, and is release 0.1.0 if left out. Both versions compose the
same games, in turns. Exits with status 1 if the target is missed.
"""

import io
import random
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "0a5c3a9"
GAMES, ROUNDS, MOST_OF_THE_RELEASE = 26, 3, 1.5

_RELEASED = """
from generators.brief import HookNote, Mood, SongBrief, Theme, Value
from generators.options import SongOptions
from generators.song import compose
"""
_OURS = """
from generators.arrange.assemble import assemble
from generators.compose.brief import HookNote, SongBrief, Value
from generators.compose.options import SongOptions
from generators.compose.song import fill, outline
from generators.music.song import Mood, Theme
def compose(brief, options):
    return assemble(fill(outline(brief, options), brief))
"""
_TIMED = """
import time
for notes, moods in {games}:
    hook = tuple(HookNote(line, Value(eighths)) for line, eighths in notes)
    brief = SongBrief("Game", hook, tuple(Theme(list(Mood)[mood], "") for mood in moods))
    start = time.process_time()
    compose(brief, SongOptions())
    print(time.process_time() - start)
"""

Game = tuple[list[tuple[int, int]], list[int]]


def well_played(number: int) -> Game:
    """Two wholes, a half, a quarter and two pairs of eighths, as a good game gives, and moods."""
    chance = random.Random(number)
    groups = chance.sample([[8], [8], [4], [2], [1, 1], [1, 1]], 6)
    lines = chance.sample([1, 2, 3, 4, 5, *chance.choices(range(1, 6), k=3)], 8)
    eighths = [length for group in groups for length in group]
    return list(zip(lines, eighths, strict=True)), chance.choices(range(4), k=5)


def seconds(source: Path, games: list[Game]) -> list[float]:
    """Each game's time, all in one new process."""
    imports = _OURS if (source / "generators/compose").is_dir() else _RELEASED
    program = (
        f"import sys; sys.path.insert(0, {str(source)!r})" + imports + _TIMED.format(games=games)
    )
    printed = subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.PIPE)
    return [float(line) for line in printed.stdout.split()]


def main(commit: str = RELEASE) -> int:
    archive = ["git", "-C", str(ROOT), "archive", commit, "generators"]
    packed = subprocess.run(archive, check=True, stdout=subprocess.PIPE).stdout
    games = [well_played(number) for number in range(GAMES)]
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(packed)) as tar:
        tar.extractall(folder)
        sources = (Path(folder), ROOT)
        # A command composes one song, with nothing cached; the web app composes one after another.
        cases = {"one song a process": [[game] for game in games[:8]], "in one process": [games]}
        ratios = []
        for what, batches in cases.items():
            runs = [
                [[t for batch in batches for t in seconds(source, batch)] for source in sources]
                for _ in range(ROUNDS)
            ]
            theirs, ours = (
                sum(map(min, *rounds)) / len(rounds[0]) for rounds in zip(*runs, strict=True)
            )
            ratios.append(ours / theirs)
            print(
                f"{what:19} {1000 * ours:4.0f} ms against {1000 * theirs:4.0f} ms a song: "
                f"{ratios[-1]:.2f} (at most {MOST_OF_THE_RELEASE})"
            )
    return int(max(ratios) > MOST_OF_THE_RELEASE)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
