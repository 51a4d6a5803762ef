"""A style: the instruments, chords and grooves of one kind of band."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import cached_property

from generators.music.chart import Chart
from generators.music.chords import Chord
from generators.music.meter import EIGHTH, Meter
from generators.music.pitch import Key, Mode
from generators.music.score import SectionKind, Sound, Swing
from generators.music.song import Mood
from generators.styles.patterns import Pattern

Choices = tuple[Pattern, ...]
"""Ways to play one part. A section keeps to one, and another take picks the next."""

HOOK, LEAD, BASS, DRUMS = "Hook", "Lead", "Bass", "Drums"
HARMONY = "Harmony"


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


DRUM_NAMES = {drum.name.lower().replace("_", "-"): drum for drum in Drum}
"""As a style file or a direction names them."""
DRUM_STROKES = "Xxo"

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


class Register(Enum):
    """Where a chord instrument plays: under the melody, just under it, or above it."""

    LOW = "low"
    MIDDLE = "middle"
    HIGH = "high"


class Transition(Enum):
    """What the band does in the last bar before a section."""

    FILL = "fill"
    STOP = "stop"
    """One short hit on each chord, and the melody leads in alone."""
    BUILD = "build"
    """Everyone plays eighths, louder and louder."""


class Ending(Enum):
    RING = "ring"
    STAB = "stab"
    ROLL = "roll"
    SLOW = "slow"
    """The band slows down into a rolled chord."""
    HITS = "hits"
    """In the bar before a stab, the band plays the melody's accents together."""
    BREAK = "break"
    """The band stops for the bar before the last chord."""
    SWELL = "swell"
    """The drums roll under the last chord, and everyone cuts it off with a hit."""
    FADE = "fade"


@dataclass(frozen=True)
class Fill:
    steps: str
    """Letters of FILL_DRUMS, and rests."""
    in_triplets: bool = False
    """Whether the steps are eighth-note triplets, and not sixteenths."""


@dataclass(frozen=True)
class ChordInstrument:
    """One that plays chords."""

    name: str
    sound: Sound
    voices: int = 3
    voicing: Voicing = Voicing.CLOSE
    register: Register = Register.LOW


@dataclass(frozen=True)
class Groove:
    drums: Mapping[Drum, Choices]
    bass: Choices
    comping: Mapping[str, Choices]
    """By the instrument's name. The first is the one that stays under a solo."""

    @cached_property
    def walks(self) -> bool:
        """Whether its bass has a walking line."""
        return any("w" in bar.first + bar.second for each in self.bass for bar in each.bars)


@dataclass(frozen=True)
class Vocabulary:
    """The chords of a style, written on the tonic C."""

    chords: Mapping[Mode, tuple[Chord, ...]]
    chromatic: int = 1
    """How many different chords from outside the key a section may hold."""
    motion: float = 0.3
    """From 0 to 1: how readily two chords share a bar."""
    vamp: float = 0.2
    """From 0 to 1: how readily a section stays on one or two chords."""
    progressions: Mapping[Mode, tuple[Chart, ...]] = field(default_factory=dict)
    """The ones that the style is known by."""
    idiom: float = 0.5
    """The share of sections that play one of those."""
    bars: int = 0
    """The length of every verse, chorus and solo, as in a twelve-bar blues. 0 if they vary."""

    def in_key(self, key: Key) -> tuple[Chord, ...]:
        return tuple(chord.transposed(key.tonic.fifths) for chord in self.chords[key.mode])


@dataclass(frozen=True)
class MelodyHabits:
    """How a style is sung. The first three are odds, and 1 is as in most songs."""

    density: float = 1.0
    syncopation: float = 1.0
    sixteenths: float = 1.0
    blue: float = 0.0
    """From 0 to 1: how readily a minor third is sung in a major key."""
    sung: Choices = ()
    """Two-bar rhythms for verses and the chorus's answers. With none, rhythms are drawn freely."""
    held: Choices = ()
    """Two-bar rhythms of longer notes, for the bridge and the ending."""

    def rhythms(self, kind: SectionKind) -> Choices:
        """Those that a kind of section is sung in."""
        is_held = kind in (SectionKind.BRIDGE, SectionKind.OUTRO)
        return (self.held or self.sung) if is_held else self.sung


@dataclass(frozen=True)
class Style:
    name: str
    description: str
    moods: tuple[Mood, ...]
    """The chorus themes that may choose this style."""
    tempos: range
    swing: Swing
    meter: Meter
    """What it plays in, unless the song says otherwise."""
    endings: tuple[Ending, ...]
    transitions: tuple[Transition, ...]
    """Its ways into a chorus, beside a fill."""
    answers: str
    """The chord instrument that plays in the melody's gaps. Empty if the style has none."""
    vocabulary: Vocabulary
    sounds: Mapping[str, Sound]
    """Of Hook, Lead, Bass and Drums."""
    instruments: tuple[ChordInstrument, ...]
    grooves: Mapping[Intensity, Groove]
    fills: tuple[Fill, ...]
    melody: MelodyHabits
    freedom: float = 0.5
    """From 0 to 1: how readily the players leave their patterns."""

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def swings_eighths(self) -> bool:
        return self.swing.ratio > 0.5 and self.swing.unit == EIGHTH
