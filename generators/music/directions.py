"""What a writer asks of the band in one section."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from enum import StrEnum

from generators.music.pitch import MOST_ACCIDENTALS, Key, nearest_move
from generators.music.score import Note

ENERGIES = range(1, 6)
"""From a whisper to all in."""


class Feel(StrEnum):
    """What the band does with its style's groove."""

    HALF_TIME = "half-time"
    DOUBLE_TIME = "double-time"
    STOPS = "stops"
    """Hits on the chord changes."""
    HELD = "held"
    """Long notes."""


class HarmonySide(StrEnum):
    """Where a second voice sings, seen from the melody."""

    ABOVE = "above"
    BELOW = "below"
    BOTH = "both"
    NONE = "none"


@dataclass(frozen=True)
class Riff:
    """A bass line of so many bars of the song's meter, which is repeated to fill a section."""

    bars: int
    notes: tuple[Note, ...]


DrumPatterns = tuple[tuple[str, str], ...]
"""Each drum's name and its pattern, as a style file writes them. They fit any meter."""


@dataclass(frozen=True)
class Directions:
    """Each field is named as its header's last word. Whatever is None, the arranger chooses."""

    mix: tuple[tuple[str, float], ...] | None = None
    """Decibels by part, on top of the song's mix. Minus infinity leaves the part out."""
    energy: int | None = None
    groove: Feel | None = None
    style: str | None = None
    """Whose grooves to play: a built-in style's name, or the path of a style file."""
    key: int | Key | None = None
    """The key that the section sounds in, or its semitones from the song's."""
    harmony: HarmonySide | None = None
    bass: Riff | None = None
    """Written in the song's key, as the chords and the melody are."""
    drums: DrumPatterns | None = None

    @property
    def fixes_the_rhythm(self) -> bool:
        """Whether the writer has said when the band strikes, so that it adds no hits of its own."""
        is_typed = (self.bass and self.bass.notes) or self.drums
        return bool(is_typed) or self.groove in (Feel.STOPS, Feel.HELD)

    def over(self, others: Directions) -> Directions:
        """Take what is left open here from `others`, as one verse does from all verses."""
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(others, **{name: v for name, v in given.items() if v is not None})

    def sounding_key(self, written: Key) -> Key:
        """Give the key that the section sounds in, when the song's is `written`."""
        if not isinstance(self.key, Key):
            return written.moved(self.key or 0)
        if abs(self.key.signature) > MOST_ACCIDENTALS:
            return Key.of(self.key.tonic.pitch_class, self.key.mode)
        return self.key

    def semitones_from(self, written: Key) -> int:
        """Tell how far above its written pitch the section sounds. A named key is the near one."""
        if isinstance(self.key, Key):
            return nearest_move(self.key.tonic.pitch_class - written.tonic.pitch_class)
        return self.key or 0

    def transposed(self, semitones: int, fifths: int) -> Directions:
        """Follow the song to another tonic: move the riff, and a key that is given by name."""
        key = self.key.transposed(fifths) if isinstance(self.key, Key) else self.key
        moved = self.with_bass(
            lambda notes: (n._replace(pitch=n.pitch.transposed(semitones, fifths)) for n in notes)
        )
        return replace(moved, key=key)

    def with_bass(self, change: Callable[[tuple[Note, ...]], Iterable[Note]]) -> Directions:
        """Put the riff's notes through `change`, to carry them into another mode or meter."""
        if self.bass is None:
            return self
        return replace(self, bass=replace(self.bass, notes=tuple(change(self.bass.notes))))


NO_DIRECTIONS = Directions()
