"""The evidence for a key and chords: what sounds in each beat, from notes or from spectra."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from generators.music.performance import Bar
from generators.music.pitch import Key
from generators.music.qualities import Quality

NO_BASS = 128


class Triad(NamedTuple):
    root: int
    """A pitch class."""
    quality: Quality


def _silence() -> list[float]:
    return [0.0] * 12


@dataclass(slots=True)
class BeatEvidence:
    """One beat, from tick `start` to tick `end`. Each list is by pitch class, from C."""

    start: int
    end: int
    bar: int
    """The index of its bar."""
    is_strong: bool
    weights: list[float] = field(default_factory=_silence)
    """How much each pitch class says about the chord; 1 is a note that fills the beat."""
    bass: int = NO_BASS
    """The lowest note of the accompaniment, as a MIDI pitch."""
    lengths: list[float] = field(default_factory=_silence)
    """For how many ticks each pitch class sounds. A note counts whole where it starts."""
    tune: list[float] = field(default_factory=_silence)
    """The same for the melody alone. All zero where there is none, or it cannot be told apart."""


@dataclass(frozen=True)
class Evidence:
    """All that a key and chords are inferred from."""

    resolution: int
    """Ticks in a quarter note."""
    bars: Sequence[Bar]
    beats: Sequence[BeatEvidence]
    """Every beat of every bar, in order."""
    signature: Key | None = None
    """The key that the file claims."""
    has_bassist: bool = False
    """Whether the lowest notes come from an instrument that is there to play the roots."""
    likely_key: Key | None = None
    """The key, if it has been found from evidence of another kind."""
    is_from_sound: bool = False
    """Then a quiet third may have been missed, and the bar lines are less sure."""


def empty_beats(bars: Sequence[Bar], resolution: int) -> list[BeatEvidence]:
    """Lay out every beat of these bars, with nothing heard in them yet."""
    beats = []
    for number, bar in enumerate(bars):
        starts = beats_of(bar, resolution)
        strong = {bar.start + place for place in bar.meter.strong_beats(resolution)}
        for start, end in zip(starts, (*starts[1:], bar.end), strict=True):
            beats.append(BeatEvidence(start, end, number, start in strong))
    return beats


def beats_of(bar: Bar, resolution: int) -> list[int]:
    """List the ticks that a foot taps: quarters, or in 6/8 and 7/8 each group of eighths."""
    if bar.meter.counts_short_notes:
        places: Sequence[int] = bar.meter.strong_beats(resolution)
    else:
        places = range(0, bar.meter.ticks(resolution), resolution)
    return sorted({bar.start + place for place in places if bar.start + place < bar.end})
