"""The chord symbols that a file carries, checked against its notes, which may have been edited."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import fsum

from generators.analysis.analysis import Analysis
from generators.analysis.evidence.beats import NO_BASS, BeatEvidence
from generators.analysis.evidence.notes import beats_from_notes
from generators.music.chords import Chord, ChordChange, chord_at

_PLAINLY = 0.9
"""A chord that was heard has to hold this share of the band's sound to replace a written one..."""
_BETTER = 0.25
"""...and this much more of it than the written one holds."""
_FEWEST_BEATS = 2
_MOSTLY = 0.4
"""With this share of them wrong, the file was transposed or reharmonised, and all are stale."""


def checked(written: Sequence[ChordChange], heard: Analysis) -> tuple[list[ChordChange], int]:
    """Give the chords in the performance's ticks, and how many of the written ones gave way."""
    beats = beats_from_notes(heard.bars, heard.resolution, heard.notes, heard.melody)
    starts = [beat.start for beat in beats]
    changes, wrong = [], 0
    for change, following in pairwise((*written, ChordChange(beats[-1].end, None))):
        first, stop = (bisect_left(starts, tick) for tick in (change.tick, following.tick))
        changes.append(change)
        runs = groupby(beats[first:stop], key=lambda beat: chord_at(heard.chords, beat.start))
        is_wrong = False
        for index, (chord, run) in enumerate(runs):
            own = list(run)
            is_pushed = index and _same_root(chord, following.chord)
            gives_way = not (heard.is_proposed or is_pushed) and _outweighs(
                chord, change.chord, own
            )
            if gives_way or is_wrong:
                tick = own[0].start if index else change.tick
                changes.append(ChordChange(tick, chord if gives_way else change.chord))
            is_wrong |= gives_way
        wrong += is_wrong
    if wrong > _MOSTLY * len(written):
        return list(heard.chords), len(written)
    return list({change.tick: change for change in changes}.values()), wrong


def _same_root(one: Chord | None, other: Chord | None) -> bool:
    return bool(one and other and one.root.pitch_class == other.root.pitch_class)


def _outweighs(heard: Chord | None, written: Chord | None, beats: Sequence[BeatEvidence]) -> bool:
    if not (heard and written) or len(beats) < _FEWEST_BEATS:
        return False
    sound = [fsum(beat.weights[n] for beat in beats) for n in range(12)]
    total = fsum(sound)
    ours, theirs = (fsum(sound[n] for n in chord.pitch_classes) for chord in (heard, written))
    bass = beats[0].bass
    is_in_the_bass = bass != NO_BASS and bass % 12 == written.bass.pitch_class
    return ours >= _PLAINLY * total > 0 and ours - theirs >= _BETTER * total and not is_in_the_bass
