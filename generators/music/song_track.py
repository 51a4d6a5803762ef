"""A track is something recorded, sound or MIDI, that has a place in a song."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import NamedTuple

from generators.music.meter import Meter
from generators.music.pitch import Key

MOST_TRACKS = 64
MIDI_ENDING = ".mid"


class TrackPiece(NamedTuple):
    """The stretch of a track that was played over one section, and goes wherever that goes.

    Its times are seconds into the file.
    """

    section: str
    """Such as "verse-2"."""
    playing: int
    """From 1, where the form has the same section more than once."""
    bars: int
    """How many the section had."""
    start: float
    end: float
    bar_line: float
    """The section's first. It is negative if the file begins in mid-section."""
    lift: int = 0
    """The semitones by which the section sounded above the song's key."""


@dataclass(frozen=True)
class SongTrack:
    name: str
    file: str
    """From the record's folder, with / between folders."""
    seconds: float
    """How long the file is. A MIDI file's beats are counted at `tempo`."""
    key: Key
    """The song's when the track was added, as `tempo` and `meter` are."""
    tempo: float
    meter: Meter
    pieces: tuple[TrackPiece, ...] = ()
    """In the order of the file."""
    level: float = 0
    """Decibels. It is remembered while the track is off."""
    replaces: str = ""
    """The part of the band that this stands in for, as `--mute` would name it."""
    is_off: bool = False

    @property
    def is_midi(self) -> bool:
        return self.file.lower().endswith(MIDI_ENDING)

    def renumbered(self, names: Mapping[str, str]) -> SongTrack:
        """Follow sections to their new names, and let go of those that have none."""
        staying = (piece for piece in self.pieces if piece.section in names)
        pieces = tuple(piece._replace(section=names[piece.section]) for piece in staying)
        return replace(self, pieces=pieces)


class Clip(NamedTuple):
    """The seconds of a file from `start` to `end`, which sound from the second `at`."""

    at: float
    start: float
    end: float

    @property
    def until(self) -> float:
        return self.at + self.end - self.start


class SoundPart(NamedTuple):
    """A track of sound, as a performance has it."""

    name: str
    path: Path
    level: float
    clips: tuple[Clip, ...]
    """In the order in which they sound."""
    is_vocal: bool = True
    """A vocal is on top of the band, and the guide melody gives way to it."""
    heard: tuple[float, float] = (0, inf)
    """The seconds of the song that the performance has, if it is an excerpt."""

    def between(self, start: float, end: float) -> SoundPart:
        """Keep what sounds between these seconds, and count from the first of them."""
        first, last = self.heard
        return self._replace(heard=(first + start, min(last, first + end)))
