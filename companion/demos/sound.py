"""A demo as sound: with a click and its chords to check them by, with a part, or altered.

Each stream is stereo blocks at the synth's `RATE`, from the demo's first sample.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from companion.demos.opening import OpenedDemo
from generators.analysis.report import beat_seconds
from generators.music.performance import Performance, Track
from generators.overdub.demo import Demo
from generators.overdub.directive import Directive
from generators.overdub.effects.amounts import Amounts
from generators.overdub.effects.delay import delay_for
from generators.overdub.effects.sweeps import pulse
from generators.overdub.figures import FigureKind
from generators.overdub.part import Overdub, in_tune
from generators.perform.tracks import block_chords
from midi_out.audio import Progress, stage
from midi_out.audio.blocks import Block, summed
from midi_out.audio.effects import Treatment, treated
from midi_out.audio.levels import clicks, limited, loudness, set_to
from midi_out.synth import RATE
from midi_out.synth.render import rendered

_LOUDEST_DEMO = 0.12
"""An amplitude. A louder demo is turned down, to leave room for what is added."""
_CHORDS_UNDER, _CLICK_OVER = 5.0, 9.0
"""Decibels, against the demo."""


def demo_sound(
    opened: OpenedDemo, soundfont: Path | None = None, progress: Progress | None = None
) -> Iterator[Block]:
    """Return the recording as it is, or the MIDI file as the synth plays it."""
    if opened.measured:
        return opened.measured.recording.blocks(RATE, 2, progress)
    return rendered(opened.demo.performance, soundfont, progress)


def check_sound(
    opened: OpenedDemo, soundfont: Path | None = None, progress: Progress | None = None
) -> Iterator[Block]:
    """Return the demo with a click on each beat, a higher one on each bar, and the chords."""
    heard, timed = opened.demo.heard, opened.demo.timed
    song = replace(timed, tracks=(), chords=heard.chords, length=heard.bars[-1].end)
    song = replace(song, tracks=(in_tune(block_chords(song), heard.tuning),))
    level, gain = _level_of(opened, soundfont)
    chords = rendered(song, soundfont, stage(progress, 0, 0.5))
    beats, bars = beat_seconds(heard, timed)
    layers = (
        (block * gain for block in demo_sound(opened, soundfont, stage(progress, 0.5, 1))),
        set_to(chords, level * _ratio(-_CHORDS_UNDER)),
        clicks(beats, bars, min(0.7, level * _ratio(_CLICK_OVER)), RATE),
    )
    return limited(summed(layers))


def overdub_sound(
    opened: OpenedDemo,
    made: Overdub,
    *,
    alone: bool = False,
    soundfont: Path | None = None,
    progress: Progress | None = None,
) -> Iterator[Block]:
    """Return the demo with a part a little under it, or the part `alone` at that level."""
    song = opened.demo.performance
    if not opened.measured:
        others = () if alone else (track for track in song.tracks if track is not made.replaces)
        return rendered(_with_part(song, made, *others), soundfont, progress)
    level, gain = _level_of(opened, soundfont)
    part = rendered(_with_part(song, made), soundfont, stage(progress, 0, 0.9 if alone else 0.6))
    layers = [set_to(part, level * _ratio(-made.decibels_under))]
    if not alone:
        layers.append(block * gain for block in demo_sound(opened, None, stage(progress, 0.6, 1)))
    return limited(summed(layers))


def altered_sound(
    opened: OpenedDemo,
    directive: Directive,
    ticks: range,
    *,
    alone: bool = False,
    progress: Progress | None = None,
) -> Iterator[Block]:
    """Return a recording with the directive's effects on it between two ticks."""
    demo, amounts = opened.demo, Amounts.of(directive.effects)
    beats, _ = beat_seconds(demo.heard, demo.timed)
    start, end = map(demo.timed.seconds_at, (ticks.start, ticks.stop))
    treatment = Treatment(
        amounts.drive,
        amounts.lag,
        amounts.warp,
        start,
        end,
        beats,
        delay=_seconds_in(demo, ticks, delay_for(demo, FigureKind.STRUCK).ticks),
        pulses=demo.beat / pulse(demo),
        level=loudness(demo_sound(opened), weighted=False),
    )
    return treated(demo_sound(opened, None, progress), RATE, treatment, alone=alone)


def _with_part(song: Performance, made: Overdub, *others: Track) -> Performance:
    length = max(song.length, made.track.events[-1].tick)
    return replace(song, tracks=(*others, made.track), length=length)


def _level_of(opened: OpenedDemo, soundfont: Path | None) -> tuple[float, float]:
    """The amplitude at which the demo is mixed, and the gain that brings it there."""
    level = loudness(demo_sound(opened, soundfont))
    gain = min(1.0, _LOUDEST_DEMO / level) if level else 1.0
    return level * gain, gain


def _seconds_in(demo: Demo, where: range, ticks: int) -> float:
    at = demo.timed.seconds_at
    starts = range(where.start, min(where.stop, demo.bars[-1].end), demo.beat) or [where.start]
    return median(at(start + ticks) - at(start) for start in starts)


def _ratio(decibels: float) -> float:
    return float(10 ** (decibels / 20))
