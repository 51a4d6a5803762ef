"""`companion analyze` as a whole process, beside music21's parse and key alone.

    python benchmarks/analyze.py REFERENCE [EVERY]

REFERENCE is a folder whose pop/ holds MIDI files of songs. With EVERY, only every so-manyth song
is timed. Exits with status 1 if a target is missed.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from timing import COMPANION, Command, best_costs

from companion.storage.midi_files import read_midi
from generators.music.performance import Event
from midi_out.smf.write import midi_bytes

LEAST_SPEED_UP = 3
LONGER, MOST_TIME_GROWTH = 10, 12
# forceSource, or music21 would read its own cache of an earlier run.
PEER = "import sys, music21; music21.converter.parse(sys.argv[1], forceSource=True).analyze('key')"


def analyze(song: Path) -> Command:
    return [*COMPANION, "analyze", song]


def repeated(song: Path, times: int) -> bytes:
    once = read_midi(song).performance
    size = once.bars[-1].end
    tracks = tuple(
        replace(
            track,
            events=tuple(
                Event(size * turn + tick, message)
                for turn in range(times)
                for tick, message in track.events
            ),
        )
        for track in once.tracks
    )
    return midi_bytes(replace(once, length=size * times, tracks=tracks))


def main(reference: str, every: str = "1") -> int:
    songs = sorted(Path(reference, "pop").glob("*.mid"))[:: int(every)]
    if not songs:
        sys.exit(f"There are no .mid files in {Path(reference, 'pop')}.")
    costs = [best_costs(analyze(s), [sys.executable, "-c", PEER, s], rounds=1) for s in songs]
    ours, theirs = (median(cost.seconds for cost in side) for side in zip(*costs, strict=True))
    middling = sorted(songs, key=lambda song: song.stat().st_size)[len(songs) // 2]
    with tempfile.TemporaryDirectory() as folder:
        long_song = Path(folder, "long.mid")
        long_song.write_bytes(repeated(middling, LONGER))
        short, long = best_costs(analyze(middling), analyze(long_song))
    print(f"analyze, median of {len(songs):<3} {ours:6.2f} s")
    print(f"music21, median of {len(songs):<3} {theirs:6.2f} s")
    print(f"analyze, one song      {short}")
    print(f"analyze, ten times it  {long}")
    speed_up, growth = theirs / ours, long.seconds / short.seconds
    print(f"times as fast as music21 {speed_up:5.1f} (at least {LEAST_SPEED_UP})")
    print(f"time, ten times as long  {growth:5.1f} (at most {MOST_TIME_GROWTH})")
    return int(speed_up < LEAST_SPEED_UP or growth > MOST_TIME_GROWTH)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
