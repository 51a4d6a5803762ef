"""How often `analyze` agrees with the labels of a folder of MIDI files.

    python benchmarks/accuracy.py FOLDER...

Each folder's labels.json gives, by file name, a "key" and "chords" as
[first beat, last beat, root pitch class, "maj" or "min"].
"""

import json
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

import companion
from generators.music.chords import NO_CHORD, Chord, ChordChange, chord_at
from generators.music.meter import EIGHTH, QUARTER
from generators.music.pitch import Key

TRIADS = {"maj": {4, 7}, "min": {3, 7}}


def has_the_key(heard: dict[str, Any], label: dict[str, Any]) -> bool:
    ours, theirs = Key.parse(heard["key"]), Key.parse(label["key"])
    return (ours.tonic.pitch_class, ours.mode) == (theirs.tonic.pitch_class, theirs.mode)


def share_of_chords(heard: dict[str, Any], label: dict[str, Any]) -> float:
    """Of the labelled eighths, those with the right root, third and fifth."""
    changes = [
        ChordChange(
            round(c["beat"] * QUARTER),
            None if c["symbol"] == NO_CHORD else Chord.parse(c["symbol"]),
        )
        for c in heard["chords"]
    ]
    return fmean(
        (chord := chord_at(changes, tick + EIGHTH // 2)) is not None
        and chord.root.pitch_class == root
        and TRIADS[triad] <= set(chord.quality.semitones)
        for first, last, root, triad in label["chords"]
        for tick in range(round(first * QUARTER), round(last * QUARTER), EIGHTH)
    )


def main(folders: list[str]) -> None:
    for folder in map(Path, folders):
        labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
        pairs = [(companion.analyze(folder / name), label) for name, label in labels.items()]
        keys = fmean(has_the_key(*pair) for pair in pairs)
        chords = fmean(share_of_chords(*pair) for pair in pairs)
        print(f"{folder.name}: {len(pairs)} files, keys {keys:.1%}, chords {chords:.1%}")


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
