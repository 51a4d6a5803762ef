"""What a player may decide about a song. Whatever is left open, the game decides."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from generators.music.chart import Chart
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.score import SectionKind
from generators.music.song import Melody

LONGEST_SONG_SECONDS = 3600

SECTION_NAMES = ("intro", "verse", "chorus", "solo", "trade", "bridge", "outro")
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
    form: tuple[tuple[SectionKind, int | None], ...] = ()
    """The writer's sections in order, each with its bars or None for as many as usual."""
    least_bars: Mapping[SectionKind, int] = field(default_factory=dict)
    """With a `length` and no `form`: kinds of section that must stay, and at least this long."""
