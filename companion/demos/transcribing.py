"""Writing down what a MIDI file or a recording holds, as a song would have it."""

from dataclasses import replace
from pathlib import Path

from companion.demos.opening import OpenedDemo, open_demo
from generators.analysis.corrections import Corrections
from generators.compose.options import LONGEST_SONG_SECONDS
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.score import TAKE_TRACK
from generators.music.song import Song
from generators.transcribe.song import Transcription, is_ours
from midi_out.audio import Progress, is_recording
from midi_out.parts import melody_parts, parts_of


def transcribed(
    opened: OpenedDemo, corrections: Corrections, *, of_a_take: bool
) -> tuple[Transcription, int]:
    """Also the index of the bar that `analyze` numbers 1."""
    demo = opened.demo.on_its_beats()
    performance, heard = demo.performance, demo.heard
    is_on_its_click = opened.file is not None and opened.demo.tempo_map is None
    is_our_file = is_on_its_click and is_ours(performance)
    has_our_names = is_our_file and not corrections.melody_track
    keeps_bars = is_our_file and not (corrections.meter or corrections.first_bar)
    try:
        if performance.seconds_at(heard.bars[-1].end) > LONGEST_SONG_SECONDS:
            raise CompanionError("A song lasts at most 60 minutes. Save a shorter part of it.")
        written = Transcription(
            performance,
            heard if is_on_its_click else replace(heard, tempo=round(heard.tempo)),
            _melody_tracks(performance, of_a_take=of_a_take) if has_our_names else (),
            keeps_bars=keeps_bars,
            keeps_chords=is_our_file and not corrections.chart,
            key=corrections.key,
        )
    except CompanionError as error:
        raise CompanionError(f"Cannot import {opened.path}. {error}") from None
    return written, written.barring.first_of[0 if keeps_bars else heard.bar_one]


def opened_for(
    song: Song, path: Path, corrections: Corrections, progress: Progress | None
) -> OpenedDemo:
    """A recording that is meant for a song is one voice, in the song's meter."""
    if not is_recording(path):
        return open_demo(path, corrections)
    corrections = replace(corrections, meter=corrections.meter or song.meter)
    opened = open_demo(path, corrections, progress)
    assert opened.measured
    return opened if opened.demo.melody else replace(opened, demo=opened.measured.tune(corrections))


def _melody_tracks(performance: Performance, *, of_a_take: bool) -> list[str]:
    """In a file of ours the tracks' names say which have the tune."""
    names = [track.name for track in performance.tracks if track.notes]
    takes = [name for name in names if name.rstrip("0123456789 ") == TAKE_TRACK]
    return takes[-1:] if takes and of_a_take else melody_parts(parts_of(performance))
