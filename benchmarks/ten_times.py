"""Every feature at the usual size and at ten times it: by command, by the API and in the app.

    python benchmarks/ten_times.py [command] [api] [app]

The usual size is a song of ten sections, and a recording of just under three minutes. Each step
runs once. It needs FFmpeg, and Linux for the server's memory. Exits with status 1 if a step grows
faster than its input, or needs too much memory.
"""

import os
import random
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import mido
from serving import finished, served
from timing import COMPANION, cost_of

MOST_GROWTH, MOST_MEGABYTES = 12, 300
SHEET = (
    "game: notebook\nhook: 2h 4w 5q 3e 4e 1e 2e 3w\nthemes: S C D H C\nstyle: funk\ntempo: 112\n"
)
SECTIONS = "verse, pre-chorus, chorus, verse, chorus, bridge, solo, chorus, "
LINES = Path(__file__).with_name("words_lines.txt")

COMMANDS = (
    "show song.txt",
    "export song.txt -o out.mid",
    "export song.txt -o out.mid --key F# --take 2 --voice alto --humanize",
    "export song.txt -o out.mid --tempo 110 --keep",
    "export words.txt -o out.mid --fit-words",
    "export words.txt -o out.html",
    "export words.txt -o out.musicxml",
    "export words.txt -o out.cho",
    "analyze demo.mid",
    "analyze memo.m4a",
    "import demo.mid -o from-midi.txt",
    "import memo.m4a -o from-memo.txt",
    "overdub demo.mid --do counterpoint --instrument strings -o out.mid",
    "overdub memo.m4a --do rhythm --instrument keyboard -o out.wav",
    "review take.mid",
    "track tracked.txt --add memo.m4a",
    "export tracked.txt --synth -o out.wav",
)
CALLS = (
    "show('song.txt')",
    "export('song.txt', 'out.mid', key='D')",
    "analyze('demo.mid')",
    "overdub('demo.mid', 'out.mid', do='mimic', instrument='throat')",
)
REQUESTS: tuple[tuple[str, dict[str, str] | None], ...] = (
    ("/song/words.txt/state", None),
    ("/song/words.txt/arrangement?place=1", None),
    ("/song/words.txt/fit", {}),
    ("/song/words.txt/export", {"format": ".html"}),
    ("/stand/song.txt/state", None),
    ("/take/take.mid/state", None),
    ("/demo/demo.mid/state", None),
    ("/demo/memo.m4a/measure", {}),
    ("/demo/memo.m4a/state", None),
    ("/demo/memo.m4a/song", {}),
    ("/song/tracked.txt/sound?from=100&to=101", None),
)
"""Each address, with the fields that are posted to it."""


class Step(NamedTuple):
    name: str
    seconds: float
    megabytes: float


def write_inputs(times: int, memo: Path) -> None:
    """Write a song, the same with words, a MIDI demo, a take and a recording."""
    Path("song.txt").write_text(f"{SHEET}form: intro, {SECTIONS * times}outro\n", "utf-8")
    cost_of([*COMPANION, "export", "song.txt", "-o", "demo.mid", "--keep"])
    shutil.copy("song.txt", "tracked.txt")
    lines = [line for line in LINES.read_text("utf-8").splitlines() if not line.startswith("#")]
    chance = random.Random(1)
    words = [f"verse-{n // 4 + 1}-lyrics: {chance.choice(lines)}\n" for n in range(8 * times)]
    Path("words.txt").write_text(Path("song.txt").read_text("utf-8") + "".join(words), "utf-8")
    take = mido.MidiFile("demo.mid")
    next(track for track in take.tracks if track.name == "Lead").name = "Take"
    take.save("take.mid")
    if not memo.exists():
        cost_of([*COMPANION, "export", "song.txt", "--synth", "--length", "2:45", "-o", memo])
    cost_of(["ffmpeg", "-stream_loop", str(times - 1), "-i", memo, "-c", "copy", "memo.m4a"])


def by_command() -> Iterator[Step]:
    for command in COMMANDS:
        cost = cost_of([*COMPANION, *command.split()])
        yield Step(command, cost.seconds, cost.megabytes)


def by_api() -> Iterator[Step]:
    for call in CALLS:
        cost = cost_of([sys.executable, "-c", f"import companion; companion.{call}"])
        yield Step(f"companion.{call}", cost.seconds, cost.megabytes)


def in_the_app() -> Iterator[Step]:
    """One server takes all the steps, so its memory is the most that it has held so far."""
    cost_of([*COMPANION, "track", "tracked.txt", "--add", "memo.m4a", "--at", "0"])
    with served(Path.cwd()) as (page, pid):
        for address, fields in REQUESTS:
            posted: dict[str, Any] = {}
            if fields is not None:
                state = page.get(address.rpartition("/")[0] + "/state").json()
                posted = fields | {"revision": state["revision"]}
            start = time.perf_counter()
            if posted:
                finished(page, page.post(address, json=posted))
            else:
                page.get(address).raise_for_status()
            seconds = time.perf_counter() - start
            kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
            yield Step(address, seconds, int(kilobytes) / 1024)


WAYS = {"command": by_command, "api": by_api, "app": in_the_app}


def main(ways: list[str]) -> bool:
    """Return whether a target was missed."""
    sizes = []
    with TemporaryDirectory() as scratch:
        os.environ["COMPANION_HOME"] = str(Path(scratch, "settings"))
        for times in (1, 10):
            (folder := Path(scratch, str(times))).mkdir()
            with chdir(folder):
                write_inputs(times, Path(scratch, "memo.m4a"))
                sizes.append([step for way in ways for step in WAYS[way]()])
    missed = False
    print(f"  usual   ten times  growth (at most {MOST_GROWTH}, and {MOST_MEGABYTES} MB)")
    for usual, long in zip(*sizes, strict=True):
        growth = long.seconds / usual.seconds
        times_taken = f"{usual.seconds:5.2f} s {long.seconds:6.2f} s"
        print(f"{times_taken} {growth:5.1f} {long.megabytes:4.0f} MB  {long.name}")
        missed |= growth > MOST_GROWTH or long.megabytes > MOST_MEGABYTES
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(WAYS)))
