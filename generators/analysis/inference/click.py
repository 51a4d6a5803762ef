"""Whether a demo's notes keep to its file's tempo, or were played without a click."""

from collections.abc import Sequence
from itertools import pairwise
from math import cos, fsum, tau
from statistics import median

from generators.analysis.evidence.tracks import TrackNotes, strikes

_FEWEST_STRIKES = 16
_FEWEST_DRUM_STRIKES = 64
"""A drummer's fill may pull against the click from start to end."""
_COARSE, _FINE = (1, 2), (3, 4, 6, 8)
"""The grids that notes may keep to, in steps to a quarter note."""
_QUICK = 0.55
"""Quarters from note to note. Slower music that favours no beat and no eighth is in another tempo,
even if it happens to fit a fine grid, as 90 bpm fits the triplets of 120."""
_KEPT = 0.2
"""On a scale from 1, for notes dead on a grid, to 0, for notes anywhere."""
_LATE = 0.04
"""Quarters by which a player may lean on the click, either way, for a whole take."""


def ignores_click(tracks: Sequence[TrackNotes], resolution: int) -> bool:
    """Say whether the notes fall anywhere between the file's beats. Too few notes never do."""
    groups = strikes(sorted(note for track in tracks for note in track.notes), resolution)
    is_pitched = any(track.is_pitched for track in tracks)
    if len(groups) < (_FEWEST_STRIKES if is_pitched else _FEWEST_DRUM_STRIKES):
        return False
    # A chord, or the band together, says more about the beat than one note does.
    places = [(median(n.start for n in group) / resolution, len(group)) for group in groups]
    total = sum(weight for _, weight in places)
    is_quick = median(after[0] - before[0] for before, after in pairwise(places)) <= _QUICK
    return all(
        fsum(weight * cos(tau * steps * (place - lean)) for place, weight in places) < _KEPT * total
        for steps in (*_COARSE, *(_FINE if is_quick else ()))
        for lean in (0, -_LATE, _LATE)
    )
