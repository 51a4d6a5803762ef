"""A pattern in half time or double time. What comes out is a pattern, so it fits any meter."""

from functools import lru_cache

from generators.music.meter import Meter
from generators.styles.patterns import HOLD, REST, Pattern, PatternBar

_MOST_TO_DOUBLE = 6
"""Notes in a bar. A busier part already moves at the speed of double time."""
_KEPT_STEPS = {4: (0, 1, 2, 3), 6: (0, 2, 3, 5), 8: (0, 2, 4, 6)}
"""By the steps in a group of two beats: those that become the four sixteenths of one."""


@lru_cache(256)
def half_time(pattern: Pattern, meter: Meter) -> Pattern:
    """Give each beat two beats, or a whole bar of 2/4, 3/4 or 9/8."""
    beats = [
        _stretched(group[at : at + bar.steps_a_beat])
        for bar in pattern.bars
        for group in (bar.first, bar.second)
        for at in (0, bar.steps_a_beat)
    ]
    has_one_group = meter.pulses == 3 if meter.is_compound else meter.quarters <= 3
    firsts, seconds = (beats, beats) if has_one_group else (beats[::2], beats[1::2])
    return Pattern(
        tuple(
            PatternBar(first, second, _in_three(first))
            for first, second in zip(firsts, seconds, strict=True)
        )
    )


@lru_cache(256)
def double_time(pattern: Pattern, is_backbone: bool) -> Pattern:
    """Play two beats in one. Held and busy parts stay, unless they are the kick or backbeat."""
    first, last = pattern.bars[0], pattern.bars[-1]
    notes = sum(step not in (REST, HOLD) for step in first.first + first.second)
    if not is_backbone and not 1 < notes <= _MOST_TO_DOUBLE:
        return pattern
    beats = [_squeezed(group) for bar in (first, last) for group in (bar.first, bar.second)]
    return Pattern((PatternBar("".join(beats[:2]), "".join(beats[2:]), "".join(beats[:3])),))


def _stretched(beat: str) -> str:
    if len(beat) == 3:  # the long and the short of a triplet each get a beat
        return _held(beat[0], 3) + _held(beat[2], 3)
    return "".join(_held(step, 2) for step in beat)


def _held(step: str, steps: int) -> str:
    return step.ljust(steps, REST if step == REST else HOLD)


def _in_three(group: str) -> str:
    """Make the first of two beats twice as long."""
    size = len(group) // 2
    return group[:size] + _held(group[size - 1], size + 1)[1:] + group[size:]


def _squeezed(group: str) -> str:
    if len(group) == 2:
        return _held(group[0], 2) + _held(group[1], 2)
    return "".join(group[at] for at in _KEPT_STEPS[len(group)])
