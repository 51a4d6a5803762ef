"""A style: the instruments, chords and grooves of one kind of band."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum

from generators.music.chords import Chord
from generators.music.pitch import Key, Mode
from generators.music.score import Sound, Swing
from generators.music.song import Mood
from generators.styles.patterns import Pattern

Choices = tuple[Pattern, ...]
"""Ways to play one part. A section keeps to one, and another take picks the next."""

HOOK, LEAD, BASS, DRUMS = "Hook", "Lead", "Bass", "Drums"


class Drum(IntEnum):
    """By General MIDI note."""

    KICK = 36
    RIM = 37
    SNARE = 38
    CLAP = 39
    HAT = 42
    LOW_TOM = 43
    PEDAL_HAT = 44
    OPEN_HAT = 46
    MID_TOM = 47
    CRASH = 49
    HIGH_TOM = 50
    RIDE = 51
    BELL = 53
    TAMBOURINE = 54
    COWBELL = 56
    HIGH_CONGA = 63
    LOW_CONGA = 64
    SHAKER = 70
    CLAVES = 75


FILL_DRUMS = {
    "s": Drum.SNARE, "r": Drum.RIM, "k": Drum.KICK,
    "h": Drum.HIGH_TOM, "m": Drum.MID_TOM, "l": Drum.LOW_TOM,
}  # fmt: skip


class Intensity(Enum):
    INTRO = "intro"
    QUIET = "quiet"
    STEADY = "steady"
    FULL = "full"


class Voicing(Enum):
    CLOSE = "close"
    ROOTLESS = "rootless"
    """The bass has the root, which frees a finger for a seventh or ninth."""
    POWER = "power"
    """Root, fifth and octave."""


class Ending(Enum):
    RING = "ring"
    STAB = "stab"
    ROLL = "roll"


@dataclass(frozen=True)
class ChordInstrument:
    """One that plays chords."""

    name: str
    sound: Sound
    voices: int = 3
    voicing: Voicing = Voicing.CLOSE


@dataclass(frozen=True)
class Groove:
    drums: Mapping[Drum, Choices]
    bass: Choices
    comping: Mapping[str, Choices]
    """By the instrument's name. The first is the one that stays under a solo."""


@dataclass(frozen=True)
class Vocabulary:
    """The chords of a style, written on the tonic C."""

    chords: Mapping[Mode, tuple[Chord, ...]]
    chromatic: int = 1
    """How many chords from outside the key eight bars may hold."""
    motion: float = 0.3
    """From 0 to 1: how readily two chords share a bar."""

    def in_key(self, key: Key) -> tuple[Chord, ...]:
        return tuple(chord.transposed(key.tonic.fifths) for chord in self.chords[key.mode])


@dataclass(frozen=True)
class Style:
    name: str
    description: str
    moods: tuple[Mood, ...]
    """The chorus themes that may choose this style."""
    tempos: range
    swing: Swing
    ending: Ending
    vocabulary: Vocabulary
    sounds: Mapping[str, Sound]
    """Of Hook, Lead, Bass and Drums."""
    instruments: tuple[ChordInstrument, ...]
    grooves: Mapping[Intensity, Groove]
    fills: tuple[str, ...]
    sung_rhythms: Choices
    """Two bars each, for verses and the chorus's answers."""
    held_rhythms: Choices
    """Two bars each, of longer notes, for the bridge and the ending."""
