"""What the web app still holds after many plays that were stopped early. For Linux.

    python benchmarks/plays.py [PLAYS]

A song, a recording and a recording with its check are played in turn. Each is stopped as a page
stops it, or by hanging up on the whole stream. Open files, threads, memory and temporary space
after 500 plays are compared with those after 20.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
from serving import finished, served
from timing import COMPANION

SONG = Path(__file__).parents[1] / "examples" / "notebook-pop.txt"
SOUNDS = ("/hear/song.txt", "/hear/demo.wav", "/demo/demo.wav/sound?with=check")
WARM_UP = 20
MEMORY_SLACK = 1.1


class Held(NamedTuple):
    files: int
    threads: int
    megabytes: int
    temporary_bytes: int


def held(pid: int, temporary: Path) -> Held:
    """Temporary space counts files that are open but have no name any more."""
    time.sleep(12)  # until idle worker threads have ended, and hang-ups have been noticed
    process = Path("/proc", str(pid))
    files = list((process / "fd").iterdir())
    nameless = [file for file in files if file.readlink().name.endswith("(deleted)")]
    named = [file for file in temporary.rglob("*") if file.is_file()]
    kilobytes = re.findall(r"VmRSS:\s*(\d+)", (process / "status").read_text())[0]
    return Held(
        len(files),
        len(list((process / "task").iterdir())),
        int(kilobytes) >> 10,
        sum(file.stat().st_size for file in nameless + named),
    )


def play_and_stop(page: httpx.Client, number: int) -> None:
    sound = httpx.URL(SOUNDS[number % len(SOUNDS)])
    if number % 2:
        with page.stream("GET", sound) as stream:
            next(stream.raise_for_status().iter_bytes())
    else:
        first = page.get(sound.copy_add_param("windows", "true")).raise_for_status()
        page.post(first.headers["Sound-Next"] + "/stop").raise_for_status()


def measure(folder: Path, temporary: Path, plays: int) -> tuple[Held, Held]:
    with served(folder, os.environ | {"TMPDIR": str(temporary)}) as (page, pid):
        finished(page, page.post("/demo/demo.wav/measure"))
        for number in range(plays):
            if number == WARM_UP:
                early = held(pid, temporary)
            play_and_stop(page, number)
        return early, held(pid, temporary)


def main(plays: int) -> bool:
    """Return whether anything has grown."""
    with TemporaryDirectory() as scratch:
        os.environ["COMPANION_HOME"] = str(Path(scratch, "settings"))
        (folder := Path(scratch, "music")).mkdir()
        (temporary := Path(scratch, "temporary")).mkdir()
        shutil.copy(SONG, folder / "song.txt")
        export = ["export", str(SONG), "--length", "0:40", "-o", str(folder / "demo.wav")]
        subprocess.run([*COMPANION, *export], check=True, capture_output=True)
        early, late = measure(folder, temporary, plays)
    print(f"After {WARM_UP}: {early}\nAfter {plays}: {late}")
    return (
        late.files > early.files
        or late.temporary_bytes > early.temporary_bytes
        or late.megabytes > MEMORY_SLACK * early.megabytes
    )


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 500))
