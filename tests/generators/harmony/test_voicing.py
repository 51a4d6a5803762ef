import pytest

from generators.harmony.voicing import Hand, following, stacks
from generators.music.chords import Chord

PIANO = Hand(52, 76, 63, 3)


def best(symbol, hand=PIANO):
    return {voice % 12 for voice in stacks(Chord.parse(symbol), hand)[0][1]}


@pytest.mark.parametrize(
    ("symbol", "needed"),
    [
        ("C", {0, 4, 7}),
        ("C7", {4, 10}),
        ("C7#9", {4, 10, 3}),
        ("C7b13", {4, 10, 8}),
        ("C5", {0, 7}),
    ],
)
def test_a_voicing_keeps_the_notes_that_name_its_chord(symbol, needed):
    assert best(symbol) >= needed


def test_the_fifth_makes_way_for_a_note_a_semitone_from_it():
    assert all(v % 12 != 7 for _, voices in stacks(Chord.parse("C7b13"), PIANO) for v in voices)


def test_a_rootless_voicing_leaves_the_root_to_the_bass():
    assert best("Dm9", PIANO._replace(voices=4, rootless=True)) == {5, 9, 0, 4}


def test_voices_move_as_little_as_they_can():
    f_chords = {(53, 57, 60): 0.0, (60, 65, 69): 0.0, (65, 69, 72): 0.0}
    assert following((60, 64, 67), f_chords) == (60, 65, 69)
