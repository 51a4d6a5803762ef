"""Measure how hard drummers strike, and write the figures that the band's drummer plays by.

    python benchmarks/fitting/learn_drum_touch.py FOLDER > generators/arrange/drum_touch.toml

FOLDER holds beats from the Groove MIDI Dataset, named like funk_95_beat_4-4_1.mid.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median, pstdev

import mido

FAMILIES = {
    "kick": (36,),
    "snare": (37, 38, 40),
    "hat": (22, 42),
    "ride": (51, 59),
    "tom": (43, 45, 47, 48, 50, 58),
}
"""By the notes of the Roland kit that the drummers played."""
FEWEST_STROKES = 4
PHRASE = 8 * 16
"""Sixteenths within which a stroke is compared with its repeats."""

HEAD = """\
# Written by benchmarks/fitting/learn_drum_touch.py from {count} beats in 4/4 of the Groove
# MIDI Dataset (Gillick, Roberts, Engel, Eck and Bamman, Google Magenta; CC BY 4.0). Figures only.
# accents: the velocity on each sixteenth of a beat, as a share of that on the beat.
# spread: the standard deviation of one stroke's velocity over eight bars, as a share of its mean.\
"""


def strokes(path: Path, notes: tuple[int, ...]) -> Iterator[tuple[int, int]]:
    """Each stroke on one of these notes, as its nearest sixteenth and its velocity."""
    midi, tick = mido.MidiFile(path), 0
    for message in mido.merge_tracks(midi.tracks):
        tick += message.time
        if message.type == "note_on" and message.velocity and message.note in notes:
            yield round(4 * tick / midi.ticks_per_beat), message.velocity


def touch(paths: list[Path], notes: tuple[int, ...]) -> tuple[list[float], float]:
    """The accents and the spread: medians over the beats, so that each counts once."""
    accents, spreads = defaultdict(list), []
    for path in paths:
        in_beat, in_phrase = defaultdict(list), defaultdict(list)
        for step, velocity in strokes(path, notes):
            in_beat[step % 4].append(velocity)
            in_phrase[step // PHRASE, step % 16].append(velocity)
        for place, found in in_beat.items():
            if min(len(found), len(in_beat.get(0, ()))) >= FEWEST_STROKES:
                accents[place].append(fmean(found) / fmean(in_beat[0]))
        if own := [pstdev(v) / fmean(v) for v in in_phrase.values() if len(v) >= FEWEST_STROKES]:
            spreads.append(median(own))
    return [round(median(accents[place]), 2) for place in range(4)], round(median(spreads), 3)


def main(folder: str) -> None:
    paths = sorted(Path(folder).glob("*_beat_4-4*.mid"))
    if not paths:
        sys.exit(f"There are no beats in 4/4 in {folder}.")
    print(HEAD.format(count=len(paths)))
    for family, notes in FAMILIES.items():
        accents, spread = touch(paths, notes)
        print(f"{family} = {{ accents = {accents}, spread = {spread} }}")


if __name__ == "__main__":
    main(sys.argv[1]) if sys.argv[1:] else sys.exit(__doc__)
