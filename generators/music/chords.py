"""Chords and their symbols."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from generators.music.errors import CompanionError
from generators.music.pitch import Key, NoteName, Pitch, plain_accidentals

NO_CHORD = "N.C."

# Each interval above a root, in fifths.
_INTERVALS = {
    "1": 0, "2": 2, "b3": -3, "3": 4, "4": -1, "b5": -6, "5": 1, "#5": 8, "6": 3,
    "bb7": -9, "b7": -2, "7": 5, "b9": -5, "9": 2, "#9": 9, "11": -1, "13": 3,
}  # fmt: skip


class Quality(Enum):
    """A kind of chord: its symbol, and its notes as a musician counts them from the root."""

    MAJOR = "", "1 3 5"
    MINOR = "m", "1 b3 5"
    DIMINISHED = "dim", "1 b3 b5"
    AUGMENTED = "aug", "1 3 #5"
    POWER = "5", "1 5"
    SUS2 = "sus2", "1 2 5"
    SUS4 = "sus4", "1 4 5"
    SEVEN_SUS4 = "7sus4", "1 4 5 b7"
    SIX = "6", "1 3 5 6"
    MINOR_SIX = "m6", "1 b3 5 6"
    SIX_NINE = "6/9", "1 3 5 6 9"
    ADD_NINE = "add9", "1 3 5 9"
    MINOR_ADD_NINE = "madd9", "1 b3 5 9"
    SEVEN = "7", "1 3 5 b7"
    MAJOR_SEVEN = "maj7", "1 3 5 7"
    MINOR_SEVEN = "m7", "1 b3 5 b7"
    MINOR_MAJOR_SEVEN = "mMaj7", "1 b3 5 7"
    HALF_DIMINISHED = "m7b5", "1 b3 b5 b7"
    DIMINISHED_SEVEN = "dim7", "1 b3 b5 bb7"
    SEVEN_FLAT_NINE = "7b9", "1 3 5 b7 b9"
    SEVEN_SHARP_NINE = "7#9", "1 3 5 b7 #9"
    NINE = "9", "1 3 5 b7 9"
    MAJOR_NINE = "maj9", "1 3 5 7 9"
    MINOR_NINE = "m9", "1 b3 5 b7 9"
    ELEVEN = "11", "1 3 5 b7 9 11"
    MINOR_ELEVEN = "m11", "1 b3 5 b7 9 11"
    THIRTEEN = "13", "1 3 5 b7 9 13"

    def __init__(self, _symbol: str, degrees: str) -> None:
        self.degrees = tuple(degrees.split())
        self.fifths = tuple(_INTERVALS[degree] for degree in self.degrees)
        self.semitones = tuple(fifths * 7 % 12 for fifths in self.fifths)

    @property
    def symbol(self) -> str:
        return self.value[0]

    @classmethod
    def parse(cls, text: str) -> Quality:
        """Read a quality in our spelling or in another that charts use: Δ7, -7, ø, 7(b9)."""
        symbol = re.sub(r"[()\s]", "", plain_accidentals(text))
        for pattern, ours in _OTHER_SPELLINGS:
            if symbol in _BY_SYMBOL:
                break
            symbol = re.sub(pattern, ours, symbol)
        if symbol not in _BY_SYMBOL:
            known = " ".join(quality.symbol for quality in cls).strip()
            raise CompanionError(f"'{text}' is not a kind of chord. The kinds are: {known}.")
        return _BY_SYMBOL[symbol]


_BY_SYMBOL = {quality.symbol: quality for quality in Quality}

# Tried in order, until the symbol is one of ours.
_OTHER_SPELLINGS = (
    (r"(?i)sus", "sus"),
    (r"(?i)add", "add"),
    (r"(?i)^dim|^[°ºo]", "dim"),
    (r"(?i)^aug|^\+$|^[#+]5$", "aug"),
    (r"^(?i:minor|min|mi)|^[-–−]", "m"),
    (r"^(?i:major|maj|ma)$|^M$", ""),
    (r"[Δ∆△^]$", "maj7"),
    (r"(?:(?i:major|maj|ma)|[MΔ∆△^])(?=\d)", "maj"),
    (r"^m/?maj7$|^m#7$", "mMaj7"),
    (r"^[øØ]7?$|^m7-5$", "m7b5"),
    (r"^7-9$", "7b9"),
    (r"^7\+9$", "7#9"),
    (r"^(7?)sus$", r"\1sus4"),
    (r"^sus4?7$", "7sus4"),
    (r"^69$|^6add9$", "6/9"),
    (r"^(m?)(add)?2$", r"\1add9"),
    (r"^no3$", "5"),
)


@dataclass(frozen=True)
class Chord:
    root: NoteName
    quality: Quality = Quality.MAJOR
    slash: NoteName | None = None
    """The bass note, where it is not the root."""

    @classmethod
    def parse(cls, text: str) -> Chord:
        """Read a symbol such as Bb, F#m7b5, C6/9 or D/F#."""
        symbol = plain_accidentals(text.strip())
        match = re.fullmatch(r"([A-Ga-g](?:##?|bb?)?)(.*?)(?:/([A-Ga-g](?:##?|bb?)?))?", symbol)
        if not match:
            raise CompanionError(f"'{text}' is not a chord. Write it like Am, Bb7 or C/E.")
        try:
            quality = Quality.parse(match[2])
        except CompanionError as error:
            raise CompanionError(f"Cannot read the chord '{text}': {error}") from None
        root = NoteName.parse(match[1])
        bass = NoteName.parse(match[3]) if match[3] else root
        return cls(root, quality, None if bass == root else bass)

    @property
    def bass(self) -> NoteName:
        return self.slash or self.root

    @cached_property
    def tones(self) -> tuple[NoteName, ...]:
        """The chord's notes from the root up, without a slash bass."""
        return tuple(self.root.transposed(fifths) for fifths in self.quality.fifths)

    @cached_property
    def pitch_classes(self) -> frozenset[int]:
        """Every note of the chord, a slash bass included."""
        return frozenset(name.pitch_class for name in (*self.tones, self.bass))

    @property
    def guide_tones(self) -> tuple[NoteName, ...]:
        """The notes that tell the chord: its third, and its seventh, sixth or else fifth."""
        has_seventh = len(self.tones) > 3 and self.quality.degrees[3] != "9"
        return (self.tones[1], self.tones[3]) if has_seventh else self.tones[1:3]

    def spell(self, midi: int, key: Key) -> Pitch:
        """Name a note as this chord does if it belongs to it, else as the key does."""
        name = self._names.get(midi % 12)
        return Pitch(midi, name) if name else key.spell(midi)

    @cached_property
    def _names(self) -> dict[int, NoteName]:
        return {name.pitch_class: name for name in (self.bass, *self.tones)}

    def scale(self, key: Key) -> tuple[NoteName, ...]:
        """The key's scale, bent to this chord: over E7 in C major, G becomes G#."""
        foreign = [name for name in self.tones if name.pitch_class not in key.pitch_classes]
        bent = {name.letter: name for name in foreign}
        for name in foreign:  # over Fm, Ab takes B down to Bb with it, or the step is too wide
            above = name.transposed(9)
            if above in key.scale and above not in self.tones:
                bent.setdefault(above.letter, above.transposed(-7))
        return tuple(bent.get(name.letter, name) for name in key.scale)

    def is_chromatic(self, key: Key) -> bool:
        return not self.pitch_classes <= key.pitch_classes

    def readable(self) -> Chord:
        """The same sound without a double sharp or flat in its symbol: Bbb is A."""
        chord = self
        if abs(self.root.alter) > 1:
            chord = self.transposed(self.root.simplified().fifths - self.root.fifths)
        if chord.slash and abs(chord.slash.alter) > 1:
            chord = Chord(chord.root, chord.quality, chord.slash.simplified())
        return chord

    def transposed(self, fifths: int) -> Chord:
        slash = self.slash.transposed(fifths) if self.slash else None
        return Chord(self.root.transposed(fifths), self.quality, slash)

    def __str__(self) -> str:
        return f"{self.root}{self.quality.symbol}" + (f"/{self.slash}" if self.slash else "")


@dataclass(frozen=True)
class ChordChange:
    """A chord that holds from this tick to the next change. None is N.C."""

    tick: int
    chord: Chord | None

    @property
    def symbol(self) -> str:
        return str(self.chord) if self.chord else NO_CHORD


def chord_at(changes: Sequence[ChordChange], tick: float) -> Chord | None:
    """The chord in force at a tick, among changes in order."""
    index = bisect_right(changes, tick, key=lambda change: change.tick)
    return changes[index - 1].chord if index else None
