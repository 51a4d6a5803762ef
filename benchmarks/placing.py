"""Placing takes by the backing in them: how often it is right, and what it costs.

    python benchmarks/placing.py                  a three-minute take, beside `analyze` of it
    python benchmarks/placing.py FIRST COUNT      so many takes with a backing, and without

Exits with status 1 if a target is missed.
"""

# mypy: allow-untyped-calls

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import COMPANION, best_costs, cost_of

MOST_MEGABYTES = 300
LEAST_PLACED, TOLERANCE = 0.95, 0.010
TAKES_A_SONG = 5
SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"


def is_cheap(folder: Path) -> bool:
    """Add a take of each synth's backing to a song, and print what that costs."""
    song, results = folder / "song.txt", []
    song.write_text(SHEET, encoding="utf-8")
    cost_of([*COMPANION, "export", song, "-o", folder / "song.mid", "--length", "3:00", "--keep"])
    for number, synth in enumerate(("built-in", "sampled")):
        take, own = folder / f"{synth}.m4a", shutil.copy(song, folder / f"{number}.txt")
        subprocess.run([sys.executable, __file__, "take", song, take, synth], check=True)
        adding = [*COMPANION, "track", own, "--add", take]
        placing, analyzing = best_costs(adding, [*COMPANION, "analyze", take])
        print(f"{synth} backing\n  track --add {placing}\n  analyze     {analyzing}")
        print(f"  time, against analyze {placing.seconds / analyzing.seconds:.2f} (at most 1)")
        results.append(placing.seconds <= analyzing.seconds and placing.megabytes < MOST_MEGABYTES)
    return all(results)


def write_take(song: Path, path: Path, synth: str) -> None:
    """This runs in a process of its own, whose memory then does not count."""
    import numpy as np

    from companion.sources import Source
    from midi_out.synth.soundfonts import choose_soundfont
    from tests.phone_takes import backing_of, phone_take

    performance = Source.open(song).performance()
    backing = backing_of(performance, choose_soundfont(built_in=synth == "built-in"))
    phone_take(path, performance, backing, -2.3, performance.seconds, np.random.default_rng(0))


def is_right(folder: Path, first: int, count: int) -> bool:
    """Make takes of short songs, some whole and some of a stretch, and count those placed."""
    import numpy as np

    from companion.placing import find_place
    from companion.songs.options import read_flags
    from companion.sources import GameSource
    from companion.storage.records import Record
    from generators.styles.reader import built_in_names
    from midi_out.audio.decode import Recording
    from midi_out.synth.soundfonts import choose_soundfont
    from tests.phone_takes import backing_of, phone_take

    placed = wrong = moved = 0
    path, styles = folder / "take.m4a", built_in_names()
    for number in range(first, first + count):
        chance = np.random.default_rng(number)
        if (number - first) % TAKES_A_SONG == 0:
            which = number // TAKES_A_SONG
            form = "intro (2), verse (4), chorus (4), verse (4), chorus (4)"
            flags = {"style": styles[which % len(styles)], "take": str(which + 1), "form": form}
            song = GameSource(Record.parse(path, SHEET), read_flags(flags)).performance()
            soundfont = choose_soundfont(built_in=which % 2 == 0)
            backing = backing_of(song, soundfont, with_melody=which % 4 < 2)
        start, seconds = -chance.uniform(0, 5), song.seconds
        if number % 2:
            start, seconds = chance.uniform(0, song.seconds - 12), 12
        phone_take(path, song, backing, start, seconds, chance)
        found = find_place(Recording(path), song)
        is_placed = found.is_found and abs(found.start - start) <= TOLERANCE
        placed += is_placed
        wrong += found.is_found and not is_placed
        phone_take(path, song, None, start, seconds, chance)
        without = find_place(Recording(path), song)
        moved += without.start != 0
        if not is_placed or without != (0, False, ()):
            print(
                f"  take {number}, at {start:.3f}: {found}; with no backing {without}", flush=True
            )
    print(
        f"Of {count} takes with a backing, {placed} are placed within 10 ms and {wrong} elsewhere."
    )
    print(f"Of {count} with none, {moved} are moved.")
    return placed >= LEAST_PLACED * count and not moved


def main(*arguments: str) -> int:
    sys.path.append(str(Path(__file__).parent.parent))  # for the tests' takes
    if arguments[:1] == ("take",):
        write_take(Path(arguments[1]), Path(arguments[2]), arguments[3])
        return 0
    with tempfile.TemporaryDirectory() as name:
        is_met = is_right(Path(name), *map(int, arguments)) if arguments else is_cheap(Path(name))
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
