"""A demo that is a recording, known only by what the band can say of it."""

from dataclasses import dataclass, replace
from math import ceil

from generators.analysis.analysis import analyze
from generators.analysis.sung import MELODY
from generators.analysis.tempo_map import BAR_ONE
from generators.music.chart import Chart, chord_changes, cycled
from generators.music.chords import ChordChange, home_chord
from generators.music.meter import QUARTER, Meter
from generators.music.performance import (
    Event,
    Marker,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)
from generators.music.pitch import Key
from generators.overdub.demo import Demo
from generators.perform.tracks import block_chords

LOOP_BARS = 8


@dataclass(frozen=True)
class LeadSheet:
    """A song as it is described in words. A key, a chart or a melody is enough."""

    tempo: float
    meter: Meter
    key: Key | None = None
    chart: Chart | None = None
    melody: tuple[PlayedNote, ...] = ()
    """On the first channel, in ticks of `QUARTER` from bar 1."""

    @property
    def is_loop(self) -> bool:
        return not self.chart and not self.melody

    def demo(self) -> Demo:
        """Make a demo in which plain piano chords, and any melody, stand in for the recording.

        A loop stays on the key's own chord: any other might clash with the recording.
        """
        chart = ((home_chord(self.key),),) * LOOP_BARS if self.is_loop and self.key else self.chart
        sung_bars = ceil(max((note.end for note in self.melody), default=0) / self.meter.ticks())
        bars = max(len(chart or ()), sung_bars)
        tempos, meters = (TempoChange.from_bpm(0, self.tempo),), (MeterChange(0, self.meter),)
        tracks = (Track.of(MELODY, self.melody),) if self.melody else ()
        song = Performance("Overdub", QUARTER, bars * self.meter.ticks(), tempos, meters, tracks)
        if chart:
            chords = chord_changes(cycled(chart, bars), [self.meter] * bars)
        else:
            chords = analyze(song, key=self.key, melody_track=MELODY).chords
        song = replace(song, chords=chords)
        song = replace(song, tracks=(*tracks, block_chords(song)))
        heard = analyze(song, key=self.key, chart=chart, melody_track=MELODY if tracks else None)
        heard = replace(heard, meter=self.meter, bars=song.bars, chords=chords, melody=self.melody)
        return Demo(replace(song, key=heard.key), heard, is_chart=True)


def starting_at(part: Performance, seconds: float) -> Performance:
    """Put seconds of silence before a part. The tempo stays, so it lines up in any DAW."""
    if not (wait := round(part.tick_at(seconds))):
        return part
    return replace(
        part,
        length=part.length + wait,
        meters=(part.meters[0], MeterChange(wait, part.meters[0].meter)),
        markers=(Marker(wait, BAR_ONE),),
        chords=tuple(ChordChange(change.tick + wait, change.chord) for change in part.chords),
        tracks=tuple(
            Track(track.name, tuple(Event(tick + wait, message) for tick, message in track.events))
            for track in part.tracks
        ),
    )
