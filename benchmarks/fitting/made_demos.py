"""Make labelled demos of one player or a small band.

    python benchmarks/fitting/made_demos.py FOLDER [FIRST_SEED COUNT]

Published clips are nearly all full bands in 4/4. These add what a band's own demos have: a lone
strummed guitar, off-beat patterns, waltzes, a wandering tempo and a room. Needs FluidSynth.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any

import numpy as np

from companion.storage.sound_files import write_audio
from generators.music.meter import Meter
from generators.music.performance import (
    Event,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)
from midi_out.synth import RATE, fluid

SOUNDFONT = "/usr/share/sounds/sf2/TimGM6mb.sf2"
SECONDS = 26
_NAMES = ("C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
_CHORDS = {
    "major": ((0, 4), (5, 4), (7, 4), (9, 3), (2, 3), (5, 4), (7, 4), (0, 4)),
    "minor": ((0, 3), (5, 3), (7, 4), (8, 4), (10, 4), (3, 4), (8, 4), (0, 3)),
}
_PATTERNS = (
    (4, "D.Du.uDu"), (4, "D.D.DuDu"), (4, "DuDuDuDu"), (4, "B.D.b.Du"), (4, "D..u.uD."),
    (4, "Bu.ubu.u"), (4, "B.uu.Bu."), (4, "B123b321"), (4, "D.D.D.D."), (4, "D..D..D."),
    (4, "D...D.uu.uD.D.Du"), (4, "BuD.bu.u"), (3, "B.D.D."), (3, "D.DuDu"), (3, "B12321"),
    (2, "D.uDuu"), (4, "B12321b12321"), (4, "D.uD.uD.uD.u"),
)  # fmt: skip
"""Beats, and a bar of strokes: Down, up, Bass root, bass fifth, or one string of the chord."""
_PROGRAMS = (25, 24, 25, 27, 0, 4)


def made(seed: int, path: Path) -> dict[str, Any]:
    """Write one demo, and return its key, and its beats, downbeats and chords in seconds."""
    chance = random.Random(seed)
    size, pattern = _PATTERNS[seed % len(_PATTERNS)]
    in_thirds = len(pattern) == 3 * size
    slow = len(pattern) > 2 * size
    period = 60 / (chance.uniform(58, 95) if slow else chance.uniform(78, 160))
    beats, pace = [chance.uniform(0.3, 2)], 0.0
    while beats[-1] < SECONDS + 8:
        pace = 0.97 * pace + chance.gauss(0, 0.008)
        beats.append(beats[-1] + period * (1 + pace))
    tonic, mode = chance.randrange(12), chance.choice(list(_CHORDS))
    loop = [_CHORDS[mode][0], *chance.sample(_CHORDS[mode], 3)]
    has_band, bars_a_chord = chance.random() < 0.3, chance.choice((1, 1, 2))
    notes, chords = [], list[Any]()

    def play(beat: float, length: float, pitch: int, velocity: int, channel: int = 0) -> None:
        start, end = np.interp((beat, beat + length), range(len(beats)), beats)
        ticks = round(1000 * (start + chance.gauss(0, 0.006))), round(1000 * end)
        notes.append(PlayedNote(*ticks, pitch, velocity + chance.randint(-10, 10), channel))

    for bar, first in enumerate(range(0, len(beats) - size, size)):
        step, third = loop[bar // bars_a_chord % len(loop)]
        root = (tonic + step) % 12
        bass = 40 + (root - 4) % 12
        shape = [p for p in range(52, 68) if (p - root) % 12 in (0, third, 7)]
        chords.append([beats[first], beats[first + size], root, "maj" if third == 4 else "min"])
        for count, stroke in enumerate(pattern):
            at = count * size / len(pattern)
            strings = {"D": [bass, *shape], "u": shape[:0:-1], "B": [bass], "b": [bass + 7]}
            for n, pitch in enumerate(
                [shape[int(stroke) - 1]] if stroke.isdigit() else strings.get(stroke, ())
            ):
                play(first + at + 0.012 * n, size - at - 0.1, pitch, 66 if stroke == "u" else 82)
        for beat in range(size) if has_band else ():
            is_strong = beat == 0 or (size, beat) == (4, 2)
            play(first + beat, 0.2, 36 if is_strong else 38, 90, 9)
            for part in range(2 + in_thirds):
                play(first + beat + part / (2 + in_thirds), 0.1, 42, 65, 9)
            if is_strong:
                play(first + beat, 1.5, bass - 12, 90, 1)
    bend = 8192 + chance.randint(-1400, 1400)
    set_up = [bytes((0xC0, chance.choice(_PROGRAMS))), bytes((0xC1, 33))]
    set_up += [bytes((0xE0 + channel, bend & 127, bend >> 7)) for channel in (0, 1)]
    track = Track.of("Demo", notes, [Event(0, message) for message in set_up])
    clock = (TempoChange(0, 500_000),), (MeterChange(0, Meter()),)
    performance = Performance("Demo", 500, track.events[-1].tick, *clock, (track,))
    write_audio(path, [_in_a_room(performance, seed)], RATE)
    return {
        "key": f"{_NAMES[tonic]} {mode}",
        "beats": [beat for beat in beats if beat < SECONDS],
        "downbeats": [beat for beat in beats[::size] if beat < SECONDS],
        "chords": [[a, min(b, SECONDS), *chord] for a, b, *chord in chords if a < SECONDS - 0.1],
    }


def _in_a_room(performance: Performance, seed: int) -> Any:
    with fluid.rendering(performance, Path(SOUNDFONT)) as read:
        dry = np.frombuffer(read(SECONDS * RATE * 8), "<f4")[::2]
    noise, size = np.random.default_rng(seed), 1_200_000
    room = noise.normal(size=RATE // 3) * np.geomspace(1, 0.001, RATE // 3)
    room *= noise.uniform(0.2, 0.8) / np.linalg.norm(room)
    room[0] = 1
    low_cut = np.minimum(np.fft.rfftfreq(size, 1 / RATE) / noise.uniform(40, 200), 1) ** 2
    wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(room, size) * low_cut)[: len(dry)]
    return (0.1 * (wet / wet.std() + noise.normal(0, 0.02, len(wet))))[None].astype(np.float32)


def main(folder: Path, first: int = 0, count: int = 3 * len(_PATTERNS)) -> None:
    labels = {f"{n}.flac": made(n, folder / f"{n}.flac") for n in range(first, first + count)}
    (folder / "labels.json").write_text(json.dumps(labels))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
