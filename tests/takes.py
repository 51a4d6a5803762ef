"""Takes that are built note by note over a small band, so that their figures are known."""

from dataclasses import replace
from itertools import cycle

from generators.music.chords import Chord, ChordChange
from generators.music.meter import Meter
from generators.music.performance import MeterChange, Performance, PlayedNote, TempoChange, Track
from generators.music.pitch import Key, Pitch

BEAT = 480
HOOK = "E5:1 G5:.5 D5:.5 C5:2 A4:1 C5:1 D5:.5 E5:1.5"


def line(text, at=0, up=0, speed=1, velocity=80, held=0.9):
    """Notes from "C4:1 r:2 E4+G4:.5", in quarters, the first `at` a quarter. No length is 1."""
    notes = []
    for word in text.split():
        names, _, length = word.partition(":")
        quarters = float(length or 1) / speed
        start, end = round(at * BEAT), round((at + held * quarters) * BEAT)
        for name in names.split("+") if names != "r" else ():
            notes.append(PlayedNote(start, end, Pitch.parse(name).midi + up, velocity, 15))
        at += quarters
    return notes


def band(chords="C F G C", bars=16, meter="4/4", bpm=120, key="C", offbeat=0.5, hook=HOOK):
    """A chord to a bar, round and round, over a hi-hat whose second eighth is at `offbeat`."""
    meter = Meter.parse(meter)
    length = bars * meter.ticks()
    hats = [t + round(share * BEAT) for t in range(0, length, BEAT) for share in (0, offbeat)]
    tracks = [Track.of("Drums", [PlayedNote(tick, tick + 30, 42, 70, 9) for tick in hats])]
    if hook:
        tracks.append(Track.of("Hook", [note._replace(channel=0) for note in line(hook)]))
    symbols = zip(range(0, length, meter.ticks()), cycle(chords.split()))
    return Performance(
        "Test",
        BEAT,
        length,
        (TempoChange.from_bpm(0, bpm),),
        (MeterChange(0, meter),),
        tuple(tracks),
        key=key and Key.parse(key),
        chords=tuple(ChordChange(tick, Chord.parse(symbol)) for tick, symbol in symbols),
    )


def with_take(performance, notes, late_ms=0, name="Take", others=()):
    """Add the player's track, with every note so many milliseconds late."""

    def moved(tick):
        return max(0, round(performance.tick_at(performance.seconds_at(tick) + late_ms / 1000)))

    notes = [note._replace(start=moved(note.start), end=moved(note.end)) for note in notes]
    return replace(performance, tracks=(*performance.tracks, Track.of(name, notes, others)))
