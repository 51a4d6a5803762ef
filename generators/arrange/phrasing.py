"""The melody's dynamics, which come from its notes alone, so that a typed tune has them too."""

from collections.abc import Sequence
from functools import partial

from generators.music.meter import EIGHTH, QUARTER
from generators.music.score import Note, SectionKind
from generators.music.song import Melody, SongSection

_LEAD, _HOOK = 94, 102
_BY_SECTION = {
    SectionKind.VERSE: -3,
    SectionKind.BREAKDOWN: -7,
    SectionKind.CHORUS: 4,
    SectionKind.POST_CHORUS: 4,
}
_A_SEMITONE, _MOST_FOR_HEIGHT = 0.01, 0.08
_STRESSED = 4  # on a strong beat, or pushed ahead of a beat
_LONG = 3
_PASSING = -5  # short, and off the beat
_TAPER = -6  # the last note before a breath, where the line falls to it


def phrased(section: SongSection) -> Melody | None:
    """Give a section's melody the velocities that a singer would give it."""
    if not (melody := section.melody):
        return None
    bars = zip(section.bar_lines, section.meters, strict=False)
    strong = {line + beat for line, meter in bars for beat in meter.strong_beats()}
    shaped = partial(
        _shaped, strong=strong, pulse=section.meters[0].pulse_ticks(), arches=not section.repeats
    )
    lift = _BY_SECTION.get(section.kind, 0)
    # Each statement is shaped by itself, so that it is the same under another take of the lead.
    statements = tuple(shaped(statement, _HOOK + lift) for statement in melody.statements)
    return Melody(melody.bars, shaped(melody.lead, _LEAD + lift), statements)


def arch(pitch: int, middle: float) -> float:
    """Tell what a note's velocity is multiplied by, for its height above its line's mean pitch."""
    return 1 + max(-_MOST_FOR_HEIGHT, min(_MOST_FOR_HEIGHT, (pitch - middle) * _A_SEMITONE))


def _shaped(
    line: Sequence[Note], level: int, strong: set[int], pulse: int, arches: bool
) -> tuple[Note, ...]:
    """Unless it `arches`, a note does not depend on those beside it, so a repeat is exact."""
    middle = sum(note.pitch.midi for note in line) / max(1, len(line))
    shaped = []
    for index, (start, length, pitch, _) in enumerate(line):
        height = level * (arch(pitch.midi, middle) - 1)
        is_off = start % pulse != 0
        stress = _STRESSED if start in strong or (is_off and length > EIGHTH) else _PASSING * is_off
        breathes = index + 1 == len(line) or line[index + 1].start - start - length >= EIGHTH
        falls = arches and breathes and index > 0 and pitch.midi <= line[index - 1].pitch.midi
        velocity = level + height * arches + stress + _LONG * (length > QUARTER) + _TAPER * falls
        shaped.append(Note(start, length, pitch, round(velocity)))
    return tuple(shaped)
