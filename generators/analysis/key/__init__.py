"""The key finder.

Each kind of evidence gives every key its odds: `typed` chords and notes, a MIDI file's `notes`, or
a recording's `spectra`. The choice among them is made here.
"""

from collections.abc import Mapping
from math import exp, fsum
from typing import NamedTuple

from generators.music.pitch import Key, Mode

Odds = Mapping[Key, float]
"""Log odds for each key that is possible. Of equals, the first is chosen."""

_SIGNED = 2.0
"""For a key signature that somebody chose. C major is what programs write unasked."""


class FoundKey(NamedTuple):
    key: Key
    chance: float
    """From 0 to 1: its share of all the odds."""


def likeliest(odds: Odds, signed: Key | None = None) -> FoundKey:
    """Choose a key. `signed` is the one that a file claims, which is only a hint."""
    scores = {key: odds[key] + (_SIGNED if _is_signed(key, signed) else 0) for key in odds}
    key = max(scores, key=scores.__getitem__)
    return FoundKey(key, 1 / fsum(exp(score - scores[key]) for score in scores.values()))


def weighed(clues: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """Add up the strengths of a key's clues, as log odds."""
    return fsum(weights[name] * strength for name, strength in clues.items())


def keys_in(*modes: Mode) -> tuple[Key, ...]:
    """List the twelve keys of each mode, from C."""
    return tuple(Key.of(tonic, mode) for mode in modes for tonic in range(12))


def same_triad(first: Key, second: Key) -> bool:
    """Say whether two keys have the same tonic chord, as D minor and D dorian do."""
    same_third = first.mode.has_minor_third == second.mode.has_minor_third
    return same_third and first.tonic.pitch_class == second.tonic.pitch_class


def _is_signed(key: Key, signed: Key | None) -> bool:
    """Many programs call every signature major, so a major one stands for its relative too."""
    if signed is None or (signed.mode is Mode.MAJOR and signed.signature == 0):
        return False
    if signed.mode is Mode.MAJOR:
        return signed.pitch_classes == key.pitch_classes
    return same_triad(signed, key)
