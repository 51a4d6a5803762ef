"""Exporting a song to .mp3 with sampled sound, beside FluidSynth and then FFmpeg.

    python benchmarks/export_sound.py

It needs two idle cores. Exits with status 1 if the target is missed.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from timing import COMPANION, Command, best_costs, cost_of

from midi_out.synth.soundfonts import choose_soundfont

MOST_OF_BOTH = 0.6


def main() -> int:
    soundfont = choose_soundfont()
    if not (soundfont and shutil.which("ffmpeg")):
        sys.exit("A peer is missing. Install FluidSynth, a SoundFont and FFmpeg.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        song, midi, wav = folder / "demo.txt", folder / "peer.mid", folder / "peer.wav"
        cost_of([*COMPANION, "demo", "--seed", "1", "--no-play", "-o", folder])
        cost_of([*COMPANION, "export", song, "-o", midi])
        commands: list[Command] = [
            ["fluidsynth", "-ni", "-r", "44100", "-F", wav, soundfont, midi],
            ["ffmpeg", "-y", "-i", wav, "-b:a", "192k", folder / "peer.mp3"],
            [*COMPANION, "export", song, "-o", folder / "song.mp3"],
        ]
        rendering, encoding, ours = best_costs(*commands)
    ratio = ours.seconds / (rendering.seconds + encoding.seconds)
    print(f"fluidsynth {rendering}\nffmpeg     {encoding}\nexport     {ours}")
    print(f"time, against both {ratio:.2f} (at most {MOST_OF_BOTH})")
    return 0 if ratio <= MOST_OF_BOTH else 1


if __name__ == "__main__":
    sys.exit(main())
