"""A directive applied to a demo, and the part that comes of it as a MIDI file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from companion.overdubs.options import BarRange, parse_bars, parse_effects
from generators.analysis.tempo_map import moved_chords, moved_track
from generators.music.errors import CompanionError
from generators.music.performance import Performance, Track
from generators.overdub.alter import alter, default_track
from generators.overdub.demo import Demo
from generators.overdub.directive import Directive, Do, Instrument
from generators.overdub.idea import Idea
from generators.overdub.lead_sheet import starting_at
from generators.overdub.part import Overdub, add_part, in_tune
from generators.styles.toml_table import one_of
from midi_out.parts import find_parts
from midi_out.smf.carry_over import carry_over
from midi_out.smf.read import MidiFile
from midi_out.smf.write import midi_bytes


@dataclass(frozen=True)
class OverdubRequest:
    """A directive, and where and in which take it is wanted."""

    directive: Directive
    take: int = 1
    track: str | None = None
    """The one to alter."""
    bars: BarRange | None = None
    idea: Idea | None = None
    """What to play, in place of the DO's own choice."""

    def __post_init__(self) -> None:
        if self.take < 1:
            raise CompanionError("Takes are counted from 1. Choose 1, 2, 3 and so on.")
        if self.track is not None and self.directive.instrument is not Instrument.ALTER:
            raise CompanionError(
                "‹track› names the track to alter, so it needs ‹instrument› alter."
            )

    @classmethod
    def typed(cls, part: Mapping[str, str]) -> OverdubRequest:
        """Read a part's do, instrument, effect, take and bars."""
        directive = Directive(
            one_of(part["do"], {cell.value: cell for cell in Do}),
            one_of(part["instrument"], {cell.value: cell for cell in Instrument}),
            parse_effects(part["effect"]),
        )
        take = int(part["take"]) if part["take"].isdecimal() and len(part["take"]) < 6 else 0
        return cls(directive, take, bars=parse_bars(part["bars"]) if part["bars"] else None)

    def make(self, demo: Demo, *, alone: bool = False) -> Overdub:
        """Make the part. If it is wanted `alone`, it never has to share a channel."""
        played = demo.on_its_beats()
        made = self._made(played, alone)
        track, replaces = in_tune(made.track, demo.heard.tuning), made.replaces
        if demo.tempo_map:
            track = moved_track(track, demo.tempo_map, demo.performance)
            pairs = zip(played.performance.tracks, demo.performance.tracks, strict=True)
            replaces = next((own for moved, own in pairs if moved is replaces), None)
        return replace(made, track=track, replaces=replaces, sentence=self.in_bars(made.sentence))

    def ticks_in(self, demo: Demo) -> range:
        """Return the ticks of the bars that are asked for. A pickup goes with bar 1."""
        if not self.bars:
            return range(max(demo.timed.length, demo.bars[-1].end))
        whole, (first, last) = demo.bars[demo.heard.bar_one :], self.bars
        if first > len(whole):
            raise CompanionError(f"The demo has no bar {first}. Choose from 1 to {len(whole)}.")
        return range(whole[first - 1].start if first > 1 else 0, whole[:last][-1].end)

    def in_bars(self, sentence: str) -> str:
        """Begin a sentence with the bars that are asked for, if any."""
        return f"In {self.bars}, {sentence[0].lower()}{sentence[1:]}" if self.bars else sentence

    def _made(self, demo: Demo, alone: bool) -> Overdub:
        if self.bars:
            ticks = self.ticks_in(demo)
            after = range(ticks.stop, max(ticks.stop, demo.performance.length) + 1)
            demo = replace(demo, left_alone=(range(ticks.start), after))
        if self.directive.instrument is not Instrument.ALTER:
            return add_part(demo, self.directive, self.take, self.idea, alone=alone)
        if self.track is not None:
            return alter(
                demo, self.directive, _named(demo.performance, self.track), self.take, self.idea
            )
        made = alter(demo, self.directive, track := default_track(demo), self.take, self.idea)
        others = [repr(t.name) for t in demo.performance.tracks if t.notes and t is not track]
        notices = [f"‹track› alters another: {', '.join(others)}."] if others else []
        if demo.is_chart:
            notices.insert(0, f"A recording cannot be altered here, so '{track.name}' stands in.")
        elif demo.is_recording:
            notices = [
                "Notes stand in for the recording. To alter its own sound, "
                "give an ‹effect› and write a sound file."
            ]
        return replace(made, notices=(*made.notices, *notices))


def with_demo(file: MidiFile, made: Overdub) -> bytes:
    """Return the bytes of the demo's MIDI file with the part in it."""
    return carry_over(file, [made.track], leave_out=made.replaces)


def part_only(demo: Demo, made: Overdub, start: float = 0) -> bytes:
    """Return a MIDI file of the part, with the demo's tempos and chords, `start` seconds late."""
    return midi_bytes(part_performance(demo, made, start))


def part_performance(demo: Demo, made: Overdub, start: float = 0) -> Performance:
    """The same as a performance."""
    song, chords = demo.performance, demo.heard.chords
    if demo.tempo_map:
        chords = moved_chords(chords, demo.tempo_map, song)
    length = max(song.length, made.track.events[-1].tick)
    part = replace(song, tracks=(made.track,), length=length, key=demo.key, chords=chords)
    return starting_at(part, start)


def _named(performance: Performance, typed: str) -> Track:
    names = find_parts(performance, [typed])
    if len(names) > 1:
        raise CompanionError(f"{typed!r} could be {' or '.join(map(repr, names))}. Name one.")
    return next(track for track in performance.tracks if track.name == names[0] and track.notes)
