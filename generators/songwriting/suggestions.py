"""Other chords that a bar could have, under the melody that it has."""

from generators.harmony import motion
from generators.harmony.fit import FORBIDDEN, strain
from generators.music.chords import Chord, chord_at
from generators.music.pitch import Key, Mode
from generators.music.qualities import Quality
from generators.music.song import SongSection
from generators.styles.style import Style

_NEIGHBOURS = 0.35
"""How much the way into and out of a chord counts, beside how it carries the melody."""
_WORST_MOVE = 3.0
_OUTSIDE_THE_KEY = 0.8
_A_COLOUR = 0.3  # a plain chord comes before its sevenths and suspensions
_SAME_ROOT = 0.6  # for each better chord on that root, so that the choices differ
_ON_A_DEGREE = (
    Quality.MAJOR, Quality.MINOR, Quality.SEVEN, Quality.MAJOR_SEVEN, Quality.MINOR_SEVEN,
    Quality.SIX, Quality.SUS2, Quality.SUS4, Quality.ADD_NINE,
)  # fmt: skip
_TRIADS = (Quality.MAJOR, Quality.MINOR, Quality.parse("dim"))
_BORROWED = 4
_BORROWED_IN_MAJOR = (
    (-1, Quality.MINOR), (-2, Quality.MAJOR), (-4, Quality.MAJOR), (2, Quality.MAJOR),
    (4, Quality.MAJOR), (-3, Quality.MAJOR), (1, Quality.MAJOR),
)  # fmt: skip
"""iv, bVII, bVI, II, III, bIII and V, by the fifths from the tonic up to the root."""
_BORROWED_IN_MINOR = (
    (-1, Quality.MAJOR), (0, Quality.MAJOR), (-5, Quality.MAJOR), (2, Quality.MAJOR),
    (-4, Quality.MAJOR), (1, Quality.MAJOR),
)  # fmt: skip
"""IV, I, bII, II, bVI and V."""


def chords_that_fit(section: SongSection, ticks: range, key: Key, style: Style) -> list[Chord]:
    """List the key's and the style's chords for these ticks of a section, the best fit first.

    One on which a long melody note cannot rest is left out, unless none would be left.
    """
    changes = section.chords or ()
    before = chord_at(changes, ticks.start - 1) if ticks.start else None
    after = chord_at(changes, ticks.stop) if ticks.stop < section.length else None

    def move(old: Chord | None, new: Chord | None) -> float:
        return min(motion.move_cost(old, new, key), _WORST_MOVE) if old and new else 0

    on_degrees = (Chord(root, quality) for root in key.scale for quality in _ON_A_DEGREE)
    in_key = (chord for chord in on_degrees if not chord.is_chromatic(key))
    candidates = dict.fromkeys((*in_key, *style.vocabulary.in_key(key)))
    strains = {chord.readable(): strain(chord, key, section.notes, ticks) for chord in candidates}

    def cost(chord: Chord) -> float:
        neighbours = _NEIGHBOURS * (move(before, chord) + move(chord, after))
        colour = _A_COLOUR * (chord.quality not in (Quality.MAJOR, Quality.MINOR))
        return strains[chord] + neighbours + colour + _OUTSIDE_THE_KEY * chord.is_chromatic(key)

    costs: dict[Chord, float] = {}
    for chord in sorted(strains, key=cost):
        costs[chord] = cost(chord) + _SAME_ROOT * sum(chord.root == other.root for other in costs)
    ranked = sorted(costs, key=costs.__getitem__)
    return [chord for chord in ranked if strains[chord] < FORBIDDEN] or ranked


def plain_chords(key: Key) -> list[Chord]:
    """List the triads on the key's degrees. A minor key has its major dominant too."""
    triads = (Chord(root, quality) for root in key.scale for quality in _TRIADS)
    dominant = Chord(key.tonic.transposed(1), Quality.MAJOR)
    is_minor = key.mode is Mode.MINOR
    plain = (c for c in triads if _is_in(c, key) or (is_minor and c == dominant))
    return [chord.readable() for chord in plain]


def borrowed_chords(section: SongSection, ticks: range, key: Key) -> list[Chord]:
    """List a few usual chords from outside the key, those that carry the melody best."""
    has_major_third = (key.tonic.pitch_class + 4) % 12 in key.pitch_classes
    usual = _BORROWED_IN_MAJOR if has_major_third else _BORROWED_IN_MINOR
    chords = (Chord(key.tonic.transposed(fifths), quality).readable() for fifths, quality in usual)
    outside = [chord for chord in chords if chord not in plain_chords(key)]
    return sorted(outside, key=lambda chord: strain(chord, key, section.notes, ticks))[:_BORROWED]


def _is_in(chord: Chord, key: Key) -> bool:
    return all(tone.pitch_class in key.pitch_classes for tone in chord.tones)
