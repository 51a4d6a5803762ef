"""A take with all that is measured of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from generators.review.quotes import Quote
from generators.review.solo import NoteFit, Solo, SoloNote

_TIGHT = 0.028
"""Seconds from the player's own usual lag."""


@dataclass(frozen=True)
class Measured:
    solo: Solo
    quotes: Sequence[Quote]
    has_hook: bool

    @property
    def in_scale(self) -> float:
        return share(self.solo.notes, lambda note: note.is_in_scale)

    @property
    def chord_tones(self) -> float:
        """Of the long notes and those on strong beats, or of all if there is none of those."""
        notes = [note for note in self.solo.notes if note.stands_out] or self.solo.notes
        return share(notes, is_chord_tone)

    @property
    def late_ms(self) -> int:
        return round(1000 * lag(self.solo.notes))


def share(notes: Sequence[SoloNote], test: Callable[[SoloNote], bool]) -> float:
    """Give the share of the notes that pass a test, from 0 to 1. It is 0 if there are none."""
    return sum(map(test, notes)) / len(notes) if notes else 0


def is_chord_tone(note: SoloNote) -> bool:
    return note.fit is NoteFit.CHORD


def is_stray(note: SoloNote) -> bool:
    return note.fit is NoteFit.OUTSIDE


def lag(notes: Sequence[SoloNote]) -> float:
    """Give the seconds by which these notes are usually late. A chord counts once."""
    return median(timing.late for timing in dict.fromkeys(note.timing for note in notes))


def tightness(notes: Sequence[SoloNote]) -> float:
    """Give the share of the notes that keep to the grid, leaving a steady lag aside."""
    usual = lag(notes)
    return share(notes, lambda note: abs(note.timing.late - usual) <= _TIGHT)
