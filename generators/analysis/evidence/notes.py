"""Evidence from a MIDI file's notes."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from generators.analysis.evidence.beats import BeatEvidence, empty_beats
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


def beats_from_notes(
    bars: Sequence[Bar], resolution: int, notes: Iterable[PlayedNote], melody: Sequence[PlayedNote]
) -> list[BeatEvidence]:
    """Fill each beat of these bars from pitched notes. `melody` is the line among them, if any."""
    beats = empty_beats(bars, resolution)
    starts = [beat.start for beat in beats]
    for start, end, pitch, _, _ in melody:
        beats[bisect_right(starts, start) - 1].tune[pitch % 12] += end - start
    sung = {(note.start, note.pitch, note.channel) for note in melody}
    early = round(_EARLY * resolution)
    for start, end, pitch, _, channel in notes:
        beats[bisect_right(starts, start) - 1].lengths[pitch % 12] += end - start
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
