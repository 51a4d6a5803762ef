"""How much louder each instrument of a SoundFont is than the built-in synth's, for levels.toml.

    python benchmarks/fitting/levels.py SOUNDFONT

It prints a line for each program that is 2 dB or more too loud, in whole decibels.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from generators.music.messages import Controller, control, program
from generators.music.meter import QUARTER, Meter
from generators.music.performance import (
    Event,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)
from midi_out.synth import RATE
from midi_out.synth.render import rendered

PROGRAMS, BASSES = range(120), range(32, 40)
"""The last eight are sound effects."""
SECONDS = 4
"""For each program, at a quarter note a second: three notes and a rest."""
LEAST = 2


def levels(soundfont: Path | None) -> np.ndarray:
    """Each program's level in decibels. It plays softly, so that the limiter does nothing."""
    notes, others = [], [Event(0, control(0, Controller.REVERB, 0))]
    others.append(Event(0, control(0, Controller.VOLUME, 70)))
    for number in PROGRAMS:
        start = number * SECONDS * QUARTER
        others.append(Event(start, program(0, number)))
        for beat, pitch in enumerate((36, 40, 45) if number in BASSES else (57, 64, 72)):
            at = start + beat * QUARTER * 3 // 4
            notes.append(PlayedNote(at, at + QUARTER * 2 // 3, pitch, 90, 0))
    tempo, meter = TempoChange.from_bpm(0, 60), MeterChange(0, Meter())
    length, tracks = len(PROGRAMS) * SECONDS * QUARTER, (Track.of("All", notes, others),)
    blocks = rendered(Performance("", QUARTER, length, (tempo,), (meter,), tracks), soundfont)
    power = np.concatenate([np.square(block).mean(axis=0) for block in blocks])
    each = power[: len(PROGRAMS) * SECONDS * RATE].reshape(len(PROGRAMS), -1)
    return np.asarray(10 * np.log10(each[:, : RATE * 9 // 4].mean(axis=1)))


def main(soundfont: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        untrimmed = Path(shutil.copy(soundfont, Path(folder, "unknown.sf2")))
        louder = levels(untrimmed) - levels(None)
    for number, decibels in zip(PROGRAMS, louder, strict=True):
        if decibels >= LEAST:
            print(f"{number} = {round(decibels)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
