"""The lead sheet as one page: the hook, the melody, each section, the arrangement and the game."""

from dataclasses import replace

from companion.games.loading import Game
from companion.pages.arrangement import arrangement
from companion.pages.game_sheet import game_sheet
from companion.pages.section_chart import section_charts
from companion.pages.shell import escape, page, stylesheet
from companion.songs.options import length_text
from generators.music.meter import QUARTER
from generators.music.score import Role, Score
from midi_out.notation.bars import BARS_A_LINE, Passage, passages, printed_bars
from midi_out.notation.engrave import Engraver
from midi_out.notation.musicxml import Layout
from midi_out.notation.staff import staff_lines
from midi_out.notation.words import facts, pitch_notice, with_signs

HOOK_COLOUR = "#a3301c"
_STAFFS = (("wide", BARS_A_LINE, 1900), ("narrow", 2, 1050))
"""Engraved twice, as music cannot reflow: the class, bars a line, and width in 0.1 mm."""


def lead_sheet_page(score: Score, game: Game | None = None) -> str:
    engraver = Engraver()
    hook_notes = len(game.as_json().get("hook", ())) if game else 0
    chapters = {
        "The hook": _hook(score, hook_notes, engraver),
        "Melody and chords": _staff(score, passages(score), engraver),
        "Section by section": section_charts(score),
        "The arrangement": arrangement(score),
        "The game": game_sheet(game) if game else "",
    }
    body = [
        _masthead(score),
        *(f"<section><h2>{name}</h2>\n{html}</section>" for name, html in chapters.items() if html),
        engraver.glyphs(),
    ]
    return page(score.title, "\n".join(body), stylesheet("lead_sheet.css") + engraver.css())


def _masthead(score: Score) -> str:
    seconds = int(score.length / QUARTER * 60 / score.tempo)
    key = str(score.key)
    line = [with_signs(fact) if fact == key else fact for fact in facts(score)]
    notice = escape(with_signs(pitch_notice(score)))
    return (
        '<header class="masthead"><p class="kicker">Lead sheet</p>'
        f'<h1 dir="auto">{escape(score.title)}</h1>'
        f'<p class="byline">{escape(" · ".join([*line, length_text(seconds)]))}</p>'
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
    staff = _staff(alone, [Passage(None, tuple(bars))], engraver)
    names = with_signs(" ".join(str(note.pitch.name) for note in notes))
    return f'{staff}<p class="caption">The notes from your game: <b>{names}</b></p>'


def _staff(score: Score, music: list[Passage], engraver: Engraver) -> str:
    staffs = []
    for name, most, width in _STAFFS:
        layout = Layout(staff_lines(score, music, most), shows_tempo=False, hook_colour=HOOK_COLOUR)
        pictures = engraver.lines(score, layout, width)
        staffs.append(f'<div class="{name}" role="img" aria-label="Notation">')
        staffs += [*pictures, "</div>"]
    return "\n".join(staffs)
