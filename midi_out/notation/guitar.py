"""What a guitarist reads: the shapes behind a capo, and their frets."""

from dataclasses import replace

from generators.music.chords import Chord, ChordChange
from generators.music.fretboard import Fingering, fingering
from generators.music.pitch import Key
from generators.music.score import Score


def with_shapes(score: Score) -> Score:
    """Name each chord by its shape behind the capo. The key and the melody stay as they sound."""
    if not score.capo:
        return score
    chords = (
        ChordChange(
            c.tick, c.chord and c.chord.moved(score.key_at(c.tick), shapes_key(score, c.tick))
        )
        for c in score.chords
    )
    return replace(score, chords=tuple(chords))


def shapes_key(score: Score, tick: int = 0) -> Key:
    """Return the key that the guitarist's hand is in at a tick."""
    key = score.key_at(tick)
    return Key.of((key.tonic.pitch_class - score.capo) % 12, key.mode) if score.capo else key


def fingerings(score: Score) -> dict[Chord, Fingering]:
    """Give the frets of each chord as it is named, in order of use; none unless a capo is set."""
    if score.capo is None:
        return {}
    return {change.chord: fingering(change.chord) for change in score.chords if change.chord}


def frets_text(frets: Fingering) -> str:
    """Write a shape as guitarists do: x32010, or x-10-12-12-12-10."""
    names = ["x" if fret is None else str(fret) for fret in frets]
    return ("-" if max(map(len, names)) > 1 else "").join(names)


def first_fret(frets: Fingering) -> int:
    """Return the fret at the top of a diagram that is four frets high."""
    pressed = [fret for fret in frets if fret] or [1]
    return 1 if max(pressed) <= 4 else min(pressed)
