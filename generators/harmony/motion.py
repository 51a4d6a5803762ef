"""Which chords a key leans on, and which follow each other well."""

from functools import lru_cache

from generators.harmony.fit import FORBIDDEN
from generators.music.chords import Chord
from generators.music.pitch import Key, Mode
from generators.music.qualities import Quality

TONIC, SUBDOMINANT, DOMINANT = 0, 5, 7
_DECEPTIVE = 1  # in A minor, E may rise a semitone to F instead of going home

# How seldom each mode uses the chord on a root, by semitones above the tonic.
_RARITY = {
    Mode.MAJOR: {0: 0.0, 5: 0.0, 7: 0.05, 9: 0.1, 2: 0.35, 4: 0.6},
    Mode.MINOR: {0: 0.0, 8: 0.05, 10: 0.1, 5: 0.15, 3: 0.2, 7: 0.35, 2: 0.7},
    Mode.DORIAN: {0: 0.0, 5: -0.2, 10: 0.15, 3: 0.3, 7: 0.4, 2: 0.5},
    Mode.MIXOLYDIAN: {0: 0.0, 10: -0.2, 5: 0.0, 7: 0.45, 2: 0.45, 9: 0.55},
}
_RARE_ROOT = 0.8
_CHROMATIC = 0.3
_SUSPENDED = 0.3
_INVERTED = 0.3

# How weak a move is, by the semitones that the root rises. Falling a fifth is strongest, then
# rising a step and falling a third; rising a third goes nowhere.
_ROOT_MOVE = (1.2, 0.35, 0.15, 0.55, 0.6, 0.0, 2.0, 0.2, 0.2, 0.2, 0.35, 0.6)
_BACKWARDS = 0.6  # the dominant falling back to ii
_BASS_STEP = -0.25
_BASS_LEAP = 1.0

# How well each root leads home, at a cadence.
_LEADS_HOME = {
    Mode.MAJOR: {7: 0.0, 5: 0.9, 10: 0.9},
    Mode.MINOR: {7: 0.0, 10: 0.2, 5: 0.9},
    Mode.DORIAN: {5: 0.0, 10: 0.2, 7: 0.3},
    Mode.MIXOLYDIAN: {10: 0.0, 5: 0.3, 7: 0.4},
}
_NO_CADENCE = 6.0


def degree(chord: Chord, key: Key) -> int:
    """Return the root, in semitones above the tonic."""
    return key.semitones_to(chord.root)


def is_suspended(chord: Chord) -> bool:
    """Say whether a chord has a suspended fourth."""
    return "4" in chord.quality.degrees


def is_home(chord: Chord, key: Key) -> bool:
    """Say whether this is the tonic chord, at rest."""
    at_rest = not chord.slash and not is_suspended(chord) and not chord.is_chromatic(key)
    return degree(chord, key) == TONIC and at_rest


@lru_cache(256)
def is_secondary_dominant(chord: Chord, key: Key) -> bool:
    """Say whether a chromatic major chord points a fifth down: E7 or D in C major."""
    on_the_key = chord.root.pitch_class in key.pitch_classes
    major = "3" in chord.quality.degrees and "7" not in chord.quality.degrees
    primary = degree(chord, key) in (SUBDOMINANT, DOMINANT)
    has_a_goal = chord.root.transposed(-1).pitch_class in key.pitch_classes
    return on_the_key and has_a_goal and major and chord.is_chromatic(key) and not primary


def rarity(chord: Chord, key: Key) -> float:
    """Cost a chord by how seldom the key uses it; about 0 for the primary chords."""
    return (
        _RARITY[key.mode].get(degree(chord, key), _RARE_ROOT)
        + _CHROMATIC * (chord.is_chromatic(key) and degree(chord, key) != DOMINANT)
        + _SUSPENDED * is_suspended(chord)
        + (_INVERTED if chord.slash else 0)
    )


@lru_cache(4096)
def move_cost(first: Chord, second: Chord, key: Key) -> float:
    """Cost going from one chord to another; about 0 for the strongest moves."""
    rise = (second.root.pitch_class - first.root.pitch_class) % 12
    must_fall = is_secondary_dominant(first, key) or first.quality is Quality.HALF_DIMINISHED
    if must_fall and rise != SUBDOMINANT:
        return FORBIDDEN
    has_leading_note = degree(first, key) == DOMINANT and first.is_chromatic(key)
    if has_leading_note and rise not in (SUBDOMINANT, _DECEPTIVE):
        return FORBIDDEN
    if rise == 0 and is_suspended(first) and not is_suspended(second):
        return 0.0
    cost = _ROOT_MOVE[rise] + _BACKWARDS * (degree(first, key) == DOMINANT and rise == DOMINANT)
    if first.slash or second.slash:  # an inversion is there to let the bass walk
        by_step = (second.bass.pitch_class - first.bass.pitch_class) % 12 in (1, 2, 10, 11)
        cost += _BASS_STEP if by_step else _BASS_LEAP
    return cost


def cadence_cost(chord: Chord, key: Key) -> float:
    """Cost a chord by how weakly it asks for the tonic; 0 for the strongest."""
    cost = _LEADS_HOME[key.mode].get(degree(chord, key), _NO_CADENCE)
    return cost + _BASS_LEAP if chord.slash else cost
