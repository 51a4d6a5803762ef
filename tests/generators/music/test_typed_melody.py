import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.pitch import Key
from generators.music.score import Note
from generators.music.song import HOOK_VELOCITY, LEAD_VELOCITY, Melody
from generators.music.typed_melody import MelodyError, melody_lines, parse_melody, read_melody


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
        ("(C4) D |", "nothing can come before"),
    ],
)
def test_a_slip_is_explained(text, message):
    with pytest.raises(CompanionError, match=message):
        read(text)


def section_notes(text, meter="4/4"):
    notes = read_melody(text, Meter.parse(meter)).melody.notes
    return [(note.start, note.length, str(note.pitch)) for note in notes]


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("(G4e A4e) | C5w", [(-480, 240, "G4"), (-240, 240, "A4"), (0, 1920, "C5")]),
        ("(G4q) -h rh |", [(-480, 1440, "G4")]),
        ("rh C5h~ | C5q rh.", [(960, 1440, "C5")]),
        ("C4et Det Eet Fh..",
         [(0, 160, "C4"), (160, 160, "D4"), (320, 160, "E4"), (480, 1680, "F4")]),
        ("F##4h Bbb4h", [(0, 960, "F##4"), (960, 960, "Bbb4")]),
        ("r | r", []),
    ],
)  # fmt: skip
def test_pickups_ties_and_triplets(text, notes):
    assert section_notes(text) == notes


def test_brackets_mark_each_statement_of_the_hook():
    melody = read_melody("([G4q) C5h] Dh | [G4q C5h] Eq", Meter()).melody
    assert [[str(n.pitch) for n in notes] for notes in melody.statements] == [["G4", "C5"]] * 2
    assert [str(note.pitch) for note in melody.lead] == ["D5", "E5"]
    assert melody.bars == 2


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("C D | E F\nG A | B X4", 1, "In bar 4, 'X4'"),
        ("C D\nE F G Z", 1, "In bar 2, 'Z'"),
        ("C4w |\nC4h~ Dh", 1, "In bar 2, a tie"),
        ("C |\n(3 C D E) |", 1, "In bar 2, '\\(' is out of place"),
        ("C | [D\nE |", 0, "never closed"),
        ("C ] D |", 0, "no partner"),
        ("(Cw Dq) E |", 0, "pickup is longer"),
        ("(H) E |", 0, "In the pickup"),
    ],
)
def test_a_slip_names_its_line_and_bar(text, line, message):
    with pytest.raises(MelodyError, match=message) as raised:
        read_melody(text, Meter())
    assert raised.value.line == line


@given(
    st.sampled_from(["2/4", "4/4", "7/4", "6/8", "12/8"]).map(Meter.parse),
    st.integers(-2, 8),
    st.lists(
        st.tuples(
            st.sampled_from([0, 0, 7, 120, 160, 2400]),
            st.sampled_from([1, 60, 160, 240, 480, 600, 720, 1920, 5000]),
            st.integers(40, 90),
        ),
        min_size=1,
        max_size=12,
    ),
    st.integers(0, 4),
)
def test_any_melody_reads_back_as_it_was_written(meter, eighths, steps, in_hook):
    notes, tick = [], eighths * 240
    for rest, length, midi in steps:
        velocity = HOOK_VELOCITY if len(notes) < in_hook else LEAD_VELOCITY
        notes.append(Note(tick, length, Key.parse("Eb").spell(midi), velocity))
        tick += length + rest
    statements = (tuple(notes[:in_hook]),) if in_hook else ()
    melody = Melody(max(1, -(-tick // meter.ticks())), tuple(notes[in_hook:]), statements)
    assert read_melody("\n".join(melody_lines(melody, meter)), meter).melody == melody
