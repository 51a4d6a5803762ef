"""What all the sections of a song are written from.

No section looks at another. Each is drawn from the plan, its own kind, size and take, and whatever
the writer gave it, so that an edit or another take of one leaves the rest alone.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from generators.compose import defaults
from generators.compose.brief import SongBrief
from generators.compose.form import Form, Sizes, section_sizes, usual_form
from generators.compose.hook import CENTRE, CENTRE_LEEWAY
from generators.music.meter import HALF, Meter
from generators.music.pitch import Key
from generators.music.song import Melody, Song
from generators.seeds import Seed
from generators.styles.reader import load_style
from generators.styles.style import Style

PHRASE_BARS = 2
_LONGEST_LEAD_IN = 7  # seconds


def bars_a_measure(meter: Meter) -> int:
    """Two bars of 2/4 are phrased as one of 4/4."""
    return 2 if meter.ticks() <= HALF else 1


@dataclass(frozen=True)
class Plan:
    song: Song
    """In its home key."""
    brief: SongBrief
    fixed_hook: bool = False
    """The hook's pitches stay, whatever the chords."""

    @property
    def key(self) -> Key:
        return self.song.key

    @property
    def seed(self) -> Seed:
        return Seed(self.song.seed)

    @cached_property
    def style(self) -> Style:
        return load_style(self.song.style)

    @cached_property
    def hook(self) -> Melody:
        return self.song.hook or Melody(PHRASE_BARS)

    @cached_property
    def tempo(self) -> int:
        """The game's own tempo. The melody is written for it, so that another changes no note."""
        return defaults.tempo(self.brief, self.style)

    @property
    def lead_in(self) -> int:
        """The bars that an intro needs before the hook: none, unless that starts on a pickup."""
        if not self.hook.notes or self.hook.notes[0].start >= 0:
            return 0
        return 2 if 2 * self.song.meter.quarters * 60 / self.tempo <= _LONGEST_LEAD_IN else 1

    @cached_property
    def sizes(self) -> Sizes:
        measure = bars_a_measure(self.song.meter)
        return section_sizes(self.hook.bars, self.lead_in, measure, self.style.vocabulary.bars)

    @cached_property
    def usual_form(self) -> Form:
        """Sized at the game's own tempo, so that another tempo changes no section."""
        bar_seconds = float(self.song.meter.quarters) * 60 / self.tempo
        return usual_form(bar_seconds, self.sizes, defaults.song_seed(self.brief) / "form")

    @cached_property
    def centre(self) -> float:
        """The MIDI pitch that a chorus lies around."""
        if not (notes := self.hook.notes):
            return CENTRE
        own = sum(note.pitch.midi for note in notes) / len(notes)
        return min(max(CENTRE, own - CENTRE_LEEWAY), own + CENTRE_LEEWAY)

    @cached_property
    def motif(self) -> tuple[int, ...]:
        """How the hook's head moves: 1 for up and -1 for down."""
        lines = (note.line for note in self.brief.hook[: defaults.FIRST_LINES])
        return tuple(1 if new > old else -1 for old, new in pairwise(lines) if new != old)
