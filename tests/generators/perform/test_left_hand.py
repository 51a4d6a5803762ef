import pytest

from generators.music.pitch import Key, Pitch
from generators.perform.left_hand import LeftHand, chord_of

C = Key.parse("C")


@pytest.mark.parametrize(
    ("key", "notes", "meant"),
    [
        ("C", "C3 E3", "C"),
        ("C", "C3 Eb3", "Cm"),
        ("C", "E3 G3", "Em"),
        ("C", "D2 A2", "Dm"),
        ("D", "D2 A2", "D"),
        ("C", "A1 A2", "Am"),
        ("C", "E2 C3", "C"),
        ("C", "G2 F3", "G7"),
        ("C", "D2 C3", "Dm7"),
        ("C", "E2 G#2 D3", "E7"),
        ("C", "C3 F3 A3", "F"),
        ("C", "B2 D3 G3", "G"),
        ("C", "C3 F3 G3", "Csus4"),
        ("C", "A2 C3 E3 G3", "Am7"),
        ("C", "C3 E3 G3 A3", "C6"),
        ("C", "B2 D3 F3 A3", "Bm7b5"),
        ("F", "Bb2 D3 F3 A3", "Bbmaj7"),
        ("C", "Ab2 C3 Eb3", "Ab"),
    ],
)
def test_a_hand_is_read_as_a_keyboard_player_means_it(key, notes, meant):
    pitches = [Pitch.parse(name).midi for name in notes.split()]
    assert str(chord_of(pitches, Key.parse(key))) == meant


def test_one_finger_is_no_chord():
    hand = LeftHand()
    hand.strike(1, 48)
    assert hand.take(C) is None


def test_a_finger_that_lifts_late_is_no_part_of_the_next_chord():
    hand = LeftHand()
    for pitch in (48, 52, 55):
        hand.strike(1, pitch)
    hand.take(C)
    hand.strike(2, 53)
    hand.strike(2, 57)
    hand.take(C)
    hand.release(2.05, 52)
    hand.release(2.05, 55)
    assert hand.struck_at is not None
    assert str(hand.take(C)) == "F"
