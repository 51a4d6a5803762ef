"""What sounds in each beat of a demo: the evidence for its key and its chords."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from generators.analysis.bars import beats_of
from generators.music.performance import Bar, PlayedNote

_MELODY = 0.25
"""A melody is full of passing notes, so it says less about the chord than the band does."""
_STRUCK = 0.25
"""A note counts for this much of a beat just by being struck, however short it is."""
_LEFT_OVER = 0.3
"""A note that ends within this much of a beat is left over from the last one."""
_EARLY = 0.13
"""A note struck this much of a beat ahead is meant to be on the beat."""
_LONGEST_NOTE = 32
"""Beats. A drone or a stuck note says nothing new after these."""
NO_BASS = 128


@dataclass(slots=True)
class Beat:
    start: int
    end: int
    bar: int
    is_strong: bool
    weights: list[float] = field(default_factory=lambda: [0.0] * 12)
    """How much of each pitch class is heard; 1 is a note that fills the beat."""
    bass: int = NO_BASS
    """The lowest note of the accompaniment."""


def beats_in(
    bars: Sequence[Bar], resolution: int, notes: Iterable[PlayedNote], melody: Iterable[PlayedNote]
) -> list[Beat]:
    beats = []
    for number, bar in enumerate(bars):
        starts = beats_of(bar, resolution)
        strong = {bar.start + place for place in bar.meter.strong_beats(resolution)}
        for start, end in zip(starts, (*starts[1:], bar.end), strict=True):
            beats.append(Beat(start, end, number, start in strong))
    starts = [beat.start for beat in beats]
    sung = {(note.start, note.pitch, note.channel) for note in melody}
    early = round(_EARLY * resolution)
    for start, end, pitch, _, channel in notes:
        first = bisect_right(starts, start + early) - 1
        is_sung = (start, pitch, channel) in sung
        for index in range(first, min(first + _LONGEST_NOTE, len(beats))):
            beat = beats[index]
            share = (min(end, beat.end) - max(start, beat.start)) / (beat.end - beat.start)
            if index == first:
                share = max(share, 0) + _STRUCK
            elif share < _LEFT_OVER:
                break
            beat.weights[pitch % 12] += share * _MELODY if is_sung else share
            if pitch < beat.bass and not is_sung:
                beat.bass = pitch
    return beats
