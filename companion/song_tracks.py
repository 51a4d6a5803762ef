"""Bringing a file into a song as a track: checking it, placing it and copying it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from companion.editor import edited
from companion.placing import Placement, find_place
from companion.songs.track_files import copying_in, name_from
from companion.songs.track_playing import guess_notices
from companion.sources import GameSource
from companion.storage.locks import locked
from companion.storage.midi_files import read_midi
from companion.storage.records import Record
from companion.wording import listed
from generators.music.decibels import OFF
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.song import Song
from generators.music.song_track import MIDI_ENDING, SongTrack
from generators.music.times import clock_time, exact_time
from generators.songwriting.track_edits import add_track, check_room, free_name, seconds_at
from generators.songwriting.track_jams import laid_by_markers
from generators.songwriting.track_midi import is_take, midi_seconds, own_parts
from generators.songwriting.track_places import laid_over, start_of
from midi_out.audio import RECORDING_SUFFIXES, is_recording
from midi_out.audio.decode import Recording
from midi_out.parts import find_parts
from midi_out.smf.write import midi_bytes


@dataclass(frozen=True)
class TrackWishes:
    """What is asked for a new track. Whatever is None is worked out."""

    name: str | None = None
    """It is refused if another track has it. The file's name gets a number in that case."""
    at: str | None = None
    """A section or a time at which the file begins. Nothing is then listened for."""
    near: float | None = None
    """The second at which it should begin, to within one. The backing in it may correct that."""
    level: float = 0
    replaces: str = ""


NO_WISHES = TrackWishes()


class NewTrack(NamedTuple):
    track: SongTrack
    placement: Placement
    news: tuple[str, ...]
    notices: tuple[str, ...]


def add_file(record: Path, file: Path, wishes: TrackWishes = NO_WISHES) -> NewTrack:
    """Add a recording or a MIDI file to the song of a record, and save that."""
    with new_track(GameSource(Record.load(record)), file, wishes) as new, locked(record):
        edited(GameSource(Record.load(record)), "add_track", track=new.track).record.save()
    return new


@contextmanager
def new_track(
    source: GameSource, file: Path, wishes: TrackWishes = NO_WISHES
) -> Iterator[NewTrack]:
    """Place a file and copy it beside the record, for the block to make the `add_track` edit.

    This is the slow part, and needs no lock. If the block fails, the copy goes.
    """
    song, band = source.written, source.band_performance()
    check_room(song)
    name = _name_for(song, band, file, wishes)
    blank = SongTrack(name, "", 0, song.key, song.tempo, song.meter, replaces=wishes.replaces)
    is_off = wishes.level == OFF
    blank = replace(blank, level=0 if is_off else wishes.level, is_off=is_off)
    if is_recording(file):
        new, content = _sound_track(song, band, blank, file, wishes), None
    else:
        new, content = _midi_track(song, band, blank, file, wishes)
    add_track(song, new.track)  # what it refuses is not copied
    with copying_in(source.record, content or file, name, new.track.file) as copy:
        news = [f"Added {name}, {clock_time(new.track.seconds)} long, as {copy}.", *new.news]
        if wishes.replaces:
            news.append(f"It takes the place of {listed(find_parts(band, [wishes.replaces]))}.")
        yield new._replace(track=replace(new.track, file=copy), news=tuple(news))


def _sound_track(
    song: Song, band: Performance, blank: SongTrack, file: Path, wishes: TrackWishes
) -> NewTrack:
    """Place a recording. The track's `file` is only its ending as yet."""
    recording = Recording(file)
    if wishes.at is None:
        placement = find_place(recording, band, wishes.near)
        news = placement.news("at")
    else:
        placement = Placement(seconds_at(song, wishes.at))
        news = f"It was put at {exact_time(placement.start)}."
    if not placement.is_found:
        _check_is_heard(recording)
    ending = file.suffix.lower() if file.suffix.lower() in RECORDING_SUFFIXES else ""
    track = replace(blank, file=ending, seconds=max(round(recording.seconds, 4), 0.0001))
    track = laid_over(song, track, placement.start)
    return NewTrack(track, placement, (news,), (*recording.warnings, *guess_notices(track)))


def _midi_track(
    song: Song, band: Performance, blank: SongTrack, file: Path, wishes: TrackWishes
) -> tuple[NewTrack, bytes | None]:
    """Place a MIDI file likewise. If only some of its parts are used, give a file of those too."""
    midi = read_midi(file)
    replaced = find_parts(band, [wishes.replaces]) if wishes.replaces else []
    own = own_parts(file, midi.performance, band, replaced)
    notices = [f"In {file}, {warning}." for warning in midi.warnings]
    news, content = [], None
    if own is not midi.performance:
        content = midi_bytes(own)
        news.append(f"Of the file's parts, it has {listed(part.name for part in own.tracks)}.")
    seconds = max(round(midi_seconds(own, song.tempo), 4), 0.0001)
    track = replace(blank, file=MIDI_ENDING, seconds=seconds)
    if wishes.at is None and wishes.near is None and any(map(is_take, own.tracks)):
        jammed, looped = laid_by_markers(song, track, own)
        if jammed.pieces:
            sections = (s.name for s in song.sections if s.id in {p.section for p in jammed.pieces})
            news.append(f"It was placed where it was played: {listed(dict.fromkeys(sections))}.")
            if looped:
                notices.append(f"{listed(looped)} went round, so only the last full pass is used.")
            placement = Placement(start_of(song, jammed) or 0, is_found=True)
            return NewTrack(jammed, placement, tuple(news), tuple(notices)), content
    start = (wishes.near or 0) if wishes.at is None else seconds_at(song, wishes.at)
    where = exact_time(start) if start else "the start"
    news.append(f"It was put at {where}. To move it, give ‹at› a section or a time.")
    track = laid_over(song, track, start)
    return NewTrack(track, Placement(start), tuple(news), tuple(notices)), content


def _name_for(song: Song, band: Performance, file: Path, wishes: TrackWishes) -> str:
    """A track may have the name of a part of the band only if it replaces that part."""
    replaced = find_parts(band, [wishes.replaces]) if wishes.replaces else []
    parts = [track.name for track in band.tracks if track.name not in replaced]
    if wishes.name is None:
        return name_from(file.stem, [*parts, *(track.name for track in song.tracks)])
    name = free_name(song, wishes.name)
    if name.casefold() in map(str.casefold, parts):
        raise CompanionError(
            f"The band has a part called {name}. Choose another ‹name›, or give ‹replaces› {name}."
        )
    return name


def _check_is_heard(recording: Recording) -> None:
    """Read a recording to its end, after which its length and any damage are known too."""
    if not max(abs(block).max() for block in recording.blocks(recording.rate)):
        raise CompanionError(
            f"{recording.path} is silent from start to end. Record or export it again."
        )
