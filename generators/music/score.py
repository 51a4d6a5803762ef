"""A score is what is written: spelled pitches on a straight grid, bars, sections and chords.

Ticks count the music as it is played, so a repeated stretch stands in the score twice, and a
`Repeat` tells notation to print it once between repeat signs.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from generators.music.chords import ChordChange
from generators.music.meter import EIGHTH, Meter
from generators.music.pitch import Key, NoteName, Pitch

TAKE_TRACK = "Take"
"""What the player's own track is called in a recorded jam."""
ADDED, ALTERED = "Overdub:", "Overdub of"
"""How the names of an overdub's tracks start: an added one, and a changed copy."""


class Note(NamedTuple):
    start: int
    length: int
    pitch: Pitch
    velocity: int = 80

    @property
    def end(self) -> int:
        return self.start + self.length

    def later(self, ticks: int) -> Note:
        return Note(self.start + ticks, self.length, self.pitch, self.velocity)


class Role(Enum):
    HOOK = "hook"
    """The game's own notes."""
    LEAD = "lead"
    """The guide melody around the hook."""
    BASS = "bass"
    DRUMS = "drums"
    COMPING = "comping"
    HARMONY = "harmony"
    """A second voice, sung beside the melody."""

    @property
    def is_melody(self) -> bool:
        return self in (Role.HOOK, Role.LEAD)


MELODY = "melody"
"""The hook and the lead together."""
OTHER_PART_NAMES = {"chords": "comping", "vocal": MELODY, "vocals": MELODY, "drum": "drums"}
"""What else musicians call a role."""


@dataclass(frozen=True)
class Sound:
    """A General MIDI program (from 0) and its place in the mix, as controller values."""

    program: int = 0
    volume: int = 100
    pan: int = 64
    reverb: int = 40


class LevelChange(NamedTuple):
    """From this tick on a part has another volume, or is written but not played."""

    tick: int
    volume: int
    is_on: bool


@dataclass(frozen=True)
class Part:
    name: str
    role: Role
    sound: Sound
    notes: tuple[Note, ...]
    is_off: bool = False
    """It is written, but not played."""
    levels: tuple[LevelChange, ...] = ()
    """In order. Until the first, the part has the volume of its sound."""

    @property
    def heard(self) -> tuple[Note, ...]:
        """The notes that are played: those that start where the part is on."""
        if self.is_off or not self.levels:
            return () if self.is_off else self.notes
        ticks = [level.tick for level in self.levels]
        are_on = [True, *(level.is_on for level in self.levels)]
        return tuple(note for note in self.notes if are_on[bisect_right(ticks, note.start)])


class SectionKind(StrEnum):
    INTRO = "Intro"
    VERSE = "Verse"
    PRE_CHORUS = "Pre-chorus"
    CHORUS = "Chorus"
    POST_CHORUS = "Post-chorus"
    SOLO = "Solo"
    TRADE = "Trade"
    BRIDGE = "Bridge"
    BREAKDOWN = "Breakdown"
    OUTRO = "Outro"


@dataclass(frozen=True)
class Advice:
    """What the player gets for a section, beside its chords and their guide tones."""

    scale: str
    idea: str
    """Names no note, so that it holds for a horn in any key."""
    lyric: str = ""
    """A prompt for the words, with the syllables that the melody holds; empty if none is sung."""


@dataclass(frozen=True)
class Section:
    name: str
    """Starts with the word of its kind: "Verse 1", "Chorus 2"."""
    kind: SectionKind
    bars: range
    """Counted from 0."""
    advice: Advice | None = None
    open_bars: tuple[int, ...] = ()
    """The bars of the score, within this section, that are left to the player."""
    words: tuple[str, ...] = ()
    """Its lyrics as they are read, line by line, even where it has no notes for them."""
    pickup: int = 0
    """The ticks by which its melody starts before its first bar."""
    key: Key | None = None
    """The key that it sounds and is printed in, where that is not the score's."""
    directions: tuple[str, ...] = ()
    """What the writer asks of the band here, in words for a sheet: "Half-time", "No drums"."""
    swing: Swing | None = None
    """Its own, where that is not the score's."""
    energy: int | None = None
    """From 1 to 5, as the writer directed or the arranger chose."""


class KeyChange(NamedTuple):
    tick: int
    key: Key


def key_at(changes: Sequence[KeyChange], tick: float) -> Key | None:
    """The key of the last change up to a tick, among changes in order."""
    index = bisect_right(changes, tick, key=lambda change: change.tick)
    return changes[index - 1].key if index else None


class Syllable(NamedTuple):
    """What is sung on the melody note at `start`, and held over any others before `end`."""

    start: int
    end: int
    text: str
    word_goes_on: bool = False
    """A hyphen leads to the next syllable."""
    ends_line: bool = False


@dataclass(frozen=True)
class Repeat:
    """These bars are played twice: the same number of bars after them is their second pass."""

    bars: range


@dataclass(frozen=True)
class Swing:
    """The first of each pair of `unit` notes takes `ratio` of the pair's time; 0.5 is straight."""

    ratio: float = 0.5
    unit: int = EIGHTH


STRAIGHT = Swing()


@dataclass(frozen=True)
class Transposition:
    """A horn in Bb reads two semitones above what sounds."""

    horn: NoteName
    semitones: int
    concert_key: Key


@dataclass(frozen=True)
class Score:
    title: str
    key: Key
    tempo: float
    """Quarter notes a minute."""
    bars: tuple[Meter, ...]
    parts: tuple[Part, ...]
    sections: tuple[Section, ...] = ()
    chords: tuple[ChordChange, ...] = ()
    repeats: tuple[Repeat, ...] = ()
    swing: Swing = STRAIGHT
    style: str = ""
    rests: tuple[range, ...] = ()
    """The ticks of silences that a player chose, each to be printed as one rest."""
    slows_from: int | None = None
    """The tick at which a ritardando into the last chord starts."""
    transposition: Transposition | None = None
    """Set on a horn's sheet, whose key, chords and melody are as written, not as they sound."""
    syllables: tuple[Syllable, ...] = ()
    """In order. One that starts before its section is sung on a pickup."""
    author: str = ""
    capo: int | None = None
    """The guitarist's fret. With 0 there is no capo, but the shapes are wanted."""
    voice: tuple[Pitch, Pitch] | None = None
    """The lowest and the highest note of the singer whom the melody was fitted to."""
    spare_parts: tuple[Part, ...] = ()
    """The band's players who have no notes here, but may come in when it plays live."""

    @cached_property
    def bar_lines(self) -> tuple[int, ...]:
        """The tick at which each bar starts, and then the end of the last one."""
        return (0, *accumulate(meter.ticks() for meter in self.bars))

    @property
    def length(self) -> int:
        return self.bar_lines[-1]

    def span(self, section: Section) -> range:
        """A section's ticks."""
        return range(self.bar_lines[section.bars.start], self.bar_lines[section.bars.stop])

    @cached_property
    def key_changes(self) -> tuple[KeyChange, ...]:
        """Where a section is in another key than the one before, or the first than the score."""
        changes, key = [], self.key
        for section in self.sections:
            if (section.key or self.key) != key:
                key = section.key or self.key
                changes.append(KeyChange(self.span(section).start, key))
        return tuple(changes)

    def key_at(self, tick: float) -> Key:
        """The key in force at a tick."""
        return key_at(self.key_changes, tick) or self.key

    @cached_property
    def swings(self) -> tuple[Swing, ...]:
        """The swing of each bar."""
        own = {bar: section.swing for section in self.sections for bar in section.bars}
        return tuple(own.get(bar) or self.swing for bar in range(len(self.bars)))

    def players(self, section: Section) -> list[str]:
        """Name the parts that are heard in a section's bars."""
        span = self.span(section)
        return [part.name for part in self.parts if any(n.start in span for n in part.heard)]

    def notes(self, *roles: Role) -> list[Note]:
        """The notes of every part with one of these roles, in order."""
        return sorted(note for part in self.parts if part.role in roles for note in part.notes)

    @property
    def melody(self) -> list[Note]:
        return self.notes(Role.HOOK, Role.LEAD)
