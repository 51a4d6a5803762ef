"""Which notes of each chord are played: in the free register, clear of the melody, well led."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, groupby, pairwise
from math import fsum
from statistics import fmean

from generators.harmony.voicing import Voices, clashes, left_out, smoothest, stacks, tone_weights
from generators.music.chords import Chord
from generators.overdub.demo import Demo
from generators.overdub.figures import Stroke
from generators.overdub.instruments.fretboard import power_chords, shapes
from generators.overdub.instruments.presets import Idiom, Preset
from generators.overdub.instruments.register import Register

_KEPT = 12
_ONE_HAND, _AN_ENSEMBLE = 12, 16
"""The widest voicing, in semitones."""
_MISSING = {"1": 1.5, "5": 0.7, "11": 1.0}
_MISSING_COLOUR = 3.5  # a third, a seventh, or whatever else names the chord
_OFF_CENTRE = 0.35  # for each semitone
_CLUSTER, _MUD = 1.2, 3.0
_LOWEST_CLEAR_THIRD = 52
_RUB = 6.0  # against the melody for the whole chord
_MOVE = 0.2  # for each semitone that a voice moves


def voicings(
    demo: Demo, strokes: Sequence[Stroke], preset: Preset, register: Register
) -> list[Voices]:
    """Choose a voicing for each stroke. It stays the same for as long as the chord does."""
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
                for voices, cost in _candidates(run[0].chord, preset, register)
            }
        )
    chosen = smoothest(choices, _MOVE)
    return [voices for voices, run in zip(chosen, runs, strict=True) for _ in run]


@lru_cache(1024)
def _candidates(chord: Chord, preset: Preset, register: Register) -> list[tuple[Voices, float]]:
    if preset.idiom is Idiom.POWER_CHORDS and (power := power_chords(chord)):
        return [(voices, _OFF_CENTRE * abs(voices[-1] - register.centre)) for voices in power]
    if preset.idiom in (Idiom.FRETS, Idiom.POWER_CHORDS):
        found = shapes(chord)
    else:
        found = _stacks(chord, preset, register)
    weights = tone_weights(chord, _MISSING, _MISSING_COLOUR)
    costs = {
        voices: cost
        + left_out(voices, weights)
        + _OFF_CENTRE * abs(fmean(voices) - register.centre)
        for voices, cost in found.items()
    }
    return sorted(costs.items(), key=lambda item: item[1])[:_KEPT]


def _stacks(chord: Chord, preset: Preset, register: Register) -> dict[Voices, float]:
    tones = [p for p in range(register.low, register.high + 1) if p % 12 in chord.pitch_classes]
    is_keys = preset.idiom is Idiom.TWO_HANDS
    size = min(len(tones), preset.voices + (is_keys and len(chord.tones) > 4))
    widest = _ONE_HAND if is_keys else _AN_ENSEMBLE
    found = list(stacks(tones, [size], widest)) or combinations(tones, size)
    return {voices: _awkwardness(voices) for voices in found}


def _awkwardness(voices: Voices) -> float:
    return fsum(
        _CLUSTER * ((high - low <= 2) + 2 * (high - low == 1) + (high - low > 9))
        + _MUD * (high - low <= 4 and low < _LOWEST_CLEAR_THIRD)
        for low, high in pairwise(voices)
    )
