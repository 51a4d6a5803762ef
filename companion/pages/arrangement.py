"""A picture of who plays when: a small piano roll for each part, under the sections."""

from companion.pages.shell import escape, isolated
from generators.music.meter import SIXTEENTH
from generators.music.score import Part, Role, Score

_LEAST_SPAN = 16
"""Semitones. A part that hardly moves is not stretched to fill its lane."""
_COLOURS = {
    Role.HOOK: "var(--accent)",
    Role.LEAD: "#b9770e",
    Role.BASS: "#1f4e79",
    Role.DRUMS: "#665f57",
    Role.COMPING: "#2e6f5e",
    Role.HARMONY: "#8a4f9e",
}


def arrangement(score: Score) -> str:
    lanes = [_lane(part, score) for part in score.parts if part.heard]
    if not lanes:
        return ""
    names = "".join(
        f'<span style="left:{100 * score.span(section).start / score.length:.2f}%">'
        f"{escape(section.name)}</span>"
        for section in score.sections
    )
    return (
        f'<figure class="arrangement"><span></span><div class="form">{names}</div>{"".join(lanes)}'
        '<figcaption class="caption">Time runs to the right, and pitch upwards. '
        "The shaded bars are yours.</figcaption></figure>"
    )


def _lane(part: Part, score: Score) -> str:
    """In sixteenths and semitones, stretched to the lane's size."""
    pitches = [note.pitch.midi for note in part.heard]
    span = max(_LEAST_SPAN, max(pitches) - min(pitches)) + 6
    top = (max(pitches) + min(pitches) + span) // 2
    notes = "".join(
        f"M{_x(note.start)} {top - note.pitch.midi}h{_x(max(note.length, SIXTEENTH))}"
        for note in part.heard
    )
    shaded = "".join(
        f"M{_x(score.bar_lines[bar])} 0H{_x(score.bar_lines[bar + 1])}V{span}"
        f"H{_x(score.bar_lines[bar])}z"
        for section in score.sections
        for bar in section.open_bars
    )
    edges = "".join(f"M{_x(score.span(section).start)} 0v{span}" for section in score.sections)
    return (
        f'{isolated(part.name)}<svg viewBox="0 0 {_x(score.length)} {span}" '
        f'preserveAspectRatio="none" role="img" aria-label="{escape(part.name)}">'
        f'<path class="open" d="{shaded}"/><path class="edges" d="{edges}"/>'
        f'<path class="notes" style="stroke:{_COLOURS[part.role]}" d="{notes}"/></svg>'
    )


def _x(ticks: int) -> str:
    return f"{ticks / SIXTEENTH:g}"
