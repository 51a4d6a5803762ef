"""The way back: a MIDI file or a recording becomes a song's record, or one section's melody."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from companion.daw_directions import with_directions
from companion.daw_parts import DawPart, as_exported, daw_parts, save_with_parts
from companion.demos.choices import DemoChoices
from companion.demos.melody import was_written_here
from companion.demos.opening import open_demo
from companion.demos.transcribing import opened_for, transcribed
from companion.editor import edited
from companion.games.song import NAME
from companion.overdubs.options import BarRange
from companion.songs.saving import with_song
from companion.sources import GameSource
from companion.storage.locks import locked
from companion.storage.records import Record, is_vacant
from companion.wording import listed
from generators.analysis.corrections import NO_CORRECTIONS, Corrections
from generators.compose.brief import SongBrief
from generators.music.errors import CompanionError
from generators.music.pitch import Key
from generators.music.song import Melody, Own, Song, SongSection, interval
from generators.songwriting.composing import CHOICES, completed
from generators.songwriting.edits import section_called
from generators.songwriting.performing import plainly_written
from generators.styles.reader import load_style
from generators.transcribe.song import Transcription
from midi_out.audio import Progress

_MIDDLE = 67  # G4
_IN_THE_KEY = 0.9
"""A passage with this share of its notes in the song's key is left where it is."""


class Imported(NamedTuple):
    record: Record
    song: Song
    """As the record reads back."""
    news: str
    """What was taken from the file, as a phrase."""
    notices: tuple[str, ...]
    parts: tuple[DawPart, ...] = ()
    """What is still to become tracks, when the record is saved."""

    def saved_as(self, record: Record) -> Imported:
        """Save this record of the song, which may lie elsewhere, with its parts as tracks."""
        source = save_with_parts(record, self.parts)
        return self._replace(record=source.record, song=source.song, parts=())


class HeardPassage(NamedTuple):
    melody: Melody
    news: str
    notices: tuple[str, ...]


def import_song(
    path: Path,
    output: Path,
    corrections: Corrections = NO_CORRECTIONS,
    style: str | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Write a new record with the form, chords, melody and words of a MIDI file or recording.

    In a file that we exported, each part that was edited or added becomes a track, and the band
    keeps its directions.
    """
    _check_is_free(output)
    imported = heard_song(path, output, corrections, style, progress)
    with locked(output):
        _check_is_free(output)
        return imported.saved_as(imported.record)


def heard_song(
    path: Path,
    output: Path,
    corrections: Corrections = NO_CORRECTIONS,
    style: str | None = None,
    progress: Progress | None = None,
    choices: DemoChoices | None = None,
) -> Imported:
    """Do what `import_song` does, but save nothing. `choices` stand in for those that are kept."""
    opened = open_demo(path, corrections, progress, choices=choices)
    written, _ = transcribed(opened, of_a_take=False)
    parts: list[DawPart] = []
    try:
        song = written.song(load_style(style) if style else None)
        sounds = song.sounds if opened.file else {}  # a recording's tracks only stand in
        notices = [*opened.warnings, *written.notices]
        if opened.file and not opened.demo.tempo_map and was_written_here(opened.file):
            first_bar = written.barring.lines[written.first_bar] - written.barring.tick(0)
            exported = as_exported(path, opened.file, output)
            parts, doubts = daw_parts(opened.file, exported.unedited, written.singers, first_bar)
            song, lost = with_directions(song, exported.directions)
            notices += doubts + lost
        record = song_record(output, replace(song, style=style or song.style, sounds=sounds))
        back = GameSource(record).song
    except CompanionError as error:
        raise CompanionError(f"Cannot import {path}. {error}") from None
    if not written.notes:
        way_out = "name its track with ‹melody-track›" if opened.file else "hum it alone"
        notices.append(
            f"No melody was found, so one is composed over the chords. If there is one, {way_out}."
        )
    bars = sum(section.bars for section in back.sections)
    news = f"{back.key}, {back.tempo:g} bpm, {bars} bars, as {style or back.style}"
    if parts:
        kind = "a track" if len(parts) == 1 else "tracks"
        news += f", with your {listed(part.name for part in parts)} as {kind}"
    return Imported(record, back, news, tuple(notices), tuple(parts))


def song_record(path: Path, song: Song) -> Record:
    """Make the unsaved record of a song, which is then the writer's. What it lacks is composed."""

    def owned(section: SongSection) -> SongSection:
        has_tune = section.melody is not None or set(section.meters) != {song.meter}
        melody = (section.melody or Melody(section.bars)) if has_tune else None
        own = Own(typed_chords=True, typed_bars=section.bars if has_tune else 0)
        return plainly_written(replace(section, melody=melody, own=own), song.key)

    record = Record.new(path, NAME).with_header("title", song.title or None)
    brief = SongBrief(record.title, (), ())
    song = replace(song.changed(owned), title=record.title, seed="", chosen=frozenset(CHOICES))
    return with_song(record, completed(song, brief), brief)


def import_passage(
    path: Path,
    output: Path,
    section: str,
    bars: BarRange | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    progress: Progress | None = None,
) -> Imported:
    """Make the tune of some bars of a file one section's melody in the record at `output`."""
    with locked(output):
        source = GameSource(Record.load(output))
        name = "-".join(section.lower().replace("-", " ").split())
        section_called(source.song, name)
        passage = passage_for(source.song, path, bars, corrections, progress)
        done = edited(source, "set_melody", section=name, melody=passage.melody)
        done.record.save()
    return Imported(done.record, done.song, passage.news, passage.notices)


def passage_for(
    song: Song,
    path: Path,
    bars: BarRange | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    progress: Progress | None = None,
) -> HeardPassage:
    """Take the tune of some bars of a file, or its whole tune, and move it into a song's key.

    Bars count as `analyze` numbers them.
    """
    opened = opened_for(song, path, corrections, progress)
    written, bar_one = transcribed(opened, of_a_take=True)
    notices = list(opened.warnings)
    span = _span(written, bar_one, bars, path)
    if others := set(written.barring.meters[span.start : span.stop]) - {song.meter}:
        raise CompanionError(
            f"The passage has bars of {min(others)}, and the song is in {song.meter}. "
            f"Change the song's meter, or count the bars anew with ‹meter› {song.meter}."
        )
    melody = written.passage(span)
    if not melody.notes:
        raise CompanionError(
            f"No melody starts in {bars} of {path}. "
            "Choose other bars, or name its track with ‹melody-track›."
        )
    if move := _move(melody, written.key, song.key, written.knows_its_key):
        melody = melody.transposed(*move)
        notices.append(f"It was in {written.key}, and was moved into the song's {song.key}.")
    melody = melody if opened.file else _in_the_octave_of(song, melody)
    first = span.start - bar_one + 1
    news = f"{BarRange(max(first, 1), max(first + len(span) - 1, 1))} of {path}"
    return HeardPassage(_spelled(melody, song.key), news, tuple(notices))


def _check_is_free(output: Path) -> None:
    if output.suffix.lower() != ".txt":
        raise CompanionError(
            f"A song's record is a text file, so {output} has to end in .txt. "
            "'companion export' then makes sheets and audio of it."
        )
    if not is_vacant(output):
        raise CompanionError(
            f"{output} is there already, so it is not replaced. "
            "Choose another name, or give one of its sections this tune with ‹section›."
        )


def _in_the_octave_of(song: Song, melody: Melody) -> Melody:
    """People hum where their voice lies, which says nothing of where the song does."""
    theirs = [note.pitch.midi for section in song.sections for note in section.notes]
    apart = fmean(theirs or [_MIDDLE]) - fmean(note.pitch.midi for note in melody.notes)
    return melody.transposed(12 * round(apart / 12), 0)


def _span(written: Transcription, bar_one: int, bars: BarRange | None, path: Path) -> range:
    if not written.notes:
        raise CompanionError(f"No melody was found in {path}. Name its track with ‹melody-track›.")
    if not bars:
        return written.sung_bars
    count = len(written.barring.meters) - bar_one
    if bars.first > count:
        raise CompanionError(f"{path} has no bar {bars.first}. Choose from 1 to {count}.")
    return range(bar_one + bars.first - 1, bar_one + min(bars.last, count))


def _move(melody: Melody, own: Key, key: Key, is_sure: bool) -> tuple[int, int] | None:
    """The semitones and fifths from one key's notes to the other's: A minor is at home in C."""
    fitting = sum(note.pitch.midi % 12 in key.pitch_classes for note in melody.notes)
    if not is_sure and fitting >= _IN_THE_KEY * len(melody.notes):
        return None
    move = interval(own, own.transposed(key.signature - own.signature))
    return move if move[0] and own.tonic.pitch_class != key.tonic.pitch_class else None


def _spelled(melody: Melody, key: Key) -> Melody:
    return melody.changed(
        lambda note: (
            note._replace(pitch=key.spell(note.pitch.midi))
            if note.pitch.midi % 12 in key.pitch_classes or abs(note.pitch.name.alter) > 1
            else note
        )
    )
