"""An arrangement that grows: a demo, and the parts that have been laid on it one by one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from generators.analysis.tempo_map import BAR_ONE
from generators.music.errors import CompanionError
from generators.music.messages import (
    DRUM_CHANNEL,
    NOTE_OFF,
    NOTE_ON,
    channel_of,
    kind_of,
    on_channel,
)
from generators.music.performance import Event, Performance, Track
from generators.music.score import ADDED, ALTERED
from generators.overdub.channels import Channels
from generators.overdub.demo import Demo
from generators.overdub.part import Overdub
from midi_out.smf.carry_over import carry_over
from midi_out.smf.read import MidiFile, parse_midi
from midi_out.smf.write import midi_bytes

_LABEL = re.compile(r"(?s)Overdub.* \[(.+)\](?: \d+)?")
_SAME_NOTES = 0.9
"""A track with this share of its notes in the demo is the demo, saved again by a DAW."""


@dataclass(frozen=True)
class Layers:
    """A demo with parts on it. Each part's name ends in a label, such as [Ana-3.1]."""

    song: Demo
    """The demo alone, which is what the key, the chords and the melody are heard in."""
    file: MidiFile
    content: bytes

    @classmethod
    def on(cls, song: Demo, file: MidiFile | None = None) -> Layers:
        """Start from a demo's file. With none, the song's stand-in tracks are at the bottom."""
        content = carry_over(file) if file else midi_bytes(song.performance)
        return cls(song, _reread(content, file), content)

    @property
    def demo(self) -> Demo:
        return replace(self.song, performance=self.file.performance)

    def labelled(self, label: str) -> list[Track]:
        """Return the tracks that carry a label."""
        return [track for track in self.file.performance.tracks if label_of(track) == label]

    def with_overdub(self, made: Overdub) -> Layers:
        """Add a part, in place of the track that it alters, if any."""
        return self._with([made.track], made.replaces)

    def with_file(self, other: Performance, label: str, replacing: str = "") -> Layers:
        """Add what is new in a player's file, in place of the part labelled `replacing`.

        The file may hold the demo and other players' parts as well. Those are left out: they are
        here already, or else they may be secret.
        """
        layers = self
        new = [
            _in_ticks_of(self.file.performance, other, track)
            for track in other.tracks
            if track.notes and label_of(track) in (None, label)
        ]
        new = [track for track in new if track.notes and not self._is_the_demos(track)]
        for _ in self.labelled(replacing) if new else ():
            layers = layers._with([], layers.labelled(replacing)[0])
        for track in new:
            old = layers._original_of(track)
            moved = _on_a_free_channel(track, (t for t in layers._tracks if t is not old))
            layers = layers._with([with_label(moved, label)], old)
        return layers

    @property
    def _tracks(self) -> tuple[Track, ...]:
        return self.file.performance.tracks

    def _with(self, add: list[Track], leave_out: Track | None) -> Layers:
        content = carry_over(self.file, add, leave_out)
        return Layers(self.song, _reread(content, self.file), content)

    def _original_of(self, copy: Track) -> Track | None:
        names = (t for t in self._tracks if copy.name.startswith(f"{ALTERED} {_plain(t.name)}:"))
        return next(names, None)

    def _is_the_demos(self, track: Track) -> bool:
        if track.name.startswith((ADDED, ALTERED)):
            return False
        step = max(1, self.song.quarter // 12)
        ours = {(round(note.start / step), note.pitch) for note in track.notes}
        theirs = (
            {(round(n.start / step), n.pitch) for n in t.notes}
            for t in self.song.performance.tracks
        )
        return any(len(ours & notes) >= _SAME_NOTES * len(ours | notes) for notes in theirs)


def with_label(track: Track, label: str) -> Track:
    """Name a track as an overdub, with a label at its end."""
    name = track.name if track.name.startswith((ADDED, ALTERED)) else f"{ADDED} {track.name}"
    return replace(track, name=f"{_plain(name)} [{label}]")


def _reread(content: bytes, before: MidiFile | None) -> MidiFile:
    """The same tracks are drums as before, for as long as they are all still there."""
    try:
        return parse_midi(Path("Sketch"), content, before.drums if before else None)
    except CompanionError:
        return parse_midi(Path("Sketch"), content)


def label_of(track: Track) -> str | None:
    """Return the label that a part's name ends in, if it has one."""
    return match[1] if (match := _LABEL.fullmatch(track.name)) else None


def _plain(name: str) -> str:
    return re.sub(r" \[[^\[]*\]", "", name) if name.startswith((ADDED, ALTERED)) else name


def _in_ticks_of(song: Performance, other: Performance, track: Track) -> Track:
    """Beat for beat from bar 1, and without anything that would reset the synth."""
    ours, wait = (next((m.tick for m in p.markers if m.name == BAR_ONE), 0) for p in (song, other))
    events = (
        Event(max(0, ours + (tick - wait) * song.resolution // other.resolution), message)
        for tick, message in track.events
        if channel_of(message) is not None
    )
    return Track(track.name, tuple(events))


def _on_a_free_channel(track: Track, others: Iterable[Track]) -> Track:
    """Where it has to share one, it keeps only its notes."""
    channels, channel = Channels(others), track.notes[0].channel
    if channel != DRUM_CHANNEL and channels.notes[channel]:
        channel = channels.least_used()
    events = (
        Event(tick, on_channel(message, channel))
        for tick, message in track.events
        if not channels.notes[channel] or kind_of(message) in (NOTE_ON, NOTE_OFF)
    )
    return Track(track.name, tuple(events))
