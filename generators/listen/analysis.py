"""All that we hear in a demo."""

from dataclasses import dataclass

from generators.chart import Chart, cycled, places_in_bar
from generators.chords import Chord, ChordChange, Quality
from generators.errors import CompanionError
from generators.listen.bars import main_meter
from generators.listen.groove import Groove
from generators.listen.players import players_of
from generators.meter import QUARTER, Meter
from generators.performance import Bar, Performance, PlayedNote
from generators.pitch import Key, Mode


@dataclass(frozen=True)
class Analysis:
    """Every tick is the performance's own."""

    resolution: int
    key: Key
    tempo: float
    """The one that holds longest."""
    meter: Meter
    """The one that holds longest."""
    bars: tuple[Bar, ...]
    """From tick 0 to the last note. A pickup is a first bar shorter than its meter."""
    chords: tuple[ChordChange, ...]
    """The first is at tick 0. The chord is None where the demo rests."""
    melody: tuple[PlayedNote, ...]
    """One line, in order and without overlaps. It may be empty."""
    melody_name: str | None
    groove: Groove
    notes: tuple[PlayedNote, ...]
    """The pitched notes as they sound, pedal included, in order. Empty if there are only drums."""


def analyze(
    performance: Performance,
    *,
    key: Key | None = None,
    chart: Chart | None = None,
    melody_track: str | None = None,
) -> Analysis:
    """Listen to a demo. A key, a chart or the melody's track, if given, is taken on trust."""
    everyone = players_of(performance)
    if not everyone:
        raise CompanionError("There are no notes in this file.")
    players = [p for p in everyone if p.is_pitched]
    notes = tuple(sorted(n for p in players for n in p.sounding))
    bars, beat = performance.bars, performance.resolution
    keys = [Key.of(n, mode) for n in range(12) for mode in (Mode.MAJOR, Mode.MINOR)]
    key = key or max(
        keys,
        key=lambda k: sum(
            (n.pitch % 12 in k.pitch_classes) + (n.pitch % 12 == k.tonic.pitch_class) / 2
            for n in notes
        ),
    )
    triads = [
        Chord(key.spell(n).name, q) for n in range(12) for q in (Quality.MAJOR, Quality.MINOR)
    ]
    changes: list[ChordChange] = []
    for number, bar in enumerate(bars):
        heard = [n.pitch % 12 for n in notes if n.start < bar.end and n.end > bar.start]
        best = max(triads, key=lambda c: sum(p in c.pitch_classes for p in heard))
        row = cycled(chart, number + 1)[-1] if chart else (best if heard else None,)
        for place, chord in zip(places_in_bar(len(row), bar.meter), row, strict=True):
            if not changes or changes[-1].chord != chord:
                changes.append(ChordChange(bar.start + place * beat // QUARTER, chord))
    named = [p for p in players if p.name == melody_track] or players
    singer = max(named, key=lambda p: sum(n.pitch for n in p.notes) / len(p.notes), default=None)
    line: list[PlayedNote] = []
    for note in sorted(singer.notes if singer else (), key=lambda n: (n.start, -n.pitch)):
        if not line or note.start >= line[-1].end:
            line.append(note)
    return Analysis(
        beat, key, performance.tempos[0].bpm, main_meter(bars), bars, tuple(changes), tuple(line),
        singer.name if singer else None, Groove((0, 2 * beat)), notes,
    )  # fmt: skip
