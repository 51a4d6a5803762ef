"""One section engraved as on the lead sheet, with the time of each sign for the cursor."""

from dataclasses import replace
from typing import Any

from companion.sources import GameSource
from companion.web.screens.song.view import first_bar
from generators.music.meter import QUARTER
from midi_out.notation.bars import passages
from midi_out.notation.engrave import Engraver
from midi_out.notation.musicxml import PageLayout
from midi_out.notation.staff import staff, staff_lines

_WIDE, _NARROW = (4, 2300), (2, 1250)
"""Bars to a line, and its width in tenths of a millimetre."""


def engraved(source: GameSource, place: int, is_narrow: bool) -> dict[str, Any]:
    """Return SVG pictures, and for each bar in them its index in the score and its signs' starts.

    The starts are quarter notes from the song's beginning. A bar with a pickup is shown in front.
    """
    score = replace(source.score(), repeats=())  # each pass can be edited for itself
    music, (most, width) = passages(score), _NARROW if is_narrow else _WIDE
    at = next(n for n, passage in enumerate(music) if passage.section is score.sections[place])
    passage, notes = music[at], source.song.sections[place].notes
    lines = staff_lines(score, [passage], most)
    if notes and notes[0].start < 0 and first_bar(source, place) == passage.bars[0].number - 1:
        pickup = replace(music[at - 1].bars[-1], section=None, is_open=False)
        if is_narrow:
            lines = staff_lines(score, [replace(passage, bars=(pickup, *passage.bars))], most)
        else:
            lines[0] = (pickup, *lines[0])
    bars, engraver = [bar for line in lines for bar in line], Engraver()
    pictures = engraver.lines(score, PageLayout(lines, shows_tempo=False), width)
    return {
        "svg": "".join(pictures) + engraver.glyphs(),
        "bars": [
            {
                "index": bar.number - 1,
                "signs": [(bar.ticks.start + s.ticks.start) / QUARTER for s in signs],
            }
            for bar, signs in zip(bars, staff(score, bars), strict=True)
        ],
    }
