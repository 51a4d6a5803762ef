"""The rhythm of a sung line: the ticks at which its syllables start.

A line is drawn beat by beat. What falls in a beat is a cell, such as `x.x.` for two eighths, and
each cell is drawn as often as singers put it after the one before.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from generators.compose.lead.counts import shares
from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH, Meter
from generators.seeds import Dice

_SILENT = "...."
_PUSHED_ENDING = 1.8
_ON_EIGHTHS = ("....", "x...", "..x.", "x.x.")
# What a cell becomes in a beat of three eighths, which it counts from 0.
_IN_THREE: dict[str, dict[tuple[int, ...], float]] = {
    "....": {(): 1.0},
    "x...": {(0,): 0.85, (0, 1): 0.15},
    "..x.": {(2,): 0.6, (1, 2): 0.4},
    "x.x.": {(0, 2): 0.65, (0, 1, 2): 0.35},
}


class Beat(NamedTuple):
    start: int
    length: int
    place: int
    """The beat of 4/4, from 1 to 4, that it is most like."""

    @property
    def end(self) -> int:
        return self.start + self.length


@dataclass(frozen=True)
class VocalDelivery:
    """How one section is sung. 1 is as usual in the counts."""

    density: float = 1.0
    """The odds of each further syllable in a beat."""
    syncopation: float = 1.0
    """The odds of leaving a beat unstruck after a note just before it."""
    sixteenths: bool = False
    pausing: float = 1.0
    """The odds of a long note inside a line. The counts take in the rests between lines too."""
    space: float = 1.0
    """The odds of each further eighth of rest between two lines."""


def beats_of(meters: Sequence[Meter]) -> list[Beat]:
    """The beats that a singer feels in these bars, and in one bar before them for pickups."""
    beats, start = [], -meters[0].ticks()
    for number, meter in enumerate((meters[0], *meters)):
        if meter.unit == 8 and meter.beats > 1:
            lengths = [size * EIGHTH for size in meter.groups]
        else:
            lengths = [min(QUARTER, meter.ticks() - at) for at in range(0, meter.ticks(), QUARTER)]
        for index, length in enumerate(lengths):
            if len(lengths) <= 2:
                place = (3 if number % 2 == 0 else 1) + index
            else:
                place = 1 if not index else 4 if index == len(lengths) - 1 else 3 - index % 2
            beats.append(Beat(start, length, place))
            start += length
    return beats


def drawn(
    beats: Sequence[Beat], first: int, latest: int, delivery: VocalDelivery, dice: Dice
) -> list[int]:
    """A line from the tick `first`, whose last syllable falls in the beat of `latest` or sooner."""
    own = [beat for beat in beats if beat.end > first and beat.start <= latest]
    onsets, cell, silences = [first], _SILENT, 0
    for beat in own:
        weights = _cells(beat, cell, delivery)
        if beat is own[0] or beat is own[-1] or silences >= 1 + (len(own) > 8):
            weights[_SILENT] = 0
        if beat is own[-1]:  # a line ends on what a rest tends to follow
            after = beat._replace(place=beat.place % 4 + 1)
            for name in weights:
                weights[name] *= _row(after, name, delivery).get(_SILENT, 0.02)
                weights[name] *= 1 if name == "x..." else _PUSHED_ENDING * delivery.syncopation
        cell = dice.draw(weights)
        silences = silences + 1 if cell == _SILENT else 0
        ticks = (beat.start + tick for tick in _ticks(cell, beat, dice))
        onsets += [tick for tick in ticks if first < tick <= latest and tick < beat.end]
    last = onsets[-1]
    has_room = len(onsets) > 1 and last - onsets[-2] >= QUARTER
    if has_room and own[-1][:2] == (last, QUARTER) and dice.chance(delivery.syncopation / 2):
        onsets[-1] -= EIGHTH
    return onsets


def _row(beat: Beat, before: str, delivery: VocalDelivery) -> dict[str, float]:
    quick = delivery.sixteenths and beat.length == QUARTER
    feel = "sixteenths" if quick else "eighths"
    row = shares("beats", f"{feel} {beat.place} {before}")
    if len(row) < len(_ON_EIGHTHS):
        row = shares("beats", f"{feel} {beat.place} x.x.")
    return {cell: share for cell, share in row.items() if quick or cell in _ON_EIGHTHS}


def _cells(beat: Beat, before: str, delivery: VocalDelivery) -> dict[str, float]:
    weights = {_SILENT: 0.0} | _row(beat, before, delivery)
    for cell in weights:
        weights[cell] *= delivery.density ** cell.count("x")
        if cell[0] == "." and "x" in before[2:]:
            weights[cell] *= delivery.syncopation * (0.6 if beat.length > QUARTER else 1)
        if cell == _SILENT or (before == "x..." and cell.startswith("..")):
            weights[cell] *= delivery.pausing
    return weights


def _ticks(cell: str, beat: Beat, dice: Dice) -> list[int]:
    if beat.length > QUARTER:
        return [eighth * EIGHTH for eighth in dice.draw(_IN_THREE[cell])]
    return [at * SIXTEENTH for at, mark in enumerate(cell) if mark == "x"]


def reworded(
    onsets: Sequence[int], changes: int, beats: Sequence[Beat], delivery: VocalDelivery, dice: Dice
) -> list[int]:
    """The line as other words would have it: with a syllable more, one less, or one moved."""
    line = list(onsets)
    on_beats = {beat.start for beat in beats}
    step = SIXTEENTH if delivery.sixteenths else EIGHTH
    for _ in range(changes):
        edits: dict[tuple[int | None, int | None], float] = {(None, None): 1e-6}
        for at, (tick, after) in enumerate(pairwise(line)):
            if after - tick >= 2 * EIGHTH or (after - tick == 2 * step and tick % EIGHTH == 0):
                edits[None, after - min(EIGHTH, (after - tick) // 2)] = 1.0
            if at and len(line) > 3 and after - line[at - 1] <= QUARTER:
                edits[tick, None] = 0.3 if tick in on_beats else 0.5
            if after in on_beats and after - tick >= 2 * EIGHTH:
                edits[after, after - EIGHTH] = 0.7 * delivery.syncopation
            if at and tick + EIGHTH in on_beats and after - tick > EIGHTH:
                edits[tick, tick + EIGHTH] = 0.6
        old, new = dice.draw(edits)
        line = sorted({*line, *([] if new is None else [new - new % step])} - {old})
    return line


def with_more_words(onsets: Sequence[int], more: int) -> list[int]:
    """With up to so many syllables put into the line's longest notes, each leading to the next."""
    line = list(onsets)
    for _ in range(more):
        gap, after = max(((b - a, b) for a, b in pairwise(line)), default=(0, 0))
        if gap >= 2 * EIGHTH:
            line = sorted([*line, (after - EIGHTH) // EIGHTH * EIGHTH])
    return line
