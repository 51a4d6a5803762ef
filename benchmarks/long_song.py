"""What the Song screen takes in a song of 100 sections, as a ratio to one of 10.

    python benchmarks/long_song.py

Each step is timed through a server, with every request that the page makes for it: an edit is the
save, the fresh state, the staff and the band's lanes. Starting the synth costs the same anywhere,
so an edit is also timed without its sound. It is all done again once each song has a vocal.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from serving import owners_page
from timing import COMPANION, cost_of, timed

SIZES = (10, 100)
RUNS = 5
TARGET = 2
_PLACE = 2
_KINDS = ("verse", "pre-chorus", "chorus", "verse", "chorus", "bridge", "solo", "chorus")


def song_of(sections: int) -> str:
    kinds = (_KINDS[n % len(_KINDS)] for n in range(sections - 2))
    form = ", ".join(("intro", *kinds, "outro"))
    return f"game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\nform: {form}\n"


class SongPage:
    """Asks for what the page would."""

    def __init__(self, client: httpx.Client, name: str) -> None:
        self._client, self._address = client, f"/song/{name}"
        self._state = self._get("state").json()
        self._section = self._state["sections"][_PLACE]
        self._count = 0

    def edit(self) -> None:
        self._count += 1
        pitch = self._section["notes"][1]["midi"] + self._count
        self._save("set_note", section=self._section["id"], index=1, pitch=pitch)
        self._get("staff", place=_PLACE)
        self._get("band", place=_PLACE)

    def edit_and_hear(self) -> None:
        self.edit()
        start = self._state["bar_seconds"][self._section["first_bar"]]
        self._get("sound", **{"from": start, "to": start + 0.5})

    def try_chord(self) -> None:
        self._count += 1
        chord = "ABCDEFG"[self._count % 7] + ("m", "7", "")[self._count % 3]
        self._get("try-chord", place=_PLACE, bar=2, chords=chord, windows=1)

    def other_takes(self) -> None:
        self._get("takes", place=_PLACE + 1, name="chorus")

    def try_take(self) -> None:
        self._get("try-take", place=_PLACE + 1, name="chorus", step=1, windows=1)

    def _get(self, action: str, **fields: Any) -> httpx.Response:
        return self._client.get(f"{self._address}/{action}", params=fields).raise_for_status()

    def _save(self, edit: str, **fields: Any) -> None:
        revision = self._state["revision"]
        fields |= {"edit": edit, "revision": revision, "have": revision}
        answer = self._client.post(f"{self._address}/edit", json=fields).raise_for_status()
        self._state = answer.json()["state"]
        self._get("state", have=self._state["revision"])  # the file's change is announced


STEPS: dict[str, Callable[[SongPage], None]] = {
    "An edit, drawn": SongPage.edit,
    "An edit, drawn and heard": SongPage.edit_and_hear,
    "A tried chord": SongPage.try_chord,
    "Other takes, listed": SongPage.other_takes,
    "A tried take": SongPage.try_take,
}


def misses_target(folder: Path) -> bool:
    """Time each step in the folder's two songs, and print the figures."""
    missed = False
    with owners_page(folder) as client:
        pages = [SongPage(client, f"{size}.txt") for size in SIZES]
        for name, step in STEPS.items():
            rounds = [[timed(partial(step, page)) for page in pages] for _ in range(RUNS + 1)]
            short, long = map(median, zip(*rounds[1:], strict=True))
            print(f"{name}: {long:.3f} s, {long / short:.2f} of {short:.3f} s in 10 sections")
            missed |= long / short > TARGET
    return missed


def main() -> bool:
    """Return whether the target was missed."""
    with TemporaryDirectory() as scratch:
        os.environ["COMPANION_HOME"] = str(Path(scratch, "settings"))
        songs, vocal = [Path(scratch, f"{size}.txt") for size in SIZES], Path(scratch, "vocal.flac")
        for size, song in zip(SIZES, songs, strict=True):
            song.write_text(song_of(size))
        missed = misses_target(Path(scratch))
        print("With a vocal:")
        for song in songs:
            cost_of([*COMPANION, "export", song, "--only", "melody", "--synth", "-o", vocal])
            cost_of([*COMPANION, "track", song, "--add", vocal, "--at", "0"])
        return misses_target(Path(scratch)) or missed


if __name__ == "__main__":
    sys.exit(main())
