"""Note values and beams that show where the beats are."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby, pairwise

from generators.music.meter import EIGHTH, HALF, QUARTER, SIXTEENTH, WHOLE, Meter

SHORTEST = SIXTEENTH // 2
PLAIN_VALUES = (WHOLE, HALF, QUARTER, EIGHTH, SIXTEENTH, SHORTEST)
VALUES = tuple(sorted((*PLAIN_VALUES, *(v * 3 // 2 for v in PLAIN_VALUES[:-1])), reverse=True))
"""Every length that one sign can show, the longest first."""
_TRIPLET_SPANS = (HALF, QUARTER, EIGHTH)
_TRIPLET_GRID = EIGHTH // 3


def snapped(tick: int) -> int:
    """Return the nearest tick that can be written: a length of 479 is a quarter note."""
    return (tick + SHORTEST // 2) // SHORTEST * SHORTEST


def grid_for(edges: Iterable[int]) -> Callable[[int], int]:
    """Make a `snapped` that keeps the triplets of notes that start and end at `edges`."""
    in_threes = {edge // EIGHTH for edge in edges if edge % EIGHTH and not edge % _TRIPLET_GRID}

    def snap(tick: int) -> int:
        is_triplet = tick // EIGHTH in in_threes
        return round(tick / _TRIPLET_GRID) * _TRIPLET_GRID if is_triplet else snapped(tick)

    return snap


def triplets(edges: Collection[int], meter: Meter) -> list[range]:
    """Find the stretches of a bar that are played in threes, each as long as it can be."""
    found: list[range] = []
    for edge in sorted(edge for edge in edges if edge % SHORTEST):
        if found and edge in found[-1]:
            continue
        group = _group(edge, meter)
        for length in _TRIPLET_SPANS:
            start = edge - (edge - group.start) % length
            span = range(start, start + length)
            inside = (other - start for other in edges if other in span)
            if span.stop <= group.stop and not any(tick % (length // 3) for tick in inside):
                break
        found.append(span)
    return found


def written_values(
    ticks: range, meter: Meter, in_threes: Sequence[range] = (), *, is_rest: bool = False
) -> list[range]:
    """Split some ticks of a bar into tied notes, or into rests, each of one value."""
    inner = (t for span in in_threes for t in (span.start, span.stop) if t in ticks[1:])
    values = []
    for start, stop in pairwise(sorted({ticks.start, ticks.stop, *inner})):
        if any(start in span for span in in_threes):
            values.append(range(start, stop))  # one or two thirds of it
        else:
            values += _plain_values(range(start, stop), meter, is_rest)
    return values


def _plain_values(ticks: range, meter: Meter, is_rest: bool) -> list[range]:
    reads_well = _rest_reads_well if is_rest else _note_reads_well
    values, start = [], ticks.start
    while start < ticks.stop:
        choices = (range(start, start + value) for value in VALUES if start + value <= ticks.stop)
        values.append(next(value for value in choices if reads_well(value, meter)))
        start = values[-1].stop
    return values


def written_length(ticks: range) -> int:
    """Return the value that a note looks like: an eighth, for one in a triplet of eighths."""
    return len(ticks) if len(ticks) in VALUES else len(ticks) * 3 // 2


def beam_groups(notes: Sequence[range], meter: Meter) -> list[list[range]]:
    """Group the notes of a bar that share a beam.

    Short notes are beamed by the beat. Beats of two plain eighths join within their group, so
    that 5/4 shows 3+2; but not in 6/4, which would then be taken for 3/2 or 12/8.
    """
    beat = meter.beat_ticks()

    def pulse(note: range) -> int:
        return _group(note.start, meter).start if beat < QUARTER else note.start // beat

    beams: list[list[range]] = []
    for _, together in groupby((note for note in notes if written_length(note) < QUARTER), pulse):
        runs: list[list[range]] = []
        for note in together:
            if runs and runs[-1][-1].stop == note.start:
                runs[-1].append(note)
            else:
                runs.append([note])
        for run in runs:
            if beams and meter != Meter(6) and _are_pairs_in_one_group(beams[-1], run, meter):
                beams[-1] += run
            else:
                beams.append(run)
    return [beam for beam in beams if len(beam) > 1]


def _are_pairs_in_one_group(first: list[range], second: list[range], meter: Meter) -> bool:
    return (
        all(len(note) == EIGHTH for note in first + second)
        and len(first) % 2 == len(second) % 2 == 0
        and first[-1].stop == second[0].start
        and second[0].start in _group(first[0].start, meter)
    )


def _note_reads_well(note: range, meter: Meter) -> bool:
    beat, group = meter.beat_ticks(), _group(note.start, meter)
    if note.start // beat == (note.stop - 1) // beat:
        return True
    if note.start % beat:  # only the stock syncopations: eighth, quarter, eighth and its dotted kin
        is_stock = note.start - group.start == beat // 2 and len(note) in (beat, beat * 3 // 2)
        return is_stock and note.stop <= group.stop
    if note.stop <= group.stop:
        return True
    if meter.is_compound and len(note) % len(group):
        return False
    if meter == Meter(4):
        return len(note) % beat == 0
    return note.start == group.start and note.stop == _group(note.stop - 1, meter).stop


def _rest_reads_well(rest: range, meter: Meter) -> bool:
    """A rest is not syncopated, nor dotted unless the pulse is. A whole rest reads as a bar."""
    beat, group = meter.beat_ticks(), _group(rest.start, meter)
    if meter.is_compound and rest.start % len(rest) == 0 and len(rest) / len(group) in (1, 2):
        return True
    if len(rest) not in PLAIN_VALUES[1:]:
        return False
    if len(rest) <= beat:
        return rest.start % len(rest) == 0
    return rest.start == group.start and rest.stop <= group.stop and meter.beats != 3


def _group(tick: int, meter: Meter) -> range:
    """The group of two or three beats that a tick of the bar is in."""
    edges = pairwise((*meter.strong_beats(), meter.ticks()))
    return next(range(start, stop) for start, stop in edges if tick < stop)
