"""A second voice: the melody's rhythm, mostly in thirds and sixths, and easy to sing."""

from collections.abc import Sequence

from generators.harmony.fit import can_hold, rubs
from generators.harmony.search import cheapest
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.meter import EIGHTH, QUARTER
from generators.music.pitch import Key
from generators.music.score import Note

_APART = {3: 0.0, 4: 0.0, 8: 0.7, 9: 0.7, 5: 1.3, 7: 2.0, 6: 3.5, 12: 4.0}
"""What it costs to sing so many semitones from the melody. Thirds are the sweetest."""
_OFF_THE_CHORD = 5.0  # where the melody rests
_PASSING = 0.8
_OUTSIDE_THE_SCALE = 9.0
_SINGABLE = range(43, 82)
"""G2 to A5."""
_OUT_OF_REACH = 0.6  # for each semitone
_OWN_LEAP = 0.7  # for each semitone by which it leaps further than the melody, beyond a step
_AWKWARD_LEAP = 4.0  # a tritone, a seventh, or over an octave
_HOLLOW = 2.0  # fifths, fourths or octaves in a row


def second_voice(
    melody: Sequence[Note], chords: Sequence[ChordChange], key: Key, above: bool
) -> list[Note]:
    """Write a note above or below each of a melody's. It ends where a chord cannot carry it."""
    under = [chord_at(chords, note.start + min(EIGHTH, note.length // 2)) for note in melody]
    choices = [_choices(n, chord, key, above) for n, chord in zip(melody, under, strict=True)]

    def move(step: int, _before: int | None, last: int, new: int) -> float:
        was, now = melody[step - 1].pitch.midi, melody[step].pitch.midi
        leap = abs(new - last)
        cost = _OWN_LEAP * max(0, leap - max(2, abs(now - was)))
        if leap in (6, 10, 11) or leap > 12:
            cost += _AWKWARD_LEAP
        if leap and new - now == last - was and abs(new - now) in (5, 7, 12):
            cost += _HOLLOW
        return cost

    line = []
    for note, chord, midi in zip(melody, under, cheapest(choices, move), strict=True):
        pitch = chord.spell(midi, key) if chord else key.spell(midi)
        line.append(_while_it_fits(note._replace(pitch=pitch), chords))
    return line


def _while_it_fits(note: Note, chords: Sequence[ChordChange]) -> Note:
    """End a note at the first chord after its opening eighth that it cannot be held over."""
    for change in chords:
        is_under = note.start + EIGHTH < change.tick < note.end
        if is_under and change.chord and not can_hold(change.chord, note.pitch.midi):
            return note._replace(length=change.tick - note.start)
    return note


def _choices(note: Note, chord: Chord | None, key: Key, above: bool) -> dict[int, float]:
    scale = {name.pitch_class for name in chord.scale(key)} if chord else key.pitch_classes
    costs = {}
    for apart, cost in _APART.items():
        midi = note.pitch.midi + (apart if above else -apart)
        if chord is None or midi % 12 not in chord.pitch_classes:
            cost += _strain(note, midi, chord) if midi % 12 in scale else _OUTSIDE_THE_SCALE
        costs[midi] = cost + _OUT_OF_REACH * max(0, _SINGABLE.start - midi, midi - _SINGABLE[-1])
    return costs


def _strain(note: Note, midi: int, chord: Chord | None) -> float:
    """A note of the scale may pass between chord tones with the melody, but hardly rest."""
    if chord is None:
        return 0
    if note.length > QUARTER:
        return _OFF_THE_CHORD if can_hold(chord, midi) else 2 * _OFF_THE_CHORD
    if note.pitch.midi % 12 in chord.pitch_classes and (
        note.length == QUARTER or rubs(chord, midi)
    ):
        return _OFF_THE_CHORD
    return _PASSING
