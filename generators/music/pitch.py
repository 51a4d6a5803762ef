"""Note names, pitches and keys, spelled as a musician writes them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache

from generators.music.errors import CompanionError

_LETTERS_BY_FIFTHS = "FCGDAEB"
_ACCIDENTALS = str.maketrans({"♯": "#", "♭": "b", "♮": None, "\ufe0f": None, "\ufe0e": None})
MOST_ACCIDENTALS = 7


def plain_accidentals(text: str) -> str:
    """B♭ and F♯ as Bb and F#."""
    return text.translate(_ACCIDENTALS)


@dataclass(frozen=True, order=True)
class NoteName:
    """A spelled pitch class, as its place on the line of fifths: F is -1, C is 0, F# is 6.

    An interval is then a number of fifths, and transposing keeps the spelling right:
    a major third is 4 fifths, so above Eb it gives G, and above E it gives G#.
    """

    fifths: int

    @classmethod
    def parse(cls, text: str) -> NoteName:
        match = re.fullmatch(r"([A-Ga-g])(#{0,2}|[bB]{0,2})", plain_accidentals(text.strip()))
        if not match:
            raise CompanionError(f"'{text}' is not a note. Write it like C, F# or Bb.")
        alter = len(match[2]) * (1 if "#" in match[2] else -1)
        return cls(_LETTERS_BY_FIFTHS.index(match[1].upper()) - 1 + 7 * alter)

    @property
    def letter(self) -> str:
        return _LETTERS_BY_FIFTHS[(self.fifths + 1) % 7]

    @property
    def alter(self) -> int:
        """Sharps as a positive number, flats as a negative one."""
        return (self.fifths + 1) // 7

    @cached_property
    def pitch_class(self) -> int:
        return self.fifths * 7 % 12

    def transposed(self, fifths: int) -> NoteName:
        return NoteName(self.fifths + fifths)

    def simplified(self) -> NoteName:
        """The everyday name of the same sound: Cb is B, E# is F, and Bbb is A."""
        fifths = self.fifths
        while not -6 <= fifths <= 10:
            fifths += 12 if fifths < 0 else -12
        return NoteName(fifths)

    def __str__(self) -> str:
        return self.letter + "#" * self.alter + "b" * -self.alter


@dataclass(frozen=True, order=True)
class Pitch:
    """A MIDI note number with its spelling. Middle C is 60 and C4."""

    midi: int
    name: NoteName

    @classmethod
    @lru_cache(256)
    def parse(cls, text: str) -> Pitch:
        match = re.fullmatch(r"(\D+?)(-1|\d)", text.strip())
        if not match:
            raise CompanionError(f"'{text}' is not a pitch. Write it like C4, F#3 or Bb5.")
        name = NoteName.parse(match[1])
        natural = (name.pitch_class - name.alter) % 12
        return cls(12 * (int(match[2]) + 1) + natural + name.alter, name)

    @property
    def octave(self) -> int:
        """The written octave, which follows the letter: Cb4 sounds as B3."""
        return (self.midi - self.name.alter) // 12 - 1

    def transposed(self, semitones: int, fifths: int) -> Pitch:
        return Pitch(self.midi + semitones, self.name.transposed(fifths))

    def __str__(self) -> str:
        return f"{self.name}{self.octave}"


class Mode(Enum):
    """The value is how many more flats the mode has than major on the same tonic."""

    MAJOR = 0
    MIXOLYDIAN = 1
    DORIAN = 2
    MINOR = 3

    @property
    def has_minor_third(self) -> bool:
        return self in (Mode.DORIAN, Mode.MINOR)

    def __str__(self) -> str:
        return self.name.lower()


_MODE_WORDS = {
    **dict.fromkeys(("", "maj", "major", "ionian"), Mode.MAJOR),
    **dict.fromkeys(("m", "-", "min", "minor", "aeolian"), Mode.MINOR),
    **dict.fromkeys(("dor", "dorian"), Mode.DORIAN),
    **dict.fromkeys(("mix", "mixo", "mixolydian"), Mode.MIXOLYDIAN),
}


@dataclass(frozen=True)
class Key:
    tonic: NoteName
    mode: Mode = Mode.MAJOR

    @classmethod
    def parse(cls, text: str) -> Key:
        """Read Bb, F#m, "E flat minor" or "D dorian". G# major comes back as Ab major."""
        words = re.sub(r"(?i)[\s-]*sharp", "#", re.sub(r"(?i)[\s-]*flat", "b", text.strip()))
        match = re.fullmatch(r"([A-Ga-g][#bB]?)\s*(\S*)", plain_accidentals(words))
        if not match or match[2].lower() not in _MODE_WORDS:
            raise CompanionError(
                f'\'{text}\' is not a key. Write it like Bb, F#m, "D dorian" or "G mixolydian".'
            )
        tonic, mode = NoteName.parse(match[1]), _MODE_WORDS[match[2].lower()]
        if match[2] == "M":  # major in a theory book, but minor where all is in capitals
            raise CompanionError(
                f'\'{text}\' could be major or minor. Write "{tonic} major" or "{tonic} minor".'
            )
        key = cls(tonic, mode)
        if abs(key.signature) > MOST_ACCIDENTALS:
            return cls.of(key.tonic.pitch_class, mode)
        return key

    @classmethod
    def of(cls, pitch_class: int, mode: Mode = Mode.MAJOR) -> Key:
        """The usual spelling of the key on this pitch class: F# major, but Eb minor."""
        most_flats = 6 if mode.has_minor_third else 5
        signature = (pitch_class * 7 - mode.value + most_flats) % 12 - most_flats
        return cls(NoteName(signature + mode.value), mode)

    @property
    def signature(self) -> int:
        """Sharps as a positive number, flats as a negative one."""
        return self.tonic.fifths - self.mode.value

    @cached_property
    def scale(self) -> tuple[NoteName, ...]:
        """The seven notes, upwards from the tonic."""
        names = (NoteName(self.signature + offset) for offset in range(-1, 6))
        return tuple(sorted(names, key=self.semitones_to))

    @property
    def pentatonic(self) -> tuple[NoteName, ...]:
        """The five notes of the major or the minor pentatonic scale, upwards from the tonic."""
        degrees = (0, 2, 3, 4, 6) if self.mode.has_minor_third else (0, 1, 2, 4, 5)
        return tuple(self.scale[degree] for degree in degrees)

    @cached_property
    def pitch_classes(self) -> frozenset[int]:
        return frozenset(name.pitch_class for name in self.scale)

    def semitones_to(self, name: NoteName) -> int:
        """How far a note lies above the tonic, from 0 to 11."""
        return (name.pitch_class - self.tonic.pitch_class) % 12

    def midi_at(self, step: int) -> int:
        """The note so many scale steps above the tonic of MIDI's lowest octave (7 an octave)."""
        octave, degree = divmod(step, 7)
        return 12 * octave + self.tonic.pitch_class + self.semitones_to(self.scale[degree])

    def step_of(self, midi: int) -> int:
        """The inverse of `midi_at`. A note outside the key counts as the step below it."""
        octave, semitones = divmod(midi - self.tonic.pitch_class, 12)
        return 7 * octave + sum(self.semitones_to(name) <= semitones for name in self.scale) - 1

    def spell(self, midi: int) -> Pitch:
        """Name a note. Outside the scale, C major gets C#, Eb, F#, Ab and Bb, and A minor G#."""
        flattest = self.signature - (3 if self.mode.has_minor_third else 4)
        return Pitch(midi, NoteName((midi * 7 - flattest) % 12 + flattest))

    def moved(self, semitones: int) -> Key:
        """Give the key so many semitones higher: in its usual spelling, unless it is this one."""
        is_same = semitones % 12 == 0
        return self if is_same else Key.of((self.tonic.pitch_class + semitones) % 12, self.mode)

    def transposed(self, fifths: int) -> Key:
        return Key(self.tonic.transposed(fifths), self.mode)

    def __str__(self) -> str:
        return f"{self.tonic} {self.mode}"


def nearest_move(semitones: int) -> int:
    """Give the move to the same key, from -5 to 6. Further down, a band would get muddy.

    >>> nearest_move(7), nearest_move(-6)
    (-5, 6)
    """
    return (semitones + 5) % 12 - 5
