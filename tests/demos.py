"""Demos to put overdubs on: one written here, our own songs, and other people's."""

from functools import cache
from pathlib import Path

from companion.demos.opening import demo_of
from companion.overdubs.request import OverdubRequest
from companion.storage.midi_files import read_midi
from generators.music.messages import DRUM_CHANNEL, program
from generators.music.meter import Meter
from generators.music.performance import (
    Event,
    MeterChange,
    Performance,
    PlayedNote,
    TempoChange,
    Track,
)
from generators.overdub.directive import Directive, Do, Effect, Instrument
from generators.perform.tracks import perform
from midi_out.smf.read import parse_midi
from midi_out.smf.write import midi_bytes
from tests import reference
from tests.songs import song, well_played

BAR = 1920
ACCENTS = (0, 720, 1440)
"""Three, three and two eighths."""
SILENCE = range(8 * BAR, 10 * BAR)
BREAK = range(13 * BAR + 480, 14 * BAR)
"""After one last hit, only the tune goes on."""
TRIADS = ((48, 52, 55), (45, 48, 52), (48, 53, 57), (47, 50, 55))
ROOTS = (36, 33, 41, 43)
"""C, Am, F and G."""
_TUNE = (
    ((0, 1, 76), (1, 1, 74), (2, 1, 72), (3, 1, 67)),
    ((0, 1, 69), (1, 3, 72)),
    ((0, 1, 69), (1, 1, 72), (2, 1, 77), (3, 1, 76)),
    ((0, 1.5, 74),),
)


def performance(*tracks, bars, tempo=100, meter=None):
    meters = (MeterChange(0, meter or Meter()),)
    length = bars * meters[0].meter.ticks()
    return Performance("Demo", 480, length, (TempoChange.from_bpm(0, tempo),), meters, tracks)


def band(bars=18, swing=0):
    """A voice, a piano, a bass and drums. Off-beat eighths are `swing` ticks late."""
    tune, piano, bass, drums = [], [], [], []
    for bar in range(bars):
        start, count = bar * BAR, (bar - 2 * (bar >= 10)) % 4
        for at, beats, pitch in _TUNE[count]:
            tune.append(PlayedNote(start + at * 480, start + int((at + beats) * 480), pitch, 95, 0))
        for at, stop in zip(ACCENTS, (*ACCENTS[1:], BAR), strict=True):
            tick = start + at + swing * (at % 480 > 0)
            end = start + min(stop, 480 if start + 480 == BREAK.start else BAR) - 20
            piano += [PlayedNote(tick, end, pitch, 80, 1) for pitch in TRIADS[count]]
            bass.append(PlayedNote(tick, end, ROOTS[count], 95, 2))
            drums.append(PlayedNote(tick, tick + 60, 38 if at == 1440 else 36, 105, DRUM_CHANNEL))
        for at in range(0, BAR, 240):
            tick = start + at + swing * (at % 480 > 0)
            drums.append(PlayedNote(tick, tick + 60, 42, 60, DRUM_CHANNEL))

    def track(name, notes, sound):
        stops = (SILENCE,) if name == "Voice" else (SILENCE, BREAK)
        played = [note for note in notes if not any(note.start in stop for stop in stops)]
        return Track.of(name, played, [Event(0, program(notes[0].channel, sound))])

    parts = (("Voice", tune, 73), ("Piano", piano, 0), ("Bass", bass, 33), ("Drums", drums, 0))
    return performance(*(track(*part) for part in parts), bars=bars)


_SONGS = {"pop": (1, 4), "swing": (2, 4), "funk": (3, 4), "folk": (4, 3)}
_THEIRS = {
    f"{kind}/{path.stem}": path
    for kind, every in (("band", 4), ("pop", 30), ("folk", 60))
    for path in reference.midi_files(kind, every)
}
REAL = ("band", *_SONGS, *_THEIRS)


@cache
def file(name):
    if name in _THEIRS:
        return read_midi(_THEIRS[name])
    if name == "band":
        return through_a_file(band())
    game, beats = _SONGS[name]
    return through_a_file(perform(song(well_played(game), style=name, meter=Meter(beats))))


def through_a_file(made):
    return parse_midi(Path("demo.mid"), midi_bytes(made))


@cache
def demo(name="band"):
    return demo_of(file(name).performance)


def overdub(on, do, instrument, effects="clean", **request):
    directive = Directive(Do(do), Instrument(instrument), tuple(map(Effect, effects.split())))
    return OverdubRequest(directive, **request).make(on)
