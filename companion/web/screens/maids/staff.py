"""Cards and claims as notes on a treble staff, laid out for templates/maids_parts.html.

A staff space is 10, and the top line is at 0. Each beat takes the same room, as children count it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from companion.games.maids.cards import Card
from companion.games.maids.game import as_music
from companion.games.maids.table import Claim, Table
from generators.compose.maids.claims import written_claim
from generators.music.meter import EIGHTH, HALF, QUARTER, Meter
from midi_out.notation.toolkit import glyph_outline

_GLYPHS = {
    "clef": "E050",
    "half-rest": "E4E4",
    "quarter-rest": "E4E5",
    **{f"digit-{digit}": f"E08{digit}" for digit in range(3, 7)},
}
"""By their codes in SMuFL."""
_TOP_LINE = 7 * 5 + 3
"""F5, in steps above C0."""
_MIDDLE_LINE = 20
_STEM = 33
_LOWEST_TIP = 58
"""The letters stand below this."""


class Head(NamedTuple):
    beat: float
    """From 0 at the bar line."""
    y: int
    is_half: bool
    letter: str

    @property
    def ledgers(self) -> list[int]:
        return [*range(-10, self.y - 1, -10), *range(50, self.y + 1, 10)]


class Figure(NamedTuple):
    """What one card shows, or a chord's cards together: a column of heads, or two under a beam."""

    columns: tuple[tuple[Head, ...], ...]

    @property
    def way(self) -> int:
        """-1 for stems that go up, and 1 for down."""
        heights = [head.y for column in self.columns for head in column]
        return -1 if min(heights) + max(heights) > 2 * _MIDDLE_LINE else 1

    @property
    def stems(self) -> list[tuple[int, int]]:
        """Where each column's stem starts and ends. A beam slants by at most a space."""
        runs = [sorted(self.way * head.y for head in column) for column in self.columns]
        farthest = max(run[-1] for run in runs)
        tips = (min(self.way * (max(r[-1], farthest - 10) + _STEM), _LOWEST_TIP) for r in runs)
        return [(self.way * run[0], tip) for run, tip in zip(runs, tips, strict=True)]


class Measure(NamedTuple):
    beats: int
    figures: list[Figure]
    rests: list[tuple[float, bool]]
    """Each one's beat, and whether it is a half rest."""


def card_figure(card: Card) -> Figure:
    """Lay out a note card, between the staff's E and the E above."""
    heads, step = [], 7 * 4 + 2 + "EFGABCD".index(card.letters[0])
    for count, letter in enumerate(card.letters):
        step += (ord(letter) - ord(card.letters[count - 1])) % 7 if count else 0
        heads.append((Head(count / 2, 5 * (_TOP_LINE - step), card.beats == 2, letter),))
    return Figure(tuple(heads))


def measures(claim: Claim, table: Table) -> list[Measure]:
    """Lay out a claim at the pitches that it sounds at."""
    written = written_claim(as_music(claim, table), Meter(2))
    size = written.meters[0].ticks()
    laid = [Measure(meter.beats, [], []) for meter in written.meters]
    for _, on_a_beat in groupby(sorted(written.notes), lambda note: note.start // QUARTER):
        notes = list(on_a_beat)
        heads = [
            Head(
                (note.start % size) // EIGHTH / 2,
                5 * (_TOP_LINE - 7 * note.pitch.octave - "CDEFGAB".index(note.pitch.name.letter)),
                note.length == HALF,
                note.pitch.name.letter,
            )
            for note in notes
        ]
        laid[notes[0].start // size].figures.append(Figure(_columns(heads)))
    for rest in written.rests:
        laid[rest.start // size].rests.append((rest.start % size / QUARTER, len(rest) == HALF))
    return laid


def _columns(heads: Sequence[Head]) -> tuple[tuple[Head, ...], ...]:
    return tuple(tuple(column) for _, column in groupby(heads, lambda head: head.beat))


@cache
def glyphs() -> Markup:
    """Return the clef, rests and digits of the engraver's own font, for <use> to refer to."""
    shape = Markup('<path id="{}" transform="scale(.04 -.04)" d="{}"/>')
    return Markup("").join(
        shape.format(name, glyph_outline(code)) for name, code in _GLYPHS.items()
    )
