"""The words at the head of a sheet, and note names with their proper signs."""

import re

from generators.music.meter import SIXTEENTH
from generators.music.score import STRAIGHT, Score
from generators.music.typed_text import printable

_SIGNS = str.maketrans("b#", "♭♯")
_LIGHT_SWING = 0.6
"""Below this share of the pair, a player who swung in triplets would overdo it."""
_ACCIDENTAL = re.compile(r"(?<![A-Za-z])[A-G](?:bb?|##?)|[b#](?=\d|[IViv])")
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def with_signs(symbols: str) -> str:
    """Write Bb7#9 as B♭7♯9, in chord symbols, numerals and scales. Not for titles or prose."""
    return _ACCIDENTAL.sub(lambda match: match[0].translate(_SIGNS), symbols)


def plain(text: str) -> str:
    """Return a title or name on one line, without control characters."""
    return _NOT_IN_XML.sub("", printable(text))


def feel(score: Score) -> str:
    """Name the style and swing, as in "Funk, light swing 16ths". Empty if there is neither."""
    words = [plain(score.style)] if score.style else []
    if score.swing.ratio != STRAIGHT.ratio and not score.bars[0].counts_short_notes:
        amount = "light swing" if score.swing.ratio < _LIGHT_SWING else "swing"
        swing = f"{amount} {'16ths' if score.swing.unit == SIXTEENTH else '8ths'}"
        words = [swing] if words == ["swing"] else [*words, swing]
    text = ", ".join(words)
    return text[:1].upper() + text[1:]


def facts(score: Score) -> list[str]:
    """Return the feel, key, meter and tempo."""
    meter = f"starts in {score.bars[0]}" if len(set(score.bars)) > 1 else str(score.bars[0])
    tempo = f"{score.tempo:g} bpm"
    if score.bars[0].is_compound:
        tempo += f" ({round(score.tempo / 1.5, 1):g} dotted)"
    return list(filter(None, (feel(score), str(score.key), meter, tempo)))


def notices(score: Score) -> list[str]:
    """Return what a horn player, a guitarist and a singer must know before they start."""
    found = [pitch_notice(score)]
    if score.capo:
        found.append(f"Capo {score.capo}: play the chords as written")
    if (score.voice or score.syllables) and score.melody and not score.transposition:
        pitches = [note.pitch for note in score.melody]
        found.append(f"Range {min(pitches)} to {max(pitches)}")
    return list(filter(None, found))


def pitch_notice(score: Score) -> str:
    """Whom a transposed sheet is for; empty at concert pitch."""
    if not (moved := score.transposition):
        return ""
    return f"For {moved.horn} instruments (concert {moved.concert_key})"
