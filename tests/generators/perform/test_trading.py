from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators.music.chords import Chord, ChordChange
from generators.music.performance import PlayedNote
from generators.music.pitch import Key
from generators.perform.trading import Turn, answer

BAR, START = 1920, 9600


def turn(*symbols):
    chords = [ChordChange(START + n * BAR, Chord.parse(s)) for n, s in enumerate(symbols)]
    return Turn(range(START, START + 2 * BAR), 480, Key.parse("C"), chords, centre=69, channel=1)


def phrase(starts, pitches, length=200):
    return [PlayedNote(s, s + length, p, 90, 0) for s, p in zip(starts, pitches, strict=True)]


def directions(notes):
    return [(b.pitch > a.pitch) - (b.pitch < a.pitch) for a, b in pairwise(notes)]


def test_the_answer_has_the_rhythm_and_shape_and_the_notes_of_the_coming_chords():
    played = phrase([0, 240, 480, 960, 1920, 2160, 2400], [48, 50, 52, 55, 55, 53, 43], 470)
    notes = answer(played, turn("Fm", "E7"))
    assert [note.start - START for note in notes] == [note.start for note in played]
    assert directions(notes)[:3] + directions(notes)[4:] == [1, 1, 1, -1, -1]
    assert {notes[0].pitch % 12, notes[3].pitch % 12} <= {5, 8, 0, 7, 2}  # Fm, its 9th and 6th
    assert notes[-1].pitch % 12 in {4, 8, 11, 2}
    assert all(57 <= note.pitch <= 81 and note.channel == 1 for note in notes)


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
    notes = answer(phrase(played, [60, 62, 64, 65], 80), turn("C"))
    assert [note.start - START for note in notes] == meant


def test_chords_are_answered_by_their_top_line():
    notes = answer(phrase([0, 8, 15, 480, 484], [60, 72, 64, 67, 62]), turn("C"))
    assert ([note.start - START for note in notes], directions(notes)) == ([0, 480], [-1])


def test_one_note_is_no_phrase():
    assert answer(phrase([0], [60]), turn("C")) == answer([], turn("C")) == []


NOTES = st.builds(
    lambda start, length, pitch: PlayedNote(start, start + length, pitch, 1, 0),
    *(st.integers(-120, 2 * BAR), st.integers(0, 3 * BAR), st.integers(0, 127)),
)


@given(st.lists(NOTES, max_size=60))
def test_any_playing_gets_one_line_inside_the_turn_and_the_chords_scales(played):
    coming = turn("E7", "Bbmaj7")
    notes = answer(played, coming)
    assert all(a.end <= b.start for a, b in pairwise(notes))
    for note in notes:
        assert START <= note.start < note.end <= START + 2 * BAR
        assert 0 <= note.pitch <= 127
        assert note.pitch % 12 in {n.pitch_class for n in coming.chord(note).scale(coming.key)}
