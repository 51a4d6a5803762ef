"""A demo as sound: with a click and its chords to check them by, with a part, or altered.

Each stream is stereo blocks at the synth's `RATE`, from the demo's first sample. Close one
that is not read to its end.
"""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import replace
from functools import partial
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
from midi_out.audio.blocks import Block
from midi_out.audio.clicks import clicks
from midi_out.audio.effects import Treatment, treated
from midi_out.audio.mixdown import MixChannel, loudness, mix
from midi_out.synth import RATE
from midi_out.synth.render import rendered

Stream = Generator[Block, None, None]

_DEMO_LOUDNESS, _CHORDS_LOUDNESS, _CLICK_LOUDNESS = -19.0, -24.0, -20.0
"""Decibels below full scale, which leave room for what is added to the demo."""


def demo_sound(
    opened: OpenedDemo, soundfont: Path | None = None, progress: Progress | None = None
) -> Stream:
    """Return the recording as it is, or the MIDI file as the synth plays it."""
    if opened.measured:
        return opened.measured.recording.blocks(RATE, 2, progress)
    return rendered(opened.demo.performance, soundfont, progress)


def check_sound(
    opened: OpenedDemo, soundfont: Path | None = None, progress: Progress | None = None
) -> Stream:
    """Return the demo with a click on each beat, a higher one on each bar, and the chords."""
    heard, timed = opened.demo.heard, opened.demo.timed
    song = replace(timed, tracks=(), chords=heard.chords, length=heard.bars[-1].end)
    song = replace(song, tracks=(in_tune(block_chords(song), heard.tuning),))
    chords = partial(rendered, song, soundfont, stage(progress, 0, 0.7))
    click = partial(clicks, *beat_seconds(heard, timed), 0.5, RATE)
    channels = [
        MixChannel((partial(demo_sound, opened, soundfont),), _DEMO_LOUDNESS),
        MixChannel((chords,), _CHORDS_LOUDNESS),
        MixChannel((click,), _CLICK_LOUDNESS),
    ]
    return mix(channels, RATE, stage(progress, 0.7, 1))


def overdub_sound(
    opened: OpenedDemo,
    made: Overdub,
    *,
    alone: bool = False,
    soundfont: Path | None = None,
    progress: Progress | None = None,
) -> Stream:
    """Return the demo with a part a little under it, or the part `alone` at that level."""
    song = opened.demo.performance
    if not opened.measured:
        others = () if alone else (track for track in song.tracks if track is not made.replaces)
        return rendered(_with_part(song, made, *others), soundfont, progress)
    # A quiet recording is not turned up, so that the part alone sits well beside it in a DAW.
    level = min(_DEMO_LOUDNESS, loudness(demo_sound(opened), RATE))
    part = partial(rendered, _with_part(song, made), soundfont, stage(progress, 0, 0.7))
    channels = [MixChannel((part,), level - made.decibels_under)]
    if not alone:
        channels.append(MixChannel((partial(demo_sound, opened),), level))
    return mix(channels, RATE, stage(progress, 0.7, 1))


def altered_sound(
    opened: OpenedDemo,
    directive: Directive,
    ticks: range,
    *,
    alone: bool = False,
    progress: Progress | None = None,
) -> Stream:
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
        level=10 ** (loudness(demo_sound(opened), RATE) / 20),
    )
    return treated(demo_sound(opened, None, progress), RATE, treatment, alone=alone)


def _with_part(song: Performance, made: Overdub, *others: Track) -> Performance:
    length = max(song.length, made.track.events[-1].tick)
    return replace(song, tracks=(*others, made.track), length=length)


def _seconds_in(demo: Demo, where: range, ticks: int) -> float:
    at = demo.timed.seconds_at
    starts = range(where.start, min(where.stop, demo.bars[-1].end), demo.beat) or [where.start]
    return median(at(start + ticks) - at(start) for start in starts)
