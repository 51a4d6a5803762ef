"""Chords and their symbols."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

from generators.music.errors import CompanionError
from generators.music.pitch import Key, NoteName, Pitch, plain_accidentals
from generators.music.qualities import Quality

NO_CHORD = "N.C."

_NOTE = r"[A-Ha-h](?:##?|bb?)?"
_GERMAN_NOTE = r"[ACDFG]is|[DG]es|[AE]s(?![uU])"
_SYMBOL = re.compile(rf"({_GERMAN_NOTE}|{_NOTE})(.*?)(?:[/\\]({_GERMAN_NOTE}|{_NOTE}))?")


@dataclass(frozen=True)
class Chord:
    """A root, a quality and perhaps another bass note.

    >>> chord = Chord.parse("B♭Δ7/F")
    >>> print(chord, *chord.tones)
    Bbmaj7/F Bb D F A
    >>> print(chord.transposed(2))
    Cmaj7/G
    """

    root: NoteName
    quality: Quality = Quality.MAJOR
    slash: NoteName | None = None
    """The bass note, where it is not the root."""

    @classmethod
    @lru_cache(1024)
    def parse(cls, text: str) -> Chord:
        """Read a symbol such as Bb, F#m7b5, C6/9, D/F# or, as in German, H7 and Fism."""
        match = _SYMBOL.fullmatch(plain_accidentals(text.strip()))
        if not match:
            raise CompanionError(f"'{text}' is not a chord. Write it like Am, Bb7 or C/E.")
        try:
            quality = Quality.parse(match[2])
        except CompanionError as error:
            raise CompanionError(f"Cannot read the chord '{text}': {error}") from None
        root = _note(match[1])
        bass = _note(match[3]) if match[3] else root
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
        notes = dict(zip(self.quality.degrees, self.tones, strict=True))
        choices = ("3 b3 4 2", "b7 bb7 7 6 b5 #5 5")
        found = (next((notes[d] for d in each.split() if d in notes), None) for each in choices)
        return tuple(filter(None, found)) or self.tones[1:2]

    def spell(self, midi: int, key: Key) -> Pitch:
        """Name a note as this chord does if it belongs to it, else as the key does."""
        name = self._names.get(midi % 12)
        return _pitch(midi, name.fifths) if name else key.spell(midi)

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

    def moved(self, key: Key, to: Key) -> Chord:
        """Transpose a chord of one key into another, spelled as it would have been there.

        This undoes `readable` first: the A that stood for Bbb in Db major is Ab in C, and not G#.
        """
        root, slash = self.root, self.slash
        is_leading = self.quality.semitones[1:3] == (3, 6)
        if root.fifths - key.tonic.fifths > 6 and root.alter <= 0 and not is_leading:
            root = root.transposed(-12)
        elif root.fifths - key.tonic.fifths < -4 and root.alter >= 0 and is_leading:
            root = root.transposed(12)
        if slash and abs(slash.fifths - root.fifths) > 8:
            slash = slash.transposed(-12 if slash.fifths > root.fifths else 12)
        spelled = Chord(root, self.quality, slash)
        return spelled.transposed(to.tonic.fifths - key.tonic.fifths).readable()

    def __str__(self) -> str:
        return f"{self.root}{self.quality.symbol}" + (f"/{self.slash}" if self.slash else "")


@lru_cache(1024)
def _pitch(midi: int, fifths: int) -> Pitch:
    """A band plays the same few notes thousands of times."""
    return Pitch(midi, NoteName(fifths))


def _note(text: str) -> NoteName:
    text = re.sub("^[Hh]", "B", text)
    return NoteName.parse(re.sub("(?<=.)e?s$", "b", re.sub("is$", "#", text)))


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


def without_repeats(changes: Iterable[ChordChange]) -> tuple[ChordChange, ...]:
    """Leave out each change to the chord that is sounding already."""
    return tuple(next(run) for _, run in groupby(changes, key=lambda change: change.chord))


def home_chord(key: Key) -> Chord:
    """Return the triad on the key's tonic."""
    return Chord(key.tonic, Quality.MINOR if key.mode.has_minor_third else Quality.MAJOR)
