"""A song that is being edited, as plain data: its view, its edits by name, and undo and redo."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from pathlib import Path

from companion.games.session import Outcome, StaleMoveError
from companion.songs import editing
from companion.songs.options import NO_FLAGS, OPTIONS
from companion.sources import GameSource
from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.score import Role, Section
from generators.music.song import Own, SongSection
from generators.music.sounds import kit_name, name_of
from generators.music.typed_melody import melody_lines
from generators.songwriting.lyrics import count_syllables, lines_of, underlay
from generators.songwriting.sections import chart_of

EDITS: dict[str, Callable[..., Record]] = {
    edit.__name__: edit
    for edit in (
        editing.set_option,
        editing.another_take,
        editing.add_section,
        editing.remove_section,
        editing.move_section,
        editing.resize_section,
        editing.set_chords,
        editing.set_bar_chords,
        editing.set_melody,
        editing.set_note,
        editing.add_note,
        editing.remove_note,
        editing.set_hook_note,
        editing.set_words,
    )
}
_MOST_UNDOS = 200


@dataclass(frozen=True)
class NoteView:
    start: float
    """In quarter notes from its section's first bar line. A pickup's is negative."""
    length: float
    pitch: str
    midi: int
    is_hook: bool
    syllable: str
    """With a hyphen if its word goes on."""


@dataclass(frozen=True)
class SectionView:
    id: str
    name: str
    kind: str
    bars: int
    first_bar: int
    """Of the whole score, from 0."""
    chords: tuple[str, ...]
    """Bar by bar."""
    melody: str
    """As it is typed."""
    notes: tuple[NoteView, ...]
    words: tuple[str, ...]
    """As they were typed, line by line."""
    notes_by_line: tuple[int, ...]
    """How many syllables each line of the melody takes."""
    syllables_by_line: tuple[int, ...]
    """How many notes each line of the words needs."""
    prompt: str
    own: tuple[str, ...]
    """Which of bars, chords, melody and words are the writer's."""


@dataclass(frozen=True)
class PartView:
    name: str
    role: str
    sound: str
    is_off: bool


@dataclass(frozen=True)
class SongView:
    title: str
    author: str
    options: dict[str, str]
    """Each song option as its header has it, and empty where it is not set."""
    seconds: float
    sections: tuple[SectionView, ...]
    parts: tuple[PartView, ...]
    notices: tuple[str, ...]


def song_view(source: GameSource) -> SongView:
    """Describe a record's song, with all that an editor shows."""
    song, score, options = source.song, source.score(), source.kept_options()
    return SongView(
        song.title,
        song.author,
        {option.name: option.write(options) or "" for option in OPTIONS},
        source.performance().seconds,
        tuple(map(_section_view, song.sections, score.sections)),
        tuple(
            PartView(
                part.name,
                part.role.value,
                (kit_name if part.role is Role.DRUMS else name_of)(part.sound.program),
                part.is_off,
            )
            for part in score.parts
        ),
        source.notices,
    )


def _section_view(section: SongSection, scored: Section) -> SectionView:
    hook = set(section.melody.hook if section.melody else ())
    sung = {s.start: s.text + "-" * s.word_goes_on for s in underlay(section).syllables}
    is_typable = section.melody and not section.player
    return SectionView(
        section.id,
        section.name,
        section.kind.value.lower(),
        section.bars,
        scored.bars.stop - section.bars,
        tuple(" ".join(str(chord or "N.C.") for chord in bar) for bar in chart_of(section)),
        "\n".join(melody_lines(section.melody, section.meters[0], own=section.meters))
        if section.melody and is_typable
        else "",
        tuple(
            NoteView(
                note.start / QUARTER,
                note.length / QUARTER,
                str(note.pitch),
                note.pitch.midi,
                note in hook,
                sung.get(note.start, ""),
            )
            for note in section.notes
        ),
        section.lyrics,
        tuple(map(len, lines_of(section))),
        tuple(map(count_syllables, section.lyrics)),
        scored.advice.lyric if scored.advice else "",
        tuple(str(thing.name).lower() for thing in Own if thing in section.own),
    )


class SongSession:
    """The record is the only state, but for the edits that this session can take back."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._source = GameSource(Record.load(path), NO_FLAGS)
        self._done: list[tuple[Record, Record]] = []
        """Each edit as the record before it and after it."""
        self._undone: list[tuple[Record, Record]] = []

    @property
    def source(self) -> GameSource:
        """The song as its file now has it, to play or export."""
        if (record := Record.load(self.path)) != self._source.record:
            self._source = GameSource(record, NO_FLAGS)
        return self._source

    @property
    def revision(self) -> str:
        """Name the record as it now stands."""
        return _revision(Record.load(self.path))

    @property
    def can_undo(self) -> bool:
        return bool(self._done) and _revision(self._done[-1][1]) == self.revision

    @property
    def can_redo(self) -> bool:
        return bool(self._undone) and _revision(self._undone[-1][1]) == self.revision

    def view(self) -> SongView:
        """Describe the song as its file now has it."""
        return song_view(self.source)

    def edit(self, action: str, revision: str, /, **arguments: object) -> Outcome:
        """Make and save one of `EDITS`. Raises StaleMoveError if the file has left `revision`."""
        if action not in EDITS:
            raise CompanionError(f"There is no edit '{action}'. Choose from: {', '.join(EDITS)}.")
        try:
            signature(EDITS[action]).bind(None, **arguments)
        except TypeError as error:
            raise CompanionError(f"That is not what '{action}' needs: {error}.") from None
        return self.apply(lambda record: EDITS[action](record, **arguments), revision)

    def apply(self, change: Callable[[Record], Record], revision: str) -> Outcome:
        """Make and save any change of the record, as one step to undo."""
        before, after = self._change(revision, change)
        if after != before:
            self._done, self._undone = [*self._done[-_MOST_UNDOS:], (before, after)], []
        return Outcome(notices=self.source.notices)

    def undo(self, revision: str) -> Outcome:
        """Take back this session's last edit, unless the file was changed elsewhere since."""
        return self._step(revision, self._done, self._undone, "undo")

    def redo(self, revision: str) -> Outcome:
        """Make the last undone edit again."""
        return self._step(revision, self._undone, self._done, "redo")

    def _step(
        self,
        revision: str,
        steps: list[tuple[Record, Record]],
        ways_back: list[tuple[Record, Record]],
        word: str,
    ) -> Outcome:
        def stepped(record: Record) -> Record:
            if not steps or _revision(steps[-1][1]) != revision:
                raise CompanionError(f"There is nothing to {word}.")
            return steps[-1][0]

        ways_back.append(self._change(revision, stepped))
        steps.pop()
        return Outcome(notices=self.source.notices)

    def _change(self, revision: str, change: Callable[[Record], Record]) -> tuple[Record, Record]:
        found: list[Record] = []

        def checked(record: Record) -> Record:
            if _revision(record) != revision:
                raise StaleMoveError(f"{self.path} was changed elsewhere. This is the song now.")
            found.append(record)
            return change(record)

        after = Record.update(self.path, checked)
        return found[0], after


def _revision(record: Record) -> str:
    return hashlib.sha256(record.text.rstrip().encode("utf-8", "replace")).hexdigest()[:16]
