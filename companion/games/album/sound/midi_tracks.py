"""What of a song's MIDI files belongs in its rough mix: each card's own tracks, and the demo's."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from companion.demos.opening import demo_of
from companion.games.album.record.entries import Delivery
from companion.overdubs.layers import Layers, label_of
from companion.storage.midi_files import read_midi
from generators.analysis.recording import STAND_IN
from generators.music.errors import CompanionError
from generators.music.performance import Performance
from generators.music.score import ALTERED

_STAND_INS = ("Melody", "Chords", STAND_IN)
"""The tracks that play for a recording in a sketch's MIDI file."""


class MidiTracks:
    def __init__(self, midi_demo: Path | None) -> None:
        self._demo_path = midi_demo
        self._altered: set[str] = set()
        """The names of the demo's tracks that a delivery stands in for."""

    @staticmethod
    def is_altered_track(file: Performance) -> bool:
        """Tell whether this is a sketch that alters one of the demo's tracks, and not the whole."""
        return any(track.name.startswith(ALTERED) for track in file.tracks)

    def part(self, file: Performance, name: str, is_whole: bool, take: Delivery) -> Performance:
        """Give what is the card's own in a file. On a MIDI demo it goes beat for beat."""
        if self._demo and not is_whole:
            grown = self._demo.with_file(file, name)
            names = {track.name for track in grown.file.performance.tracks}
            if take.replaces != "":
                self._altered |= {t.name for t in self._demo.file.performance.tracks} - names
            file, own = grown.file.performance, grown.labelled(name)
        else:
            labels = (None, name, *map(str, take.holds or ()))
            own = [track for track in file.tracks if label_of(track) in labels]
            if not is_whole and any(map(label_of, file.tracks)):
                own = [track for track in own if track.name not in _STAND_INS]
        if not any(track.notes for track in own):
            raise CompanionError("no notes")
        return replace(file, tracks=tuple(own))

    def unaltered(self, demo: Performance) -> Performance:
        """Give the demo less the tracks that the parts so far stand in for."""
        return replace(demo, tracks=tuple(t for t in demo.tracks if t.name not in self._altered))

    @cached_property
    def _demo(self) -> Layers | None:
        """Analyzing it is slow, and only a part that is laid on it needs that."""
        with suppress(CompanionError):
            if path := self._demo_path:
                return Layers.on(demo_of((file := read_midi(path)).performance), file)
        return None
