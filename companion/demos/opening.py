"""Opening a demo, whether a MIDI file or a recording, and finding what is played in it.

numpy and PyAV load only for a demo that needs them.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from companion.demos.bar_chords import with_bar_chords
from companion.demos.choices import DemoChoices
from companion.storage.files import read_file
from companion.wording import listed
from generators.analysis.analysis import analyze_with
from generators.analysis.corrections import NO_CORRECTIONS, Corrections
from generators.analysis.recording import analyze_played
from generators.analysis.report import click_caveat, doubts
from generators.analysis.tempo_map import retimed
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.performance import Performance
from generators.music.score import ADDED
from generators.music.times import exact_time
from generators.overdub.demo import Demo
from midi_out.audio import LONGEST_MINUTES, Progress, is_recording
from midi_out.smf import MIDI_SUFFIXES
from midi_out.smf.chunks import LARGEST_FILE, is_midi
from midi_out.smf.read import MidiFile, parse_midi, require_notes

if TYPE_CHECKING:
    from companion.demos.recordings import MeasuredRecording

_SAME_MOMENT = 0.01
"""Seconds."""
_FINER = 8
"""A tempo map that is found for a file has ticks so fine that a note moved there and back stays."""


@dataclass(frozen=True)
class OpenedDemo:
    """A demo with its analysis, which is `demo.heard`. It has either a `file` or `measured`."""

    path: Path
    demo: Demo
    warnings: tuple[str, ...]
    """What had to be mended, or cannot be relied on."""
    corrections: Corrections
    """Those in force: what was given, over what is kept beside the demo."""
    file: MidiFile | None = None
    measured: MeasuredRecording | None = None

    @property
    def bar_one_seconds(self) -> float:
        """Where the bar that is numbered 1 starts."""
        heard = self.demo.heard
        return self.demo.timed.seconds_at(heard.bars[heard.bar_one].start)


def open_demo(
    path: Path,
    corrections: Corrections = NO_CORRECTIONS,
    progress: Progress | None = None,
    *,
    measured: MeasuredRecording | None = None,
    choices: DemoChoices | None = None,
) -> OpenedDemo:
    """Read and analyze a demo, with these corrections and those that are kept beside it.

    `choices` stand in for the kept ones. The `measured` of an earlier opening skips the slow part.
    """
    kept = choices or DemoChoices.of(path)
    in_force = kept.with_flags(corrections)
    if is_recording(path):
        opened = _open_recording(path, in_force.said, progress, measured)
    else:
        opened = _open_midi(path, in_force.said)
    warnings = [*opened.warnings, *doubts(opened.demo.heard, opened.corrections)]
    if kept.corrected and not choices:
        warnings.append(f"{path} has corrections kept with it: {listed(kept.corrected)}.")
    demo = with_bar_chords(opened.demo, in_force.chords)
    return replace(opened, demo=demo, warnings=tuple(warnings))


def _open_midi(path: Path, corrections: Corrections) -> OpenedDemo:
    content = read_file(path, LARGEST_FILE, "a MIDI file")
    if content and not (is_midi(content) or path.suffix.lower() in MIDI_SUFFIXES):
        raise CompanionError(
            f"{path} is not a MIDI file or a recording. "
            "Name one of those. A game's song can be exported to a .mid first."
        )
    file = parse_midi(path, content, corrections.drums, corrections.encoding)
    require_notes(path, file)
    demo = demo_of(file.performance, corrections)
    warnings = [f"In {path}, {warning}." for warning in file.warnings]
    if doubt := click_caveat(demo.heard):
        warnings.append(f"{path} {doubt}.")
    if corrections.first_bar and corrections.first_bar.is_seconds:
        start = demo.timed.seconds_at(demo.heard.bars[demo.heard.first_bar].start)
        if abs(start - corrections.first_bar.value) > _SAME_MOMENT:
            warnings.append(
                f"{path} keeps to a click, so its first bar starts on the nearest sixteenth note, "
                f"at {exact_time(start)}."
            )
    return OpenedDemo(path, demo, tuple(warnings), corrections, file=file)


def _open_recording(
    path: Path,
    corrections: Corrections,
    progress: Progress | None,
    measured: MeasuredRecording | None,
) -> OpenedDemo:
    from companion.demos.recordings import MeasuredRecording

    if corrections.melody_track is not None or corrections.drums is not None:
        field = "drums" if corrections.melody_track is None else "melody-track"
        raise CompanionError(f"{path} is a recording, and has no tracks. Leave ‹{field}› out.")
    measured = measured or MeasuredRecording.of(path, progress)
    demo = measured.demo(corrections)
    warnings = tuple(measured.recording.warnings)
    return OpenedDemo(path, demo, warnings, corrections, measured=measured)


def demo_of(performance: Performance, corrections: Corrections = NO_CORRECTIONS) -> Demo:
    """Analyze a performance. Earlier overdubs are no part of the song.

    If it was played without a click, its beats are found, and the demo has their tempo map.
    """
    own = tuple(t for t in performance.tracks if not t.name.startswith(ADDED))
    is_enough = corrections.melody_track is None and any(track.notes for track in own)
    song = replace(performance, tracks=own) if is_enough else performance
    heard = analyze_with(song, corrections)
    if corrections.names_the_click(heard.tempo):
        if heard.ignores_click:
            heard = analyze_with(song, corrections, keeps_click=True)
        return Demo(performance, heard)
    if heard.ignores_click and song.seconds <= LONGEST_MINUTES * 60:
        return _in_free_time(performance, song, corrections) or Demo(performance, heard)
    if corrections.moves_the_beat:
        raise CompanionError(
            "‹tempo› and ‹offbeat› correct a demo that has no click. "
            "This MIDI file keeps to its own tempo, so leave them out."
        )
    return Demo(performance, heard)


def _in_free_time(whole: Performance, song: Performance, corrections: Corrections) -> Demo | None:
    """None if there is too little music to find a beat in."""
    from generators.analysis.sound.beats import BeatFinder, TooShortError
    from generators.analysis.sound.notes import timed_notes

    try:
        found = BeatFinder.of_notes(timed_notes(song), song.title).found(corrections)
    except TooShortError:
        return None
    resolution = QUARTER * _FINER * max(1, song.resolution // QUARTER)
    tempo_map = found.tempo_map(song.title, whole.seconds, resolution)
    heard = analyze_played(retimed(song, tempo_map), found, corrections)
    return Demo(whole, heard, tempo_map=tempo_map)
