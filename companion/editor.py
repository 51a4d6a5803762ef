"""A song that is being edited, as plain data: its view, its edits by name, and undo and redo."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from inspect import signature
from pathlib import Path

from companion.games.session import Outcome, StaleMoveError
from companion.songs import directing, settings
from companion.songs.track_files import track_path
from companion.songs.words import LineView, line_views
from companion.sources import GameSource
from companion.storage.locks import locked
from companion.storage.records import Record
from generators.arrange.directed import CACHED_SECTIONS
from generators.music.errors import CompanionError
from generators.music.meter import QUARTER
from generators.music.performance import Performance
from generators.music.pitch import Key
from generators.music.score import Role, Score, Section
from generators.music.song import Song, SongSection
from generators.music.sounds import kit_name, name_of
from generators.music.typed_melody import melody_lines
from generators.perform.tracks import perform
from generators.songwriting import edits, forms, track_edits, typing_words
from generators.songwriting.composing import completed
from generators.songwriting.fitting.sections import fit_words
from generators.songwriting.lyrics import underlay

EDITS: dict[str, Callable[..., Song]] = {
    edit.__name__: edit
    for edit in (
        settings.set_option,
        settings.another_take,
        settings.forget_part,
        forms.add_section,
        forms.remove_section,
        forms.move_section,
        forms.resize_section,
        edits.set_chords,
        edits.set_bar_chords,
        edits.set_melody,
        edits.set_typed,
        edits.set_note,
        edits.add_note,
        edits.remove_note,
        edits.set_hook_note,
        edits.set_words,
        typing_words.set_line,
        typing_words.share_words,
        fit_words,
        edits.set_lock,
        directing.set_direction,
        directing.set_player,
        directing.set_bass_note,
        directing.add_bass_note,
        directing.remove_bass_note,
        directing.set_riff_bars,
        directing.set_drum_step,
        directing.set_beat_bars,
        track_edits.add_track,
        track_edits.remove_track,
        track_edits.rename_track,
        track_edits.set_track_level,
        track_edits.move_track,
        track_edits.nudge_track,
    )
}
"""Each takes a song, the game's `brief` if it may compose, and the `score` if it needs that."""
_MOST_UNDOS = 200
_VIEWS_KEPT = 8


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
    lines: tuple[LineView, ...]
    prompt: str
    locked: tuple[str, ...]
    """Which of "chords" and "melody" are the writer's, so that a take leaves them alone."""
    sounds_in: str
    """Its key, where a direction moves it. Its chords and notes are here in the song's."""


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
    song, score = source.song, source.score()
    return SongView(
        song.title,
        song.author,
        {name: text or "" for name, text in settings.option_texts(source.written).items()},
        timing(score).seconds,
        tuple(
            section_view(song, *pair) for pair in zip(song.sections, score.sections, strict=True)
        ),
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


def section_view(song: Song, section: SongSection, scored: Section) -> SectionView:
    """Describe one section of a song. `scored` is its place in the score."""
    locks = {"chords": song.locks_chords(section), "melody": song.locked_bars(section)}
    locked = tuple(thing for thing, is_locked in locks.items() if is_locked)
    prompt = scored.advice.lyric if scored.advice else ""
    return _section_view(section, song.key, scored.bars.stop - section.bars, prompt, locked)


def timing(score: Score) -> Performance:
    """Perform a score without its notes, which is quick, to tell when each tick comes."""
    return perform(replace(score, parts=(), chords=(), syllables=()))


@lru_cache(CACHED_SECTIONS)
def _section_view(
    section: SongSection, key: Key, first_bar: int, prompt: str, locked: tuple[str, ...]
) -> SectionView:
    hook = set(section.melody.hook if section.melody else ())
    sung = {
        s.start: f"{s.text.removesuffix('-')}-" if s.word_goes_on else s.text
        for s in underlay(section).syllables
    }
    is_typable = section.melody and not section.player
    return SectionView(
        section.id,
        section.name,
        section.kind_name,
        section.bars,
        first_bar,
        tuple(" ".join(str(chord or "N.C.") for chord in bar) for bar in section.chart),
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
        line_views(section),
        prompt,
        locked,
        str(section.directions.sounding_key(key)) if section.directions.key else "",
    )


def edited(source: GameSource, action: str, /, **arguments: object) -> GameSource:
    """Make one of `EDITS`, and compose whatever it leaves open. Nothing is saved."""
    if action not in EDITS:
        raise CompanionError(f"There is no edit '{action}'. Choose from: {', '.join(EDITS)}.")
    takes = signature(EDITS[action])
    if "brief" in takes.parameters:
        arguments["brief"] = source.brief
    if "score" in takes.parameters:
        arguments["score"] = source.score()
    try:
        takes.bind(source.written, **arguments)
    except TypeError as error:
        raise CompanionError(f"That is not what '{action}' needs: {error}.") from None
    return source.holding(completed(EDITS[action](source.written, **arguments), source.brief))


class SongSession:
    """The record is the only state, but for the edits that this session can take back."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._source = GameSource(Record.load(path))
        self._track_files = _track_files(self._source)
        self._done: list[tuple[Record, Record]] = []
        """Each edit as the record before it and after it."""
        self._undone: list[tuple[Record, Record]] = []
        self._views: dict[str, SongView] = {}
        self._viewed: tuple[GameSource, SongView] | None = None

    @property
    def source(self) -> GameSource:
        """The song as its file now has it, to play or export. It is loaded only after a change."""
        record = Record.load(self.path)
        is_same_record = revision_of(record) == revision_of(self._source.record)
        if not is_same_record or _track_files(self._source) != self._track_files:
            self._source = GameSource(record)
            self._track_files = _track_files(self._source)
        return self._source

    @property
    def revision(self) -> str:
        """Name the record as it now stands."""
        return revision_of(Record.load(self.path))

    @property
    def can_undo(self) -> bool:
        return bool(self._done) and revision_of(self._done[-1][1]) == self.revision

    @property
    def can_redo(self) -> bool:
        return bool(self._undone) and revision_of(self._undone[-1][1]) == self.revision

    def view(self) -> SongView:
        """Describe the song as its file now has it."""
        return self.view_of(self.source)

    def view_of(self, source: GameSource) -> SongView:
        """Describe the song as it was at some moment, and remember that by its revision."""
        last, view = self._viewed or (None, None)
        if view is None or last is not source:
            view = song_view(source)
            self._viewed = source, view
        earlier = list(self._views.items())[-_VIEWS_KEPT:]
        self._views = dict([*earlier, (revision_of(source.record), view)])
        return view

    def viewed_at(self, revision: str) -> SongView | None:
        """Give the view of a recent revision, if one was made."""
        return self._views.get(revision)

    def edit(self, action: str, revision: str, /, **arguments: object) -> Outcome:
        """Make and save one of `EDITS`. Raises StaleMoveError if the file has left `revision`."""
        with locked(self.path):
            before = self._source_at(revision)
            after = edited(before, action, **arguments)
            after.score()  # what the band refuses is not saved
            if after.record != before.record:
                after.record.save()
                self._done = [*self._done[-_MOST_UNDOS:], (before.record, after.record)]
                self._undone = []
            self._source = after
        return Outcome(notices=after.notices)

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
        with locked(self.path):
            now = self._source_at(revision).record
            if not steps or revision_of(steps[-1][1]) != revision:
                raise CompanionError(f"There is nothing to {word}.")
            steps[-1][0].save()
            ways_back.append((now, steps.pop()[0]))
        return Outcome(notices=self.source.notices)

    def _source_at(self, revision: str) -> GameSource:
        source = self.source
        if revision_of(source.record) != revision:
            raise StaleMoveError(f"{self.path} was changed elsewhere. This is the song now.")
        return source


def _track_files(source: GameSource) -> dict[str, int]:
    """Give the time of change of each track's file that is there."""
    changed = {}
    for track in source.written.tracks:
        with suppress(CompanionError, OSError):
            changed[track.file] = track_path(source.record, track).stat().st_mtime_ns
    return changed


def revision_of(record: Record) -> str:
    """Name a record by its content."""
    return hashlib.sha256(record.text.rstrip().encode("utf-8", "replace")).hexdigest()[:16]
