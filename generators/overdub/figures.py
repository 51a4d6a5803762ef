"""What a DO asks for, before any instrument plays it: a line, or chords in a rhythm."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from generators.harmony.voicing import Voices
from generators.music.chords import Chord
from generators.music.performance import PlayedNote


class FigureKind(Enum):
    """How a figure's notes lie: one line, or chords that are held or struck."""

    LINE = auto()
    HELD = auto()
    STRUCK = auto()


ACCENT, PLAIN, LIGHT = 100, 88, 72
"""Velocities within a part, which are scaled when its level in the mix is set."""


class Stroke(NamedTuple):
    """A chord in a rhythm, in ticks."""

    start: int
    end: int
    chord: Chord
    velocity: int = ACCENT
    voices: Voices = ()
    """Its notes, once they are chosen."""


@dataclass(frozen=True)
class Figure:
    """A line or a row of chords, with the words that describe it."""

    words: str
    """What the part does, to follow its instrument's name: "doubles the melody"."""
    tones: tuple[PlayedNote, ...] = ()
    """A line, in order and without overlaps."""
    strokes: tuple[Stroke, ...] = ()


def scaled(note: PlayedNote, factor: float) -> PlayedNote:
    """Multiply a note's velocity."""
    return note._replace(velocity=round(note.velocity * factor))
