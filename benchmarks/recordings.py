"""Analyzing a three-minute .m4a, beside a librosa script that finds beats and chroma.

    python benchmarks/recordings.py [ROUNDS]

Needs librosa, and FFmpeg for it to read .m4a. Exits with status 1 if a target is missed.
"""

import sys
import tempfile
from pathlib import Path

from timing import COMPANION, Command, best_costs, cost_of

SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
LIBROSA = """
import subprocess, sys
import librosa, numpy
raw = ["ffmpeg", "-v", "error", "-i", sys.argv[1], "-ac", "1", "-ar", "22050", "-f", "f32le", "-"]
sound = numpy.frombuffer(subprocess.check_output(raw), "<f4")
tempo, beats = librosa.beat.beat_track(y=sound)
print(tempo, librosa.util.sync(librosa.feature.chroma_stft(y=sound), beats).shape)
"""
"""It uses librosa's quickest chroma, and the quickest way to give it an .m4a."""
MOST_OF_LIBROSA, MOST_MEGABYTES = 0.5, 300
MOST_TIME_GROWTH, MOST_MEMORY_GROWTH = 12, 2
"""For a recording ten times as long."""


def memos(folder: Path) -> tuple[Path, Path]:
    """Three minutes of a band in stereo, and the same ten times over."""
    record, sound, short, long = (folder / n for n in ("a.txt", "a.wav", "3.m4a", "30.m4a"))
    record.write_text(SHEET, encoding="utf-8")
    cost_of([*COMPANION, "export", record, "--length", "3:00", "--synth", "-o", sound])
    cost_of(["ffmpeg", "-i", sound, "-t", "180", "-aac_coder", "fast", "-b:a", "128k", short])
    cost_of(["ffmpeg", "-stream_loop", "9", "-i", short, "-c", "copy", long])
    return short, long


def main(rounds: int = 3) -> int:
    with tempfile.TemporaryDirectory() as name:
        short, long = memos(Path(name))
        peer: Command = [sys.executable, "-c", LIBROSA, short]
        cost_of(peer)  # its first run compiles
        ours, theirs, longer = best_costs(
            [*COMPANION, "analyze", short], peer, [*COMPANION, "analyze", long], rounds=rounds
        )
    print(f"analyze, 3 minutes  {ours}\nlibrosa, 3 minutes  {theirs}\nanalyze, 30 minutes {longer}")
    ratios = [
        ("time, against librosa", ours.seconds / theirs.seconds, MOST_OF_LIBROSA),
        ("megabytes", ours.megabytes, MOST_MEGABYTES),
        ("time, ten times as long", longer.seconds / ours.seconds, MOST_TIME_GROWTH),
        ("memory, ten times as long", longer.megabytes / ours.megabytes, MOST_MEMORY_GROWTH),
    ]
    for what, figure, most in ratios:
        print(f"{what:26} {figure:6.2f}  (at most {most})")
    return int(any(figure > most for _, figure, most in ratios))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
