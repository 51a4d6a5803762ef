"""Tremolo, pan and pitch sweeps in tempo, from controllers that every General MIDI synth obeys."""

from collections.abc import Iterator, Sequence
from math import cos, pi, sin
from typing import NamedTuple

from generators.music.messages import BEND_CENTRE, Controller, bend, control
from generators.music.performance import Event, PlayedNote
from generators.overdub.demo import Demo
from generators.overdub.figures import scaled

_TREMOLO_DEPTH = 0.5  # of the expression, which makes 12 dB
_PAN_WIDTH = 58
_DRIFT_SEMITONES = 0.35  # enough to sound warped, and not so much as to sound wrong
_PAN_BEATS, _DRIFT_BEATS = 8, 3
_STEPS_A_PULSE = 6
_SLOWEST_PULSE_SECONDS = 0.36
_FADE = 0.7  # of the velocity, for every other note of a tremolo that is played by hand


class Neutral(NamedTuple):
    """How the channel is set when nothing sweeps it."""

    expression: int = 127
    pan: int = 64
    bend_range: int = 2


def pulse(demo: Demo) -> float:
    """Count the ticks between a tremolo's peaks: eighths, or quicker in a slow song."""
    if demo.beat != demo.quarter or (demo.is_swung and demo.heard.groove.swing_unit == 8):
        return demo.beat / 3
    is_slow = demo.quarter / 2 > demo.ticks_in(_SLOWEST_PULSE_SECONDS, demo.spans[0].start)
    return demo.quarter / (4 if is_slow else 2)


def sweeps(
    demo: Demo, tones: Sequence[PlayedNote], channel: int, dose: float, rest: Neutral
) -> list[Event]:
    """Sweep the controllers in each bar in which the part sounds, and rest them after it."""
    first, last = min(tone.start for tone in tones), max(tone.end for tone in tones)
    period, events = pulse(demo), list[Event]()
    for bar in sorted(demo.bars_with(tones)):
        start, end, _ = demo.bars[bar]
        for step in range(int((end - start) / period * _STEPS_A_PULSE)):
            tick = start + round(step * period / _STEPS_A_PULSE)
            if first <= tick < last:
                events += (Event(tick, m) for m in _at(tick / demo.beat, step, channel, dose, rest))
    return [
        *events,
        Event(last, control(channel, Controller.EXPRESSION, rest.expression)),
        Event(last, control(channel, Controller.PAN, rest.pan)),
        Event(last, bend(channel)),
    ]


def _at(beats: float, step: int, channel: int, dose: float, rest: Neutral) -> Iterator[bytes]:
    dip = dose * _TREMOLO_DEPTH * (1 - cos(2 * pi * step / _STEPS_A_PULSE)) / 2
    yield control(channel, Controller.EXPRESSION, round(rest.expression * (1 - dip)))
    if step % 2:
        drift = dose * _DRIFT_SEMITONES * sin(2 * pi * beats / _DRIFT_BEATS)
        yield bend(channel, round(BEND_CENTRE * (1 + drift / max(1, rest.bend_range))))
    else:
        pan = 64 + dose * _PAN_WIDTH * sin(2 * pi * beats / _PAN_BEATS)
        yield control(channel, Controller.PAN, round(pan))


def fluttered(demo: Demo, tones: Sequence[PlayedNote]) -> list[PlayedNote]:
    """Play a tremolo by hand, for a channel whose controllers belong to someone else."""
    step = max(1, round(pulse(demo)))
    return [
        scaled(tone._replace(start=start, end=min(start + step, tone.end)), _FADE ** (count % 2))
        for tone in tones
        for count, start in enumerate(
            range(tone.start, max(tone.start + 1, tone.end - step // 2), step)
        )
    ]
