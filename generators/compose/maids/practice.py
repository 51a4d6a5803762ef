"""One claim over a click, to count along with."""

from dataclasses import replace

from generators.compose.brief import Phrase, Stack
from generators.compose.maids.claims import SOUNDS, WHITE_KEYS, later, written_claim
from generators.music.meter import QUARTER, SIXTEENTH, Meter
from generators.music.score import Note, Part, Role, Score, Sound
from generators.styles.style import HOOK, Drum

TEMPO, SLOW_TEMPO = 96, 56

_DOWNBEAT = (Drum.COWBELL, 112)
_GROUP = (Drum.CLAVES, 96)
"""The start of a later group, such as beat 4 of 5/4."""
_BEAT = (Drum.CLAVES, 64)


def practice(
    claim: Phrase | Stack,
    seat: int,
    tempo: float,
    measure: int | None = None,
    count_in: bool = True,
) -> Score:
    """`measure`, from 1, is played alone. A count-in is one bar of the click."""
    if measure and isinstance(claim, Phrase):
        claim = Phrase(claim.measures[measure - 1 : measure])
    written = written_claim(claim, Meter())
    meter, passes = written.meters[0], 1 + written.repeat
    first = meter.ticks() * count_in
    notes = [
        n for again in range(passes) for n in later(written.notes, first + again * written.length)
    ]
    bars = (meter,) * (count_in + passes * len(written.meters))
    clicks = [n for bar in range(len(bars)) for n in later(_click(meter), bar * meter.ticks())]
    parts = (
        Part(HOOK, Role.HOOK, replace(SOUNDS[seat], pan=Sound.pan), tuple(notes)),
        Part("Click", Role.DRUMS, Sound(volume=110, reverb=10), tuple(clicks)),
    )
    return Score("", WHITE_KEYS, tempo, bars, parts)


def _click(meter: Meter) -> list[Note]:
    strokes = dict.fromkeys(range(0, meter.ticks(), QUARTER), _BEAT)
    strokes |= dict.fromkeys(meter.strong_beats(), _GROUP) | {0: _DOWNBEAT}
    return [
        Note(tick, SIXTEENTH, WHITE_KEYS.spell(drum), velocity)
        for tick, (drum, velocity) in strokes.items()
    ]
