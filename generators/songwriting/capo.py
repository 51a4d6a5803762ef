"""Where a guitarist's capo goes."""

import re

from generators.music.chords import Chord
from generators.music.errors import CompanionError
from generators.music.pitch import NoteName
from generators.music.song import Song

AUTO = -1
"""The fret that stands for "wherever the shapes are easiest"."""
_HIGHEST, _HIGHEST_CHOSEN = 12, 7
_OPEN_MAJOR = {NoteName.parse(root).pitch_class for root in "CAGED"}
_OPEN_MINOR = {NoteName.parse(root).pitch_class for root in "AED"}
_COMMON_BARRES = {(5, False), (11, False), (11, True), (6, True)}  # F, B, Bm and F#m
_A_FRET_UP = 0.04  # the neck gets crowded, and the guitar thin


def parse_capo(text: str) -> int:
    """Read a fret, such as 3 or "3rd fret", or "auto"."""
    typed = text.strip().lower()
    if typed in ("auto", "none", "no", "off"):
        return AUTO if typed == "auto" else 0
    match = re.fullmatch(r"(?:fret )?([0-9]{1,2})(?:st|nd|rd|th|\.0*)?(?: fret)?", typed)
    if not match or int(match[1]) > _HIGHEST:
        raise CompanionError(
            f"'{text}' is no place for a capo. Give a fret from 0 to {_HIGHEST}, or auto."
        )
    return int(match[1])


def capo_text(fret: int) -> str:
    """Write a fret as `parse_capo` reads it."""
    return "auto" if fret == AUTO else str(fret)


def easiest_fret(song: Song) -> int:
    """Find the fret at which the fewest of the song's chord changes need a barre."""
    chords = [c.chord for section in song.sections for c in section.chords or () if c.chord]

    def effort(fret: int) -> float:
        return (
            sum(_effort(chord, fret) for chord in chords) / (len(chords) or 1) + _A_FRET_UP * fret
        )

    return min(range(_HIGHEST_CHOSEN + 1), key=effort)


def _effort(chord: Chord, fret: int) -> int:
    root, is_minor = (chord.root.pitch_class - fret) % 12, chord.quality.has_minor_third
    if root in (_OPEN_MINOR if is_minor else _OPEN_MAJOR):
        return 0
    return 1 if (root, is_minor) in _COMMON_BARRES else 2
