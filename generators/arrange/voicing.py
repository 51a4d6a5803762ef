"""Where a chord's notes go: under the melody, clear of it, and moving as little as they can."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from generators.arrange.passage import ChordSpan
from generators.harmony.voicing import Voices, clashes, left_out, movement, stacks, tone_weights
from generators.music.chords import Chord
from generators.music.score import Note
from generators.styles.style import ChordInstrument, Voicing

LOWEST, HIGHEST = 48, 72
"""C3 to C5."""
CENTRE = 60

_LOWEST_POWER_CHORD = 43
_WIDEST = 14
_KEPT = 6
# What is lost when a voicing leaves a note out. The third and seventh say what the chord is.
_MISSING = {"1": 2.5, "5": 0.8, "9": 4.0, "11": 1.0, "13": 4.0}
_MISSING_GUIDE_TONE = 6.0
_MISSING_ROOT_WHEN_ROOTLESS = -0.5
_A_VOICE_SHORT = 3.0
_MUD = 3.0  # a second below G3, or a third below D3
_SEMITONE_ON_TOP = 2.5
_CLUSTER = 1.5
_GAP = 0.3  # for each semitone by which two voices are more than a sixth apart
_OFF_CENTRE = 0.3
_MOVE = 0.3  # for each semitone that a voice moves


def voicings(
    spans: Sequence[ChordSpan], melody: Sequence[Note], instrument: ChordInstrument, centre: int
) -> list[Voices]:
    """One voicing for each chord, chosen together for the smoothest path."""
    paths: list[tuple[float, list[Voices]]] = [(0.0, [()])]
    ceiling = min((note.pitch.midi for note in melody), default=HIGHEST + 1)
    for span in spans:
        above = {n.pitch.midi for n in melody if n.start < span.stop and n.end > span.start}
        lowest = _LOWEST_POWER_CHORD if instrument.voicing is Voicing.POWER else LOWEST
        top = min(HIGHEST + 1, min(above, default=ceiling))
        free = tuple(
            midi
            for midi in range(min(lowest, top - 12), top)
            if midi % 12 in span.chord.pitch_classes and not any(clashes(midi, m) for m in above)
        )
        paths = [
            min(
                (cost + own + _MOVE * movement(path[-1], voices), [*path, voices])
                for cost, path in paths
            )
            for own, voices in _best(
                span.chord, free, instrument.voices, instrument.voicing, centre
            )
        ]
    return min(paths)[1][1:]


@lru_cache(4096)
def _best(
    chord: Chord, free: Voices, size: int, kind: Voicing, centre: int
) -> list[tuple[float, Voices]]:
    root = chord.root.pitch_class
    if kind is Voicing.POWER and not chord.slash:
        shapes = [
            tuple(m for m in (n, n + 7, n + 12) if m in free)[:size] for n in free if n % 12 == root
        ]
        if whole := [shape for shape in shapes if shape[1:2] == (shape[0] + 7,)]:
            return [(_OFF_CENTRE * abs(shape[0] + 12 - centre), shape) for shape in whole]
    missing = tone_weights(chord, _MISSING, _MISSING_GUIDE_TONE)
    if len(chord.tones) > size:
        missing[root] = _MISSING["5"]
    if kind is Voicing.ROOTLESS and len(chord.tones) > 3:
        missing[root] = _MISSING_ROOT_WHEN_ROOTLESS
    costed = [
        (
            _awkwardness(voices, centre)
            + _A_VOICE_SHORT * (size - len(voices))
            + left_out(voices, missing),
            voices,
        )
        for voices in stacks(free, range(max(1, min(size, len(free)) - 1), size + 1), _WIDEST)
    ]
    return sorted(costed)[:_KEPT] or [(0.0, free[-1:])]


def _awkwardness(voices: Voices, centre: int) -> float:
    cost = _OFF_CENTRE * abs(sum(voices) / len(voices) - centre)
    seconds = 0
    for low, high in pairwise(voices):
        gap = high - low
        seconds += gap <= 2
        cost += _MUD * ((gap <= 2 and low < 55) or (gap <= 4 and low < 50)) + _GAP * max(0, gap - 9)
        cost += _SEMITONE_ON_TOP * (gap == 1 and high == voices[-1])
    return cost + _CLUSTER * (seconds > 1) + _MUD * (voices[-1] - voices[0] == 13)
