"""Mimic: the demo's melody in harmony, doubled, or echoed in its gaps."""

from collections.abc import Iterator
from math import ceil
from statistics import fmean

from generators.harmony.voicing import clashes
from generators.overdub.demo import Demo, open_until
from generators.overdub.figures import Figure, FigureKind, PartTone, Technique
from generators.overdub.intervals import interval, is_harsh, is_third_or_sixth
from generators.overdub.register import Compass
from generators.overdub.roles.counterpoint import own_line
from generators.overdub.roles.melody_lines import fitted, placed, tune
from generators.seeds import Seed

# How far from the melody a part may lie, and how much less we like it there.
_HARMONY = {4: 0.0, -4: 0.0, -8: 0.2, 8: 0.5, -16: 1.0, 16: 1.5, -20: 2.0, 28: 4.0, -28: 4.0}
_OCTAVES = {12: 0.0, -12: 0.0, 24: 1.5, -24: 1.5, 0: 3.0, 36: 4.0, -36: 4.0}
_HOLLOW, _DOUBLED, _HARSH = 2.8, 4.0, 12.0
"""A fourth or fifth, an octave, and a dissonance, where a third or sixth was wanted."""
_ECHO_BEATS = 4
"""The most that is echoed of a phrase's end."""
_BARS_AN_ECHO = 5
"""With fewer gaps than one in so many bars, echoes are not enough for a part."""


def approaches(demo: Demo) -> list[Technique]:
    """List the ways to mimic this demo's melody, the best first."""
    if not tune(demo):
        return [Technique(FigureKind.LINE, own_line)]
    played_bars = len({demo.bar_at(tone.start) for tone in tune(demo)})
    has_gaps = len(list(_echoes(demo))) * _BARS_AN_ECHO >= played_bars
    writers = (harmony, _double, _echo) if has_gaps else (harmony, _double)
    return [Technique(FigureKind.LINE, write) for write in writers]


def harmony(demo: Demo, register: Compass, _seed: Seed) -> Figure:
    """Follow the melody in thirds and sixths."""

    def against(pitch: int, melody: int) -> float:
        if is_third_or_sixth(pitch, melody):
            return 0.0
        return (
            _HARSH if is_harsh(pitch, melody) else _HOLLOW if interval(pitch, melody) else _DOUBLED
        )

    melody = tune(demo)
    tones = fitted(demo, placed(demo, melody, register, _HARMONY), register, against)
    side = _side(tones, melody)
    return Figure(f"follows the melody in thirds and sixths {side} it", tones)


def _double(demo: Demo, register: Compass, _seed: Seed) -> Figure:
    melody = tune(demo)
    tones = tuple(placed(demo, melody, register, _OCTAVES))
    if 2 * sum(a.pitch == b.pitch for a, b in zip(tones, melody, strict=True)) > len(tones):
        return Figure("doubles the melody in unison", tones)
    return Figure(f"doubles the melody in octaves {_side(tones, melody)} it", tones)


def _echo(demo: Demo, register: Compass, _seed: Seed) -> Figure:
    shape = placed(demo, [tone for echo in _echoes(demo) for tone in echo], register, _OCTAVES)
    tones = fitted(demo, shape, register, lambda pitch, melody: _HARSH * clashes(pitch, melody))
    return Figure("echoes the end of each phrase in the melody's gaps", tones)


def _echoes(demo: Demo) -> Iterator[list[PartTone]]:
    """The last notes before each wait, again a whole number of beats later, within the wait."""
    melody, beat = tune(demo), demo.beat
    for index, last in enumerate(melody):
        following = melody[index + 1].start if index + 1 < len(melody) else demo.spans[-1].end
        stop = open_until(demo.spans, last.start, following)
        for first in range(max(0, index - 5), index):
            reach = last.start - melody[first].start
            delay = beat * ceil((reach + beat / 3) / beat)
            if reach < _ECHO_BEATS * beat and last.start + delay + beat // 3 <= stop:
                yield [
                    PartTone(t.start + delay, min(t.end + delay, stop), t.pitch, t.weight)
                    for t in melody[first : index + 1]
                ]
                break


def _side(tones: tuple[PartTone, ...], melody: list[PartTone]) -> str:
    is_higher = fmean(tone.pitch for tone in tones) > fmean(tone.pitch for tone in melody)
    return "above" if is_higher else "below"
