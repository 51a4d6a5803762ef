"""`companion album mix` of six three-minute tracks, beside FFmpeg's amix, as whole processes.

    python benchmarks/album_mix.py

Needs ffmpeg. Exits with status 1 if a target is missed.
"""

import os
import sys
import tempfile
from pathlib import Path

from timing import COMPANION, Command, best_costs, cost_of

from companion.games.album.bot import simulate
from companion.games.album.delivering import MixPlacement, deliver

TRACKS, SECONDS = 6, 180
MOST_TIMES, MOST_MEGABYTES = 2, 300
FFMPEG = ("ffmpeg", "-nostdin", "-loglevel", "error", "-y")
CASES = {
    "24-bit .wav to .wav": ((".wav", "-c:a", "pcm_s24le", "-ar", "44100"), (".wav",)),
    "48 kHz .m4a to .wav": ((".m4a", "-ar", "48000"), (".wav",)),
    "24-bit .wav to .mp3": (
        (".wav", "-c:a", "pcm_s24le", "-ar", "44100"),
        (".mp3", "-b:a", "192k"),
    ),
}


def take(folder: Path, kind: tuple[str, ...]) -> Path:
    if not (path := folder / f"take{kind[0]}").exists():
        noise = f"anoisesrc=d={SECONDS}:c=pink:a=0.3:seed=1"
        cost_of([*FFMPEG, "-f", "lavfi", "-i", noise, "-ac", "2", *kind[1:], path])
    return path


def album(folder: Path, track: Path) -> tuple[Path, int]:
    """An album in which one song has a demo and five delivered tracks."""
    songs, path = folder / "songs.csv", Path(tempfile.mkdtemp(dir=folder))
    songs.write_text("title,file\n" + "".join(f"S{n},{track.name}\n" for n in range(20)))
    cost_of([*COMPANION, "album", "new", path, "--players=Ana,Ben", "--songs", songs, "--seed=1"])
    state = simulate(path).state
    for card in state.additions:
        if card.song == state.locked[0]:
            deliver(path, card.player, str(card.id), [track], "", MixPlacement(replaces="nothing"))
    return path, state.locked[0]


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["COMPANION_HOME"] = str(folder / "settings")
        for label, (kind, (suffix, *flags)) in CASES.items():
            path, song = album(folder, track := take(folder, kind))
            inputs = [word for f in (track, *path.glob("tracks/*")) for word in ("-i", str(f))]
            amix = ["-filter_complex", f"amix=inputs={TRACKS}", *flags, f"{folder}/peer{suffix}"]
            mix: Command = [
                *COMPANION,
                "album",
                "mix",
                path,
                str(song),
                "-o",
                folder / f"ours{suffix}",
            ]
            ours, peer = best_costs(mix, [*FFMPEG, *inputs, *amix], rounds=3)
            times = ours.seconds / peer.seconds
            print(f"{label}\n  ours {ours}\n  amix {peer}\n  {times:.2f} times")
            missed |= times > MOST_TIMES or ours.megabytes > MOST_MEGABYTES
    print(f"A mix may take {MOST_TIMES} times as long as amix, in {MOST_MEGABYTES} MB.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
