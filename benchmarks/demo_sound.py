"""How soon the Demo screen sounds near the end of a long demo, as a ratio to a short one.

    python benchmarks/demo_sound.py [SUFFIX...]

A song of 3 minutes is repeated to last 30. Once the screen is open, the first second of sound is
asked for, 20 seconds before the end: of the demo, of its check, and with a part. Each is timed as
its first play after a change, three times, and the quickest counts. The ratio should be 2 at most.
It needs FFmpeg.
"""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from serving import finished, owners_page
from timing import COMPANION, cost_of
from web import A_SECOND_OF_SOUND

from companion.storage.midi_files import read_midi
from companion.storage.sound_files import write_audio
from generators.music.performance import Event, Performance, Track
from midi_out.smf.write import midi_bytes
from midi_out.synth import RATE
from midi_out.synth.render import rendered

SONG = Path(__file__).parents[1] / "examples" / "notebook-pop.txt"
REPEATS = {"short": 1, "long": 10}
ADDED = ("", "check", "part")
MOST = 2


def repeated(song: Performance, times: int) -> Performance:
    starts = range(0, times * song.length, song.length)
    tracks = (
        Track(t.name, tuple(Event(at + e.tick, e.message) for at in starts for e in t.events))
        for t in song.tracks
    )
    return replace(song, tracks=tuple(tracks), length=times * song.length, tempos=song.tempos[:1])


def write_demos(folder: Path, suffixes: list[str]) -> None:
    """The song is a little under three minutes, since a recording may not last over thirty."""
    cost_of([*COMPANION, "export", SONG, "--length", "2:50", "-o", folder / "song.mid"])
    song = repeated(read_midi(folder / "song.mid").performance, 1)
    for suffix in suffixes:
        short, long = (folder / f"{name}{suffix}" for name in REPEATS)
        if suffix == ".mid":
            short.write_bytes(midi_bytes(song))
            long.write_bytes(midi_bytes(repeated(song, REPEATS["long"])))
        else:
            write_audio(short, rendered(song), RATE)
            loops = str(REPEATS["long"] - 1)
            cost_of(["ffmpeg", "-stream_loop", loops, "-i", short, "-c", "copy", long])


def first_seconds(page: httpx.Client, demo: str) -> list[float]:
    """Time each of `ADDED`."""
    if not demo.endswith(".mid"):
        finished(page, page.post(f"/demo/{demo}/measure"))
    revision = page.get(f"/demo/{demo}/state").json()["revision"]
    whole = page.get(f"/demo/{demo}/sound", params={"to": 0.1}).headers["Sound-Seconds"]
    runs = []
    for key in ("C", "G", "F"):
        fields = {"key": key, "do": "rhythm", "effect": "otherworldly", "revision": revision}
        page.post(f"/demo/{demo}/choose", json=fields).raise_for_status()
        revision = page.get(f"/demo/{demo}/state").json()["revision"]
        runs.append([first_second(page, demo, added, float(whole) - 20) for added in ADDED])
    return [min(seconds) for seconds in zip(*runs, strict=True)]


def first_second(page: httpx.Client, demo: str, added: str, place: float) -> float:
    start = time.perf_counter()
    asked: dict[str, str | float] = {"with": added, "from": place, "to": place + 1.01}
    sound = page.get(f"/demo/{demo}/sound", params=asked).raise_for_status().content
    assert len(sound) >= A_SECOND_OF_SOUND and any(sound)
    return time.perf_counter() - start


def main(suffixes: list[str]) -> bool:
    """Return whether any ratio is too high."""
    ratios: list[float] = []
    with TemporaryDirectory() as scratch:
        os.environ["COMPANION_HOME"] = str(Path(scratch, "settings"))
        (folder := Path(scratch, "music")).mkdir()
        write_demos(folder, suffixes)
        with owners_page(folder) as page:
            for suffix in suffixes:
                times = (first_seconds(page, name + suffix) for name in REPEATS)
                for added, short, long in zip(ADDED, *times, strict=True):
                    ratios.append(long / short)
                    print(f"{suffix} {added:6} {short:.3f} s {long:.3f} s  ratio {ratios[-1]:.1f}")
    return max(ratios) > MOST


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [".mid", ".wav", ".m4a", ".mp3"]))
