"""One bar of the lead sheet as a music21 measure.

Values, ties, beams and accidentals are all set here, since music21's own would count 6/4 in
dotted halves and beam 5/4 as 2+3.
"""

# music21 is only partly annotated.

from collections.abc import Sequence
from fractions import Fraction

from music21 import chord, duration, note, pitch, stream, style, tie

from generators.music.meter import EIGHTH, QUARTER, SIXTEENTH
from generators.music.pitch import Pitch
from midi_out.notation.bars import PrintedBar
from midi_out.notation.rhythm import beam_groups, written_length
from midi_out.notation.staff import Sign
from midi_out.notation.symbols import spelled

_TIES = {(False, True): "start", (True, True): "continue", (True, False): "stop"}
_INAUDIBLE = 1
"""MuseScore 3 plays slashes as notes, and at full strength if their velocity is 0."""
_BEAMED_BELOW = (QUARTER, EIGHTH, SIXTEENTH)
"""A note shorter than the first has one beam, than the second two, and so on."""


def quarters(ticks: int) -> Fraction:
    """Convert ticks to quarter notes, which is what music21 counts."""
    return Fraction(ticks, QUARTER)


def fill(
    measure: stream.Measure, bar: PrintedBar, signs: Sequence[Sign], middle_line: Pitch
) -> list[tuple[Sign, note.NotRest]]:
    """Write the bar's notes, slashes or whole-bar rest, and give each note with its sign."""
    if not signs:
        _fill_silence(measure, bar, middle_line)
    notes = []
    for sign in signs:
        # Unless told, music21 searches the whole part for each rest's meter.
        written: note.GeneralNote = note.Rest(fullMeasure=False)
        if sign.pitches:
            written = _note(sign)
            notes.append((sign, written))
        written.duration = _duration(sign)
        measure.insert(quarters(sign.ticks.start), written)
    by_ticks = {sign.ticks: written for sign, written in notes}
    for group in beam_groups(list(by_ticks), bar.meter):
        _beam(group, by_ticks)
    return notes


def _fill_silence(measure: stream.Measure, bar: PrintedBar, middle_line: Pitch) -> None:
    if not bar.is_open:
        measure.insert(0, note.Rest(quarterLength=quarters(len(bar.ticks)), fullMeasure=True))
        return
    beat = quarters(bar.meter.pulse_ticks())
    for count in range(bar.meter.pulses):
        # With a pitch of the key, since MuseScore gives an unpitched slash a natural sign.
        slash = note.Note(_pitch(middle_line, shows_accidental=False), quarterLength=beat)
        slash.notehead, slash.stemDirection = "slash", "noStem"
        slash.volume.velocity = _INAUDIBLE
        measure.insert(count * beat, slash)


def _duration(sign: Sign) -> duration.Duration:
    if not sign.triplet:
        return duration.Duration(quarters(len(sign.ticks)))
    value = duration.Duration(quarters(written_length(sign.ticks)))
    tuplet = duration.Tuplet(3, 2, duration.Duration(quarters(len(sign.triplet) // 2)).type)
    if sign.ticks.start == sign.triplet.start:
        tuplet.type = "start"
    elif sign.ticks.stop == sign.triplet.stop:
        tuplet.type = "stop"
    value.appendTuplet(tuplet)
    return value


def _note(sign: Sign) -> note.NotRest:
    heads = [_head(sign, each, sign.tied_on) for each in sign.pitches]
    for voice in sign.harmony:
        small = _head(sign, voice.pitch, sign.tied_on and voice.stop > sign.ticks.stop)
        look = small.style = style.NoteStyle()
        look.noteSize = "cue"
        heads.append(small)
    return heads[0] if len(heads) == 1 else chord.Chord(heads)


def _head(sign: Sign, ours: Pitch, is_tied_on: bool) -> note.Note:
    head = note.Note(_pitch(ours, ours in sign.accidentals))
    if kind := _TIES.get((sign.tied_from, is_tied_on)):
        head.tie = tie.Tie(kind)
    return head


def _pitch(ours: Pitch, shows_accidental: bool) -> pitch.Pitch:
    theirs = spelled(ours.name, ours.octave)
    if ours.name.alter or shows_accidental:
        theirs.accidental = accidental = pitch.Accidental(ours.name.alter)
        accidental.displayStatus = shows_accidental
    return theirs


def _beam(group: Sequence[range], notes: dict[range, note.NotRest]) -> None:
    for limit in _BEAMED_BELOW:
        has_beam = [False, *(written_length(ticks) < limit for ticks in group), False]
        for index, ticks in enumerate(group):
            left, own, right = has_beam[index : index + 3]
            if own and (left or right):
                notes[ticks].beams.append(_TIES[left, right])
            elif own:
                notes[ticks].beams.append("partial", "left" if index else "right")
