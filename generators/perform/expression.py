"""Bends and vibrato for the melody, on the instruments that have them."""

from collections.abc import Iterator, Sequence

from generators.music.messages import BEND_CENTRE, Controller, bend, bend_range, control
from generators.music.meter import QUARTER
from generators.music.performance import Event, PlayedNote

# By General MIDI program, from 0.
_GUITARS, _FIDDLES, _SAXES = range(26, 31), (40, 41, 42, 110), range(64, 68)
_HARMONICA, _VOICES, _SYNTH_LEADS = 22, (52, 53, 54), range(80, 88)
_BRASS, _FLUTES = (56, 57, 59), (68, 69, 70, 72, 73, 75, 77, 78)
_BENDING = frozenset({*_GUITARS, *_FIDDLES, *_SAXES, _HARMONICA, *_VOICES, *_SYNTH_LEADS, 57})
_VIBRATING = _BENDING | {*_BRASS, *_FLUTES}

_BEND_RANGE = 2
"""Semitones. It is General MIDI's own, but a synth may have been left with another."""
_SCOOP = (-1.0, -0.7, -0.35, -0.1, 0.0)
"""Semitones from the note, at equal steps through the scoop."""
_SCOOP_SECONDS = 0.09
_LONG_SECONDS = 0.4
_BETWEEN_SCOOPS = 6 * QUARTER
_VIBRATO = (14, 28, 40)
"""The modulation wheel, as it is brought in."""
_STRAIGHT_SECONDS, _VIBRATO_STEP_SECONDS = 0.35, 0.12
_SHORTEST_VIBRATO_SECONDS = 0.9


def expression(notes: Sequence[PlayedNote], program: int, tempo: float) -> list[Event]:
    """Give the bends and modulation for a melody part's notes, which are in order.

    A player scoops up into a long note that crowns a line, and warms a held note with vibrato.
    Both are over by the end of the note. `tempo` is in quarter notes a minute.
    """
    a_second = tempo / 60 * QUARTER
    events = list(_scoops(notes, a_second)) if program in _BENDING else []
    if events:
        events[:0] = [Event(0, message) for message in bend_range(notes[0].channel, _BEND_RANGE)]
    return events + (list(_vibratos(notes, a_second)) if program in _VIBRATING else [])


def _scoops(notes: Sequence[PlayedNote], a_second: float) -> Iterator[Event]:
    step, last = _SCOOP_SECONDS * a_second / (len(_SCOOP) - 1), -_BETWEEN_SCOOPS
    for before, note, after in zip(notes, notes[1:], [*notes[2:], None], strict=False):
        crowns = before.pitch < note.pitch and (after is None or after.pitch <= note.pitch)
        is_long = note.end - note.start >= _LONG_SECONDS * a_second
        if crowns and is_long and note.start - last >= _BETWEEN_SCOOPS:
            last = note.start
            for count, semitones in enumerate(_SCOOP):
                wheel = round(BEND_CENTRE * (1 + semitones / _BEND_RANGE))
                yield Event(note.start + round(count * step), bend(note.channel, wheel))


def _vibratos(notes: Sequence[PlayedNote], a_second: float) -> Iterator[Event]:
    for note in notes:
        if note.end - note.start >= _SHORTEST_VIBRATO_SECONDS * a_second:
            for count, depth in enumerate(_VIBRATO):
                tick = note.start + round(
                    (_STRAIGHT_SECONDS + count * _VIBRATO_STEP_SECONDS) * a_second
                )
                yield Event(tick, control(note.channel, Controller.MODULATION, depth))
            yield Event(note.end, control(note.channel, Controller.MODULATION, 0))
