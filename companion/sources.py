"""Whatever can be played or exported: a game's record, or a MIDI file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from companion.demos.choices import DemoChoices
from companion.demos.melody import with_its_melody
from companion.games.loading import load_game
from companion.songs.headers import folder_of, is_style_file, read_settings, section_headers
from companion.songs.loading import load_song
from companion.songs.notices import song_notices
from companion.songs.options import NO_FLAGS, SongFlags
from companion.songs.saving import with_song
from companion.songs.track_playing import (
    TrackFiles,
    WithTracks,
    opened_tracks,
    performed_with_tracks,
)
from companion.storage.files import read_file, replacing
from companion.storage.locks import locked
from companion.storage.records import LARGEST_RECORD, NoRecordError, Record
from generators.arrange.assemble import assemble, hook_alone
from generators.arrange.mixing import absent_parts
from generators.improvise.improvisation import USUAL_SECONDS, improvisation
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.score import Score
from generators.music.song import Song
from generators.music.times import clock_time
from generators.music.typed_text import decode
from generators.perform.tracks import perform
from generators.songwriting.performing import as_performed
from generators.styles.reader import style_notices
from midi_out.smf import MIDI_SUFFIXES
from midi_out.smf.chunks import LARGEST_FILE, is_midi
from midi_out.smf.read import parse_midi, require_notes


class Source(ABC):
    path: Path

    @staticmethod
    def open(path: Path, options: SongFlags = NO_FLAGS) -> Source:
        """A record or a MIDI file, told by its content. `options.keep` rewrites the record."""
        named_midi = path.suffix.lower() in MIDI_SUFFIXES
        content = read_file(path, LARGEST_FILE, "a MIDI file or a game record")
        if not is_midi(content):
            try:
                record = _record(path, content)
            except CompanionError:
                if not named_midi:
                    raise
            else:
                return Source.of(record, options)
        return MidiSource(path, content, options)

    @staticmethod
    def of(record: Record, options: SongFlags = NO_FLAGS) -> GameSource:
        source = GameSource(record, options)
        if options.keep:
            source.keep()
        return source

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that the music is made from."""
        return (self.path,)

    def summary(self) -> str:
        """A few words on the music: "pop, Bb major, 96 bpm, 3:02"."""
        return clock_time(int(self.performance().seconds))

    @property
    @abstractmethod
    def notices(self) -> tuple[str, ...]:
        """What the user should be told: what was mended in a file, or became of what they typed."""

    @abstractmethod
    def hook_score(self) -> Score:
        """The hook alone, as it is written."""

    @abstractmethod
    def score(self) -> Score:
        """The song as it is written."""

    @abstractmethod
    def performance(self) -> Performance:
        """The song as it sounds."""

    @abstractmethod
    def hook_performance(self) -> Performance:
        """The hook alone, in whole bars, to be looped."""

    @abstractmethod
    def kept_record(self) -> Record:
        """The record with the options and the whole song in its headers, not yet saved."""

    def keep(self) -> None:
        """Write the song, as it was asked for, into its record."""
        with locked(self.path):
            self.kept_record().save()

    @contextmanager
    def keeping(self, keep: bool) -> Iterator[None]:
        """Do `--keep` only if the work inside succeeds, and the work only if `--keep` can."""
        if not keep:
            yield
            return
        self.kept_record()
        with ExitStack() as until_replaced, replacing(self.path) as draft:
            yield
            until_replaced.enter_context(locked(self.path))
            draft.write(self.kept_record().text.encode("utf-8", "replace"))


class _Arranged(NamedTuple):
    score: Score
    notices: list[str]


class GameSource(Source):
    """The song of a record, loaded once. The band plays it when something first asks."""

    def __init__(self, record: Record, flags: SongFlags = NO_FLAGS) -> None:
        self.path, self.record, self.flags = record.path, record, flags
        if flags.drums is not None:
            raise CompanionError(
                f"‹drums› is for a MIDI file, and {record.path} is a record. Leave it out."
            )
        self.game = load_game(record)
        self.brief = self.game.brief()
        loaded = load_song(record, self.brief, flags)
        self.written = loaded.song
        """The song as it is edited and saved."""
        self._read_notices = loaded.notices

    def holding(self, song: Song) -> GameSource:
        """Give the source of an edited song, to hear it or to save its `record`."""
        edited = copy(self)
        for cached in ("song", "_arranged", "_band_performance", "track_files", "_with_tracks"):
            vars(edited).pop(cached, None)
        edited.record = with_song(self.record, song, self.brief)
        edited.written = replace(song, title=edited.record.title)
        edited.flags, edited._read_notices = NO_FLAGS, ()
        return edited

    @cached_property
    def song(self) -> Song:
        """The song as it is sung and printed, or its improvisation, before the band plays it."""
        song = as_performed(self.written)
        if not self.flags.improvise:
            return song
        song = replace(song, tracks=())  # they belong to the song's own form
        return improvisation(song, self.brief, self.flags.length or USUAL_SECONDS)

    @property
    def notices(self) -> tuple[str, ...]:
        of_the_song = () if self.flags.improvise else song_notices(self.written, self.song)
        own = (*self._read_notices, *of_the_song, *self.track_troubles.values())
        return (*self.game.notices, *own, *style_notices(self.song.style), *self._arranged.notices)

    @property
    def inputs(self) -> tuple[Path, ...]:
        styles = (self.song.style, *(s.directions.style or "" for s in self.song.sections))
        tracks = (folder_of(self.record) / track.file for track in self.song.tracks)
        return (self.path, *tracks, *(Path(style) for style in set(styles) if is_style_file(style)))

    def summary(self) -> str:
        song = self.score()
        dotted = f" ({song.tempo / 1.5:.4g} dotted)" if self.song.meter.is_compound else ""
        return f"{song.style}, {song.key}, {song.tempo:g} bpm{dotted}, {super().summary()}"

    def score(self) -> Score:
        return self._arranged.score

    def hook_score(self) -> Score:
        return hook_alone(self.song)

    def performance(self) -> Performance:
        return self._with_tracks.performance

    def band_performance(self) -> Performance:
        """The song as the band plays it, without its tracks."""
        return self._band_performance

    @cached_property
    def track_files(self) -> TrackFiles:
        return opened_tracks(self.record, self.song)

    @property
    def track_troubles(self) -> dict[str, str]:
        """By a track's name, what keeps it from playing. The song is performed only if need be."""
        if self.song.tracks and self.track_files.may_lack_channels(len(self.score().parts)):
            return self._with_tracks.troubles
        return self.track_files.troubles

    def hook_performance(self) -> Performance:
        return perform(self.hook_score(), self.song.humanize)

    def kept_record(self) -> Record:
        # Read again: the game may have gone on in another window while the song was rendered.
        record = Record.load(self.path) if self.path.is_file() else self.record
        is_same_song = _header_texts(record) == _header_texts(self.record)
        source = self if is_same_song else GameSource(record, self.flags)
        source.score()  # what the band refuses is not kept
        return with_song(record, source.written, source.brief)

    @cached_property
    def _with_tracks(self) -> WithTracks:
        return performed_with_tracks(self.song, self._band_performance, self.track_files)

    @cached_property
    def _band_performance(self) -> Performance:
        return perform(self.score(), self.song.humanize)

    @cached_property
    def _arranged(self) -> _Arranged:
        score = assemble(self.song)
        notices = _absent_part_notices(self.record, self.flags, self.song, score)
        if all(part.is_off for part in score.parts):
            raise CompanionError("‹mix› turns every part off. Leave one on.")
        return _Arranged(score, notices)


class MidiSource(Source):
    def __init__(self, path: Path, content: bytes, flags: SongFlags) -> None:
        self.path = path
        self.file = parse_midi(path, content, flags.drums)
        require_notes(path, self.file)
        if flags.improvise:
            raise self._needs_a_game("only a song with a hook can be played with ‹improvise›")
        if replace(flags, drums=None) != NO_FLAGS:
            raise self._needs_a_game("song options such as ‹key› and ‹tempo› arrange a game")

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(f"In {self.path}, {warning}." for warning in self.file.warnings)

    def hook_score(self) -> Score:
        raise self._needs_a_game("only a game has a hook to play alone")

    def score(self) -> Score:
        raise self._needs_a_game("only a game has a written score")

    def performance(self) -> Performance:
        return self._performance

    @cached_property
    def _performance(self) -> Performance:
        return with_its_melody(self.file, DemoChoices.of(self.path).said.melody_track)

    def hook_performance(self) -> Performance:
        return perform(self.hook_score())

    def kept_record(self) -> Record:
        raise self._needs_a_game("only a game's record can keep options")

    def _needs_a_game(self, reason: str) -> CompanionError:
        return CompanionError(
            f"{self.path} is a MIDI file, which is played as it is: {reason}. "
            "Leave the option out, or name the game's record."
        )


def _absent_part_notices(record: Record, flags: SongFlags, song: Song, score: Score) -> list[str]:
    """Tell of each part that a `sounds` or a `mix` names, and that this band lacks."""
    stored = read_settings(record)
    parts_by_header = {"sounds": list(stored.sounds), "mix": list(stored.mix)}
    for (name, thing), header in section_headers(record).items():
        if thing == "mix":
            mixes = (s.directions.mix or () for s in song.sections if s.is_called(name))
            parts_by_header[header] = [part for part, _ in next(mixes, ())]
    absent: dict[tuple[str, str], str] = {}
    for header, parts in parts_by_header.items():
        with record.reading_header(header):
            for part in absent_parts(parts, score.parts):
                absent[header, part] = f"The {header} line"
    for flag, named in (("sounds", flags.sounds), ("mix", flags.mix)):
        for part in absent_parts(list(named), score.parts):
            absent[flag, part] = f"‹{flag}›"
    return [
        f"{where} names {part}, which does not play in this {score.style} song."
        for (_, part), where in absent.items()
    ]


def _header_texts(record: Record) -> dict[str, list[str]]:
    return {name: record.header_texts(name) for name in record.headers}


def _record(path: Path, content: bytes) -> Record:
    if len(content) > LARGEST_RECORD:
        raise CompanionError(
            f"{path} is no MIDI file, and at over {LARGEST_RECORD >> 20} MB too big for a game "
            "record. Is it the right file?"
        )
    try:
        return Record.parse(path, decode(content, path))
    except NoRecordError as error:
        raise CompanionError(f"{error} It is not a MIDI file either.") from None
