"""A song that is being edited: its edits by name, and undo and redo."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import signature
from pathlib import Path
from typing import NamedTuple

from companion.games.session import Outcome, StaleMoveError
from companion.song_view import SongView, song_view
from companion.songs import directing, settings
from companion.songs.track_files import track_path
from companion.sources import GameSource
from companion.storage.locks import locked
from companion.storage.records import Record
from generators.music.errors import CompanionError
from generators.music.song import Song
from generators.songwriting import edits, forms, track_edits, typing_words
from generators.songwriting.composing import completed
from generators.songwriting.fitting.sections import fit_words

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


def edited(source: GameSource, action: str, /, **arguments: object) -> GameSource:
    """Make one of `EDITS`, and compose whatever it leaves open. Nothing is saved."""
    if action not in EDITS:
        raise CompanionError(f"There is no edit '{action}'. Choose from: {', '.join(EDITS)}.")
    wanted = signature(EDITS[action])
    if "brief" in wanted.parameters:
        arguments["brief"] = source.brief
    if "score" in wanted.parameters:
        arguments["score"] = source.score()
    try:
        wanted.bind(source.written, **arguments)
    except TypeError as error:
        raise CompanionError(f"That is not what '{action}' needs: {error}.") from None
    return source.holding(completed(EDITS[action](source.written, **arguments), source.brief))


class _Step(NamedTuple):
    """One undo or redo: the file goes to one record, if it still holds the other."""

    goes_to: Record
    holds: Record


@dataclass
class EditHistory:
    """All that a session knows which its file does not say."""

    undos: list[_Step] = field(default_factory=list)
    redos: list[_Step] = field(default_factory=list)


class SongSession:
    """Edits a song in its file. It may go on with the history of an earlier session."""

    def __init__(self, path: Path, history: EditHistory | None = None) -> None:
        self.path = path
        self._source = GameSource(Record.load(path))
        self._track_files = _track_files(self._source)
        self._history = history or EditHistory()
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
        return _can_take(self._history.undos, self.revision)

    @property
    def can_redo(self) -> bool:
        return _can_take(self._history.redos, self.revision)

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

    def edit(
        self,
        action: str,
        revision: str,
        check: Callable[[Song, Song], None] | None = None,
        /,
        **arguments: object,
    ) -> Outcome:
        """Make and save one of `EDITS`. Raises StaleMoveError if the file has left `revision`.

        `check` is shown the song before and after the edit, and may refuse it by raising.
        """
        with locked(self.path):
            before = self._source_at(revision)
            after = edited(before, action, **arguments)
            after.score()  # what the band refuses is not saved
            if check:
                check(before.written, after.written)
            if after.record != before.record:
                after.record.save()
                step = _Step(before.record, after.record)
                self._history.undos = [*self._history.undos[-_MOST_UNDOS:], step]
                self._history.redos = []
            self._source = after
        return Outcome(notices=after.notices)

    def undo(self, revision: str) -> Outcome:
        """Take back this session's last edit, unless the file was changed elsewhere since."""
        return self._step(revision, self._history.undos, self._history.redos, "undo")

    def redo(self, revision: str) -> Outcome:
        """Make the last undone edit again."""
        return self._step(revision, self._history.redos, self._history.undos, "redo")

    def _step(
        self,
        revision: str,
        steps: list[_Step],
        ways_back: list[_Step],
        word: str,
    ) -> Outcome:
        with locked(self.path):
            now = self._source_at(revision).record
            if not _can_take(steps, revision):
                raise CompanionError(f"There is nothing to {word}.")
            record = steps[-1].goes_to
            record.save()
            steps.pop()
            ways_back.append(_Step(goes_to=now, holds=record))
        return Outcome(notices=self.source.notices)

    def _source_at(self, revision: str) -> GameSource:
        source = self.source
        if revision_of(source.record) != revision:
            raise StaleMoveError(f"{self.path} was changed elsewhere. This is the song now.")
        return source


def _can_take(steps: list[_Step], revision: str) -> bool:
    return bool(steps) and revision_of(steps[-1].holds) == revision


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
