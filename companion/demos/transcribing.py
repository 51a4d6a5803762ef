"""Writing down what a MIDI file or a recording holds, as a song would have it."""

from dataclasses import replace
from pathlib import Path

from companion.demos.choices import DemoChoices
from companion.demos.melody import take_names, was_written_here
from companion.demos.opening import OpenedDemo, open_demo
from generators.analysis.analysis import Analysis
from generators.analysis.corrections import Corrections
from generators.compose.options import LONGEST_SONG_SECONDS
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.song import Song
from generators.transcribe.song import Transcription
from midi_out.audio import Progress, is_recording
from midi_out.parts import melody_parts, parts_of
from midi_out.smf.read import MidiFile
from midi_out.smf.singers import leading_words


def transcribed(opened: OpenedDemo, *, of_a_take: bool) -> tuple[Transcription, int]:
    """Write a demo down. Also give the index of the bar that `analyze` numbers 1."""
    file, demo, corrections = opened.file, opened.demo, opened.corrections
    notices: list[str] = []
    if file:
        singer = _singer(file, demo.heard) if corrections.melody_track else None
        words = leading_words(file.words, file.performance.resolution, singer)
        demo = replace(demo, performance=replace(demo.performance, lyrics=words.lyrics))
        notices += [*words.left_out, *_guessed_encoding(file, corrections)]
    is_on_its_click = file is not None and demo.tempo_map is None
    demo = demo.on_its_beats()
    performance, heard = demo.performance, demo.heard
    is_ours = file is not None and is_on_its_click and was_written_here(file)
    has_our_names = is_ours and not corrections.melody_track
    keeps_bars = is_ours and not (corrections.meter or corrections.first_bar)
    try:
        if performance.seconds_at(heard.bars[-1].end) > LONGEST_SONG_SECONDS:
            raise CompanionError("A song lasts at most 60 minutes. Save a shorter part of it.")
        written = Transcription(
            performance,
            heard if is_on_its_click else replace(heard, tempo=round(heard.tempo)),
            _melody_tracks(performance, of_a_take=of_a_take) if has_our_names else (),
            is_ours=is_ours,
            keeps_bars=keeps_bars,
            keeps_chords=is_on_its_click and not heard.is_charted,
            key=corrections.key,
        )
    except CompanionError as error:
        raise CompanionError(f"Cannot import {opened.path}. {error}") from None
    written.notices += notices
    return written, written.barring.first_of[0 if keeps_bars else heard.bar_one]


def opened_for(
    song: Song, path: Path, corrections: Corrections, progress: Progress | None
) -> OpenedDemo:
    """A recording that is meant for a song is one voice, in the song's meter."""
    if not is_recording(path):
        return open_demo(path, corrections)
    meter = corrections.meter or DemoChoices.of(path).said.meter or song.meter
    opened = open_demo(path, replace(corrections, meter=meter), progress)
    if opened.demo.melody or not opened.measured:
        return opened
    return replace(opened, demo=opened.measured.tune(opened.corrections))


def _singer(file: MidiFile, heard: Analysis) -> int | None:
    """The place in the file of the track that has the melody."""
    parts = zip(file.performance.tracks, file.origins, strict=True)
    return next((origin.track for part, origin in parts if part.name == heard.melody_name), None)


def _guessed_encoding(file: MidiFile, corrections: Corrections) -> list[str]:
    """A sentence if what is brought in has letters whose encoding could only be guessed."""
    song = file.performance
    texts = [song.title, *(lyric.text for lyric in song.lyrics)]
    if (
        corrections.encoding
        or file.encoding.lower().startswith("utf")
        or all(map(str.isascii, texts))
    ):
        return []
    return [f"The text was read as {file.encoding}. If its letters are wrong, give ‹encoding›."]


def _melody_tracks(performance: Performance, *, of_a_take: bool) -> list[str]:
    """In a file of ours the tracks' names say which have the tune."""
    takes = take_names(performance)
    return takes[-1:] if takes and of_a_take else melody_parts(parts_of(performance))
