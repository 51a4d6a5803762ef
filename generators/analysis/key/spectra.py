"""Evidence for the key of a recording, whose notes are blurred by overtones and drums."""

from collections.abc import Sequence
from math import exp, fsum, hypot, sqrt
from statistics import fmean, pstdev

from generators.analysis.evidence.beats import BeatEvidence
from generators.analysis.key import FoundKey, keys_in, likeliest
from generators.music.pitch import Mode

KEYS = keys_in(Mode.MAJOR, Mode.MINOR)

WEIGHTS: dict[Mode, tuple[float, ...]] = {
    Mode.MAJOR: (
        1.18, 1.13, -0.25, -0.97, 0.09, 0.34, -0.55, 0.25, -0.45, 0.58, -1.75, 0.4,
        1.46, 0.37, 0.37, 0.2, -0.89,
    ),
    Mode.MINOR: (
        0.69, -1.27, -0.28, 0.38, 0.06, -0.36, 0.08, 0.24, -0.14, -0.33, 0.19, 0.75,
        1.47, 0.31, 0.61, 0.39, 0.89,
    ),
}  # fmt: skip
"""Log odds for the `cues` of a key: twelve for its notes, from the tonic up, four for its
`_CHORDS`, and one for the mode itself. benchmarks/fitting/fit_recordings.py learns them."""

_CHORDS = {
    Mode.MAJOR: (((0, 4),), ((7, 4),), ((5, 4),), ((2, 3), (9, 3))),
    Mode.MINOR: (((0, 3),), ((7, 4),), ((5, 3),), ((8, 4), (10, 4))),
}
"""The tonic, the dominant, the subdominant and the next two: each a root and a third."""
_OPENS, _CLOSES = 0.6, 0.6
"""For starting on the tonic chord, and for ending on it. Clips cut from songs cannot teach this."""
_TRIADS = tuple((root, third) for third in (4, 3) for root in range(12))
_PICKY = 7.0
"""How sharply a beat's weight goes to the triads that fit it best."""


def key_of_recording(beats: Sequence[BeatEvidence]) -> FoundKey:
    """Find the likeliest major or minor key."""
    heard = [beat.weights for beat in beats if any(beat.weights)]
    if not heard:
        return FoundKey(KEYS[0], 0)
    first, last = _triad_shares(heard[0], heard[:2][-1]), _triad_shares(heard[-2:][0], heard[-1])
    odds = {
        key: fsum(w * cue for w, cue in zip(WEIGHTS[key.mode], row, strict=True))
        + _OPENS * opens
        + _CLOSES * closes
        for key, row, opens, closes in zip(KEYS, cues(heard), first, last, strict=True)
    }
    return likeliest(odds)


def cues(chromas: Sequence[Sequence[float]]) -> list[list[float]]:
    """Return a row of cues for each of `KEYS`, from the pitch classes of each beat."""
    notes = [fsum(chroma[n] ** 0.4 for chroma in chromas) for n in range(12)]
    notes = [(note - fmean(notes)) / (pstdev(notes) or 1) for note in notes]
    shares = map(_triad_shares, chromas, (*chromas[1:], chromas[-1]))
    held = dict(zip(_TRIADS, (6 * sqrt(fmean(c)) for c in zip(*shares, strict=True)), strict=True))
    rows = []
    for key in KEYS:
        tonic = key.tonic.pitch_class
        chords = (
            fsum(held[(tonic + root) % 12, third] for root, third in group)
            for group in _CHORDS[key.mode]
        )
        rows.append([*notes[tonic:], *notes[:tonic], *chords, 1.0])
    return rows


def _triad_shares(one: Sequence[float], other: Sequence[float]) -> list[float]:
    """How likely each triad is over two beats. They add up to 1."""
    both = [a**0.6 + b**0.6 for a, b in zip(one, other, strict=True)]
    scale = _PICKY / (hypot(*both) or 1)
    fits = [exp(scale * (both[r] + both[(r + t) % 12] + both[(r + 7) % 12])) for r, t in _TRIADS]
    total = fsum(fits)
    return [fit / total for fit in fits]
