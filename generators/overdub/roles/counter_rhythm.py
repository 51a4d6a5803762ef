"""The rhythm of a counter-line: it holds while the melody moves, and moves while it holds."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from generators.arrange.passage import ChordSpan
from generators.overdub.demo import Demo, span_at
from generators.overdub.grid import Rank, Slot
from generators.seeds import Seed

_CELLS = (
    ("x..xx.x.", "x......."),
    ("x...x.xx", "x.....x."),
    ("..xxx.x.", "x...x..."),
    ("x.x.x..x", "x......."),
    ("x.....xx", "x.x.x..."),
)
"""Two bars of eighths, for where the melody is away. Other meters take what they need."""
_QUICKEST_SECONDS = 0.17
"""Eighths that are shorter would make a counter-line scurry."""


class LineStep(NamedTuple):
    """A moment at which the line has to agree with the melody and the chord."""

    start: int
    end: int
    span: ChordSpan
    rank: Rank
    moves: bool
    """Whether a new note is wanted. If not, the last one is held for as long as it fits."""
    arch: float
    """How far the line is through its rise and fall of two phrases, from 0 to 1."""


def steps_of(demo: Demo, seed: Seed) -> list[LineStep]:
    """List the moments at which a counter-line needs a note, in order."""
    marks: dict[int, tuple[Rank, bool, float] | None] = {}
    for number, phrase in enumerate(demo.phrases):
        cell = (seed / (number // 4 % 2)).pick(_CELLS)
        for count, bar in enumerate(phrase):
            arch = (number % 2 + count / len(phrase)) / 2
            for slot, moves in _in_bar(demo, bar, cell[count % 2], count):
                marks[slot.tick] = None if moves is None else (slot.rank, moves, arch)
    ticks = sorted(marks)
    for span in demo.band_spans:  # a chord that comes between the marks needs one of its own
        index = bisect_left(ticks, span.start)
        is_near = index < len(ticks) and ticks[index] - span.start <= demo.quarter // 4
        if not is_near and (last := marks[ticks[index - 1]] if index else (Rank.BEAT, True, 0.0)):
            marks[span.start] = (Rank.BEAT, False, last[2])
    ticks = sorted(marks)
    return [
        LineStep(start, min(stop, within.stop), within, *mark)
        for start, stop in zip(ticks, [*ticks[1:], demo.bars[-1].end], strict=True)
        if (mark := marks[start]) and (within := span_at(demo.band_spans, start))
    ]


def _in_bar(demo: Demo, bar: int, cell: str, count: int) -> Iterator[tuple[Slot, bool | None]]:
    """The slots that matter in the `count`th bar of a phrase: move, hold, or (None) rest."""
    slots = [slot for slot in demo.slots[bar] if slot.rank <= Rank.EIGHTH]
    start, end, _ = demo.bars[bar]
    melody = demo.melody_in(start, end)
    is_last = end >= demo.spans[-1].stop
    has_eighths = demo.ticks_in(_QUICKEST_SECONDS, start) <= demo.quarter / 2
    if not melody or is_last:
        yield from _alone(slots, "x" if is_last else cell, has_eighths, breathes=count == 3)
        return
    free = [slot for slot in slots if _melody_holds(demo, slot)]
    answer = [slot for slot in free if slot.rank <= Rank.BEAT]
    if has_eighths and free and (count % 2 or not answer):
        # An eighth leads on to the next beat; only where the melody leaves room, or pushes.
        answer += [slot for slot in free if slot.rank is Rank.EIGHTH][-1:]
    waits = count == 0 and len(demo.bars) > 1 and not _melody_holds(demo, slots[0])
    for slot in slots:
        if slot in answer:
            waits = False
            yield slot, True
        elif waits and slot.rank is Rank.DOWNBEAT:
            yield slot, None  # let the melody start its phrase alone
        elif slot.rank <= Rank.STRONG:
            yield slot, not answer and (slot.rank is Rank.DOWNBEAT or count % 2 == 1)


def _alone(
    slots: list[Slot], cell: str, has_eighths: bool, breathes: bool
) -> Iterator[tuple[Slot, bool | None]]:
    for slot in slots:
        struck = cell[slot.place // 2 % 8 :].startswith("x")
        if breathes and slot.place >= 0.75 * (slots[-1].place + 2):
            yield slot, None
        elif struck and (has_eighths or slot.rank <= Rank.BEAT):
            yield slot, True
        elif slot.rank <= Rank.STRONG:
            yield slot, False


def _melody_holds(demo: Demo, slot: Slot) -> bool:
    """Whether the melody starts nothing here, and is on a long note or a rest."""
    near = demo.quarter // 5
    around = demo.melody_in(slot.tick - demo.quarter * 2 // 3, slot.tick + near + 1)
    reach = near if slot.rank <= Rank.BEAT else demo.quarter * 2 // 3
    return all(note.start < slot.tick - reach for note in around)
