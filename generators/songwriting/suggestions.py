"""Other chords that a bar could have, under the melody that it has."""

from generators.harmony import motion
from generators.harmony.fit import FORBIDDEN, strain
from generators.music.chords import Chord, Quality, chord_at
from generators.music.pitch import Key
from generators.music.song import SongSection
from generators.styles.style import Style

_NEIGHBOURS = 0.35
"""How much the way into and out of a chord counts, beside how it carries the melody."""
_WORST_MOVE = 3.0
_OUTSIDE_THE_KEY = 0.8
_TRIADS: dict[tuple[int, ...], Quality] = {(4, 7): Quality.MAJOR, (3, 7): Quality.MINOR}


def chords_that_fit(section: SongSection, ticks: range, key: Key, style: Style) -> list[Chord]:
    """List the key's and the style's chords for these ticks of a section, the best fit first.

    One on which a long melody note cannot rest is left out, unless none would be left.
    """
    changes = section.chords or ()
    before = chord_at(changes, ticks.start - 1) if ticks.start else None
    after = chord_at(changes, ticks.stop) if ticks.stop < section.length else None

    def move(old: Chord | None, new: Chord | None) -> float:
        return min(motion.move_cost(old, new, key), _WORST_MOVE) if old and new else 0

    candidates = dict.fromkeys((*_triads(key), *style.vocabulary.in_key(key)))
    strains = {chord.readable(): strain(chord, key, section.notes, ticks) for chord in candidates}

    def cost(chord: Chord) -> float:
        neighbours = _NEIGHBOURS * (move(before, chord) + move(chord, after))
        return strains[chord] + neighbours + _OUTSIDE_THE_KEY * chord.is_chromatic(key)

    ranked = sorted(strains, key=cost)
    return [chord for chord in ranked if strains[chord] < FORBIDDEN] or ranked


def _triads(key: Key) -> list[Chord]:
    """The major and minor chords on the notes of the scale."""
    shapes = [
        tuple(key.midi_at(step + up) - key.midi_at(step) for up in (2, 4)) for step in range(7)
    ]
    named = zip(key.scale, shapes, strict=True)
    return [Chord(root, _TRIADS[shape]) for root, shape in named if shape in _TRIADS]
