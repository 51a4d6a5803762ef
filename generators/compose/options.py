"""What the composer is given beside a game's brief. Whatever is left open, the game decides."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from generators.music.chart import Chart
from generators.music.directions import Directions
from generators.music.form import KINDS, Form, kind_of
from generators.music.meter import Meter
from generators.music.pitch import Key, Pitch
from generators.music.score import SectionKind
from generators.music.song import Melody, Original

LONGEST_SONG_SECONDS = 3600
LENGTH_LEEWAY = 0.1
"""How far a song may be from its `length` without a word."""

SECTION_NAMES = tuple(KINDS)
"""What `takes` and `chords` call the sections."""
PART_NAMES = ("lead", "bass", "drums", "comping")
"""What `takes` calls the parts."""


@dataclass(frozen=True)
class SongOptions:
    style: str | None = None
    """A built-in style's name, or the path of a style file."""
    key: Key | None = None
    tempo: float | None = None
    meter: Meter | None = None
    length: float | None = None
    """In seconds."""
    straight: bool = False
    humanize: bool = False
    staff_pitches: bool = False
    """Play the hook on the literal treble lines E G B D F."""
    take: int = 1
    takes: Mapping[str, int] = field(default_factory=dict)
    """Another take of one section or part alone, by its name."""
    chords: Mapping[str, Chart] = field(default_factory=dict)
    """The writer's chords, in `key`, for every "verse" or for "verse-2" alone."""
    melodies: Mapping[str, Melody] = field(default_factory=dict)
    """The writer's melodies, likewise."""
    meters: Mapping[str, tuple[Meter, ...]] = field(default_factory=dict)
    """The meters of a section's first bars, where they are not the song's. Named likewise."""
    form: Form = ()
    """The writer's sections in order, each with its bars or None for as many as usual."""
    least_bars: Mapping[SectionKind, int] = field(default_factory=dict)
    """With a `length` and no `form`: kinds of section that must stay, and at least this long."""
    lyrics: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Lines of words, named as the chords are."""
    sounds: Mapping[str, int] = field(default_factory=dict)
    mix: Mapping[str, float] = field(default_factory=dict)
    voice: tuple[Pitch, Pitch] | None = None
    capo: int | None = None
    author: str = ""
    directions: Mapping[str, Directions] = field(default_factory=dict)
    """For the band, named as the chords are."""
    originals: Mapping[str, Original] = field(default_factory=dict)
    composed: Mapping[str, int] = field(default_factory=dict)
    """The lines that were composed earlier and not touched since, such as "form" or "verse-melody".
    A melody's value is how many bars at its start the writer typed."""
    locks: Mapping[str, bool] = field(default_factory=dict)
    """Those of them whose lock the writer closed or opened."""
    plain_order: bool = False
    """With a `length`: choose the sections from those of the plainest song."""

    def meters_of(self, name: str) -> tuple[Meter, ...]:
        """Give the bars' own meters for "verse-2" or "verse". Usually there are none."""
        return self.meters.get(name) or self.meters.get(kind_of(name).value.lower(), ())

    def typed_bars(self, name: str) -> int:
        """Count the bars that the writer typed of the melody for "verse-2" or "verse"."""
        return self.composed.get(f"{name}-melody", self.melodies[name].bars)
