import copy
import pickle
from dataclasses import FrozenInstanceError, asdict, field, replace
from functools import cached_property
from typing import ClassVar

import pytest

from generators.music.frozen import frozen


@frozen
class Riff:
    STRINGS: ClassVar[int] = 6

    name: str
    bars: int = 2
    takes: dict[str, int] = field(default_factory=dict, hash=False)
    remark: str = field(default="", compare=False, repr=False)

    def __post_init__(self):
        if self.bars < 1:
            raise ValueError("too short")

    @cached_property
    def beats(self):
        return 4 * self.bars


@frozen
class LoudRiff(Riff):
    gain: int = 11


def test_fields_are_given_by_place_or_name_and_have_their_defaults():
    assert asdict(Riff("a", remark="b")) == {"name": "a", "bars": 2, "takes": {}, "remark": "b"}
    assert Riff("a").takes is not Riff("a").takes
    assert repr(LoudRiff("a", 3)) == "LoudRiff(name='a', bars=3, takes={}, gain=11)"
    with pytest.raises(TypeError, match=r"Riff\.__init__.*'name'"):
        Riff()
    with pytest.raises(ValueError, match="too short"):
        replace(Riff("a"), bars=0)


def test_values_of_one_class_are_equal_by_their_compared_fields():
    assert len({Riff("a"), Riff("a", 2, remark="again"), Riff("a", 3)}) == 2
    assert Riff("a") != Riff("a", takes={"bass": 2})
    assert Riff("a") != LoudRiff("a")
    assert Riff("a") != ("a", 2, {})


def test_a_value_cannot_be_changed_but_can_be_copied():
    riff = Riff("a")
    with pytest.raises(FrozenInstanceError):
        riff.bars = 3
    with pytest.raises(FrozenInstanceError):
        del riff.bars
    assert (riff.beats, replace(riff, bars=3).beats) == (8, 12)
    assert copy.deepcopy(riff) == pickle.loads(pickle.dumps(riff)) == riff
