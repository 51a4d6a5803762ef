"""One section engraved as on the lead sheet, with the time of each sign for the cursor."""

from dataclasses import replace
from typing import Any

from companion.sources import GameSource
from generators.arrange.assemble import assemble
from generators.music.directions import NO_DIRECTIONS
from generators.music.meter import QUARTER
from midi_out.notation.bars import passages
from midi_out.notation.engrave import Engraver
from midi_out.notation.musicxml import PageLayout
from midi_out.notation.staff import staff, staff_lines

_WIDE, _NARROW = (4, 2300), (2, 1250)
"""Bars to a line, and its width in tenths of a millimetre."""


def engraved(source: GameSource, place: int, is_narrow: bool) -> dict[str, Any]:
    """Return SVG pictures of a section in its written key, and when each bar's signs start.

    Bars count from 0, and starts in quarter notes, from the section's first bar line. A bar with a
    pickup is shown in front.
    """
    song = source.song
    near = song.sections[max(0, place - 1) : place + 2]  # for the pickups into it and out of it
    plain = tuple(replace(section, directions=NO_DIRECTIONS) for section in near)
    score = replace(assemble(replace(song, sections=plain)), repeats=())  # each pass is edited
    section, scored = song.sections[place], score.sections[min(1, place)]
    first_bar = section.bars_in(scored).start
    origin = score.bar_lines[first_bar]
    music, (most, width) = passages(score), _NARROW if is_narrow else _WIDE
    at = next(n for n, passage in enumerate(music) if passage.section is scored)
    passage, notes = music[at], section.notes
    lines = staff_lines(score, [passage], most)
    if notes and notes[0].start < 0 and first_bar == passage.bars[0].number - 1:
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
                "index": bar.number - 1 - first_bar,
                "signs": [(bar.ticks.start + s.ticks.start - origin) / QUARTER for s in signs],
            }
            for bar, signs in zip(bars, staff(score, bars), strict=True)
        ],
    }
