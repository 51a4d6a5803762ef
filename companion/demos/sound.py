"""A demo as sound: with a click and its chords to check them by, with a part, or altered.

Each can start anywhere at once, since its levels and its notes are settled beforehand, and nothing
before that place is mixed.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest
from pathlib import Path
from statistics import median

import numpy as np

from companion.demos.opening import OpenedDemo
from generators.analysis.report import beat_seconds
from generators.music.excerpt import excerpt, excerpt_of_seconds
from generators.music.performance import Performance, Track
from generators.overdub.demo import Demo
from generators.overdub.directive import Directive
from generators.overdub.effects.amounts import Amounts
from generators.overdub.effects.delay import delay_for
from generators.overdub.effects.sweeps import pulse
from generators.overdub.figures import FigureKind
from generators.overdub.part import Overdub, in_tune
from generators.perform.tracks import block_chords
from midi_out.audio import Progress
from midi_out.audio.blocks import Block, in_blocks_of
from midi_out.audio.clicks import clicks
from midi_out.audio.effects import Treatment, treated
from midi_out.audio.loudness import gain_to, loudness
from midi_out.audio.mixdown import summed
from midi_out.synth import RATE
from midi_out.synth.render import RING_OUT, limited, rendered

Stream = Generator[Block, None, None]

_DEMO_LOUDNESS, _CHORDS_LOUDNESS, _CLICK_LOUDNESS = -19.0, -24.0, -20.0
"""Decibels below full scale, which leave room for what is added to the demo."""
_SAMPLE_SECONDS = 12
"""So much of a MIDI part is rendered to find its loudness."""


@dataclass(frozen=True)
class DemoSound:
    """Stereo blocks at the synth's `RATE`. Close a stream that is not read to its end."""

    seconds: float
    blocks_from: Callable[[float], Stream]
    """Gives them from a second of the demo on."""

    def blocks(self, progress: Progress | None = None) -> Stream:
        """Yield all of it."""
        done = 0
        with closing(self.blocks_from(0)) as blocks:
            for block in blocks:
                yield block
                done += block.shape[1]
                if progress:
                    progress(min(1.0, done / RATE / self.seconds))


def demo_sound(opened: OpenedDemo) -> DemoSound:
    """Return the recording as it is, or the MIDI file as the synth plays it."""
    if not opened.measured:
        return _synthesized(opened.demo.performance)
    recording = opened.measured.recording
    return DemoSound(recording.seconds, lambda start: recording.blocks(RATE, start=start))


def check_sound(opened: OpenedDemo) -> DemoSound:
    """Return the demo with a click on each beat, a higher one on each bar, and the chords."""
    heard, timed = opened.demo.heard, opened.demo.timed
    chords = replace(timed, tracks=(), chords=heard.chords, length=heard.bars[-1].end)
    chords = replace(chords, tracks=(in_tune(block_chords(chords), heard.tuning),))
    beats, bars = beat_seconds(heard, timed)

    def click(start: float) -> Stream:
        coming = [beat - start for beat in beats if beat >= start]
        yield from clicks(coming, [bar - start for bar in bars], 0.5, RATE)

    def gains() -> list[float]:
        own = opened.measured.loudness if opened.measured else _loudness(opened.demo.performance)
        return [
            gain_to(_DEMO_LOUDNESS, own),
            gain_to(_CHORDS_LOUDNESS, _loudness(chords)),
            gain_to(_CLICK_LOUDNESS, loudness(clicks(range(4), [0], 0.5, RATE), RATE)),
        ]

    return _mixed([demo_sound(opened), _synthesized(chords), DemoSound(0, click)], gains)


def overdub_sound(
    opened: OpenedDemo, made: Overdub, soundfont: Path | None = None, *, alone: bool = False
) -> DemoSound:
    """Return the demo with a part a little under it, or the part `alone` at that level."""
    song, measured = opened.demo.performance, opened.measured
    if not measured:
        others = () if alone else (track for track in song.tracks if track is not made.replaces)
        return _synthesized(_with_part(song, made, *others), soundfont)
    part = _with_part(song, made)

    def gains() -> list[float]:
        # A quiet recording is not turned up, so that the part alone sits well beside it in a DAW.
        level = min(_DEMO_LOUDNESS, measured.loudness)
        of_the_part = gain_to(level - made.decibels_under, _loudness(part, soundfont))
        return [of_the_part] if alone else [of_the_part, gain_to(level, measured.loudness)]

    sounds = [_synthesized(part, soundfont)]
    return _mixed(sounds if alone else [*sounds, demo_sound(opened)], gains)


def altered_sound(
    opened: OpenedDemo, directive: Directive, ticks: range, *, alone: bool = False
) -> DemoSound:
    """Return a recording with the directive's effects on it between two ticks."""
    assert opened.measured
    demo, amounts, dry = opened.demo, Amounts.of(directive.effects), demo_sound(opened)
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
        level=10 ** (opened.measured.loudness / 20),
    )
    return DemoSound(
        dry.seconds, lambda at: treated(dry.blocks_from(at), RATE, treatment, at, alone=alone)
    )


def _synthesized(song: Performance, soundfont: Path | None = None) -> DemoSound:
    for track in song.tracks:
        _ = track.notes  # an excerpt needs them, and the first play should not wait for that

    def blocks_from(start: float) -> Stream:
        tick = min(round(song.tick_at(start)), song.length)
        return rendered(excerpt(song, tick, song.length) if tick else song, soundfont)

    return DemoSound(song.seconds + RING_OUT, blocks_from)


def _loudness(song: Performance, soundfont: Path | None = None) -> float:
    """Measure a few seconds around the middle note of the busiest track."""
    notes = max((track.notes for track in song.tracks), key=len)
    middle = song.seconds_at(notes[len(notes) // 2].start) if notes else 0
    start = max(0, min(middle - _SAMPLE_SECONDS / 2, song.seconds - _SAMPLE_SECONDS))
    sample = excerpt_of_seconds(song, start, start + _SAMPLE_SECONDS)
    return loudness(rendered(sample, soundfont), RATE)


def _mixed(sounds: Sequence[DemoSound], gains: Callable[[], Sequence[float]]) -> DemoSound:
    """The gains are found when it is first played."""
    settled, seconds = cache(gains), max(sound.seconds for sound in sounds)

    def together(streams: Iterable[Stream]) -> Stream:
        for blocks in zip_longest(*map(in_blocks_of, streams)):
            pairs = zip(blocks, settled(), strict=True)
            yield summed(block * np.float32(gain) for block, gain in pairs if block is not None)

    def blocks_from(start: float) -> Stream:
        with ExitStack() as stack:
            streams = [stack.enter_context(closing(each.blocks_from(start))) for each in sounds]
            yield from limited(together(streams), round((seconds - start) * RATE))

    return DemoSound(seconds, blocks_from)


def _with_part(song: Performance, made: Overdub, *others: Track) -> Performance:
    length = max(song.length, made.track.events[-1].tick)
    return replace(song, tracks=(*others, made.track), length=length)


def _seconds_in(demo: Demo, where: range, ticks: int) -> float:
    at = demo.timed.seconds_at
    starts = range(where.start, min(where.stop, demo.bars[-1].end), demo.beat) or [where.start]
    return median(at(start + ticks) - at(start) for start in starts)
