import pytest

from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.typed_melody import parse_melody


def read(text, meter="4/4"):
    """Each note's start and length in quarters, and its pitch."""
    notes = parse_melody(text, Meter.parse(meter))
    return [(note.start / 480, (note.end - note.start) / 480, note.pitch) for note in notes]


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("E4 D C", [(0, 1, 64), (1, 1, 62), (2, 1, 60)]),
        ('# verse\n"F#4"; G # up', [(0, 1, 66), (1, 1, 67)]),
        ("a4, b, c", [(0, 1, 69), (1, 1, 71), (2, 1, 72)]),
        ("B♭3h. F♯e Ee", [(0, 3, 58), (3, 0.5, 54), (3.5, 0.5, 52)]),
        ("C4:1.5 r:1/2 bb:q", [(0, 1.5, 60), (2, 1, 58)]),
        ("C4 E | G | - r", [(0, 2, 60), (2, 2, 64), (4, 6, 67)]),
        ("| C4 D Eh |\n| F4q |", [(0, 1, 60), (1, 1, 62), (2, 2, 64), (4, 1, 65)]),
        ("C4 - - D E - - - |", [(0, 1.5, 60), (1.5, 0.5, 62), (2, 2, 64)]),
    ],
)
def test_a_tune_as_people_type_it(text, notes):
    assert read(text) == notes


def test_notes_share_a_bar_of_any_meter():
    assert read("C4 D | E", "6/8") == [(0, 1.5, 60), (1.5, 1.5, 62), (3, 3, 64)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("C4 H4", "'H4' in the melody is not a note"),
        ("r r |", "no notes"),
        ("C4 | Cw Dq |", "Bar 2 of the melody is too long"),
        ("C D E F G |", "5 notes do not share a bar"),
        ("C4:0", "has no length"),
        ("C0", "off the piano"),
    ],
)
def test_a_slip_is_explained(text, message):
    with pytest.raises(CompanionError, match=message):
        read(text)
