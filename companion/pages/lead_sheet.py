"""The lead sheet as one page: the hook, the melody, each section, the arrangement and the game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from companion.games.loading import Game
from companion.pages.arrangement import arrangement
from companion.pages.diagrams import diagrams
from companion.pages.game_sheet import game_sheet
from companion.pages.section_chart import plain_section, section_charts
from companion.pages.shell import escape, isolated, page, stylesheet
from generators.music.meter import QUARTER
from generators.music.score import Role, Score
from generators.music.times import clock_time
from midi_out.notation.bars import BARS_A_LINE, PrintedPassage, passages, printed_bars
from midi_out.notation.engrave import Engraver
from midi_out.notation.guitar import with_shapes
from midi_out.notation.musicxml import PageLayout
from midi_out.notation.short_sheet import has_same_words, shortened, with_first_times
from midi_out.notation.staff import staff_lines
from midi_out.notation.words import facts, notices, with_signs

HOOK_COLOUR = "#a3301c"
_BAR_WIDTH = 475
_STAFFS = (("wide", BARS_A_LINE, 1900), ("narrow", 2, 1050))
"""Engraved twice, as music cannot reflow: the class, bars a line, and width in 0.1 mm."""
_SMALL_STAFFS = (("wide", BARS_A_LINE, 2300), _STAFFS[1])


def lead_sheet_page(score: Score, game: Game | None = None) -> str:
    """Write the whole page."""
    engraver, shapes = Engraver(), with_shapes(score)
    hook_notes = len(game.as_json().get("hook", ())) if game else 0
    chapters = {
        "The hook": _hook(shapes, hook_notes, engraver),
        "Melody and chords": _staff(shapes, passages(shapes), engraver),
        "Section by section": section_charts(score),
        "The arrangement": arrangement(score),
        "The game": game_sheet(game) if game else "",
    }
    body = [
        _masthead(score),
        diagrams(shapes),
        *(f"<section><h2>{name}</h2>\n{html}</section>" for name, html in chapters.items() if html),
        engraver.glyphs(),
    ]
    return page(score.title, "\n".join(body), stylesheet("lead_sheet.css") + engraver.css())


def short_sheet_page(score: Score) -> str:
    """Write a page for the stand: the order of the sections, each one once, and further words."""
    engraver, shapes = Engraver(), with_shapes(score)
    written, music = shortened(shapes, skips_open=True)
    engraved = {passage.bars[-1].number for passage in music}
    pairs = with_first_times(shapes)
    order = " · ".join(isolated(passage.section.name) for passage, _ in pairs if passage.section)
    rest = [
        plain_section(shapes, passage)
        for passage, first in pairs
        if passage.bars[-1].number not in engraved
        and (
            first is passage
            or (passage.section and passage.section.words and not has_same_words(passage, first))
        )
    ]
    body = [
        _masthead(score),
        diagrams(shapes),
        f'<p class="order">{order}</p>',
        _staff(written, music, engraver, _SMALL_STAFFS) if music else "",
        f'<div class="columns">{"".join(rest)}</div>',
        engraver.glyphs(),
    ]
    html = '<div class="short">' + "\n".join(body) + "</div>"
    return page(score.title, html, stylesheet("lead_sheet.css") + engraver.css())


def _masthead(score: Score) -> str:
    seconds = int(score.length / QUARTER * 60 / score.tempo)
    key = str(score.key)
    line = [with_signs(fact) if fact == key else fact for fact in facts(score)]
    notice = escape(with_signs(" · ".join(notices(score))))
    author = f'<p class="author" dir="auto">{escape(score.author)}</p>' if score.author else ""
    return (
        '<header class="masthead"><p class="kicker">Lead sheet</p>'
        f'<h1 dir="auto">{escape(score.title)}</h1>{author}'
        f'<p class="byline">{escape(" · ".join([*line, clock_time(seconds)]))}</p>'
        f"{f'<p><strong>{notice}</strong></p>' if notice else ''}</header>"
    )


def _hook(score: Score, length: int, engraver: Engraver) -> str:
    """Its first statement, which is so many notes long, with nothing around it."""
    notes = tuple(score.notes(Role.HOOK)[:length])
    if not notes:
        return ""
    part = next(part for part in score.parts if part.role is Role.HOOK)
    alone = replace(score, parts=(replace(part, notes=notes),), sections=())
    bars = [
        bar
        for bar in printed_bars(alone)
        if bar.ticks.stop > notes[0].start and bar.ticks.start < notes[-1].end
    ]
    staff = _staff(alone, [PrintedPassage(None, tuple(bars))], engraver)
    names = with_signs(" ".join(str(note.pitch.name) for note in notes))
    return f'{staff}<p class="caption">The notes from your game: <b>{names}</b></p>'


def _staff(
    score: Score,
    music: list[PrintedPassage],
    engraver: Engraver,
    sizes: Sequence[tuple[str, int, int]] = _STAFFS,
) -> str:
    staffs = []
    for name, most, width in sizes:
        layout = PageLayout(
            staff_lines(score, music, most, width / most / _BAR_WIDTH),
            shows_tempo=False,
            hook_colour=HOOK_COLOUR,
        )
        pictures = engraver.lines(score, layout, width)
        staffs.append(f'<div class="{name}" role="img" aria-label="Notation">')
        staffs += [*pictures, "</div>"]
    return "\n".join(staffs)
