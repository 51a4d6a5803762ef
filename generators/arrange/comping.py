"""A chord instrument's part: its pattern, played on the voicings."""

from collections.abc import Sequence

from generators.arrange.passage import Passage, hits_in
from generators.arrange.voicing import CENTRE, voicings
from generators.harmony.voicing import Voices
from generators.music.meter import QUARTER
from generators.music.score import Note
from generators.styles.patterns import Hit
from generators.styles.style import ChordInstrument

_LEVELS = {"X": 82, "x": 70, "o": 54, "u": 56}
_PICKED = 62
_ON_THE_BEAT = 6
_TOP_VOICE = 4
_STACKED = 4
"""Semitones by which each further instrument sits above the one before, to keep them apart."""


def comping(
    passage: Passage, instrument: ChordInstrument, hits: Sequence[Hit], layer: int = 0
) -> list[Note]:
    """`layer` counts the instruments that already play."""
    spans = passage.spans()
    centre = CENTRE + passage.texture.register + _STACKED * layer
    notes = []
    for span, voices in zip(
        spans, voicings(spans, passage.melody, instrument, centre), strict=True
    ):
        share = hits_in(span, hits, "x")
        for index, hit in enumerate(share):
            for midi in _struck(hit.stroke, voices):
                if hit.stroke.isdigit():  # a picked note rings until its string is wanted again
                    again = (
                        h.start for h in share[index + 1 :] if midi in _struck(h.stroke, voices)
                    )
                    length = next(again, span.stop) - hit.start
                    level = _PICKED + _ON_THE_BEAT * (hit.start % QUARTER == 0)
                else:
                    length = passage.touched(hit.length)
                    level = _LEVELS[hit.stroke] + _TOP_VOICE * (midi == voices[-1])
                pitch = span.chord.spell(midi, passage.key)
                notes.append(Note(hit.start, length, pitch, passage.velocity(level)))
    return notes


def _struck(stroke: str, voices: Voices) -> Voices:
    if stroke.isdigit():
        return voices[: int(stroke)][-1:]
    return voices[-2:] if stroke == "u" else voices
