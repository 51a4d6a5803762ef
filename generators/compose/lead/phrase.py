"""Pitches for one phrase: the line that keeps closest to a motif and sings well over the chords."""

from bisect import insort
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from math import fsum
from operator import itemgetter

from generators.compose.lead.motif import Motif
from generators.harmony.fit import FORBIDDEN, rubs, strain
from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.meter import EIGHTH, QUARTER
from generators.music.pitch import Key
from generators.music.score import Note
from generators.seeds import Seed
from generators.styles.patterns import Hit

FOURTH = 5
STEP = 2

_LINES_KEPT = 8
_HARMONY = 2.2
_IN_PASSING = 0.25  # of that, for a short note between changes that does not rub
_OFF_THE_MOTIF_A_STEP = 0.55
_WRONG_WAY = 0.3
_OFF_THE_MODEL = 2.0
_OFF_CENTRE = 0.035  # for each semitone squared
_LEAP = (0.1, 0.0, 0.0, 0.15, 0.25, 0.6, FORBIDDEN, 1.0, 1.8, 1.8)  # by semitones
_QUICK_LEAP = 0.6  # a leap between sixteenths is hard to sing
_LEAP_FROM_DISSONANCE = 1.2
_AUGMENTED_SECOND = 3.0
_STUCK = 1.0  # a third time on one note, or back and forth between two
_CIRCLING = 0.3  # for each earlier visit to this pitch in the last few notes, after the first
_WRONG_ENDING = 2.5
_OFF_THE_TONIC = 12.0
_FAR_FROM_NEXT = 0.4  # for each semitone beyond a third
_TASTE = 0.35
_cost = itemgetter(0)


class Close(Enum):
    ASKS = "asks"
    """On a chord tone other than the tonic."""
    RESTS = "rests"
    """On any chord tone."""
    HOME = "home"
    """On the tonic, by step."""


class Contour(Enum):
    """Semitones from a phrase's centre at its start, its middle and its end."""

    ARCH = -3.0, 3.5, -2.5
    FALL = 3.5, 0.5, -4.0
    RISE = -4.0, 1.0, 2.0
    DIP = 2.5, -3.0, 1.5

    def at(self, through: float) -> float:
        start, middle, end = self.value
        edge = start if through < 0.5 else end
        return float(middle + (edge - middle) * abs(2 * through - 1))


@dataclass(frozen=True)
class Backing:
    """What all the phrases of a section share."""

    key: Key
    chords: Sequence[ChordChange]
    compass: range
    """The MIDI notes that the section may use."""
    allows: Callable[[Note], bool] = lambda note: True

    def chord(self, tick: int) -> Chord:
        """Under N.C. a melody keeps to the key."""
        return chord_at(self.chords, tick) or self.key_chord

    @property
    def key_chord(self) -> Chord:
        return Chord.parse(f"{self.key.tonic}{'m' * self.key.mode.has_minor_third}")


@dataclass(frozen=True)
class Phrase:
    rhythm: Sequence[Hit]
    motif: Motif
    centre: float
    contour: Contour
    close: Close
    model: Sequence[int] = ()
    """Pitches that it repeats, as far as they go and the chords allow."""
    leads_to: int | None = None
    """The pitch that comes next, if that is known."""


def sing(phrase: Phrase, backing: Backing, before: Sequence[Note], seed: Seed) -> list[Note]:
    """The best line, by beam search, to follow the notes `before`."""
    lines: list[tuple[float, tuple[Note, ...]]] = [(0.0, tuple(before[-3:]))]
    for index in range(len(phrase.rhythm)):
        options = _options(phrase, index, backing, seed)
        left = backing.chord(phrase.rhythm[index - 1].end - 1) if index else None
        wanted = phrase.motif[index - 1] if index else None
        is_last = index == len(phrase.rhythm) - 1
        must_step = is_last and phrase.close is Close.HOME
        best: list[tuple[float, tuple[Note, ...]]] = []
        for cost, line in lines:
            for own, note in options:
                if len(best) == _LINES_KEPT and cost + own >= best[-1][0]:
                    break
                total = cost + own + _motif_cost(line, note, wanted)
                total += _singing_cost(line, note, left, is_last, must_step)
                insort(best, (total, (*line, note)), key=_cost)
                del best[_LINES_KEPT:]
        lines = best
    return list(lines[0][1][len(before[-3:]) :])


def _options(phrase: Phrase, index: int, backing: Backing, seed: Seed) -> list[tuple[float, Note]]:
    """Each pitch that this note might take, with what it costs wherever the line came from."""
    hit, key = phrase.rhythm[index], backing.key
    edges = [hit.start, *(c.tick for c in backing.chords if hit.start < c.tick < hit.end), hit.end]
    starts = [max(c.tick for c in backing.chords if c.tick <= edge) for edge in edges[:-1]]
    spans = [range(start, stop) for start, stop in zip(starts, edges[1:], strict=True)]
    chord = backing.chord(min(hit.start + EIGHTH, hit.end - 1))
    scale = {name.pitch_class for name in (*chord.scale(key), *chord.tones)}
    through = index / max(1, len(phrase.rhythm) - 1)
    centre = phrase.centre + phrase.contour.at(through)
    if phrase.close is Close.HOME:  # head for the tonic in time to reach it by step
        tonics = (midi for midi in backing.compass if midi % 12 == key.tonic.pitch_class)
        end = phrase.centre + phrase.contour.at(1)
        centre += (min(tonics, key=lambda midi: abs(midi - end)) - end) * through
    under = [(backing.chord(span.start), span) for span in spans]
    tastes = (seed / index).fractions(len(backing.compass))
    options = []
    for midi in backing.compass:
        if midi % 12 not in scale:
            continue
        note = Note(hit.start, hit.length, chord.spell(midi, key))
        cost = _HARMONY * fsum(strain(held, key, [note], span) for held, span in under)
        if hit.length <= QUARTER and spans[-1].start < hit.start and not rubs(chord, midi):
            cost *= _IN_PASSING
        cost += _OFF_CENTRE * (midi - centre) ** 2 + FORBIDDEN * 4 * (not backing.allows(note))
        cost += _TASTE * tastes[midi - backing.compass.start]
        if index < len(phrase.model):
            cost += _OFF_THE_MODEL * (midi != phrase.model[index])
        if index == len(phrase.rhythm) - 1:
            cost += _ending_cost(phrase, midi, chord, key)
        options.append((cost, note))
    return sorted(options, key=_cost)


def _ending_cost(phrase: Phrase, midi: int, chord: Chord, key: Key) -> float:
    is_tonic = midi % 12 == key.tonic.pitch_class
    cost = _WRONG_ENDING * (midi % 12 not in chord.pitch_classes)
    if phrase.close is Close.HOME:
        cost += _OFF_THE_TONIC * (not is_tonic)
    elif phrase.close is Close.ASKS:
        cost += _WRONG_ENDING * is_tonic
    if phrase.leads_to is not None:
        gap = abs(phrase.leads_to - midi)
        cost += _FAR_FROM_NEXT * max(0, gap - 4) + _OFF_THE_TONIC * (gap > FOURTH)
    return cost


def _singing_cost(
    line: tuple[Note, ...], note: Note, left: Chord | None, is_last: bool, must_step: bool
) -> float:
    """`left` is the chord under the note before, unless a breath lies between them."""
    if not line:
        return 0.0
    last = line[-1]
    move = note.pitch.midi - last.pitch.midi
    size = abs(move)
    cost = _LEAP[size] if size < len(_LEAP) else FORBIDDEN
    if size > FOURTH and (is_last or not left):
        cost += FORBIDDEN / 2  # no note of this phrase could step back from it
    if len(line) > 1:
        earlier = last.pitch.midi - line[-2].pitch.midi
        if abs(earlier) > FOURTH and not (0 < size <= STEP and earlier * move < 0):
            cost += FORBIDDEN / 2
        seesaw = len(line) > 2 and move == -earlier and line[-3].pitch == last.pitch
        cost += _STUCK * (seesaw + (move == earlier == 0) / 2)
        cost += _CIRCLING * max(0, [n.pitch.midi for n in line[-6:]].count(note.pitch.midi) - 1)
    if left and size > STEP:
        cost += _LEAP_FROM_DISSONANCE * (last.pitch.midi % 12 not in left.pitch_classes)
        cost += _QUICK_LEAP * (note.start - last.start < QUARTER // 2)
        cost += _AUGMENTED_SECOND * (abs(note.pitch.name.fifths - last.pitch.name.fifths) > 6)
    return cost + _WRONG_ENDING / 2 * (must_step and not 0 < size <= STEP)


def _motif_cost(line: tuple[Note, ...], note: Note, wanted: int | None) -> float:
    if wanted is None:
        return 0.0
    move = round((note.pitch.midi - line[-1].pitch.midi) * 7 / 12)
    return _OFF_THE_MOTIF_A_STEP * abs(move - wanted) + _WRONG_WAY * (move * wanted < 0)
