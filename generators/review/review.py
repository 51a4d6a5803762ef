"""A review of a performance's newest take: its figures, and a teacher's remarks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from generators.music.hook_track import Statement, statements_in
from generators.music.performance import Performance
from generators.review.figures import Measured
from generators.review.quotes import quotes_in
from generators.review.remarks import Said, next_step, praise
from generators.review.solo import Solo, bars_of


@dataclass(frozen=True)
class Remark:
    """Something that a teacher says, and where to hear it."""

    text: str
    bars: range
    """Counted from 0."""

    @property
    def where(self) -> str:
        """As in "bar 5" or "bars 5-8"."""
        first, last = self.bars.start + 1, self.bars.stop
        return f"bar {first}" if first == last else f"bars {first}-{last}"


@dataclass(frozen=True)
class Review:
    take: Measured
    went_well: tuple[Remark, ...]
    """From one to three."""
    work_on: Remark

    @property
    def hook_quotes(self) -> list[int]:
        """The bars, from 1, in which a quote begins."""
        return sorted({quote.notes[0].bar + 1 for quote in self.take.quotes})

    def as_json(self) -> dict[str, Any]:
        """Give the figures, as `review --json` prints them."""
        return {
            "notes": self.take.solo.struck,
            "in_scale": round(self.take.in_scale, 3),
            "chord_tones": round(self.take.chord_tones, 3),
            "late_ms": self.take.late_ms,
            "hook_quotes": self.hook_quotes,
        }


def review(performance: Performance, hook: Sequence[Statement] = ()) -> Review:
    """Review the newest take. Raises CompanionError, with a phrase, if there is none.

    Without a `hook`, it is read from the Hook track.
    """
    solo, hook = Solo.of(performance), hook or statements_in(performance)
    take = Measured(solo, quotes_in(solo, hook), has_hook=bool(hook))
    return Review(take, tuple(map(_remark, praise(take))), _remark(next_step(take)))


def _remark(said: Said) -> Remark:
    return Remark(said.text, bars_of(said.notes))
