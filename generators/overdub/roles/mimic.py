"""Mimic: the demo's melody in harmony, doubled, or echoed in its gaps."""

from collections.abc import Iterator
from math import ceil
from statistics import fmean

from generators.harmony.second_voice import Moment, harmonized
from generators.harmony.voicing import clashes
from generators.music.meter import QUARTER
from generators.music.performance import PlayedNote
from generators.overdub.demo import Demo, open_until
from generators.overdub.figures import Figure
from generators.overdub.register import Compass
from generators.overdub.roles.melody_lines import (
    by_chord,
    chord_under,
    fitted,
    placed,
    rejoined,
    tune,
)
from generators.seeds import Seed

# How far from the melody a part may lie, and how much less we like it there.
_BESIDE = {0: 0.0, -12: 0.5, 12: 1.5, -24: 3.0, 24: 4.0, -36: 5.0}
_OCTAVES = {12: 0.0, -12: 0.0, 24: 1.5, -24: 1.5, 0: 3.0, 36: 4.0, -36: 4.0}
_CLOSENESS = 4.5
"""A part that mimics keeps closer to the tune's shape than a harmony singer does."""
_CLASH = 12.0
_ECHO_BEATS = 4
"""The most that is echoed of a phrase's end."""
_BARS_AN_ECHO = 5
"""With fewer gaps than one in so many bars, echoes are not enough for a part."""


def has_gaps(demo: Demo) -> bool:
    """Tell whether the melody leaves enough room for echoes to make a part."""
    played_bars = len({demo.bar_at(tone.start) for tone in tune(demo)})
    return len(list(_echoes(demo))) * _BARS_AN_ECHO >= played_bars


def harmony(demo: Demo, register: Compass, _seed: Seed) -> Figure:
    """Sing the band's second voice, in the octave that suits the register."""
    if not (melody := tune(demo)):
        return Figure("")
    above = register.centre >= fmean(tone.pitch for tone in melody)
    a_third_away = Compass(*(pitch - (4 if above else -4) for pitch in register))
    pieces, moments = by_chord(demo, placed(demo, melody, a_third_away, _BESIDE)), []
    for tone in pieces:
        chord, length = chord_under(demo, tone), (tone.end - tone.start) * QUARTER // demo.quarter
        moments.append(Moment(tone.pitch, length, chord, demo.scale(chord, tone.start)))
    pitches = harmonized(moments, above, range(register.low, register.high + 1), _CLOSENESS)
    tones = rejoined(melody, pieces, [register.folded(pitch) for pitch in pitches])
    return Figure(f"follows the melody in thirds and sixths {_side(tones, melody)} it", tones)


def double(demo: Demo, register: Compass, _seed: Seed) -> Figure:
    """Play the melody in the octave that suits the register."""
    melody = tune(demo)
    tones = tuple(placed(demo, melody, register, _OCTAVES))
    if 2 * sum(a.pitch == b.pitch for a, b in zip(tones, melody, strict=True)) > len(tones):
        return Figure("doubles the melody in unison", tones)
    return Figure(f"doubles the melody in octaves {_side(tones, melody)} it", tones)


def echo(demo: Demo, register: Compass, _seed: Seed) -> Figure:
    """Repeat the end of each phrase in the gap after it."""
    shape = placed(demo, [tone for ending in _echoes(demo) for tone in ending], register, _OCTAVES)
    tones = fitted(demo, shape, register, lambda pitch, melody: _CLASH * clashes(pitch, melody))
    return Figure("echoes the end of each phrase in the melody's gaps", tones)


def _echoes(demo: Demo) -> Iterator[list[PlayedNote]]:
    """The last notes before each wait, again a whole number of beats later, within the wait."""
    melody, beat = tune(demo), demo.beat
    for index, last in enumerate(melody):
        following = melody[index + 1].start if index + 1 < len(melody) else demo.spans[-1].stop
        stop = open_until(demo.spans, last.start, following)
        for first in range(max(0, index - 5), index):
            reach = last.start - melody[first].start
            delay = beat * ceil((reach + beat / 3) / beat)
            if reach < _ECHO_BEATS * beat and last.start + delay + beat // 3 <= stop:
                yield [
                    t._replace(start=t.start + delay, end=min(t.end + delay, stop))
                    for t in melody[first : index + 1]
                ]
                break


def _side(tones: tuple[PlayedNote, ...], melody: list[PlayedNote]) -> str:
    is_higher = fmean(tone.pitch for tone in tones) > fmean(tone.pitch for tone in melody)
    return "above" if is_higher else "below"
