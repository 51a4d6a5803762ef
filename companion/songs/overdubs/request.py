"""A directive applied to a demo, from what the user typed to the bytes of the new file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from companion.songs.overdubs.options import Bars
from companion.storage.outputs import check_outputs
from generators.analysis.analysis import analyze_with
from generators.analysis.corrections import NO_CORRECTIONS, Corrections
from generators.analysis.inference.bars import has_pickup
from generators.analysis.report import click_caveat
from generators.music.errors import CompanionError
from generators.music.performance import Performance, Track
from generators.overdub.alter import alter, default_track
from generators.overdub.demo import Demo
from generators.overdub.directive import Directive, Instrument
from generators.overdub.lead_sheet import starting_at
from generators.overdub.part import ADDED, Overdub, add_part
from midi_out.files import write_file
from midi_out.parts import find_parts
from midi_out.smf.carry_over import carry_over
from midi_out.smf.read import MidiFile, read_midi, require_notes
from midi_out.smf.write import midi_bytes

_RECORDINGS = (".wav", ".mp3", ".m4a", ".aif", ".aiff", ".flac", ".ogg", ".aac", ".opus", ".wma")


@dataclass(frozen=True)
class OverdubRequest:
    """A directive, and where and in which take it is wanted."""

    directive: Directive
    take: int = 1
    track: str | None = None
    """The one to alter."""
    bars: Bars | None = None

    def __post_init__(self) -> None:
        if self.take < 1:
            raise CompanionError("Takes are counted from 1. Choose 1, 2, 3 and so on.")
        if self.track is not None and self.directive.instrument is not Instrument.ALTER:
            raise CompanionError(
                "--track names the track to alter, so it needs --instrument alter."
            )

    def make(self, demo: Demo, *, alone: bool = False) -> Overdub:
        """Make the part. If it is wanted `alone`, it never has to share a channel."""
        if self.bars:
            demo = replace(demo, left_alone=_outside(demo, self.bars))
        if self.directive.instrument is not Instrument.ALTER:
            return self._in_bars(add_part(demo, self.directive, self.take, alone=alone))
        if self.track is not None:
            track = _named(demo.performance, self.track)
            return self._in_bars(alter(demo, self.directive, track, self.take))
        made = alter(demo, self.directive, track := default_track(demo), self.take)
        others = [repr(t.name) for t in demo.performance.tracks if t.notes and t is not track]
        notices = [f"--track alters another: {', '.join(others)}."] if others else []
        if demo.is_chart:
            notices.insert(0, f"A recording cannot be altered here, so '{track.name}' stands in.")
        return self._in_bars(replace(made, notices=(*made.notices, *notices)))

    def _in_bars(self, made: Overdub) -> Overdub:
        if not self.bars:
            return made
        return replace(
            made, sentence=f"In {self.bars}, {made.sentence[0].lower()}{made.sentence[1:]}"
        )


class Written(NamedTuple):
    demo: Demo
    made: Overdub
    warnings: list[str]
    """What had to be mended in the demo's file, or cannot be relied on."""


def write_overdub(
    path: Path,
    output: Path,
    request: OverdubRequest,
    alone: bool,
    corrections: Corrections,
) -> Written:
    """Make a part for a MIDI file, and write the demo with it, or the part alone."""
    check_files(path, output)
    file = read_midi(path, corrections.drums)
    require_notes(path, file)
    demo = demo_of(file.performance, corrections)
    made = request.make(demo, alone=alone)
    write_file(output, part_only(demo, made) if alone else with_demo(file, made))
    warnings = [f"In {path}, {warning}." for warning in file.warnings]
    if doubt := click_caveat(demo.heard):
        warnings.append(f"{path} {doubt}.")
    return Written(demo, made, warnings)


def check_files(source: Path | None, output: Path) -> None:
    """Refuse an output that would replace `source` or is no MIDI file."""
    if source and source.suffix.lower() in _RECORDINGS:
        raise CompanionError(
            f"{source} is a recording, and only MIDI can be read. Leave the file out and describe "
            'it: --key Am --tempo 96 --chords "Am | F | C G | E7".'
        )
    check_outputs([output], filter(None, [source]))
    if output.suffix.lower() not in (".mid", ".midi"):
        raise CompanionError(
            f"An overdub is a MIDI file, so {output} has to end in .mid. "
            "'companion export OUT.mid -o OUT.wav' makes audio of it."
        )


def demo_of(performance: Performance, corrections: Corrections = NO_CORRECTIONS) -> Demo:
    """Analyze a performance for overdubs. Earlier overdubs are no part of the song."""
    own = tuple(t for t in performance.tracks if not t.name.startswith(ADDED))
    is_enough = corrections.melody_track is None and any(track.notes for track in own)
    song = replace(performance, tracks=own) if is_enough else performance
    return Demo(performance, analyze_with(song, corrections))


def with_demo(file: MidiFile, made: Overdub) -> bytes:
    """Return the bytes of the demo's MIDI file with the part in it."""
    return carry_over(file, [made.track], leave_out=made.replaces)


def part_only(demo: Demo, made: Overdub, start: float = 0) -> bytes:
    """Return a MIDI file of the part, with the demo's tempos and chords, `start` seconds late."""
    length = max(demo.performance.length, made.track.events[-1].tick)
    part = replace(demo.performance, tracks=(made.track,), length=length)
    return midi_bytes(starting_at(replace(part, key=demo.key, chords=demo.heard.chords), start))


def _named(performance: Performance, typed: str) -> Track:
    names = find_parts(performance, [typed])
    if len(names) > 1:
        raise CompanionError(f"{typed!r} could be {' or '.join(map(repr, names))}. Name one.")
    return next(track for track in performance.tracks if track.name == names[0] and track.notes)


def _outside(demo: Demo, bars: Bars) -> tuple[range, ...]:
    """Bar 1 is the first whole bar, as `analyze` counts. A pickup goes with it."""
    whole = demo.bars[has_pickup(demo.bars, demo.quarter) :]
    if bars.first > len(whole):
        raise CompanionError(f"The demo has no bar {bars.first}. Choose from 1 to {len(whole)}.")
    start = whole[bars.first - 1].start if bars.first > 1 else 0
    end = whole[min(bars.last, len(whole)) - 1].end
    return range(start), range(end, max(end, demo.performance.length) + 1)
