import pytest

from generators.music.meter import Meter
from generators.music.typed_melody import read_melody
from generators.songwriting.voice import in_its_octave, parse_voice


@pytest.mark.parametrize(
    ("typed", "sung"),
    [("E5 D5 C5 G4", "E4 D4 C4 G3"), ("E5 E5 E5 A0", "E5 E5 E5 A0")],
)
def test_a_tune_goes_to_the_singers_octave_but_never_off_the_piano(typed, sung):
    moved = in_its_octave(read_melody(typed, Meter()).melody, parse_voice("bass"))
    assert " ".join(str(note.pitch) for note in moved.notes) == sung
