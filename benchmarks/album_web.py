"""How soon a move in an album is answered with eight pages open, as a ratio to one page.

    python benchmarks/album_web.py

Each page does as the browser's script does: it fetches the state after each event.
The album has eight players and is in round 4. Exits with status 1 if the target is missed.
"""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import httpx
from serving import owners_page

from companion.games.album.bot import simulate
from companion.games.album.folder.store import create
from companion.games.album.rules.setup import Setup
from companion.games.album.rules.songs import PoolSong
from companion.web.keys import Access, Keys

PLAYERS = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal")
MOVES = 40
PAUSES = (0.05, 0.15, 0.25, 0.35)
"""Seconds between moves. Nobody is so quick, and so some moves meet the other pages' fetches."""
MOST_TIMES = 3


def follow(page: httpx.Client, album: str) -> None:
    with suppress(httpx.HTTPError, RuntimeError), page.stream("GET", f"{album}/events") as events:
        for line in events.iter_lines():
            if line.startswith("data: "):
                page.get(f"{album}/state")


def answer_times(root: Path, pages: int) -> list[float]:
    """The first player picks a song and takes it back, again and again."""
    songs = tuple(PoolSong(number, f"Demo {number}") for number in range(1, 23))
    simulate(create(root / "a", Setup("Ours", PLAYERS, songs, 2)).folder, "4")
    keys = [Keys(root).issue(Access.PLAYER, "a", name).key for name in PLAYERS[:pages]]
    with owners_page(root) as owner:
        clients = [httpx.Client(base_url=owner.base_url, trust_env=False, timeout=60) for _ in keys]
        for client, key in zip(clients, keys, strict=True):
            client.get("/", params={"key": key})
            threading.Thread(target=follow, args=(client, "/album/a"), daemon=True).start()
        state, times = clients[0].get("/album/a/state").json(), []
        for number in range(MOVES):
            time.sleep(PAUSES[number // 2 % len(PAUSES)])
            move = re.search('data-move="([^"]+)"', state["html"])
            may_undo = 'data-act="undo"' in state["html"]
            fields = {"revision": state["revision"], "move": move[1] if move else "place do effect"}
            start = time.perf_counter()
            answer = clients[0].post(f"/album/a/{'undo' if may_undo else 'play'}", json=fields)
            times.append(time.perf_counter() - start)
            state = answer.raise_for_status().json()["state"]
    return times


def main() -> int:
    with TemporaryDirectory() as scratch:
        os.environ["COMPANION_HOME"] = str(Path(scratch, "settings"))
        one, eight = (answer_times(Path(scratch, str(n)).resolve(), n) for n in (1, len(PLAYERS)))
    for name, times in (("One page", one), ("Eight pages", eight)):
        print(f"{name:12} mean {mean(times):.3f} s, median {median(times):.3f} s")
    print(f"{mean(eight) / mean(one):.2f} times, of at most {MOST_TIMES}.")
    return int(mean(eight) > MOST_TIMES * mean(one))


if __name__ == "__main__":
    sys.exit(main())
