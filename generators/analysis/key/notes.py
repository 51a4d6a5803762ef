"""Evidence for the key of a MIDI demo: its notes, its chords and where it comes to rest.

Each key is scored by a few clues, whose weights are log odds. `benchmarks/fitting/key_weights.py`
fits them, and docs/figures.md credits the music that they were learned from.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from math import fsum, log
from typing import NamedTuple

from generators.analysis.evidence.beats import Triad
from generators.analysis.key import keys_in, likeliest, same_triad, weighed
from generators.music.performance import Bar, PlayedNote
from generators.music.pitch import Key, Mode
from generators.music.qualities import Quality

CHART_WEIGHTS = {
    "notes": 5.0,  # how well all the notes fit the key
    "melody": 5.0,  # the same for the melody alone
    "tonic chord": 1.6,  # its share of the time
    "vamp": 10.0,  # that share beyond _VAMP_FROM: such a chord is home, whatever is played over it
    "major dominant": 0.0,  # its share in a minor key, where it takes a note from outside the scale
    "cadences": 1.4,  # the share of chord changes that go from the dominant to the tonic
    "first chord": 1.9,
    "last chord": 0.4,
    "last note": 0.5,
    "framed mode": 1.6,  # a mode's tonic chord starts and ends the song, which sets a mode up
    "mode": -1.0,
    "minor": -0.5,
}
"""For chords with no melody, and for a demo that is too short for its melody to say much."""
SONG_WEIGHTS = CHART_WEIGHTS | {
    "notes": 8.5,
    "melody": 12.2,
    "tonic chord": 0.0,
    "major dominant": 21.1,
    "cadences": 0.0,
    "first chord": 0.0,
    "last chord": 0.0,
    "last note": 0.5,
    "minor": 0.0,
}
"""A whole song's melody settles its key, and the chords that it starts and ends on only mislead."""
TUNE_WEIGHTS = {
    "notes": 10.8,
    "first strain": 4.9,  # the same for its first bars: the second strain often changes key
    "tonic": 4.4,  # its share of the first strain
    "opening": 2.8,  # the share of the first bar that is on the tonic triad
    "strain's last note": 0.6,
    "last note": 2.0,
    "mode": -2.5,  # it takes chords to hold a tonic against the major key of the same notes
    "minor": -1.2,
}

_KEYS = keys_in(*Mode)
# Of a hundred notes, about how many fall on each semitone above the tonic: most on the tonic
# triad, then on the rest of the pentatonic scale, then of the scale, then on borrowed notes.
_USE = {
    Mode.MAJOR: (20, 0.3, 13, 0.5, 17, 9, 1, 20, 0.5, 11, 1.2, 7),
    Mode.MINOR: (20, 1, 11, 17, 0.5, 11, 0.5, 20, 6, 2, 10, 2),
    Mode.MIXOLYDIAN: (20, 0.3, 13, 0.5, 17, 9, 1, 20, 0.5, 11, 7, 1.2),
    Mode.DORIAN: (20, 1, 11, 17, 0.5, 11, 0.5, 20, 2, 6, 10, 2),
}
_MODES = (Mode.DORIAN, Mode.MIXOLYDIAN)
_OUTWEIGHS, _NOTICED = 3, 0.02
"""A mode's own note is this many times as common as the usual one, and this share of all notes."""
_VAMP_FROM = 0.4
_SKETCH, _WHOLE_SONG = 24, 48  # chord changes
_FIRST_STRAIN = 8  # bars

Clues = dict[Key, dict[str, float]]
"""For each key that is possible, the strength of each clue."""


class HeldTriad(NamedTuple):
    """A triad, and for how many ticks it holds."""

    triad: Triad
    ticks: int


def key_of_song(
    lengths: Sequence[float],
    tune: Sequence[float],
    chords: Sequence[HeldTriad],
    signed: Key | None,
    last_note: int | None = None,
) -> Key:
    """Find the key of a song with chords, which are given in order.

    `lengths` are the ticks of each pitch class in all notes, and `tune` in the melody, which ends
    on the pitch class `last_note`. `signed` is the key that the file claims.
    """
    changes = sum(a.triad != b.triad for a, b in pairwise(chords))
    whole = min(max((changes - _SKETCH) / (_WHOLE_SONG - _SKETCH), 0), 1) if any(tune) else 0
    weights = {
        name: (1 - whole) * w + whole * SONG_WEIGHTS[name] for name, w in CHART_WEIGHTS.items()
    }
    return key_by_clues(song_clues(lengths, tune, chords, last_note), weights, signed)


def key_of_tune(
    melody: Sequence[PlayedNote], bars: Sequence[Bar], resolution: int, signed: Key | None
) -> Key:
    """Find the key of a melody alone. `bars` start with the first full one."""
    return key_by_clues(tune_clues(melody, bars, resolution), TUNE_WEIGHTS, signed)


def song_clues(
    lengths: Sequence[float],
    tune: Sequence[float],
    chords: Sequence[HeldTriad],
    last_note: int | None,
) -> Clues:
    """Measure the clues of CHART_WEIGHTS for each key. The arguments are `key_of_song`'s."""
    ticks: dict[Triad, int] = {}
    for triad, held in chords:
        ticks[triad] = ticks.get(triad, 0) + held
    total = sum(ticks.values()) or 1
    changes = [(a, b) for (a, _), (b, _) in pairwise(chords) if a != b]

    def clues(key: Key) -> dict[str, float]:
        tonic, is_minor = key.tonic.pitch_class, key.mode.has_minor_third
        home = Triad(tonic, Quality.MINOR if is_minor else Quality.MAJOR)
        dominant = (tonic + 7) % 12
        opens = bool(chords) and chords[0].triad == home
        # A minor song may end on the major chord.
        closes = bool(chords) and chords[-1].triad in (home, Triad(tonic, Quality.MAJOR))
        cadences = sum(before.root == dominant and after == home for before, after in changes)
        major_dominant = ticks.get(Triad(dominant, Quality.MAJOR), 0) / total
        return {
            "notes": _fit(lengths, key),
            "melody": _fit(tune if any(tune) else lengths, key),
            "tonic chord": ticks.get(home, 0) / total,
            "vamp": max(ticks.get(home, 0) / total - _VAMP_FROM, 0),
            "major dominant": major_dominant if is_minor else 0,
            "cadences": cadences / (len(changes) or 1),
            "first chord": opens,
            "last chord": closes,
            "last note": last_note == tonic,
            "framed mode": opens and closes and key.mode in _MODES,
        }

    return _for_each_key(clues, lengths)


def tune_clues(melody: Sequence[PlayedNote], bars: Sequence[Bar], resolution: int) -> Clues:
    """Measure the clues of TUNE_WEIGHTS for each key. The arguments are `key_of_tune`'s."""
    last_bar = bars[:_FIRST_STRAIN][-1]
    cadence = last_bar.start + last_bar.meter.strong_beats(resolution)[-1] + resolution // 4
    strain = [note for note in melody if note.start < last_bar.end] or melody
    rest = [note for note in strain if note.start < cadence] or melody
    whole, first = _lengths(melody), _lengths(strain)
    opening = _lengths([note for note in strain if note.start < bars[0].end] or melody)

    def clues(key: Key) -> dict[str, float]:
        tonic = key.tonic.pitch_class
        on_the_triad = fsum(opening[name.pitch_class] for name in key.scale[0:5:2])
        return {
            "notes": _fit(whole, key),
            "first strain": _fit(first, key),
            "tonic": first[tonic] / fsum(first),
            "opening": on_the_triad / fsum(opening),
            "strain's last note": rest[-1].pitch % 12 == tonic,
            "last note": melody[-1].pitch % 12 == tonic,
        }

    return _for_each_key(clues, whole)


def key_by_clues(clues: Clues, weights: Mapping[str, float], signed: Key | None = None) -> Key:
    """Choose first the tonic and its third, and then the scale on it."""
    home = likeliest({key: weighed(own, weights) for key, own in clues.items()}, signed).key
    key = max((key for key in clues if same_triad(key, home)), key=lambda key: key.mode in _MODES)
    if signed and signed.pitch_classes == key.pitch_classes:  # Gb or F#, as the file has it
        return key.transposed(signed.signature - key.signature)
    return key


def _for_each_key(clues: Callable[[Key], dict[str, float]], lengths: Sequence[float]) -> Clues:
    return {
        key: clues(key) | {"mode": key.mode in _MODES, "minor": key.mode.has_minor_third}
        for key in _KEYS
        if key.mode not in _MODES or _has_its_note(key, lengths)
    }


def _has_its_note(key: Key, lengths: Sequence[float]) -> bool:
    """Dorian's major sixth, or mixolydian's minor seventh, rather than the usual one."""
    own, usual = (9, 8) if key.mode is Mode.DORIAN else (10, 11)
    tonic = key.tonic.pitch_class
    rival = max(_OUTWEIGHS * lengths[(tonic + usual) % 12], _NOTICED * fsum(lengths))
    return lengths[(tonic + own) % 12] > rival


def _lengths(notes: Iterable[PlayedNote]) -> list[float]:
    lengths = [0.0] * 12
    for note in notes:
        lengths[note.pitch % 12] += note.end - note.start
    return lengths


def _fit(lengths: Sequence[float], key: Key) -> float:
    """The log of how likely the key makes the average note."""
    use, tonic = _USE[key.mode], key.tonic.pitch_class
    return fsum(w * log(use[n - tonic]) for n, w in enumerate(lengths)) / (fsum(lengths) or 1)
