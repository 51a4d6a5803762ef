import pytest

from generators.music.errors import CompanionError
from generators.music.meter import Meter


@pytest.mark.parametrize(
    ("text", "ticks", "groups", "strong_beats"),
    [
        ("4/4", 1920, (2, 2), (0, 960)),
        ("3", 1440, (3,), (0,)),
        (" 5 / 4", 2400, (3, 2), (0, 1440)),
        ("6/4", 2880, (2, 2, 2), (0, 960, 1920)),
        ("6/8", 1440, (3, 3), (0, 720)),
        ("7/8", 1680, (3, 2, 2), (0, 720, 1200)),
        ("1/4", 480, (1,), (0,)),
    ],
)
def test_a_bar_is_groups_of_two_and_three(text, ticks, groups, strong_beats):
    meter = Meter.parse(text)
    assert (meter.ticks(), meter.groups, meter.strong_beats()) == (ticks, groups, strong_beats)
    assert Meter.parse(str(meter)) == meter


def test_a_bar_has_a_length_at_any_resolution():
    assert Meter(3, 4).ticks(96) == 288
    assert Meter(1, 32).ticks(1) == 1


@pytest.mark.parametrize("text", ["", "0/4", "4/3", "4/0", "waltz", "-3/4"])
def test_what_is_no_meter(text):
    with pytest.raises(CompanionError, match="like 4/4"):
        Meter.parse(text)


@pytest.mark.parametrize(
    ("text", "compound", "pulses", "pulse", "quarters"),
    [
        ("4/4", False, 4, 480, 4),
        ("6/4", False, 6, 480, 6),
        ("2/2", False, 2, 960, 4),
        ("7/8", False, 7, 240, 3.5),
        ("6/8", True, 2, 720, 3),
        ("9/8", True, 3, 720, 4.5),
        ("12/8", True, 4, 720, 6),
    ],
)
def test_a_foot_taps_dotted_quarters_in_compound_time(text, compound, pulses, pulse, quarters):
    meter = Meter.parse(text)
    found = (meter.is_compound, meter.pulses, meter.pulse_ticks(), meter.quarters)
    assert found == (compound, pulses, pulse, quarters)
