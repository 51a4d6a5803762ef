"""Whatever can be played or exported: a game's record, or a MIDI file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from companion.games.loading import load_game
from companion.songs.composers import compose, section_charts, settled
from companion.songs.headers import (
    header_options,
    is_style_file,
    naming_the_line,
    under_flags,
    with_options,
)
from companion.songs.kept_chords import carry_chords
from companion.songs.options import NO_FLAGS, SongFlags, length_text
from companion.storage.records import LARGEST_RECORD, NoRecordError, Record
from generators.arrange.assemble import assemble, hook_alone
from generators.compose.options import SongOptions
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.score import Score
from generators.music.song import Song
from generators.music.typed_text import decode
from generators.perform.tracks import perform
from midi_out.files import read_file, replacing
from midi_out.smf.chunks import LARGEST_FILE, is_midi

__all__ = ["GameSource", "MidiSource", "SongFlags", "Source"]

_MIDI_SUFFIXES = (".mid", ".midi", ".kar", ".rmi", ".smf")


class Source(ABC):
    path: Path
    notices: tuple[str, ...]
    """What the user should be told: what was mended in a file, or became of their chords."""

    @staticmethod
    def open(path: Path, options: SongFlags = NO_FLAGS) -> Source:
        """A record or a MIDI file, told by its content. `options.keep` rewrites the record."""
        named_midi = path.suffix.lower() in _MIDI_SUFFIXES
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
            source.kept_record().save()
        return source

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that the music is made from."""
        return (self.path,)

    def summary(self) -> str:
        """A few words on the music: "pop, Bb major, 96 bpm, 3:02"."""
        return length_text(int(self.performance().seconds))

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
        """The record with the options and each section's chords in its header, not yet saved."""

    @contextmanager
    def keeping(self, keep: bool) -> Iterator[None]:
        """Do `--keep` only if the work inside succeeds, and the work only if `--keep` can."""
        if not keep:
            yield
            return
        self.kept_record()
        with replacing(self.path) as draft:
            yield
            draft.write(self.kept_record().text.encode("utf-8", "replace"))


class GameSource(Source):
    def __init__(self, record: Record, flags: SongFlags) -> None:
        self.path, self.record = record.path, record
        game = load_game(record)
        self.brief = game.brief()
        self._naming_the_line = partial(naming_the_line, record, partial(compose, self.brief))
        kept = header_options(record)
        with self._naming_the_line():
            self.options, notices = carry_chords(self.brief, kept, under_flags(kept, flags))
        self.notices = (*game.notices, *notices)

    @property
    def inputs(self) -> tuple[Path, ...]:
        style = self.options.style
        return (self.path, Path(style)) if style and is_style_file(style) else (self.path,)

    def summary(self) -> str:
        song = self._score
        return f"{song.style}, {song.key}, {song.tempo:g} bpm, {super().summary()}"

    def score(self) -> Score:
        return self._score

    def performance(self) -> Performance:
        return self._performance

    def hook_performance(self) -> Performance:
        return perform(hook_alone(self.song), self.options.humanize)

    def kept_record(self) -> Record:
        # Read again: the game may have gone on in another window while the song was rendered.
        record = Record.load(self.path) if self.path.is_file() else self.record
        return with_options(record, self._settled)

    @cached_property
    def _settled(self) -> SongOptions:
        with self._naming_the_line():
            charts = {**section_charts(self.brief, self.options), **self.options.chords}
        return replace(settled(self.options, self.song), chords=charts)

    @cached_property
    def _performance(self) -> Performance:
        return perform(self._score, self.options.humanize)

    @cached_property
    def _score(self) -> Score:
        return assemble(self.song)

    @cached_property
    def song(self) -> Song:
        """What was typed, kept and composed, before the band plays it."""
        with self._naming_the_line():
            return compose(self.brief, self.options)


class MidiSource(Source):
    def __init__(self, path: Path, content: bytes, flags: SongFlags) -> None:
        from midi_out.smf.read import parse_midi, require_notes

        self.path = path
        self.file = parse_midi(path, content)
        require_notes(path, self.file)
        self.notices = tuple(f"In {path}, {warning}." for warning in self.file.warnings)
        if flags != NO_FLAGS:
            raise self._needs_a_game("song options such as --key and --tempo arrange a game")

    def score(self) -> Score:
        raise self._needs_a_game("only a game has a written score")

    def performance(self) -> Performance:
        return self.file.performance

    def hook_performance(self) -> Performance:
        raise self._needs_a_game("only a game has a hook to play alone")

    def kept_record(self) -> Record:
        raise self._needs_a_game("only a game's record can keep options")

    def _needs_a_game(self, reason: str) -> CompanionError:
        return CompanionError(
            f"{self.path} is a MIDI file, which is played as it is: {reason}. "
            "Leave the option out, or name the game's record."
        )


def _record(path: Path, content: bytes) -> Record:
    if len(content) > LARGEST_RECORD:
        raise CompanionError(
            f"{path} is no MIDI file, and at over {LARGEST_RECORD >> 20} MB too big for a game "
            "record. Is it the right file?"
        )
    try:
        return Record.parse(path, decode(content))
    except NoRecordError as error:
        raise CompanionError(f"{error} It is not a MIDI file either.") from None
