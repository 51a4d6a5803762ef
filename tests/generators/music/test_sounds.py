import pytest

from generators.music.errors import CompanionError
from generators.music.sounds import NAMES, name_of, program_of


def test_every_program_has_a_name_that_reads_back():
    assert [program_of(name_of(program)) for program in range(128)] == list(range(128))
    assert len(NAMES) == 128


@pytest.mark.parametrize(
    ("typed", "number"),
    [("Flute", 74), ("tuba", 59), ("alto-saxophone", 66), ("Electric Bass (finger)", 34),
     ("Lead 2 (sawtooth)", 82), ("Pad 2 (warm)", 90), ("slap bass", 37), ("SynthStrings 2", 52),
     ("piano", 1), ("128", 128), ("Bag pipe", 110)],
)  # fmt: skip
def test_sounds_have_the_numbers_of_the_standard(typed, number):
    assert program_of(typed) == number - 1


@pytest.mark.parametrize(
    ("typed", "advice"), [("flutte", "mean flute"), ("0", "1 to 128"), ("kazoo", "such as flute")]
)
def test_an_unknown_sound_suggests_only_what_is_near(typed, advice):
    with pytest.raises(CompanionError, match=advice):
        program_of(typed)
