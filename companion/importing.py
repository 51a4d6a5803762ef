"""The way back: a MIDI file or a recording becomes a song's record, or one section's melody."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from companion.demos.opening import open_demo
from companion.demos.transcribing import opened_for, transcribed
from companion.overdubs.options import BarRange
from companion.songs.editing import set_melody
from companion.songs.keeping import song_record
from companion.songs.options import NO_FLAGS
from companion.sources import GameSource
from companion.storage.locks import locked
from companion.storage.records import LARGEST_RECORD, Record, is_vacant
from generators.analysis.corrections import NO_CORRECTIONS, Corrections
from generators.music.errors import CompanionError
from generators.music.pitch import Key
from generators.music.song import Melody, Song, interval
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


def import_song(
    path: Path,
    output: Path,
    corrections: Corrections = NO_CORRECTIONS,
    style: str | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Write a new record with the form, chords, melody and words of a MIDI file or recording."""
    _check_is_free(output)
    opened = open_demo(path, corrections, progress)
    written, _ = transcribed(opened, corrections, of_a_take=False)
    try:
        song = written.song(load_style(style) if style else None)
        sounds = song.sounds if opened.file else {}  # a recording's tracks only stand in
        record = song_record(output, replace(song, style=style or song.style, sounds=sounds))
        if len(record.text.encode("utf-8", "replace")) > LARGEST_RECORD:
            raise CompanionError("It is too long for a record. Save a shorter part of it.")
        back = GameSource(record, NO_FLAGS).song
    except CompanionError as error:
        raise CompanionError(f"Cannot import {path}. {error}") from None
    notices = [*opened.warnings, *written.notices]
    if not written.notes:
        way_out = "name its track with ‹melody-track›" if opened.file else "hum it alone"
        notices.append(
            f"No melody was found, so one is composed over the chords. If there is one, {way_out}."
        )
    with locked(output):
        _check_is_free(output)
        record.save()
    bars = sum(section.bars for section in back.sections)
    news = f"{back.key}, {back.tempo:g} bpm, {bars} bars, as {style or back.style}"
    return Imported(record, back, news, tuple(notices))


def import_passage(
    path: Path,
    output: Path,
    section: str,
    bars: BarRange | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    progress: Progress | None = None,
) -> Imported:
    """Do `with_passage` to the record at `output`, and save it."""
    with locked(output):
        done = with_passage(Record.load(output), path, section, bars, corrections, progress)
        done.record.save()
    return done


def with_passage(
    record: Record,
    path: Path,
    section: str,
    bars: BarRange | None = None,
    corrections: Corrections = NO_CORRECTIONS,
    progress: Progress | None = None,
) -> Imported:
    """Make the tune of some bars of a file, or its whole tune, one section's melody. Saves nothing.

    Bars count as `analyze` numbers them. The tune is moved into the song's key if need be.
    """
    name = "-".join(section.lower().replace("-", " ").split())
    song = GameSource(record, NO_FLAGS).song
    if not any(name in (own.id, own.kind.value.lower()) for own in song.sections):
        there = ", ".join(dict.fromkeys(own.id for own in song.sections))
        raise CompanionError(f"{record.path} has no section '{section}'. Choose from {there}.")
    opened = opened_for(song, path, corrections, progress)
    written, bar_one = transcribed(opened, corrections, of_a_take=True)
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
    record = set_melody(record, name, _spelled(melody, song.key))
    first = span.start - bar_one + 1
    news = f"{BarRange(max(first, 1), max(first + len(span) - 1, 1))} of {path}"
    return Imported(record, GameSource(record, NO_FLAGS).song, news, tuple(notices))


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
