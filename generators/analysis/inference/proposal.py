"""Chords for a melody that has none."""

from collections.abc import Sequence

from generators.harmony.free import harmonise
from generators.music.chords import Chord, ChordChange
from generators.music.meter import QUARTER
from generators.music.performance import Bar, PlayedNote
from generators.music.pitch import Key, Mode
from generators.music.score import Note

# On C: each mode's major and minor triads, and the two that tunes borrow most.
_PALETTES = {
    Mode.MAJOR: "C Dm Em F G Am D Bb",
    Mode.MIXOLYDIAN: "C Dm F Gm Am Bb G",
    Mode.DORIAN: "Cm Dm Eb F Gm Bb G Ab",
    Mode.MINOR: "Cm Eb Fm Gm Ab Bb G F",
}
_NEAR_THE_BEAT = QUARTER // 8
"""A hand plays this far from the eighth that it means."""


def proposed_chords(
    melody: Sequence[PlayedNote], key: Key, bars: Sequence[Bar], resolution: int
) -> list[ChordChange]:
    """Propose at most a chord for each strong beat of these bars, whose first starts a phrase."""

    def written(tick: int) -> int:
        return tick * QUARTER // resolution

    def meant(tick: int) -> int:
        origin = written(bars[0].start)
        at = written(tick) - origin
        eighth = round(at / (QUARTER // 2)) * (QUARTER // 2)
        return origin + (eighth if abs(at - eighth) <= _NEAR_THE_BEAT else at)

    notes = []
    for note, after in zip(melody, (*melody[1:], None), strict=True):
        start, end = meant(note.start), meant(note.end)
        if after and meant(after.start) - end <= QUARTER // 2:
            end = meant(after.start)  # staccato or legato, it is the same tune
        if end > start:
            notes.append(Note(start, end - start, key.spell(note.pitch)))
    ticks = {written(tick): tick for bar in bars for tick in _places(bar, resolution)}
    palette = [Chord.parse(c).transposed(key.tonic.fifths) for c in _PALETTES[key.mode].split()]
    places = [*ticks, max(written(bars[-1].end), max(ticks) + 1)]
    changes = harmonise(notes, key, palette, places, [written(bar.start) for bar in bars])
    return [ChordChange(ticks[c.tick], c.chord and c.chord.readable()) for c in changes]


def _places(bar: Bar, resolution: int) -> list[int]:
    meter = bar.meter
    places = (
        (0, meter.ticks(resolution) // 2) if meter.beats == 2 else meter.strong_beats(resolution)
    )
    return [bar.start + place for place in places if bar.start + place < bar.end]
