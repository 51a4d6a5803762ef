"""Exporting a .wav file with the built-in synth, beside FluidSynth on the same MIDI file.

    python benchmarks/audio.py [SOUNDFONT]

Exits with status 1 if a target is missed.
"""

import sys
import tempfile
from pathlib import Path

from timing import COMPANION, Command, best_costs, cost_of

SOUNDFONT = "/usr/share/sounds/sf2/TimGM6mb.sf2"
SHEET = "game: notebook\nhook: 3w 4h 5q 5e 4e 2e 1e 3w\nthemes: H S D D C\n"
MOST_OF_FLUIDSYNTH = 0.5
MOST_TIME_GROWTH, MOST_MEMORY_GROWTH = 12, 2
"""For a song ten times as long."""


def song(folder: Path, minutes: int) -> Path:
    record, midi = folder / "sheet.txt", folder / f"{minutes}.mid"
    record.write_text(SHEET, encoding="utf-8")
    cost_of([*COMPANION, "export", record, "--length", f"{minutes}:00", "-o", midi])
    return midi


def export(source: Path) -> Command:
    return [*COMPANION, "export", source, "--synth", "-o", source.with_suffix(".wav")]


def main(soundfont: str = SOUNDFONT) -> int:
    if not Path(soundfont).is_file():
        sys.exit(f"There is no SoundFont {soundfont}. Name one.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short = song(folder, 3)
        peer: Command = ["fluidsynth", "-niq", "-F", folder / "peer.wav", soundfont, short]
        commands = export(short), export(folder / "sheet.txt"), peer
        ours, arranged, theirs = best_costs(*commands, rounds=5)
        long = cost_of(export(song(folder, 30)))
    print(f"built-in synth, 3 minutes  {ours}")
    print(f"the same from the record   {arranged}")
    print(f"FluidSynth, 3 minutes      {theirs}")
    print(f"built-in synth, 30 minutes {long}")
    ratios = [
        ("time, against FluidSynth", ours.seconds / theirs.seconds, MOST_OF_FLUIDSYNTH),
        ("the same from the record", arranged.seconds / theirs.seconds, MOST_OF_FLUIDSYNTH),
        ("time, ten times as long", long.seconds / ours.seconds, MOST_TIME_GROWTH),
        ("memory, ten times as long", long.megabytes / ours.megabytes, MOST_MEMORY_GROWTH),
    ]
    for what, ratio, most in ratios:
        print(f"{what:26} {ratio:6.2f} (at most {most})")
    return int(any(ratio > most for _, ratio, most in ratios))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
