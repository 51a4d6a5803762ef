"""Chord diagrams for a guitarist."""

from generators.music.chords import Chord
from generators.music.fretboard import Fingering
from generators.music.score import Score
from midi_out.notation.guitar import fingerings, first_fret, frets_text
from midi_out.notation.words import with_signs

_LEFT, _TOP, _STRING, _FRET = 14, 12, 9, 11
_FRETS = 4


def diagrams(score: Score) -> str:
    """Draw each chord of a score whose chords are named as shapes; nothing unless a capo is set."""
    figures = "".join(_diagram(chord, frets) for chord, frets in fingerings(score).items())
    return f'<div class="diagrams">{figures}</div>' if figures else ""


def _diagram(chord: Chord, frets: Fingering) -> str:
    first = first_fret(frets)
    grid = [f"M{_LEFT + _STRING * n} {_TOP}v{_FRET * _FRETS}" for n in range(len(frets))]
    grid += [f"M{_LEFT} {_TOP + _FRET * n}h{_STRING * 5}" for n in range(_FRETS + 1)]
    marks = [f'<path class="nut" d="M{_LEFT} {_TOP}h{_STRING * 5}"/>']
    if first > 1:
        marks = [f'<text x="{_LEFT - 5}" y="{_TOP + 9}">{first}</text>']
    for string, fret in enumerate(frets):
        x = _LEFT + _STRING * string
        if fret is None:
            marks.append(f'<path d="M{x - 2.5} 3l5 5m0-5l-5 5"/>')
        elif fret == 0:
            marks.append(f'<circle class="open" cx="{x}" cy="5.5" r="2.6"/>')
        else:
            marks.append(f'<circle cx="{x}" cy="{_TOP + _FRET * (fret - first + 0.5)}" r="3.4"/>')
    return (
        f"<figure><figcaption>{with_signs(str(chord))}</figcaption>"
        f'<svg viewBox="0 0 73 58" role="img" aria-label="{frets_text(frets)}">'
        f'<path d="{"".join(grid)}"/>{"".join(marks)}</svg></figure>'
    )
