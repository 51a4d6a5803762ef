"""Giving the hook its rhythm: where in the bars each of the game's notes falls."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from generators.compose.brief import Value
from generators.music.errors import CompanionError
from generators.music.meter import EIGHTH, HALF, QUARTER, SIXTEENTH, Meter
from generators.seeds import Seed

BREATH = QUARTER
SEATS = (2, 4, 8)
FASTEST_SIXTEENTHS = 104
"""Above this tempo, halved eighths are too quick to sing."""
DRAGS_AFTER_SECONDS = 5.0
LATEST_START = HALF

# What a seating pays, in rough units of "a listener would notice".
_REST_A_BEAT = 1.0
_REST_AFTER_SHORT_NOTE = 1.5  # short notes lead somewhere; a gap after one is a hiccup
_LATE_START_A_BEAT = 0.35
_OFF_BEAT = 0.5
_ANTICIPATION = 0.15
_EMPTY_TAIL_A_BEAT = 0.4  # beyond a bar, the wait for the answer is too long
_TWICE_THE_BARS = 3.0
_TASTE = 0.3


@dataclass(frozen=True)
class Seat:
    bars: int
    starts: tuple[int, ...]
    lengths: tuple[int, ...]


def seat(values: Sequence[Value], meter: Meter, tempo: float, seed: Seed) -> Seat:
    """The best seat in 2, 4 or 8 bars, halved if the hook would drag and that saves bars."""
    beats = sum(value.value for value in values) / 2
    singable_halved = tempo <= FASTEST_SIXTEENTHS or Value.EIGHTH not in values
    drags = singable_halved and beats * 60 / tempo > DRAGS_AFTER_SECONDS
    whole = _best_seat(values, EIGHTH, meter, seed)
    halved = _best_seat(values, SIXTEENTH, meter, seed) if drags or not whole else None
    if halved and (not whole or halved.bars < whole.bars):
        return halved
    if whole:
        return whole
    raise CompanionError(f"This hook is too long for eight bars of {meter}. Try a longer meter.")


def _best_seat(values: Sequence[Value], unit: int, meter: Meter, seed: Seed) -> Seat | None:
    lengths = tuple(value.value * unit for value in values)
    best, least = None, inf
    for rank, bars in enumerate(SEATS):
        cost = _TWICE_THE_BARS * rank
        found = _best_starts(lengths, meter, bars, seed) if cost < least else None
        if found and cost + found[0] < least:
            best, least = Seat(bars, found[1], lengths), cost + found[0]
    return best


def _best_starts(
    lengths: tuple[int, ...], meter: Meter, bars: int, seed: Seed
) -> tuple[float, tuple[int, ...]] | None:
    room = bars * meter.ticks() - BREATH
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}  # by where the last note ends
    for index, length in enumerate(lengths):
        latest = room - sum(lengths[index:])
        following: dict[int, tuple[float, tuple[int, ...]]] = {}
        for end, (cost, starts) in best.items():
            longest_rest = meter.ticks() if index else LATEST_START
            for start in range(end, min(latest, end + longest_rest) + 1, SIXTEENTH):
                place = _place_cost(lengths, starts, start, meter)
                if place is None:
                    continue
                total = cost + place + _rest_cost(lengths, index, start - end)
                total += 0 if index else _TASTE * (seed / start).fraction
                if start + length not in following or total < following[start + length][0]:
                    following[start + length] = total, (*starts, start)
        best = following
    costed = (
        (cost + _EMPTY_TAIL_A_BEAT * max(0, room - end - meter.ticks()) / QUARTER, starts)
        for end, (cost, starts) in best.items()
    )
    return min(costed, default=None)


def _place_cost(
    lengths: tuple[int, ...], before: tuple[int, ...], start: int, meter: Meter
) -> float | None:
    """What the next note pays for starting here, or None if it may not."""
    index = len(before)
    length = lengths[index]
    if length >= HALF:
        strong = meter.strong_beats()
        if start % meter.ticks() in strong:
            return 0.0
        return _ANTICIPATION if (start + EIGHTH) % meter.ticks() in strong else None
    if length <= EIGHTH and _closes_pair(lengths, index):
        return 0.0 if start == before[-1] + length else None
    opens_pair = lengths[index + 1 : index + 2] == (length,)
    if start % EIGHTH or (length == EIGHTH and opens_pair and start % QUARTER):
        return None
    return _OFF_BEAT if start % QUARTER and (length == QUARTER or opens_pair) else 0.0


def _closes_pair(lengths: tuple[int, ...], index: int) -> bool:
    run = 0
    while run < index and lengths[index - run - 1] == lengths[index]:
        run += 1
    return run % 2 == 1


def _rest_cost(lengths: tuple[int, ...], index: int, rest: int) -> float:
    if not index:
        return _LATE_START_A_BEAT * rest / QUARTER
    hiccup = _REST_AFTER_SHORT_NOTE if rest and lengths[index - 1] < QUARTER else 0
    return _REST_A_BEAT * rest / QUARTER + hiccup
