"""A take of a song, and what it takes to compose another."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from companion.playback.jam.form import JamForm
from companion.songs.options import SongFlags, takes_text
from companion.sources import GameSource, Source
from companion.storage.records import Record
from generators.compose.options import SongOptions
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
            recipe = Recipe(source.record, replace(flags, keep=False), source.options, hook)
            return cls(CueList(song), JamForm.of(song, None if hook else source.score()), recipe)
        heard = song if song.chords and song.key else _with_harmony(song)
        return cls(CueList(heard), JamForm.of(heard), is_by_ear=heard.chords != song.chords)


def _with_harmony(song: Performance) -> Performance:
    """With the key and the chords that are heard in it. A key signature is often just C major."""
    from generators.analysis.analysis import analyze

    if sum(len(track.events) for track in song.tracks) <= _MOST_EVENTS_HEARD:
        with suppress(CompanionError):  # it has no notes
            if (heard := analyze(song)).notes:
                return replace(song, key=heard.key, chords=song.chords or heard.chords)
    return song


@dataclass(frozen=True)
class Recipe:
    """All that another process needs to compose a take."""

    record: Record
    flags: SongFlags
    options: SongOptions
    """What the flags and the record's header come to."""
    hook: bool

    @property
    def name(self) -> str:
        """As `--take` has it: "2, bridge=3"."""
        return takes_text(self.options.take, self.options.takes)

    def further(self, step: int, section: str | None) -> Recipe | None:
        """Step to the next take or the one before, of one section or all. None before the first."""
        whole, single = self.options.take, dict(self.options.takes)
        if section:
            single[section] = single.get(section, whole) + step
        else:
            whole += step
        if min(whole, *single.values(), whole) < 1:
            return None
        return replace(self, flags=replace(self.flags, take=whole, takes=single))
