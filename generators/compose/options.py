"""What a player may decide about a song. Whatever is left open, the game decides."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from generators.compose.brief import HookNote
from generators.music.chart import Chart, readable, transposed
from generators.music.form import KINDS, Form
from generators.music.meter import Meter
from generators.music.pitch import Key, Pitch
from generators.music.score import SectionKind
from generators.music.song import Melody

LONGEST_SONG_SECONDS = 3600
LENGTH_LEEWAY = 0.1
"""How far a song may be from its `length` without a word."""

SECTION_NAMES = tuple(KINDS)
"""What `takes` and `chords` call the sections."""
PART_NAMES = ("lead", "bass", "drums", "comping")
"""What `takes` calls the parts."""


@dataclass(frozen=True)
class Kept:
    """What keeping wrote into a record and nobody has touched, and what the song was like then."""

    headers: frozenset[str] = frozenset()
    """Such as "form" and "verse-2-melody". "key" is among them if the writer did not choose it."""
    old: frozenset[str] = frozenset()
    """Chords that a record of format 1 kept, which the writer may have edited."""
    tails: Mapping[str, int] = field(default_factory=dict)
    """The writer's bars in each melody that keeping went on with, by its section's name."""
    made_way: frozenset[str] = frozenset()
    """Headers that were left out, since something else was asked for."""
    key: Key | None = None
    meter: Meter | None = None
    voice: tuple[Pitch, Pitch] | None = None
    hook: tuple[HookNote, ...] | None = None
    seed: str = ""
    home_key: Key | None = None

    def is_own(self, header: str) -> bool:
        """Tell whether the writer typed or edited a header."""
        return header not in self.headers and header not in self.old

    def own_bars(self, name: str, melody: Melody) -> int:
        """Count the bars of a section's melody that are the writer's."""
        return self.tails.get(name, melody.bars) if self.is_own(f"{name}-melody") else 0

    def marking(self, *headers: str) -> Kept:
        return replace(self, headers=self.headers.union(headers))

    def unmarking(self, *headers: str) -> Kept:
        return replace(self, headers=self.headers.difference(headers))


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
    kept: Kept = field(default_factory=Kept)

    def meters_of(self, name: str) -> tuple[Meter, ...]:
        """Give the bars' own meters for "verse-2" or "verse". Usually there are none."""
        return self.meters.get(name) or self.meters.get(name.rstrip("0123456789").rstrip("-"), ())

    def transposed(self, semitones: int, fifths: int) -> SongOptions:
        """Move the melodies by so many semitones, and the key and chords by so many fifths."""
        if not (semitones or fifths):
            return self
        return replace(
            self,
            key=self.key and self.key.transposed(fifths),
            chords={n: readable(transposed(chart, fifths)) for n, chart in self.chords.items()},
            melodies={n: tune.transposed(semitones, fifths) for n, tune in self.melodies.items()},
        )
