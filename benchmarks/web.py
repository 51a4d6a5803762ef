"""How soon the web app answers, as a ratio to the command that does the same work.

    python benchmarks/web.py

A move is timed to the end of its answer, against one `companion show` process. An edit is timed
from its request to the first second of the section's new sound, against an export to .wav.
Home is timed with 300 files against Home with 30, once each has been seen.
"""

import os
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from serving import owners_page
from timing import COMPANION, timed

from companion.games.notebook.session import auto_play

RUNS = 5
A_SECOND_OF_SOUND = 4 * 44100


def command_seconds(*arguments: str | Path) -> float:
    return timed(lambda: subprocess.run([*COMPANION, *arguments], check=True, capture_output=True))


def moves(page: httpx.Client, game: Path) -> tuple[list[float], list[float]]:
    """Play a whole game, and show it after every fifth move."""
    state, ours, theirs = page.get(f"/notebook/{game.name}/state").json(), [], []
    while move := re.search('data-move="([^"]+)"', state["html"]):
        fields, start = {"move": move[1], "revision": state["revision"]}, time.perf_counter()
        state = page.post(f"/notebook/{game.name}/play", json=fields).json()["state"]
        ours.append(time.perf_counter() - start)
        if len(ours) % 5 == 0:
            theirs.append(command_seconds("show", game))
    return ours, theirs


def edits(page: httpx.Client, game: Path) -> tuple[list[float], list[float]]:
    """Raise the first note of a chorus again and again, and hear that chorus."""
    song = f"/song/{game.name}"

    def edit_and_hear() -> None:
        chorus = next(each for each in state["sections"] if each["kind"] == "chorus")
        fields = {"section": chorus["id"], "index": 0, "pitch": chorus["notes"][0]["midi"] + 1}
        fields |= {"edit": "set_note", "revision": state["revision"]}
        state.update(page.post(f"{song}/edit", json=fields).json()["state"])
        start = {"from": state["bar_seconds"][chorus["first_bar"]]}
        with page.stream("GET", f"{song}/sound", params=start) as sound:
            next(sound.raise_for_status().iter_bytes(A_SECOND_OF_SOUND))

    state, ours, theirs = page.get(f"{song}/state").json(), [], []
    for _ in range(RUNS):
        ours.append(timed(edit_and_hear))
        theirs.append(command_seconds("export", game, "-o", game.with_suffix(".wav")))
    return ours, theirs


def homes(scratch: Path) -> tuple[float, float]:
    """Open Home on 300 files and on 30, in turn. Every tenth is a take of the song before it."""
    game = auto_play(scratch / "game.txt", 7).text
    for size in (300, 30):
        folder = scratch / f"{size} files"
        folder.mkdir()
        for number in range(size):
            if number % 10 == 9:
                (folder / f"Song {number - 1} take.mid").write_bytes(b"MThd")
            else:
                (folder / f"Song {number}.txt").write_text(game, "utf-8")
    with owners_page(scratch / "300 files") as many, owners_page(scratch / "30 files") as few:
        rounds = [(timed(partial(_home, many)), timed(partial(_home, few))) for _ in range(31)]
    with_many, with_few = zip(*rounds[1:], strict=True)
    return median(with_many), median(with_few)


def _home(page: httpx.Client) -> None:
    page.get("/").raise_for_status()


def main() -> bool:
    """Return whether a target was missed."""
    missed = False
    with TemporaryDirectory() as scratch:
        os.environ["COMPANION_HOME"] = str(Path(scratch, "settings"))
        game = Path(scratch, "game.txt")
        game.write_text("game: notebook\nseed: 7\n")
        with owners_page(Path(scratch)) as page:
            for name, peer, measure, target in (
                ("A move", "show", moves, 0.25),
                ("An edit", "export", edits, 0.5),
            ):
                ours, theirs = map(median, measure(page, game))
                print(f"{name}: {ours:.3f} s, {ours / theirs:.2f} of {peer}'s {theirs:.3f} s")
                missed |= ours / theirs > target
        many, few = homes(Path(scratch))
        print(f"Home with 300 files: {many:.4f} s, {many / few:.2f} of {few:.4f} s with 30")
        missed |= many / few > 2
    if hasattr(os, "getloadavg"):
        print(f"Load: {os.getloadavg()[0]:.1f}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
