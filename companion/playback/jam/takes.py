"""A take of a song, and what it takes to compose another."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from companion.playback.jam.form import JamForm
from companion.songs.headers import read_settings
from companion.songs.options import SongFlags, takes_text
from companion.sources import GameSource, Source
from companion.storage.records import Record
from generators.analysis.analysis import analyze
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from midi_out.live.cues import CueList

_MOST_EVENTS_HEARD = 60_000
"""Finding the chords of a bigger file would hold up the start by more than two seconds."""


@dataclass(frozen=True)
class Take:
    """One arrangement of a song, ready to play."""

    cues: CueList
    form: JamForm
    recipe: Recipe | None = None
    """None for a MIDI file, which has no other takes."""
    is_by_ear: bool = False
    """Whether the chords are what we hear in a file that names none."""
    is_fixed: bool = False
    """Whether it is a recording, which has only its own tempo and pitch."""

    @classmethod
    def of(cls, source: Source, flags: SongFlags, hook: bool = False) -> Take:
        """Compose or read a source's song, or its hook alone."""
        song = source.hook_performance() if hook else source.performance()
        if isinstance(source, GameSource):
            recipe = Recipe.of(source, replace(flags, keep=False), hook)
            return cls(CueList(song), JamForm.of(song, None if hook else source.score()), recipe)
        heard = song if song.chords and song.key else _with_harmony(song)
        return cls(CueList(heard), JamForm.of(heard), is_by_ear=heard.chords != song.chords)


def _with_harmony(song: Performance) -> Performance:
    """With the key and the chords that are heard in it. A key signature is often just C major."""
    if sum(len(track.events) for track in song.tracks) <= _MOST_EVENTS_HEARD:
        with suppress(CompanionError):  # it has no notes
            if (heard := analyze(song)).notes:
                return replace(song, key=heard.key, chords=song.chords or heard.chords)
    return song


@dataclass(frozen=True)
class Recipe:
    """All that another process needs to compose a take: a record, and the flags to play it with."""

    record: Record
    flags: SongFlags
    hook: bool
    take: int
    takes: Mapping[str, int]
    """What the flags and the record's header come to."""

    @classmethod
    def of(cls, source: GameSource, flags: SongFlags, hook: bool) -> Recipe:
        return cls(source.record, flags, hook, source.written.take, source.written.takes)

    @property
    def name(self) -> str:
        """As `--take` has it: "2, bridge=3"."""
        return takes_text(self.take, self.takes)

    def further(self, step: int, section: str | None) -> Recipe | None:
        """Step to the next take or the one before, of one section or all. None before the first.

        Stepping back to the record's own take gives its song as it is written.
        """
        stored = read_settings(self.record)
        number = (self.takes.get(section, self.take) if section else self.take) + step
        if number < 1:
            return None
        if not section:
            is_stored = number == stored.take and not self.flags.style
            return replace(self, flags=replace(self.flags, take=None if is_stored else number))
        takes = {**self.flags.takes, section: number}
        if number == stored.takes.get(section, self.take):
            del takes[section]
        return replace(self, flags=replace(self.flags, takes=takes))
