"""What stands around the notes: tempo, section marks, chord symbols, and whose notes they are."""

# music21 is only partly annotated.

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Literal

from music21 import expressions, note, spanner, stream, style, tempo

from generators.music.chords import NO_CHORD
from generators.music.score import Role, Score, Syllable
from midi_out.notation.bars import PrintedBar
from midi_out.notation.measures import quarters
from midi_out.notation.rhythm import snapped
from midi_out.notation.staff import Sign
from midi_out.notation.symbols import chord_symbol
from midi_out.notation.words import feel, plain

Placed = tuple[PrintedBar, stream.Measure, Sign, note.NotRest]
"""A written note, and where it stands."""

YOUR_TURN = "your turn"
HELD = "held"
"""The name of a lyric that needs an extender line, which music21 cannot write."""
_SYLLABIC: dict[tuple[bool, bool], Literal["single", "begin", "middle", "end"]] = {
    (False, False): "single",
    (False, True): "begin",
    (True, True): "middle",
    (True, False): "end",
}


def mark_tempo(measure: stream.Measure, score: Score) -> None:
    """Write the feel and the tempo, which a compound meter counts in dotted quarters."""
    pulse = 1.5 if score.bars[0].is_compound else 1.0
    number = round(score.tempo / pulse, 2)
    mark = tempo.MetronomeMark(number=int(number) if number % 1 == 0 else number, referent=pulse)
    mark.text = feel(score) or None
    measure.insert(0, mark)


def mark_bar(
    measure: stream.Measure, bar: PrintedBar, before: PrintedBar | None, starts_line: bool
) -> None:
    """Write a bar's section mark and chords. A held chord is named where the eye may land."""
    starts_section = before is None or before.section is not bar.section
    if bar.section and starts_section:
        mark = expressions.RehearsalMark(plain(bar.section.name))
        look = mark.style = style.TextStyle()
        look.enclosure, look.alignHorizontal = style.Enclosure.RECTANGLE, "left"
        measure.insert(0, mark)
        if bar.section.directions:
            directions = _cue(plain(". ".join(bar.section.directions)))
            directions.placement = "above"
            measure.insert(0, directions)
    if bar.is_open and (starts_section or not (before and before.is_open)):
        measure.insert(0, _cue(YOUR_TURN))
    held = before.chords[-1].chord if before else None
    for change in bar.chords:
        if change.chord != held or (change.chord and (starts_line or bar.starts_repeat)):
            # N.C. goes in as words: MuseScore 3 prints the proper element as "CN.C.".
            symbol = chord_symbol(change.chord) if change.chord else _words(NO_CHORD, "above")
            measure.insert(quarters(snapped(change.tick)), symbol)
        held = change.chord


def mark_parts(part: stream.Part, notes: Sequence[Placed], score: Score, colour: str) -> None:
    """Bracket the hook within the melody; or, where players take turns, name each
    whose section mark does not."""
    hooks = [each for each in score.parts if each.role is Role.HOOK]
    has_one_hook = len(hooks) == 1 and bool(score.notes(Role.LEAD))
    for _, together in groupby(notes, lambda placed: (placed[0].section, id(placed[2].part))):
        run = list(together)
        bar, measure, sign, first = run[0]
        if not sign.part or sign.part.role is not Role.HOOK or not bar.section:
            continue
        if sign.part.name in bar.section.name:
            continue
        # Under the staff, a singer's words come first.
        is_sung = any(placed[2].syllable for placed in run)
        if not is_sung:
            measure.insert(quarters(sign.ticks.start), _cue(plain(sign.part.name)))
        if has_one_hook and len(run) > 1 and not is_sung:
            bracket = spanner.Line(first, run[-1][3], tick="up")
            bracket.placement = "below"
            part.insert(0, bracket)
        if has_one_hook and colour:
            for *_, written in run:
                written.style.color = colour


def mark_slowing(measure: stream.Measure, bar: PrintedBar, score: Score) -> None:
    """Write "rit." if the band begins to slow down in this bar."""
    if score.slows_from is not None and score.slows_from in bar.ticks:
        words = _cue("rit.")
        words.placement = "above"
        measure.insert(quarters(snapped(score.slows_from - bar.ticks.start)), words)


def mark_words(notes: Sequence[Placed]) -> None:
    """Write each syllable under its note, with a hyphen or a line to where it is held."""
    in_word = False
    for (_, _, sign, written), after in zip_longest(notes, notes[1:]):
        if not (syllable := sign.syllable):
            continue
        text = syllable.text.removesuffix("-") if syllable.word_goes_on else syllable.text
        lyric = note.Lyric(plain(text), applyRaw=True)
        lyric.syllabic = _SYLLABIC[in_word, syllable.word_goes_on]
        in_word = syllable.word_goes_on
        is_held = after and after[0].ticks.start + after[2].ticks.start < syllable.end
        if is_held and not in_word and not (after[2].tied_from and _ends_with(syllable, after)):
            lyric.identifier = HELD
        written.lyrics.append(lyric)


def _ends_with(syllable: Syllable, placed: Placed) -> bool:
    return placed[0].ticks.start + placed[2].ticks.stop >= syllable.end


def _cue(text: str) -> expressions.TextExpression:
    cue = _words(text, "below")
    look = cue.style = style.TextStyle()
    look.fontStyle = "italic"
    return cue


def _words(text: str, placement: str) -> expressions.TextExpression:
    words = expressions.TextExpression(text)
    words.placement, words.style.absoluteY = placement, None
    return words
