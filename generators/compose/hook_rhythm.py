"""Giving the hook its rhythm: where in the bars each of the game's notes falls."""

from collections.abc import Sequence
from dataclasses import dataclass

from generators.compose.brief import Value
from generators.music.errors import CompanionError
from generators.music.meter import EIGHTH, HALF, QUARTER, SIXTEENTH, Meter
from generators.seeds import Seed

BREATH = QUARTER
SEATS = (2, 4, 6, 8, 12, 16)
FASTEST_SIXTEENTHS = 108
"""Above this tempo, halved eighths are too quick to sing."""
DRAGS_AFTER_SECONDS = 5.0
LATEST_START = HALF

# What a seating pays, in rough units of "a listener would notice".
_REST_A_BEAT = 1.0
_REST_AFTER_SHORT_NOTE = 1.5  # short notes lead somewhere; a gap after one is a hiccup
_LATE_START_A_BEAT = 0.25
_OFF_BEAT = 0.15
_LONG_ON_A_WEAK_BEAT = 0.3
_LONG_ON_A_STRONG_BEAT = 0.3  # singers push most of these an eighth early
_TASTE = 0.6


@dataclass(frozen=True)
class Seat:
    bars: int
    starts: tuple[int, ...]
    """In ticks from the first bar line. A pickup is before 0."""
    lengths: tuple[int, ...]


def longest_pickup(meter: Meter) -> int:
    """The ticks that each section leaves free at its end, for the next one to be sung into."""
    return min(3 * EIGHTH, meter.ticks() // 2 // EIGHTH * EIGHTH)


def seat(
    values: Sequence[Value], meter: Meter, tempo: float, seed: Seed, *, swung: bool = False
) -> Seat:
    """The best seat in the fewest bars, halved if the hook would drag and that saves bars."""
    beats = sum(value.value for value in values) / 2
    singable_halved = (tempo <= FASTEST_SIXTEENTHS and not swung) or Value.EIGHTH not in values
    drags = singable_halved and beats * 60 / tempo > DRAGS_AFTER_SECONDS
    for bars in SEATS:
        for unit in (EIGHTH, SIXTEENTH) if drags else (EIGHTH,):
            lengths = tuple(value.value * unit for value in values)
            found = seats(lengths, meter, bars, seed)
            if any(min(each.starts, default=0) >= 0 for each in found):  # it can open a song
                return found[0]
    if not drags:
        return seat(values, meter, 1, seed)
    raise CompanionError(f"This hook is too long for 16 bars of {meter}. Try a longer meter.")


def seats(lengths: Sequence[int], meter: Meter, bars: int, seed: Seed) -> list[Seat]:
    """The best seat of notes of these lengths for each place where they may begin, best first."""
    if not lengths:
        return [Seat(bars, (), ())]
    costed = []
    for first in range(-longest_pickup(meter), LATEST_START + 1, EIGHTH):
        is_short = bars == SEATS[0] and first >= 0  # no section ends on this one
        free = max(BREATH if is_short else longest_pickup(meter), EIGHTH - first)
        if found := _best_starts(tuple(lengths), first, bars * meter.ticks() - free, meter):
            late = _LATE_START_A_BEAT * max(0, first) / QUARTER
            costed.append((found[0] + late + _TASTE * (seed / first).fraction, found[1]))
    return [Seat(bars, starts, tuple(lengths)) for _, starts in sorted(costed)]


def _best_starts(
    lengths: tuple[int, ...], first: int, room: int, meter: Meter
) -> tuple[float, tuple[int, ...]] | None:
    best: dict[int, tuple[float, tuple[int, ...]]] = {first: (0.0, ())}  # by the last note's end
    for index, length in enumerate(lengths):
        latest = room - sum(lengths[index:])
        longest_rest = HALF if index else 0
        following: dict[int, tuple[float, tuple[int, ...]]] = {}
        for end, (cost, starts) in best.items():
            for start in range(end, min(latest, end + longest_rest) + 1, SIXTEENTH):
                place = _place_cost(lengths, starts, start, meter)
                if place is None:
                    continue
                hiccup = start > end and lengths[index - 1] < QUARTER
                total = cost + place + _REST_A_BEAT * (start - end) / QUARTER
                total += _REST_AFTER_SHORT_NOTE * hiccup
                if start + length not in following or total < following[start + length][0]:
                    following[start + length] = total, (*starts, start)
        best = following
    return min(best.values(), default=None)


def _place_cost(
    lengths: tuple[int, ...], before: tuple[int, ...], start: int, meter: Meter
) -> float | None:
    """What the next note pays for starting here, or None if it may not."""
    index = len(before)
    length, bar = lengths[index], meter.ticks()
    pulse = meter.pulse_ticks() if meter.is_compound else QUARTER
    if length <= EIGHTH and _closes_pair(lengths, index):
        return 0.0 if start == before[-1] + length else None
    if start % EIGHTH or (start < 0 and length >= HALF):
        return None
    if length < HALF:
        is_off_beat = start % bar % pulse != 0
        return _OFF_BEAT if is_off_beat and (length == QUARTER or not meter.is_compound) else 0
    if start % bar in meter.strong_beats():
        return 0 if meter.is_compound else _LONG_ON_A_STRONG_BEAT
    if (start + EIGHTH) % bar in meter.strong_beats():
        return _LONG_ON_A_WEAK_BEAT * meter.is_compound
    return _LONG_ON_A_WEAK_BEAT * (1 + 3 * meter.is_compound)


def _closes_pair(lengths: tuple[int, ...], index: int) -> bool:
    run = 0
    while run < index and lengths[index - run - 1] == lengths[index]:
        run += 1
    return run % 2 == 1
