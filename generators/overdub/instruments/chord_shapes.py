"""Which notes of each chord are played: in the free register, clear of the melody, well led."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from generators.harmony.voicing import (
    OFF_CENTRE,
    Hand,
    Voices,
    clashes,
    power_chords,
    shape_cost,
    smoothest,
    stacks,
)
from generators.music.chords import Chord
from generators.music.fretboard import OPEN_STRINGS, shapes
from generators.overdub.demo import Demo
from generators.overdub.figures import Stroke
from generators.overdub.instruments.presets import Idiom, Preset
from generators.overdub.register import Compass

_KEPT = 12
_ONE_HAND, _AN_ENSEMBLE = 12, 16
"""The widest voicing, in semitones."""
_UNDER = 8
"""Semitones by which the low strings of a guitar shape may lie under the part's range."""
_RUB = 6.0  # against the melody for the whole chord
_POWER_ROOTS = range(OPEN_STRINGS[0], OPEN_STRINGS[2] + 10)


def voiced(
    demo: Demo, strokes: Sequence[Stroke], preset: Preset, register: Compass
) -> list[Stroke]:
    """Choose a voicing for each stroke. It stays the same for as long as the chord does."""
    if all(stroke.voices for stroke in strokes):
        return list(strokes)
    runs = [list(run) for _, run in groupby(strokes, key=lambda stroke: stroke.chord)]
    choices = []
    for run in runs:
        start, end = run[0].start, run[-1].end
        sung = [
            (n.pitch, min(n.end, end) - max(n.start, start)) for n in demo.melody_in(start, end)
        ]
        choices.append(
            {
                voices: cost
                + _RUB
                * sum(t for p, t in sung if any(clashes(p, v) for v in voices))
                / (end - start)
                for cost, voices in _candidates(run[0].chord, preset, register)
            }
        )
    chosen = smoothest(choices)
    return [
        s._replace(voices=voices) for voices, run in zip(chosen, runs, strict=True) for s in run
    ]


@lru_cache(1024)
def _candidates(chord: Chord, preset: Preset, register: Compass) -> list[tuple[float, Voices]]:
    is_keys = preset.idiom is Idiom.TWO_HANDS
    voices = preset.voices + (is_keys and len(chord.tones) > 4)
    hand = Hand(*register, voices, _ONE_HAND if is_keys else _AN_ENSEMBLE)
    if preset.idiom is Idiom.POWER_CHORDS and (power := power_chords(chord, _POWER_ROOTS)):
        return [(OFF_CENTRE * abs(shape[-1] - register.centre), shape) for shape in power]
    if preset.idiom in (Idiom.FRETS, Idiom.POWER_CHORDS):
        held = shapes(chord)
        in_reach = [shape for shape in held if shape[0] >= register.low - _UNDER] or list(held)
        return sorted((held[s] + shape_cost(s, chord, hand), s) for s in in_reach)[:_KEPT]
    return stacks(chord, hand)[:_KEPT]
