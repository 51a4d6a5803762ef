"""Every feature at the usual size and at ten times it: by command, by the API and in the app.

    python benchmarks/ten_times.py [command] [album] [api] [app]

The usual size is a song of ten sections, and a recording of just under three minutes, which is also
every demo and track of the album. Each step runs once. One server goes through all the screens, so
its memory is the most that it has held so far. It needs FFmpeg, and Linux for that memory. Exits
with status 1 if a step grows faster than its input, or needs too much memory.
"""

import os
import random
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import mido
from serving import finished, served
from timing import COMPANION, cost_of, timed

from companion.web.keys import Access, Keys

MOST_GROWTH, MOST_MEGABYTES = 12, 300
NO_WAIT = 0.5
"""Seconds. The growth of a quicker step is mostly noise, and is not judged."""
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
    "export words.txt -o out.txt",
    "export song.txt -o out.mid --improvise",
    "export song.txt --stems stems",
    "export song.txt -o out.mp3",
    "analyze demo.mid",
    "analyze memo.m4a",
    "import demo.mid -o from-midi.txt",
    "import memo.m4a -o from-memo.txt",
    "overdub demo.mid --do counterpoint --instrument strings -o out.mid",
    "overdub memo.m4a --do rhythm --instrument keyboard -o out.wav",
    "review take.mid",
    "track untracked.txt --add memo.m4a",
    "export tracked.txt --synth -o out.wav",
)
NEW_ALBUM = "album new {} --players Ana,Ben --songs songs.csv --seed 1"
A_PICK = "{}\n2\n\n\n"
"""The answers of a turn: a song, a place for the dice, and no shifts."""
ALBUM_COMMANDS = (
    NEW_ALBUM.format("album"),
    "album turn album --as Ana",
    "album prompts album",
    "album sketch album",
    "album song album 1 --key Bb",
    "album prompts album --markdown",
    "album deliver album 1.1 memo.m4a",
    "album level album Ana-1.1 -3",
    "album comment album Ana-1.1 Lovely --at 0:42",
    "album amend album Ana-1.1 --note Twice",
    "album mix album 1 -o mix.mp3",
    "album mix album 1 --stems mix-stems",
    "album instruments album banjo",
    "album away album --days 3",
    "album skip album",
    "show album",
    "album simulate album --until vote",
    "album vote album --abstain",
    "album simulate album",
    "album tracklist album",
    "export album -o album.html",
    "album undo album",
)
CALLS = (
    "show('song.txt')",
    "export('song.txt', 'out.mid', key='D')",
    "analyze('demo.mid')",
    "overdub('demo.mid', 'out.mid', do='mimic', instrument='throat')",
)
Fields = dict[str, str] | None
SCREENS: dict[str, list[tuple[str, Fields]]] = {
    "/song/words.txt": [
        ("state", None),
        ("arrangement?place=1", None),
        ("fit", {}),
        ("export", {"format": ".html"}),
    ],
    "/song/tracked.txt": [
        ("state", None),
        ("sound?from=100&to=101", None),
        ("edit", {"edit": "set_option", "name": "author", "value": "Ana"}),
        ("sound?from=120&to=121", None),
    ],
    "/stand/song.txt": [("state", None)],
    "/take/take.mid": [("state", None)],
    "/demo/demo.mid": [("state", None)],
    "/demo/memo.m4a": [("measure", {}), ("state", None), ("sound?with=part&from=99&to=100", None)],
    "": [("write-down", {"item": "memo.m4a"}), ("state", None)],
    "/album/band": [
        ("state", None),
        ("sketch?card=1.1", None),
        ("sketch?card=1.1&take=2", None),
        ("mix?song=2", None),
    ],
}
"""What each screen is asked for in turn, with any fields that are posted."""
BEGINNING = {"Range": "bytes=0-65535"}
"""All that is fetched of a mix. What this script holds is counted for its commands too."""


class Step(NamedTuple):
    name: str
    seconds: float
    megabytes: float


def write_inputs(times: int, memo: Path) -> None:
    """Write a song, the same with words, a MIDI demo, a take, a recording and a song with it."""
    Path("song.txt").write_text(f"{SHEET}form: intro, {SECTIONS * times}outro\n", "utf-8")
    cost_of([*COMPANION, "export", "song.txt", "-o", "demo.mid", "--keep"])
    shutil.copy("song.txt", "tracked.txt")
    shutil.copy("song.txt", "untracked.txt")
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
    cost_of([*COMPANION, "track", "tracked.txt", "--add", "memo.m4a", "--at", "0"])
    Path("songs.csv").write_text("title,file\n" + "".join(f"S{n},memo.m4a\n" for n in range(22)))


def by_command(commands: tuple[str, ...] = COMMANDS) -> Iterator[Step]:
    for command in commands:
        cost = cost_of([*COMPANION, *command.split()], A_PICK.format(1))
        yield Step(command, cost.seconds, cost.megabytes)


def by_api() -> Iterator[Step]:
    for call in CALLS:
        cost = cost_of([sys.executable, "-c", f"import companion; companion.{call}"])
        yield Step(f"companion.{call}", cost.seconds, cost.megabytes)


def in_the_app() -> Iterator[Step]:
    cost_of([*COMPANION, *NEW_ALBUM.format("band").split()])
    cost_of([*COMPANION, "album", "turn", "band", "--as", "Ana"], A_PICK.format(2))
    seat = Keys(Path.cwd()).issue(Access.PLAYER, "band", "Ana")
    with (
        served(Path.cwd()) as (owner, pid),
        httpx.Client(base_url=owner.base_url, trust_env=False, timeout=300) as player,
    ):
        player.get("/", params={"key": seat.key})
        for screen, requests in SCREENS.items():
            page = player if screen.startswith("/album") else owner
            for action, fields in requests:
                seconds = seconds_of(page, screen, action, fields)
                status = Path(f"/proc/{pid}/status").read_text()
                kilobytes = int(re.findall(r"VmHWM:\s*(\d+)", status)[0])
                yield Step(f"{screen}/{action}", seconds, kilobytes / 1024)


def seconds_of(page: httpx.Client, screen: str, action: str, fields: Fields) -> float:
    if fields is None:
        return timed(lambda: page.get(f"{screen}/{action}", headers=BEGINNING).raise_for_status())
    posted = fields | {"revision": page.get(f"{screen}/state").json().get("revision")}
    return timed(lambda: finished(page, page.post(f"{screen}/{action}", json=posted)))


WAYS = {
    "command": by_command,
    "album": lambda: by_command(ALBUM_COMMANDS),
    "api": by_api,
    "app": in_the_app,
}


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
        missed |= growth > MOST_GROWTH and long.seconds > NO_WAIT
        missed |= long.megabytes > MOST_MEGABYTES
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(WAYS)))
