"""Two-bar phrases that ask and answer, joined into the melody of a section."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from generators.lead.motif import Motif, spun_out
from generators.lead.phrase import Close, Contour, Phrase, Setting, sing
from generators.meter import QUARTER, SIXTEENTH, Meter
from generators.patterns import Hit, Pattern
from generators.score import Note
from generators.seating import BREATH
from generators.seeds import Seed

PHRASE_BARS = 2
_LIFT = (-1.5, 2.0, -1.5, 0.5)
"""Where each phrase of eight bars sits, in semitones from the section's centre."""
_VELOCITY, _ON_THE_BEAT, _HELD = 86, 5, 5


@dataclass(frozen=True)
class Period:
    """The plan of a section's melody. Every phrase has the one rhythm, and so two cells."""

    bars: int
    sung_bars: Sequence[int]
    """The first bar of each phrase."""
    rhythm: Sequence[Hit]
    motif: Motif
    centre: float
    close: Close
    around: Sequence[Note] = ()
    """Statements of the hook, which the phrases answer and lead back to."""


def phrase_rhythm(pattern: Pattern, meter: Meter) -> list[Hit]:
    """Two bars that end with a breath, and with a note long enough to rest on."""
    last_beat = PHRASE_BARS * meter.ticks() - BREATH
    hits = [hit for hit in pattern.hits([meter] * PHRASE_BARS) if hit.start < last_beat]
    last = hits.pop() if hits else Hit(0, QUARTER, "x")
    return [*hits, last._replace(length=min(max(last.length, QUARTER), last_beat - last.start))]


def melody(period: Period, setting: Setting, meter: Meter, seed: Seed) -> list[Note]:
    """The second phrase is a sequence of the first, the third says the first again, and the
    fourth starts like the second and turns to the cadence."""
    phrases: list[list[Note]] = []
    contour = (seed / "contour").pick(list(Contour))
    for count, bar in enumerate(period.sung_bars):
        start = bar * meter.ticks()
        rhythm = _within(period.rhythm, start, period.bars * meter.ticks() - BREATH)
        is_last = count == len(period.sung_bars) - 1
        model = [note.pitch.midi for note in phrases[count - 2]] if count >= 2 else []
        if period.around and count:
            model = [note.pitch.midi for note in phrases[count - 1]] if bar % 4 else model
        ahead = (note.pitch.midi for note in period.around if note.start > start)
        leads_to = None if bar + PHRASE_BARS in period.sung_bars else next(ahead, None)
        phrase = Phrase(
            rhythm,
            _shape(phrases[0], setting) if phrases else spun_out(period.motif, len(rhythm)),
            period.centre + _LIFT[bar // PHRASE_BARS % len(_LIFT)],
            Contour.FALL if is_last and period.close is Close.HOME else contour,
            period.close if is_last else (Close.ASKS if bar % 4 else Close.RESTS),
            model[: len(model) // 2] if is_last else model,
            leads_to,
        )
        before = sorted(n for line in (period.around, *phrases) for n in line if n.start < start)
        phrases.append(sing(phrase, setting, before, seed / count))
    return [_with_touch(note) for phrase_notes in phrases for note in phrase_notes]


def _within(rhythm: Sequence[Hit], start: int, stop: int) -> list[Hit]:
    hits = [hit._replace(start=hit.start + start) for hit in rhythm]
    return [
        hit._replace(length=min(hit.length, stop - hit.start))
        for hit in hits
        if hit.start + SIXTEENTH <= stop
    ]


def _shape(phrase: Sequence[Note], setting: Setting) -> Motif:
    steps = (setting.key.step_of(note.pitch.midi) for note in phrase)
    return tuple(b - a for a, b in pairwise(steps))


def _with_touch(note: Note) -> Note:
    accent = _ON_THE_BEAT * (note.start % QUARTER == 0) + _HELD * (note.length >= QUARTER)
    return replace(note, velocity=_VELOCITY + accent)
