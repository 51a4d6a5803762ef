"""An overdub's options as people type them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from companion.demos.choices import DemoChoices
from companion.demos.opening import open_demo
from companion.storage.files import read_file
from companion.storage.records import LARGEST_RECORD
from generators.analysis.analysis import Analysis
from generators.analysis.corrections import Corrections
from generators.analysis.sung import MELODY
from generators.music.chart import Chart
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER, Meter
from generators.music.performance import PlayedNote, Track
from generators.music.pitch import Key
from generators.music.typed_melody import parse_melody
from generators.music.typed_text import decode
from generators.overdub.demo import Demo
from generators.overdub.directive import Effect
from generators.overdub.lead_sheet import LeadSheet
from midi_out.audio import RECORDING_SUFFIXES, is_recording
from midi_out.smf import MIDI_SUFFIXES
from midi_out.smf.chunks import LARGEST_FILE, is_midi
from midi_out.smf.decode import LONGEST_HOURS

if TYPE_CHECKING:
    from companion.demos.recordings import MeasuredRecording

USUAL_TEMPO = 120
_MELODY_SUFFIXES = (*MIDI_SUFFIXES, ".txt", *RECORDING_SUFFIXES)
_MELODY_CHANNEL = 15
_SAME_TAKE = 0.3
"""Seconds. A voice that lasts as long as the demo, to within this, was sung along to it."""


class BarRange(NamedTuple):
    """A run of bars, counted from 1, with both ends."""

    first: int
    last: int

    def __str__(self) -> str:
        return (
            f"bars {self.first} to {self.last}" if self.last > self.first else f"bar {self.first}"
        )


def parse_bars(text: str) -> BarRange:
    """Read "9-16", or one bar's number."""
    match = re.fullmatch(r"(\d{1,6})(?:(?:[-–—:]|\.\.|to)(\d{1,6}))?", "".join(text.split()))
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise CompanionError(f"'{text}' is not a run of bars. Write the first and last, like 9-16.")
    return BarRange(int(match[1]), int(match[2] or match[1]))


def parse_effects(text: str) -> tuple[Effect, ...]:
    """Read one effect or two, such as "clean + lagged"."""
    names = {effect.value: effect for effect in Effect}
    words = dict.fromkeys(re.findall(r"[^\s,+&]+", text.lower()) or [""])
    if unknown := [word for word in words if word not in names]:
        raise CompanionError(f"'{unknown[0]}' is not an effect. Choose from: {', '.join(names)}.")
    if len(words) > 2:
        raise CompanionError("A directive has one effect or two. Leave the others out.")
    return tuple(effect for effect in Effect if effect.value in words)


def lead_sheet(
    key: Key | None,
    tempo: float | None,
    meter: Meter | None,
    chart: Chart | None,
    melody: str | None,
    melody_track: str | None = None,
) -> LeadSheet:
    """Gather what is said of a song. `melody` is typed notes, or names a file that has it."""
    notes: Sequence[PlayedNote] = ()
    if melody is not None:
        notes, heard = _melody(melody, tempo, meter, melody_track)
        notes = [note._replace(start=max(0, note.start)) for note in notes if note.end > 0]
        if heard:
            tempo, meter = tempo or heard.tempo, meter or heard.meter
    if chart and not any(chord for bar in chart for chord in bar):
        chart = None
    if not (key or chart or notes):
        raise CompanionError(
            "Name a MIDI demo or a recording, or describe the song, such as: "
            '‹key› Am ‹tempo› 96 ‹chords› "Am | F | C G | E7".'
        )
    sheet = LeadSheet(tempo or USUAL_TEMPO, meter or Meter(), key, chart, tuple(notes))
    if len(chart or ()) * sheet.meter.ticks(1000) / 1000 / sheet.tempo > LONGEST_HOURS * 60:
        raise CompanionError(f"This chart would last over {LONGEST_HOURS} hours. Shorten it.")
    return sheet


def melody_file(melody: str) -> Path | None:
    """Return the file that a melody's text names, unless it holds the notes themselves."""
    return Path(melody) if melody.lower().endswith(_MELODY_SUFFIXES) else None


def with_melody(demo: Demo, melody: str, seconds: float) -> Demo:
    """Give a recording of so many seconds its tune, which goes beat for beat from bar 1.

    A recording of the voice that is just as long keeps its own timing.
    """
    heard, song, path = demo.heard, demo.performance, melody_file(melody)
    first, end = heard.bars[heard.bar_one].start, heard.bars[-1].end
    voice = _measured(path) if path and is_recording(path) else None
    notes: Sequence[PlayedNote]
    if voice and abs(voice.recording.seconds - seconds) < _SAME_TAKE:
        notes = voice.sung_on(song, heard.found_beats).notes
    else:
        tune, _ = _melody(melody, heard.tempo, heard.meter, None, voice)
        notes = [note._replace(start=note.start + first, end=note.end + first) for note in tune]
    notes = [n._replace(end=min(n.end, end)) for n in notes if 0 <= n.start < end]
    others = (track for track in song.tracks if track.name != MELODY)
    track = Track.of(MELODY, (note._replace(channel=_MELODY_CHANNEL) for note in notes))
    heard = replace(heard, melody=track.notes, melody_name=MELODY)
    return replace(demo, performance=replace(song, tracks=(*others, track)), heard=heard)


def _melody(
    melody: str,
    tempo: float | None,
    meter: Meter | None,
    melody_track: str | None,
    voice: MeasuredRecording | None = None,
) -> tuple[Sequence[PlayedNote], Analysis | None]:
    """The notes in our own ticks from bar 1, a pickup before 0, and what its file was heard as."""
    if not (path := melody_file(melody)):
        return parse_melody(melody, meter or Meter()), None
    if is_recording(path):
        said = DemoChoices.of(path).with_flags(Corrections(meter=meter, tempo=tempo)).said
        heard = (voice or _measured(path)).tune(said).heard
    else:
        content = read_file(path, LARGEST_FILE, "a melody")
        if (
            not is_midi(content)
            and path.suffix.lower() == ".txt"
            and len(content) <= LARGEST_RECORD
        ):
            return parse_melody(decode(content, path), meter or Meter()), None
        heard = open_demo(path, Corrections(melody_track=melody_track)).demo.heard
    if not heard.melody:
        raise CompanionError(f"There is no melody in {path}. Name another file.")

    def ours(tick: int) -> int:
        return (tick - heard.bars[heard.bar_one].start) * QUARTER // heard.resolution

    notes = (PlayedNote(ours(n.start), ours(n.end), n.pitch, n.velocity, 0) for n in heard.melody)
    return [note for note in notes if note.end > note.start], heard


def _measured(path: Path) -> MeasuredRecording:
    from companion.demos.recordings import MeasuredRecording

    return MeasuredRecording.of(path)
