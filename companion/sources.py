"""Whatever can be played or exported: a game's record, or a MIDI file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from companion.games.loading import load_game
from companion.songs.headers import is_style_file, naming_the_line, read_headers
from companion.songs.making import MadeSong, make, usual_meter
from companion.songs.making_way import carried_over
from companion.songs.options import NO_FLAGS, SongFlags, length_text
from companion.storage.files import read_file, replacing
from companion.storage.locks import locked
from companion.storage.records import LARGEST_RECORD, NoRecordError, Record
from generators.arrange.assemble import assemble, hook_alone
from generators.arrange.mixing import absent_parts
from generators.compose.options import SongOptions
from generators.music.errors import CompanionError
from generators.music.meter import Meter
from generators.music.performance import Performance
from generators.music.score import Score
from generators.music.song import Song
from generators.music.typed_text import decode
from generators.perform.tracks import perform
from generators.styles.reader import style_notices
from midi_out.smf import MIDI_SUFFIXES
from midi_out.smf.chunks import LARGEST_FILE, is_midi

__all__ = ["GameSource", "MidiSource", "SongFlags", "Source"]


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
            with locked(record.path):
                source.kept_record().save()
        return source

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that the music is made from."""
        return (self.path,)

    def summary(self) -> str:
        """A few words on the music: "pop, Bb major, 96 bpm, 3:02"."""
        return length_text(int(self.performance().seconds))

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


class GameSource(Source):
    """The song of a record. It is composed when something first asks for it."""

    def __init__(self, record: Record, flags: SongFlags) -> None:
        self.path, self.record, self.flags = record.path, record, flags
        if flags.drums is not None:
            raise CompanionError(
                f"‹drums› is for a MIDI file, and {record.path} is a record. Leave it out."
            )
        game = load_game(record)
        self.brief = game.brief()

        def meter(stored: SongOptions) -> Meter:
            return flags.meter or usual_meter(self.brief, flags.style or stored.style)

        stored, read = read_headers(record, flags.key, meter)
        self._naming_the_line = partial(naming_the_line, record, stored, partial(make, self.brief))
        self._stored = stored
        self.options, carried = carried_over(self.brief, stored, flags)
        self._notices = (*game.notices, *read, *carried)

    @property
    def notices(self) -> tuple[str, ...]:
        unplayed = style_notices(self.song.style)
        return (*self._notices, *self._made.notices, *unplayed, *self._scored[1])

    @property
    def inputs(self) -> tuple[Path, ...]:
        style = self.options.style
        return (self.path, Path(style)) if style and is_style_file(style) else (self.path,)

    @property
    def song(self) -> Song:
        """What was typed, kept and composed, before the band plays it."""
        return self._made.song

    def summary(self) -> str:
        song = self.score()
        dotted = f" ({song.tempo / 1.5:.4g} dotted)" * self.song.meter.is_compound
        return f"{song.style}, {song.key}, {song.tempo:g} bpm{dotted}, {super().summary()}"

    def score(self) -> Score:
        return self._scored[0]

    def hook_score(self) -> Score:
        return hook_alone(self.song)

    def performance(self) -> Performance:
        return self._performance

    def hook_performance(self) -> Performance:
        return perform(self.hook_score(), self.options.humanize)

    def kept_record(self) -> Record:
        # Read again: the game may have gone on in another window while the song was rendered.
        record = Record.load(self.path) if self.path.is_file() else self.record
        if record == self.record:
            return self._kept
        if _header_texts(record) == _header_texts(self.record):
            return self.kept_in(record)
        return GameSource(record, self.flags).kept_in(record)

    def kept_options(self) -> SongOptions:
        """Give options that leave nothing to be composed."""
        from companion.songs.keeping import kept_options

        return kept_options(self.brief, self._made)

    def kept_in(self, record: Record) -> Record:
        """Give a record with this whole song in its headers. No file is read or written."""
        from companion.songs.header_writing import with_options

        self.score()  # what the band refuses is not kept
        kept = with_options(record, self.kept_options())
        if len(kept.text.encode("utf-8", "replace")) > LARGEST_RECORD:
            raise CompanionError("This song is too long to keep in a record. Shorten its form.")
        return kept

    @cached_property
    def _kept(self) -> Record:
        return self.kept_in(self.record)

    @cached_property
    def _made(self) -> MadeSong:
        with self._naming_the_line():
            return make(self.brief, self.options)

    @cached_property
    def _performance(self) -> Performance:
        return perform(self.score(), self.options.humanize)

    @cached_property
    def _scored(self) -> tuple[Score, list[str]]:
        """With a notice of each part that `sounds` or `mix` names and this band lacks."""
        score = assemble(self.song)
        notices: list[str] = []
        for name in ("sounds", "mix"):
            with self.record.reading_header(name):
                stored = absent_parts(list(getattr(self._stored, name)), score.parts)
            asked = absent_parts(list(getattr(self.flags, name)), score.parts)
            naming = dict.fromkeys(stored, f"The {name} line") | dict.fromkeys(asked, f"‹{name}›")
            notices += (
                f"{where} names {part}, which does not play in this {score.style} song."
                for part, where in naming.items()
            )
        if all(part.is_off for part in score.parts):
            raise CompanionError("‹mix› turns every part off. Leave one on.")
        return score, notices


class MidiSource(Source):
    def __init__(self, path: Path, content: bytes, flags: SongFlags) -> None:
        from midi_out.smf.read import parse_midi, require_notes

        self.path = path
        self.file = parse_midi(path, content, flags.drums)
        require_notes(path, self.file)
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
        return self.file.performance

    def hook_performance(self) -> Performance:
        return perform(self.hook_score())

    def kept_record(self) -> Record:
        raise self._needs_a_game("only a game's record can keep options")

    def _needs_a_game(self, reason: str) -> CompanionError:
        return CompanionError(
            f"{self.path} is a MIDI file, which is played as it is: {reason}. "
            "Leave the option out, or name the game's record."
        )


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
