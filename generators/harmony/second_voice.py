"""A second voice: the melody's rhythm, mostly in thirds and sixths, and easy to sing."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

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
_HUMAN = range(40, 85)
"""From a bass's low E to a soprano's top C."""
_TUNES = range(40, 82)
"""Where a melody is sung: from a bass's low E to a soprano's A5."""
_BEYOND_ANY_VOICE = 4.0  # nearly as bad as a wrong note, since the voice has to rest there
_OUT_OF_REACH = 0.6  # for each semitone
_OWN_LEAP = 0.7  # for each semitone by which it leaps further than the melody, beyond a step
_AWKWARD_LEAP = 4.0  # a tritone, a seventh, or over an octave
_HOLLOW = 2.0  # fifths, fourths or octaves in a row
_CROSSED = 4.0  # singing on the melody's other side, to stay within a singer's range
_STRAYING = 2  # moving against the melody undoes a shadow more than one hollow interval does


class Moment(NamedTuple):
    """A note of the melody, and what a second voice has to agree with there."""

    midi: int
    length: int
    """In ticks of `QUARTER`."""
    chord: Chord | None
    scale: Collection[int]
    """The pitch classes that may be sung."""
    singer: range = range(0)
    """The MIDI notes that the singer has, if they are known."""


def sung_voice(
    melody: Sequence[Note], chords: Sequence[ChordChange], key: Key, above: bool, singer: range
) -> list[Note]:
    """Write a second voice for a person, who rests where it would go beyond any singer's range.

    Beside a tune that only an instrument could play, it goes on.
    """
    pairs = zip(melody, second_voice(melody, chords, key, above, singer), strict=True)
    return [own for tune, own in pairs if own.pitch.midi in _HUMAN or tune.pitch.midi not in _TUNES]


def second_voice(
    melody: Sequence[Note],
    chords: Sequence[ChordChange],
    key: Key,
    above: bool,
    singer: range = range(0),
) -> list[Note]:
    """Write a note above or below each of a melody's. It ends where a chord cannot carry it."""
    moments = []
    for note in melody:
        chord = chord_at(chords, note.start + min(EIGHTH, note.length // 2))
        scale = {name.pitch_class for name in chord.scale(key)} if chord else key.pitch_classes
        moments.append(Moment(note.pitch.midi, note.length, chord, scale, singer))
    line = []
    for note, moment, midi in zip(melody, moments, harmonized(moments, above), strict=True):
        pitch = moment.chord.spell(midi, key) if moment.chord else key.spell(midi)
        line.append(_while_it_fits(note._replace(pitch=pitch), chords))
    return line


def harmonized(
    melody: Sequence[Moment], above: bool, compass: range = _SINGABLE, closeness: float = 0
) -> list[int]:
    """Choose a MIDI note above or below each of a melody's, for the band or for an overdub.

    `closeness` is an added cost for each note that does not shadow the melody in a third or sixth.
    """

    def move(step: int, _before: int | None, last: int, new: int) -> float:
        was, now = melody[step - 1].midi, melody[step].midi
        leap = abs(new - last)
        cost = _OWN_LEAP * max(0, leap - max(2, abs(now - was)))
        if leap in (6, 10, 11) or leap > 12:
            cost += _AWKWARD_LEAP
        if leap and new - now == last - was and abs(new - now) in (5, 7, 12):
            cost += _HOLLOW
        moves_with_it = (new > last, new < last) == (now > was, now < was)
        return cost if moves_with_it else cost + _STRAYING * closeness

    return cheapest([_choices(moment, above, compass, closeness) for moment in melody], move)


def _while_it_fits(note: Note, chords: Sequence[ChordChange]) -> Note:
    """End a note at the first chord after its opening eighth that it cannot be held over."""
    for change in chords:
        is_under = note.start + EIGHTH < change.tick < note.end
        if is_under and change.chord and not can_hold(change.chord, note.pitch.midi):
            return note._replace(length=change.tick - note.start)
    return note


def _choices(note: Moment, above: bool, compass: range, closeness: float) -> dict[int, float]:
    chord, costs = note.chord, {}
    foreign = (
        _OUTSIDE_THE_SCALE + (1 + 2 * _STRAYING) * closeness
    )  # worse than leaving the melody for one note
    side = 1 if above else -1
    pitches = {note.midi + side * apart: cost for apart, cost in _APART.items()}
    if note.midi in note.singer:
        pitches |= {note.midi - side * apart: cost + _CROSSED for apart, cost in _APART.items()}
        pitches = {midi: cost for midi, cost in pitches.items() if midi in note.singer}
    for midi, cost in pitches.items():
        if abs(midi - note.midi) not in (3, 4, 8, 9):
            cost += closeness
        if chord is None or midi % 12 not in chord.pitch_classes:
            cost += _strain(note, midi, chord) if midi % 12 in note.scale else foreign
        if midi not in _HUMAN and midi not in compass and note.midi in _TUNES:
            cost += _BEYOND_ANY_VOICE
        costs[midi] = cost + _OUT_OF_REACH * max(0, compass.start - midi, midi - compass[-1])
    return costs


def _strain(note: Moment, midi: int, chord: Chord | None) -> float:
    """A note of the scale may pass between chord tones with the melody, but hardly rest."""
    if chord is None:
        return 0
    if note.length > QUARTER:
        return _OFF_THE_CHORD if can_hold(chord, midi) else 2 * _OFF_THE_CHORD
    if note.midi % 12 in chord.pitch_classes and (note.length == QUARTER or rubs(chord, midi)):
        return _OFF_THE_CHORD
    return _PASSING
