"""Two-bar phrases that ask and answer, joined into the melody of a section."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from generators.compose.hook_rhythm import BREATH
from generators.compose.lead.motif import Motif, spun_out
from generators.compose.lead.phrase import Backing, Close, Contour, Phrase, sing
from generators.music.meter import QUARTER, Meter
from generators.music.score import Note
from generators.seeds import Seed
from generators.styles.patterns import Hit, Pattern

PHRASE_BARS = 2
_LIFT = (-1.5, 2.0, -1.5, 0.5)
"""Where each phrase of eight bars sits, in semitones from the section's centre."""
_SHORTEST_ANSWER = 3  # notes, in what a hook leaves of two bars
_VELOCITY, _ON_THE_BEAT, _HELD = 86, 5, 5


@dataclass(frozen=True)
class Period:
    """The plan of a section's melody. Every phrase has the one rhythm, and so two cells."""

    bars: int
    sung_bars: Sequence[int]
    """The first bar of each phrase. Where the hook stands there, the phrase gives way."""
    rhythm: Sequence[Hit]
    motif: Motif
    centre: float
    close: Close
    around: Sequence[Note] = ()
    """Statements of the hook, which the phrases answer and lead back to."""
    varied: bool = False
    """Each phrase takes the motif somewhere new, as the calls of a trade do."""


def phrase_rhythm(pattern: Pattern, meter: Meter) -> list[Hit]:
    """Two bars that end with a breath, and with a note long enough to rest on."""
    last_beat = PHRASE_BARS * meter.ticks() - BREATH
    hits = [hit for hit in pattern.hits([meter] * PHRASE_BARS) if hit.start < last_beat]
    last = hits.pop() if hits else Hit(0, QUARTER, "x")
    return [*hits, last._replace(length=min(max(last.length, QUARTER), last_beat - last.start))]


def melody(period: Period, backing: Backing, meter: Meter, seed: Seed) -> list[Note]:
    """The second phrase is a sequence of the first, the third says the first again, and the
    fourth starts like the second and turns to the cadence."""
    rhythms = {bar: hits for bar in period.sung_bars if (hits := _room(period, bar, meter))}
    phrases: dict[int, list[Note]] = {}
    for bar, rhythm in rhythms.items():
        is_last = bar == max(rhythms)
        whole = [notes for notes in phrases.values() if len(notes) == len(period.rhythm)]
        earlier = phrases.get(bar - 2 * PHRASE_BARS) or phrases.get(bar - 4 * PHRASE_BARS, [])
        repeats = len(earlier) == len(rhythm) and not period.varied
        model = [note.pitch.midi for note in earlier if repeats]
        contour = (seed / "contour").pick(list(Contour), 1 + len(phrases) * period.varied)
        # What comes next is the hook again, or a phrase that starts like the one before this.
        ahead = [note for note in period.around if note.start > rhythm[0].start]
        if bar + PHRASE_BARS in rhythms:
            ahead = phrases.get(bar - PHRASE_BARS, [])
        phrase = Phrase(
            rhythm,
            spun_out(_shape(whole[0], backing) if whole else period.motif, len(rhythm)),
            period.centre + _LIFT[bar // PHRASE_BARS % len(_LIFT)],
            Contour.FALL if is_last and period.close is Close.HOME else contour,
            period.close if is_last else (Close.ASKS if bar % 4 else Close.RESTS),
            model[: len(model) // 2] if is_last else model,
            ahead[0].pitch.midi if ahead else None,
        )
        sung = (note for notes in (period.around, *phrases.values()) for note in notes)
        before = sorted(note for note in sung if note.start < rhythm[0].start)
        phrases[bar] = sing(phrase, backing, before, seed / bar)
    return [_with_touch(note) for notes in phrases.values() for note in notes]


def _room(period: Period, bar: int, meter: Meter) -> list[Hit]:
    """The phrase's rhythm from this bar, as far as the hook and the section's end leave room."""
    start = bar * meter.ticks()
    stop = min(bar + PHRASE_BARS, period.bars) * meter.ticks() - BREATH
    free = max((note.end + BREATH for note in period.around if note.start < stop), default=0)
    hits = [
        Hit(tick, min(hit.length, stop - tick), hit.stroke)
        for hit in period.rhythm
        if free <= (tick := start + hit.start) < stop
    ]
    return hits if free <= start or len(hits) >= _SHORTEST_ANSWER else []


def _shape(phrase: Sequence[Note], backing: Backing) -> Motif:
    steps = (backing.key.step_of(note.pitch.midi) for note in phrase)
    return tuple(b - a for a, b in pairwise(steps))


def _with_touch(note: Note) -> Note:
    accent = _ON_THE_BEAT * (note.start % QUARTER == 0) + _HELD * (note.length >= QUARTER)
    return note._replace(velocity=_VELOCITY + accent)
