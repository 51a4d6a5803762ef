"""Songs written out by hand for tests of the band, and what is true of all that it plays."""

from itertools import pairwise

from generators.arrange.assemble import assemble
from generators.arrange.typed_directions import DIRECTIONS
from generators.music.chords import Chord, ChordChange
from generators.music.directions import Directions
from generators.music.meter import EIGHTH, Meter
from generators.music.pitch import Key
from generators.music.score import Note, Role
from generators.music.score import SectionKind as Kind
from generators.music.song import Melody, Song, SongSection
from tests.songs import part

C = Key.parse("C")
KICK, SNARE, HAT, CRASH = 36, 38, 42, 49


def section(kind, number, chart, lead=(), hook=(), meter=None, **directions):
    """A chord to a bar. Notes are a start and a length in eighths, and a MIDI pitch.

    Directions are given as they are typed.
    """

    def notes(spans):
        return tuple(Note(at * EIGHTH, size * EIGHTH, C.spell(midi)) for at, size, midi in spans)

    meter, symbols = meter or Meter(), chart.split()
    chords = tuple(
        ChordChange(bar * meter.ticks(), None if symbol == "N.C." else Chord.parse(symbol))
        for bar, symbol in enumerate(symbols)
        if symbols[bar - 1 : bar] != [symbol]
    )
    melody = Melody(len(symbols), notes(lead), (notes(hook),) if hook else ())
    read = {name: DIRECTIONS[name].read(text, C, meter) for name, text in directions.items()}
    meters = (meter,) * len(symbols)
    return SongSection(kind, number, meters, chords, melody, directions=Directions(**read))


def written(*own, style="pop", **options):
    return Song("Test", C, 100, own[0].meters[0], style, own, **{"seed": "test", **options})


def arranged(*own, **options):
    return assemble(written(*own, **options))


END = section(Kind.OUTRO, 1, "F G C", lead=[(0, 8, 69), (8, 2, 67), (12, 4, 71), (16, 8, 72)])


def band(score):
    return [note for p in score.parts if not p.role.is_melody for note in p.notes]


def struck(score, drum):
    return {note.start for note in part(score, "Drums") if note.pitch.midi == drum}


def check_the_bass(score):
    bass = part(score, "Bass")
    assert all(28 <= note.pitch.midi <= 55 for note in bass)
    assert all(a.end <= b.start for a, b in pairwise(bass))
    marks = {(note.start, note.pitch.midi % 12) for note in bass}
    for change in score.chords:
        if change.chord:
            low = change.chord.bass.pitch_class
            assert {(change.tick, low), (change.tick - EIGHTH, low)} & marks


def check_for_clashes(score):
    sung = {}
    for note in score.melody:
        sung.setdefault(note.pitch.midi, []).append(note)
    for note in score.notes(Role.COMPING):
        for away in (-13, -1, 1, 13):
            others = sung.get(note.pitch.midi + away, ())
            assert not any(m.start < note.end and m.end > note.start for m in others)
