"""A take of a song, and what it takes to compose another."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from companion.playback.jam.form import JamForm
from companion.songs.headers import read_settings
from companion.songs.options import SongFlags, takes_text
from companion.sources import GameSource, MidiSource, Source
from companion.storage.records import Record
from generators.analysis.analysis import analyze
from generators.arrange.assemble import BANDS_ROLES
from generators.arrange.band import Band
from generators.music.errors import CompanionError
from generators.music.messages import channel_of
from generators.music.meter import QUARTER
from generators.music.performance import Performance, PlayedNote, Track
from generators.music.pitch import Key
from generators.music.score import Role, Score, SectionKind
from generators.music.song import HOOK_VELOCITY, Song
from generators.perform.tracks import spare_set_up
from midi_out.live.cues import CueList
from midi_out.parts import parts_of

_SUNG_KINDS = (SectionKind.VERSE, SectionKind.CHORUS, SectionKind.BRIDGE)
_MOST_EVENTS_HEARD = 60_000
"""Finding the chords of a bigger file would hold up the start by more than two seconds."""


class Hook(NamedTuple):
    """The hook as it is first stated, from tick 0, and the key that it is stated in."""

    notes: tuple[PlayedNote, ...]
    key: Key


@dataclass(frozen=True)
class Players:
    """A song's band, ready to play any bar anew."""

    song: Song
    band: Band
    score: Score
    """Without its notes, so that another process hands it over quickly."""
    spares: Mapping[str, Track]
    """The set-up of each player whom the export does without."""
    replaced: frozenset[tuple[str, int]]
    """The parts for which one of the song's tracks stands in, each with a section's place."""

    @classmethod
    def of(cls, source: GameSource) -> Players:
        score, whole = source.score(), source.performance()
        used = {channel for part in parts_of(whole) for channel in part.channels}
        spares = {
            track.name: track
            for track in spare_set_up(score)
            if channel_of(track.events[0].message) not in used
        }
        replaced = (
            _sections_played(source.band_performance(), score) if source.song.tracks else set()
        )
        if replaced:
            replaced -= _sections_played(whole, score)
        bare = replace(score, parts=tuple(replace(part, notes=()) for part in score.parts))
        return cls(source.song, Band(source.song), bare, spares, frozenset(replaced))

    def parts(self, section: int) -> dict[str, Role]:
        """Give those who play live in a section, by name."""
        return {
            part.name: part.role
            for part in (*self.score.parts, *self.score.spare_parts)
            if part.role in BANDS_ROLES
            and (part.name, section) not in self.replaced
            and (part in self.score.parts or part.name in self.spares)
        }


def _sections_played(song: Performance, score: Score) -> set[tuple[str, int]]:
    starts = [score.span(section).start for section in score.sections]
    return {
        (track.name, bisect_right(starts, note.start) - 1)
        for track in song.tracks
        for note in track.notes
    }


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
    players: Players | None = None
    """None where there is no band that could play anything else."""
    hook: Hook | None = None

    @classmethod
    def of(cls, source: Source, flags: SongFlags, hook: bool = False) -> Take:
        """Compose or read a source's song, or its hook alone."""
        song = source.hook_performance() if hook else source.performance()
        if isinstance(source, GameSource):
            recipe = Recipe.of(source, replace(flags, keep=False), hook)
            form, stated = JamForm.of(song, None if hook else source.score()), _hook_of(source.song)
            if hook:
                return cls(CueList(song), form, recipe, hook=stated)
            players = Players.of(source)
            spares = parts_of(replace(song, tracks=tuple(players.spares.values()), recorded=()))
            cues = CueList(song, (part._replace(has_notes=True) for part in spares))
            return cls(cues, form, recipe, players=players, hook=stated)
        heard = song if song.chords and song.key else _with_harmony(song)
        cues = CueList(heard)
        if isinstance(source, MidiSource) and source.file.hook:  # it is an earlier take
            cues.hook = tuple(source.file.hook)
        is_by_ear = heard.chords != song.chords
        return cls(cues, JamForm.of(heard), is_by_ear=is_by_ear, hook=_hook_in(cues))


def _hook_of(song: Song) -> Hook | None:
    section = song.stating_section
    if song.players or not (section and section.melody):
        return None
    stated = max(section.melody.statements, key=len)
    notes = (note.later(-stated[0].start) for note in stated)
    return Hook(
        tuple(PlayedNote(n.start, n.end, n.pitch.midi, n.velocity, 0) for n in notes), song.key
    )


def _hook_in(cues: CueList) -> Hook | None:
    """A file tells only when its hook's notes start, so each lasts until the next."""
    key, quarter = cues.song.key, cues.song.resolution
    if not (cues.hook and key):
        return None
    starts = [start * quarter // QUARTER for start in cues.hook[0].starts]
    spans = zip(pairwise([*starts, starts[-1] + quarter]), cues.hook[0].pitches, strict=True)
    return Hook(tuple(PlayedNote(*span, pitch, HOOK_VELOCITY, 0) for span, pitch in spans), key)


def _with_harmony(song: Performance) -> Performance:
    """Add the key and the chords that are heard. A key signature is often just C major."""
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
    homes: tuple[tuple[str, str], ...] = ()
    """The name and the id of each section that a phrase from anywhere may be kept in."""

    @classmethod
    def of(cls, source: GameSource, flags: SongFlags, hook: bool) -> Recipe:
        song = source.written
        kinds = (SectionKind.SOLO,) if song.players else _SUNG_KINDS
        homes = tuple((s.name, s.id) for kind in kinds for s in song.of_kind(kind)[:1])
        return cls(source.record, flags, hook, song.take, song.takes, homes)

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
