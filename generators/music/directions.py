"""What a writer asks of the band in one section."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from enum import StrEnum

from generators.music.pitch import Key, nearest_move
from generators.music.score import Note

ENERGIES = range(1, 6)
"""From a whisper to all in."""
RIFF_PITCHES = range(23, 68)
"""B0 to G4: all that a bass with five strings has."""
_LOW_E = 28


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

    def over(self, others: Directions) -> Directions:
        """Take what is left open here from `others`, as one verse does from all verses."""
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(others, **{name: v for name, v in given.items() if v is not None})

    def sounding_key(self, written: Key) -> Key:
        """Give the key that the section sounds in, when the song's is `written`."""
        if isinstance(self.key, Key):
            return self.key
        return written.moved(self.key or 0)

    def semitones_from(self, written: Key) -> int:
        """Tell how far above its written pitch the section sounds. A named key is the near one."""
        if isinstance(self.key, Key):
            return nearest_move(self.key.tonic.pitch_class - written.tonic.pitch_class)
        return self.key or 0

    def transposed(self, semitones: int, fifths: int) -> Directions:
        """Follow the song to another tonic. A riff that would leave the bass changes octave."""
        key = self.key
        if isinstance(key, Key) and fifths:
            key = Key.of(key.tonic.transposed(fifths).pitch_class, key.mode)

        def moved(notes: tuple[Note, ...]) -> Iterable[Note]:
            pitches = [note.pitch.midi + semitones for note in notes]
            shift = semitones
            if semitones < 0 and min(pitches, default=_LOW_E) < _LOW_E:
                shift += 12
            elif max(pitches, default=0) > RIFF_PITCHES[-1]:
                shift -= 12
            return (note._replace(pitch=note.pitch.transposed(shift, fifths)) for note in notes)

        return replace(self.with_bass(moved), key=key)

    def with_bass(self, change: Callable[[tuple[Note, ...]], Iterable[Note]]) -> Directions:
        """Put the riff's notes through `change`, to carry them into another mode or meter."""
        if self.bass is None:
            return self
        notes = tuple(_on_the_bass(note) for note in change(self.bass.notes))
        return replace(self, bass=replace(self.bass, notes=notes))


NO_DIRECTIONS = Directions()


def _on_the_bass(note: Note) -> Note:
    pitch = note.pitch
    if abs(pitch.name.alter) > 1:
        pitch = replace(pitch, name=pitch.name.simplified())
    while pitch.midi not in RIFF_PITCHES:
        pitch = pitch.transposed(12 if pitch.midi < RIFF_PITCHES.start else -12, 0)
    return note._replace(pitch=pitch)
