"""A score as a horn player reads it: in the written key, and within the horn's range."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from itertools import pairwise

from generators.arrange.advice import scale_advice
from generators.arrange.transposing import moved_pitch
from generators.music.chords import chord_at
from generators.music.errors import CompanionError
from generators.music.pitch import Key, NoteName, Pitch, plain_accidentals
from generators.music.score import Note, Score, Section, Transposition

_OCTAVES = (0, -12, 12, -24, 24, -36, 36)
"""The nearer to where it sounds in the song, the better."""


class Horn(Enum):
    """Its pitch, the semitones that it is written above what sounds, and its written range."""

    B_FLAT = "Bb", 2, "Bb3", "D6"  # what trumpet, clarinet and tenor saxophone can all play
    E_FLAT = "Eb", 9, "Bb3", "F6"  # alto and baritone saxophone

    def __init__(self, pitch: str, semitones: int, lowest: str, highest: str) -> None:
        self.pitch, self.semitones = NoteName.parse(pitch), semitones
        self.compass = range(Pitch.parse(lowest).midi, Pitch.parse(highest).midi + 1)

    @classmethod
    def parse(cls, text: str) -> "Horn":
        """Read Bb, B♭ or "B flat"."""
        typed = "".join(plain_accidentals(text).lower().replace("-", " ").split())
        for horn in cls:
            if typed.replace("flat", "b") == str(horn.pitch).lower():
                return horn
        raise CompanionError(
            f"'{text}' is not a horn's key. Write Bb for trumpet, clarinet, or tenor or soprano "
            "saxophone, or Eb for alto or baritone saxophone."
        )


def written_for(score: Score, horn: Horn) -> Score:
    """The key is the easier of its two spellings: concert B is written in Db, not in C#."""
    key, octaves = score.key.moved(horn.semitones), _octaves(score, horn)

    def key_at(tick: int) -> Key:
        return score.key_at(tick).moved(horn.semitones)

    def fifths_at(tick: int) -> int:
        return key_at(tick).tonic.fifths - score.key_at(tick).tonic.fifths

    chords = tuple(
        replace(c, chord=c.chord and c.chord.moved(score.key_at(c.tick), key_at(c.tick)))
        for c in score.chords
    )

    def written(note: Note) -> Note:
        tick, semitones = note.start, horn.semitones + octaves[note]
        chord = chord_at(chords, tick)
        pitch = moved_pitch(note.pitch, semitones, fifths_at(tick), chord, key_at(tick))
        return note._replace(pitch=pitch)

    def advised(section: Section) -> Section:
        span = score.span(section)
        section = replace(section, key=section.key and key_at(span.start))
        if not section.advice:
            return section
        under = [chord_at(chords, span.start), *(c.chord for c in chords if c.tick in span)]
        scale = scale_advice(key_at(span.start), under)
        return replace(section, advice=replace(section.advice, scale=scale))

    return replace(
        score,
        key=key,
        chords=chords,
        parts=tuple(
            replace(part, notes=tuple(map(written, part.notes))) if part.role.is_melody else part
            for part in score.parts
        ),
        sections=tuple(map(advised, score.sections)),
        capo=None,
        transposition=Transposition(horn.pitch, horn.semitones, score.key),
    )


def _octaves(score: Score, horn: Horn) -> dict[Note, int]:
    """The octave for each melody note. As much as can move together does: the whole song,
    else a section, else a bar, and a single note only where nothing else fits."""

    def fitted(notes: Sequence[Note], octave: int, cuts: Sequence[Sequence[int]]) -> None:
        def outside(shift: int) -> int:
            return sum(n.pitch.midi + horn.semitones + shift not in horn.compass for n in notes)

        octave = min((octave + shift for shift in _OCTAVES), key=outside)
        if not outside(octave):
            found.update(dict.fromkeys(notes, octave))
        elif cuts:
            for start, stop in pairwise(cuts[0]):
                if inside := [note for note in notes if start <= note.start < stop]:
                    fitted(inside, octave, cuts[1:])
        else:
            for note in notes:
                fitted([note], octave, ())

    found: dict[Note, int] = {}
    sections = sorted({0, score.length, *(score.span(s).start for s in score.sections)})
    fitted(score.melody, 0, (sections, score.bar_lines))
    return found
