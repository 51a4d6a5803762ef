"""One bar of a jam as it was decided, and what the band plays in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.playback.jam.form import TurnPlace
from companion.playback.jam.steering import BarAhead
from companion.playback.jam.takes import Take
from generators.arrange.band import PlayedBar
from generators.arrange.live import NOBODY, Live
from generators.music.chords import ChordChange, chord_at, without_repeats
from generators.music.performance import Bar, Event, PlayedNote, Track
from generators.perform.tracks import perform_bar
from midi_out.live.transposing import moved_chord


@dataclass(frozen=True)
class LeadAnswer:
    """What is left of the lead's turn."""

    bars: tuple[tuple[int, tuple[PlayedNote, ...]], ...]
    """Each bar's number and its notes, from the bar that is playing on."""
    development: str
    """How it develops the player's phrase. Empty if there was none, and it plays on the hook."""


@dataclass
class LiveBar:
    """One bar as it was decided. A left hand or a gap may still change the rest of it."""

    take: Take
    step: BarAhead
    played: int
    """The played tick of its bar line."""
    visit: int
    """How many times its section has now come round."""
    turn: TurnPlace | None
    answer: LeadAnswer | None = None
    drive: float = 0.0
    """How hard the player is driving the band, from -1 to 1."""
    rise: float = 0.0
    """How much harder that is than in the bar before."""
    hand_chords: tuple[ChordChange, ...] = ()
    """The left hand's chords as they sound, in ticks from the bar line."""
    live: Live = NOBODY
    previous: PlayedBar | None = None
    """What the band played in the bar before, if this one goes on from there."""
    result: PlayedBar | None = None
    """None where the band plays as written."""
    tracks: dict[str, Track] = field(default_factory=dict)
    """By part, what is played in place of the written notes. It may be nothing."""
    answerer: str = ""
    """The instrument that is filling a gap of the player's."""

    @property
    def ticks(self) -> Bar:
        """Where it lies in the song, whichever time round this is."""
        return self.take.cues.song.bars[self.step.bar]

    @property
    def length(self) -> int:
        return self.ticks.end - self.ticks.start

    @property
    def pulse(self) -> int:
        return self.ticks.meter.pulse_ticks(self.take.cues.song.resolution)

    @property
    def section(self) -> int:
        return self.take.form.section_index(self.step.bar)

    @property
    def chords(self) -> tuple[ChordChange, ...]:
        """All that the band plays in it, as they sound, in ticks from the bar line."""
        song, start = self.take.cues.song, self.ticks.start
        written = self.take.players.score.chords if self.take.players else song.chords
        until = self.hand_chords[0].tick if self.hand_chords else self.length
        key, semitones = song.key_at(start), self.step.transposition
        own = [
            ChordChange(change.tick, moved_chord(change.chord, key, semitones))
            for change in chords_between(written, start, start + until)
        ]
        return without_repeats((*own, *self.hand_chords))


def band_plays(bar: LiveBar, live: Live) -> tuple[PlayedBar, dict[str, Track]]:
    """Have the band play a bar. Each of its parts gets a track, with or without notes."""
    players = bar.take.players
    assert players
    result = players.band.play(bar.step.bar, live, bar.previous)
    tracks = {name: Track(name, ()) for name in players.parts(bar.section)}
    for track in perform_bar(players.score, result.notes, players.song.humanize):
        if track.name in players.spares:
            set_up = (Event(bar.ticks.start, m) for _, m in players.spares[track.name].events)
            tracks[track.name] = Track.of(track.name, track.notes, set_up)
        elif track.name in tracks:
            tracks[track.name] = track
    return result, tracks


def answerer_in(result: PlayedBar, tracks: dict[str, Track]) -> str:
    """Name the instrument that fills a gap in these tracks, if any does."""
    name = result.memory.answerer if result.memory else ""
    return name if name in tracks and tracks[name].events else ""


def untransposed_chords(bar: LiveBar) -> tuple[ChordChange, ...]:
    """Give the left hand's chords as they are before the mixer transposes them."""
    key, semitones = bar.take.cues.song.key_at(bar.ticks.start), bar.step.transposition
    sounding = key and key.moved(semitones)
    return tuple(
        ChordChange(c.tick, moved_chord(c.chord, sounding, -semitones)) for c in bar.hand_chords
    )


def chords_between(chords: Sequence[ChordChange], start: int, stop: int) -> list[ChordChange]:
    """List the chords that sound between two ticks, in ticks from the first."""
    later = [ChordChange(c.tick - start, c.chord) for c in chords if start < c.tick < stop]
    return [ChordChange(0, chord_at(chords, start)), *later] if start < stop else []
