"""The notes that a demo uses around each bar. A part keeps to them, whatever key was heard."""

from collections import Counter
from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from generators.music.chords import Chord
from generators.music.pitch import Key
from generators.music.qualities import Quality

_NEARNESS = (16, 8, 4, 2, 1)
"""How much a note counts in its own bar, and in each of the four bars on either side."""
_SLIP = 0.005
"""A pitch class with no greater share of the notes is a wrong note or an ornament."""
_FEWEST_PITCH_CLASSES = 4
"""A passage with fewer has not chosen a scale, and leaves a part nothing to move on."""
_STRICTNESS = 4
"""A bar's share of notes in a key is raised to this, so that a bar in another key has no say."""
_MAJOR_KEYS = [Key.of(tonic) for tonic in range(12)]


class Palette(NamedTuple):
    """The pitch classes that are played near a bar, and the key whose scale holds most of them."""

    key: Key
    played: frozenset[int]

    @property
    def allowed(self) -> frozenset[int]:
        if len(self.played) < _FEWEST_PITCH_CLASSES:
            return self.played | self.key.pitch_classes
        return self.played

    def scale(self, chord: Chord) -> dict[int, float]:
        """Return the pitch classes that suit a chord. One that is not played nearby costs 1.

        They are the key's, except where the demo plays another form of a degree: G# for G in
        A minor.
        """
        respelling = 12 * round((self.key.signature + 2 - chord.root.fifths) / 12)
        in_key = {name.pitch_class for name in chord.transposed(respelling).scale(self.key)}
        suited = set(chord.pitch_classes)
        for degree in in_key:
            if degree in self.allowed:
                suited.add(degree)
            elif degree not in chord.pitch_classes:
                suited |= {(degree - 1) % 12, (degree + 1) % 12} & self.played - in_key
        free = self.played | chord.pitch_classes
        return {pitch_class: float(pitch_class not in free) for pitch_class in suited}

    def fitted(self, chord: Chord, may_add: bool) -> Chord:
        """Return the chord, or else a plainer one on its root that has only notes in use.

        With `may_add`, for a tune that has no chords, the key's other notes will do too.
        """
        usable = self.played | self.key.pitch_classes if may_add else self.allowed
        triads = [Quality.MAJOR, Quality.MINOR]
        if 3 in chord.quality.semitones and 4 not in chord.quality.semitones:
            triads.reverse()
        plainer = (Chord(chord.root, quality) for quality in (*triads, Quality.POWER))
        return next((each for each in (chord, *plainer) if each.pitch_classes <= usable), chord)


def palettes(bars: Sequence[Sequence[int]], key: Key) -> list[Palette]:
    """Find each bar's palette, from the pitch classes of the notes in every bar.

    The key that was heard only decides between scales that fit equally well.
    """
    keys = [key, *sorted(_MAJOR_KEYS, key=lambda other: abs(other.signature - key.signature))]
    fits = [[_fit(bar, each) for each in keys] for bar in bars]
    found = []
    for bar in range(len(bars)):
        around = range(max(0, bar - len(_NEARNESS) + 1), min(len(bars), bar + len(_NEARNESS)))
        totals = [
            fsum(_NEARNESS[abs(near - bar)] * fits[near][index] for near in around)
            for index in range(len(keys))
        ]
        counts = Counter(pitch_class for near in around for pitch_class in bars[near])
        slip = _SLIP * counts.total()
        played = frozenset(pitch_class for pitch_class, count in counts.items() if count > slip)
        found.append(Palette(keys[totals.index(max(totals))], played))
    return found


def _fit(bar: Sequence[int], key: Key) -> float:
    inside = sum(pitch_class in key.pitch_classes for pitch_class in bar)
    return (inside / max(1, len(bar))) ** _STRICTNESS
