"""What a DO asks for, before any instrument plays it: a line, or chords in a rhythm."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from generators.harmony.voicing import Voices
from generators.music.chords import Chord
from generators.overdub.demo import Demo
from generators.overdub.register import Compass
from generators.seeds import Seed


class FigureKind(Enum):
    """How a figure's notes lie: one line, or chords that are held, struck or broken."""

    LINE = auto()
    HELD = auto()
    STRUCK = auto()
    BROKEN = auto()
    """Each stroke is one note of the chord."""


class PartTone(NamedTuple):
    """A note of a part, in ticks, before it has a channel and a velocity."""

    start: int
    end: int
    pitch: int
    weight: float = 1.0
    """How hard it is played. 1 is an accent."""


class Stroke(NamedTuple):
    """A chord in a rhythm, in ticks."""

    start: int
    end: int
    chord: Chord
    weight: float = 1.0
    voices: Voices = ()
    """Its notes, once they are chosen."""


ACCENT, PLAIN, LIGHT = 1.0, 0.88, 0.72


@dataclass(frozen=True)
class Figure:
    """A line or a row of chords, with the words that describe it."""

    words: str
    """What the part does, to follow its instrument's name: "doubles the melody"."""
    tones: tuple[PartTone, ...] = ()
    """A line, in order and without overlaps."""
    strokes: tuple[Stroke, ...] = ()


@dataclass(frozen=True)
class Technique:
    """One way to carry out a DO."""

    texture: FigureKind
    write: Callable[[Demo, Compass, Seed], Figure]
