from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators.music.meter import EIGHTH, Meter
from midi_out.notation.rhythm import VALUES, beam_groups, written_values


def in_eighths(beats, start, length, is_rest=False):
    ticks = range(int(start * EIGHTH), int((start + length) * EIGHTH))
    return [len(value) / EIGHTH for value in written_values(ticks, Meter(beats), is_rest=is_rest)]


@pytest.mark.parametrize(
    ("beats", "start", "length", "values"),
    [
        (4, 0, 8, [8]),
        (4, 2, 4, [4]),
        (4, 2, 6, [6]),
        (4, 1, 2, [2]),  # eighth, quarter, eighth
        (4, 3, 2, [1, 1]),  # the middle of the bar shows
        (4, 2, 3, [2, 1]),
        (4, 3, 5, [1, 4]),
        (4, 1.5, 1, [0.5, 0.5]),
        (3, 3, 3, [1, 2]),  # not 6/8
        (5, 0, 10, [6, 4]),
        (5, 0, 8, [6, 2]),
        (5, 4, 4, [2, 2]),
        (6, 0, 6, [4, 2]),  # not two dotted halves
        (6, 6, 6, [2, 4]),
        (6, 0, 12, [12]),
        (7, 0, 14, [6, 8]),
    ],
)
def test_ties_show_the_beat(beats, start, length, values):
    assert in_eighths(beats, start, length) == values


@pytest.mark.parametrize(
    ("beats", "start", "length", "values"),
    [
        (4, 1, 7, [1, 2, 4]),
        (4, 2, 4, [2, 2]),
        (4, 0, 1.5, [1, 0.5]),
        (3, 0, 4, [2, 2]),
        (5, 2, 8, [2, 2, 4]),
        (6, 4, 8, [4, 4]),
    ],
)
def test_rests_fill_out_beats_and_groups(beats, start, length, values):
    assert in_eighths(beats, start, length, is_rest=True) == values


@given(st.integers(1, 9), st.sampled_from([2, 4, 8]), st.booleans(), st.data())
def test_any_stretch_is_covered_by_real_values(beats, unit, is_rest, data):
    meter = Meter(beats, unit)
    edges = st.lists(st.integers(0, meter.ticks() // 60), min_size=2, max_size=2, unique=True)
    start, stop = (60 * edge for edge in sorted(data.draw(edges)))
    values = written_values(range(start, stop), meter, is_rest=is_rest)
    assert (values[0].start, values[-1].stop) == (start, stop)
    assert all(one.stop == other.start for one, other in pairwise(values))
    assert all(len(value) in VALUES for value in values)


@pytest.mark.parametrize(
    ("meter", "length", "sizes"),
    [
        ("4/4", 240, [4, 4]),
        ("5/4", 240, [6, 4]),
        ("6/4", 240, [2] * 6),
        ("6/8", 240, [3, 3]),
        ("4/4", 120, [4] * 4),
    ],
)
def test_beams_follow_the_count(meter, length, sizes):
    meter = Meter.parse(meter)
    notes = [range(start, start + length) for start in range(0, meter.ticks(), length)]
    assert [len(beam) for beam in beam_groups(notes, meter)] == sizes


def test_three_eighths_are_not_beamed_like_a_triplet():
    notes = [range(start, start + 240) for start in (240, 480, 720)]
    assert beam_groups(notes, Meter(4)) == [notes[1:]]
