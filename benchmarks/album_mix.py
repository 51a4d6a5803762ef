"""`companion album mix` of a whole track list, beside a loop of FFmpeg's amix, as whole processes.

    python benchmarks/album_mix.py [SECONDS]

Each of the 15 songs lasts three minutes, or so many seconds. Its demo is a phone's .m4a, its tracks
are 24-bit .wav files, and its mix is an .mp3. It needs FFmpeg, two idle cores and, for three
minutes, 4 GB of temporary space. Exits with status 1 if a target is missed.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from timing import COMPANION, Command, cost_of

from companion.games.album.actions import set_tracklist
from companion.games.album.bot import simulate
from companion.games.album.delivering import MixPlacement, deliver

SONGS = 15
MOST_OF_THE_LOOP, MOST_MEGABYTES = 0.8, 300
FFMPEG = ("ffmpeg", "-nostdin", "-loglevel", "error", "-y")


def noise(path: Path, seconds: int, *flags: str) -> Path:
    source = f"anoisesrc=d={seconds}:c=pink:a=0.3:seed=1"
    cost_of([*FFMPEG, "-f", "lavfi", "-i", source, "-ac", "2", *flags, path])
    return path


def finished_album(folder: Path, demo: Path, track: Path) -> tuple[Path, list[list[Path]]]:
    """Have bots play an album, and deliver every addition. Return it with each song's files."""
    songs, path = folder / "songs.csv", folder / "album"
    songs.write_text("title,file\n" + "".join(f"S{n},{demo.name}\n" for n in range(22)))
    cost_of([*COMPANION, "album", "new", path, "--players=Ana,Ben", "--songs", songs, "--seed=1"])
    additions = simulate(path).state.additions
    fullest = Counter(card.song for card in additions).most_common(SONGS)
    files = {song: [demo] for song, _ in fullest}
    set_tracklist(path, "Ana", ",".join(map(str, files)))
    for card in additions:
        if card.song in files:
            deliver(path, card.player, str(card.id), [track], "", MixPlacement(replaces="nothing"))
            files[card.song].append(track)
    return path, list(files.values())


def amix(files: list[Path], output: Path) -> Command:
    inputs = [word for file in files for word in ("-i", str(file))]
    flags = ["-filter_complex", f"amix=inputs={len(files)}", "-ar", "44100", "-b:a", "192k"]
    return [*FFMPEG, *inputs, *flags, output]


def main(seconds: int = 180) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["COMPANION_HOME"] = str(folder / "settings")
        demo = noise(folder / "demo.m4a", seconds, "-ar", "48000", "-aac_coder", "fast")
        track = noise(folder / "take.wav", seconds, "-ar", "44100", "-c:a", "pcm_s24le")
        album, songs = finished_album(folder, demo, track)
        ours = cost_of([*COMPANION, "album", "mix", album, "-o", folder / "mixes"])
        loop = [cost_of(amix(files, folder / "peer.mp3")) for files in songs]
    theirs = sum(cost.seconds for cost in loop)
    print(f"{len(songs)} songs, {sum(map(len, songs))} files of {seconds} s")
    print(f"album mix      {ours}")
    print(f"a loop of amix {theirs:6.2f} s ({sum(cost.cpu_seconds for cost in loop):.2f} s of CPU)")
    print(f"time, against the loop {ours.seconds / theirs:.2f} (at most {MOST_OF_THE_LOOP})")
    return int(ours.seconds > MOST_OF_THE_LOOP * theirs or ours.megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
