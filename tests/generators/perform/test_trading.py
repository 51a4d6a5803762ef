from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.music.chords import Chord, ChordChange
from generators.music.meter import Meter
from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.perform.trading import Turn, answer

BAR = 1920
HOOK = [PlayedNote(n * 240, n * 240 + 240, p, 100, 0) for n, p in enumerate([60, 67, 64, 72, 69])]


def turn(*symbols, bars=2, meter=Meter(), **more):  # noqa: B008
    size = meter.ticks()
    chords = [ChordChange(n * size, Chord.parse(s)) for n, s in enumerate(symbols)]
    return Turn(bars * size, 480, meter, Key.parse("C"), chords, centre=69, channel=1, **more)


def phrase(starts, pitches, length=200):
    return [PlayedNote(s, s + length, p, 90, 0) for s, p in zip(starts, pitches, strict=True)]


def directions(notes):
    return [(b.pitch > a.pitch) - (b.pitch < a.pitch) for a, b in pairwise(notes)]


RISING = phrase([0, 240, 480, 960, 1920, 2160, 2400], [48, 50, 52, 55, 57, 59, 60], 230)


def starts(notes):
    return [note.start for note in notes]


def test_a_first_answer_keeps_the_head_and_ends_its_own_way_on_the_coming_chords():
    notes = answer(RISING, turn("Fm", "E7"))
    assert (starts(notes)[:4], directions(notes)[:3]) == ([0, 240, 480, 960], [1, 1, 1])
    assert notes[-1].pitch < notes[3].pitch  # the player went on up
    assert {notes[0].pitch % 12, notes[3].pitch % 12} <= {5, 8, 0, 7, 2}  # Fm, its 9th and 6th
    assert all(57 <= note.pitch <= 81 and note.channel == 1 for note in notes)


def test_the_next_answers_are_a_sequence_an_inversion_the_hook_and_half_speed():
    sequence, inversion, hook, slow = (
        answer(RISING, turn("C", hook=HOOK), number) for number in (1, 2, 3, 4)
    )
    assert starts(sequence)[:6] == [0, 240, 480, 960, 1200, 1440]
    assert directions(sequence[:3]) == directions(sequence[3:6]) == [1, 1]
    assert sequence[0].pitch != sequence[3].pitch
    assert (starts(inversion), directions(inversion)) == (starts(RISING), [-1] * 6)
    assert (starts(hook)[3:], directions(hook[3:])) == (
        [960, 1200, 1440, 1680, 1920],
        [1, -1, 1, -1],
    )
    assert starts(slow) == [0, 480, 960, 1920]


@pytest.mark.parametrize("bars", [2, 4, 8])
@pytest.mark.parametrize("number", range(5))
def test_an_answer_fills_its_turn_and_ends_open_with_time_to_breathe(bars, number):
    notes = answer(RISING, turn("C", bars=bars, hook=HOOK), number)
    assert {note.start // (2 * BAR) for note in notes} == set(range(bars // 2))
    assert notes[-1].pitch % 12 in {4, 7}
    assert notes[-1].start + 480 <= notes[-1].end <= bars * BAR - 240


def test_swung_eighths_come_back_even_for_a_band_that_will_swing_them():
    played = phrase([10, 330, 475, 790, 960, 1440, 1920, 2400], range(60, 68), 80)
    assert starts(answer(played, turn("C", swings=True)))[:4] == [0, 240, 480, 720]


@pytest.mark.parametrize(
    ("played", "meant"),
    [
        ([-25, 262, 470, 741], [0, 240, 480, 720]),
        ([10, 330, 475, 790], [0, 320, 480, 800]),
        ([5, 115, 250, 352], [0, 120, 240, 360]),
        ([0, 150, 325, 490], [0, 160, 320, 480]),
    ],
    ids=["eighths", "swing", "sixteenths", "triplets"],
)
def test_loose_timing_comes_back_as_it_was_meant(played, meant):
    notes = answer(phrase(played, [60, 62, 64, 65], 80), turn("C"), 2)
    assert starts(notes)[:4] == meant


def test_chords_are_answered_by_their_top_line():
    notes = answer(phrase([0, 8, 15, 480, 484], [60, 72, 64, 67, 62]), turn("C"))
    assert (starts(notes)[:2], directions(notes)[:1]) == ([0, 480], [-1])


def test_one_note_is_no_phrase():
    assert answer(phrase([0], [60]), turn("C")) == answer([], turn("C")) == []


NOTES = st.builds(
    lambda start, length, pitch: PlayedNote(start, start + length, pitch, 1, 0),
    *(st.integers(-120, 2 * BAR), st.integers(0, 3 * BAR), st.integers(0, 127)),
)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(NOTES, max_size=60),
    st.integers(0, 9),
    st.sampled_from([1, 2, 3, 8]),
    st.sampled_from(["4/4", "3/4", "6/8", "7/8", "1/4", "5/16"]).map(Meter.parse),
)
def test_any_playing_gets_one_line_inside_the_turn_and_the_chords_scales(
    played, number, bars, meter
):
    coming = turn("E7", "Bbmaj7", bars=bars, meter=meter, hook=HOOK)
    notes = answer(played, coming, number)
    assert all(a.end <= b.start for a, b in pairwise(notes))
    for note in notes:
        assert 0 <= note.start < note.end <= coming.length
        assert 0 <= note.pitch <= 127
        assert note.pitch % 12 in {n.pitch_class for n in coming.chord(note).scale(coming.key)}
