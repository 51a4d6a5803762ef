"""Evidence from a recording's spectra, which were measured elsewhere and come as plain numbers."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from generators.analysis.evidence.beats import NO_BASS, BeatEvidence
from generators.analysis.tempo_map import FoundBeats
from generators.music.performance import Bar

_SLOW_BEAT = 0.85
"""Seconds. On beats this long, a chord may change on any."""


@dataclass(frozen=True)
class Measurements:
    """All that the analysis of a recording goes by."""

    title: str
    seconds: float
    tuning: float
    """Cents from A = 440."""
    beats: FoundBeats
    pitches: Sequence[tuple[list[float], int | None, list[int]]]
    """For each beat: how much each pitch class sounds, from 0 to 1, then the bass note, if one is
    clear, and the loudest notes."""
    strikes: Sequence[tuple[float, float, float]]
    """Each onset's start and end in seconds, and its force, where 1 is a hard one."""


def beats_from_spectra(
    measured: Measurements, bars: Sequence[Bar], resolution: int
) -> list[BeatEvidence]:
    """Lay out the beats on the ticks of their tempo map. Each bar before the music is one rest."""
    ticks, starts = measured.beats.ticks(resolution), [bar.start for bar in bars]
    seconds = measured.beats.seconds
    is_slow = (seconds[-1] - seconds[0]) / (len(seconds) - 1) > _SLOW_BEAT
    beats = [
        BeatEvidence(bar.start, min(bar.end, ticks.start), number, is_strong=False)
        for number, bar in enumerate(bars)
        if bar.start < ticks.start
    ]
    for tick, (chroma, bass, _) in zip(ticks, measured.pitches, strict=True):
        number = bisect_right(starts, tick) - 1
        bar = bars[number]
        place = tick - bar.end + bar.meter.ticks(resolution)
        is_strong = place in bar.meter.strong_beats(resolution) or is_slow
        lengths = [ticks.step * share for share in chroma]
        beats.append(
            BeatEvidence(
                tick, tick + ticks.step, number, is_strong, chroma, bass or NO_BASS, lengths
            )
        )
    return beats
