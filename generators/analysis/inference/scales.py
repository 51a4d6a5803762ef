"""Which seven notes are in use in each bar, so that a change of key is followed."""

from collections import Counter
from collections.abc import Sequence
from math import fsum

from generators.analysis.evidence.beats import BeatEvidence

MAJOR_SCALE = (0, 2, 4, 5, 7, 9, 11)

_AT_HOME = (1.0, 0.0, 1.0, 0.0, 1.0, 0.97, 0.0, 1.0, 0.1, 1.0, 0.0, 0.97)
"""By semitones above the major tonic. The fourth and seventh are the first notes that a song does
without, and the sharpened fifth is the relative minor's leading note."""
_MODULATION = 0.8
"""A new scale has to explain this many bars' worth of notes that the old one cannot."""
_NEARLY_AS_LONG = 0.6


def home_scale(scales: Sequence[int]) -> int:
    """Pick the scale that holds longest, or an earlier one that holds nearly as long.

    A song that goes up a step halfway is in the key that it started in.
    """
    bars = Counter(scales)
    least = _NEARLY_AS_LONG * max(bars.values())
    return next(scale for scale, count in bars.items() if count >= least)


def is_near(scale: int, home: int) -> bool:
    """Say whether a scale is at most one sharp or flat from home, which is only a visit."""
    return (scale - home) % 12 in (0, 5, 7)


def scales_by_bar(beats: Sequence[BeatEvidence]) -> list[int]:
    """Find for each bar the pitch class of the major scale that its notes come from."""
    bars = [[0.0] * 12 for _ in range(beats[-1].bar + 1)]
    for beat in beats:
        bars[beat.bar] = [a + b for a, b in zip(bars[beat.bar], beat.weights, strict=True)]
    scores = [0.0] * 12
    trail = []
    for weights in bars:
        total = fsum(weights)
        heard = [(pitch, weight / total) for pitch, weight in enumerate(weights) if weight]
        best = max(range(12), key=scores.__getitem__)
        moved = scores[best] - _MODULATION
        trail.append([scale if scores[scale] >= moved else best for scale in range(12)])
        scores = [
            max(score, moved) + fsum(share * _AT_HOME[pitch - scale] for pitch, share in heard)
            for scale, score in enumerate(scores)
        ]
    scales = [max(range(12), key=scores.__getitem__)]
    for came_from in reversed(trail[1:]):
        scales.append(came_from[scales[-1]])
    return scales[::-1]
