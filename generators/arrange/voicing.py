"""Where a chord's notes go: under the melody, clear of it, and moving as little as they can."""

from collections.abc import Sequence

from generators.arrange.passage import ChordSpan
from generators.harmony.voicing import Hand, Voices, clashing_with, power_chords, smoothest, stacks
from generators.music.score import Note
from generators.styles.style import ChordInstrument, Voicing

CENTRE = 60


def voicings(
    spans: Sequence[ChordSpan], melody: Sequence[Note], instrument: ChordInstrument, centre: int
) -> list[Voices]:
    """Choose one voicing for each chord, all together for the smoothest path."""
    candidates = []
    for start, stop, chord in spans:
        sung = [n.pitch.midi for n in melody if n.start < stop and n.end > start]
        high, rootless = min([73, *sung]) - 1, instrument.voicing is Voicing.ROOTLESS
        hand = Hand(min(48, high - 11), high, centre, instrument.voices, rootless=rootless)
        power = power_chords(chord, range(43, high - 11)) * (instrument.voicing is Voicing.POWER)
        found = [(0.0, shape) for shape in power] + stacks(chord, hand)
        free = [(v, cost) for cost, v in found if clashing_with(sung).isdisjoint(v)]
        candidates.append(dict(free[:6]))
    return smoothest(candidates)
