"""Moving chords and notes into another mode of their tonic, degree for degree."""

from collections.abc import Sequence
from dataclasses import replace

from generators.music.chords import Chord, ChordChange, chord_at, without_repeats
from generators.music.directions import Directions
from generators.music.pitch import Key, Mode, NoteName, Pitch
from generators.music.qualities import Quality
from generators.music.score import Note
from generators.music.song import SongSection

_SYMBOLS = (
    *("", "m", "dim", "5", "sus2", "sus4", "7sus4", "6", "m6", "add9", "madd9", "6/9", "m6/9"),
    *("7", "maj7", "m7", "m7b5", "9", "maj9", "m9", "11", "m11", "13", "m13"),
)
_QUALITIES = {quality.fifths: quality for quality in map(Quality.parse, _SYMBOLS)}
"""The kinds of chord that one may become, by the fifths from their root to each note."""


def in_mode(section: SongSection, key: Key, mode: Mode) -> SongSection:
    """Give a section of a song in `key` as it goes in another mode, with its bass riff."""
    if mode is key.mode:
        return section
    changes = section.chords or ()
    moved = (replace(c, chord=c.chord and chord_in_mode(c.chord, key, mode)) for c in changes)
    return replace(
        section,
        chords=section.chords and without_repeats(moved),
        melody=section.melody
        and section.melody.changed(lambda n: note_in_mode(n, key, mode, changes)),
        directions=directions_in_mode(section.directions, key, mode, changes),
    )


def directions_in_mode(
    directions: Directions, key: Key, mode: Mode, changes: Sequence[ChordChange] = ()
) -> Directions:
    """Move a riff to another mode, and a named key that was in the song's mode."""
    if isinstance(directions.key, Key) and directions.key.mode is key.mode:
        directions = replace(directions, key=Key.of(directions.key.tonic.pitch_class, mode))
    return directions.with_bass(lambda riff: (note_in_mode(n, key, mode, changes) for n in riff))


def chord_in_mode(chord: Chord, key: Key, mode: Mode) -> Chord:
    """Build a chord on the same degrees of another mode. One from outside both keeps its kind.

    >>> chords = map(Chord.parse, ["C", "Dm7", "E7", "G/B", "Bb"])
    >>> print(*(chord_in_mode(chord, Key.parse("C"), Mode.MINOR) for chord in chords))
    Cm Dm7b5 Eb7 Gm/Bb Bb
    """
    new = Key(key.tonic, mode)
    root, *others = (_name(tone, key, new) for tone in chord.tones)
    slash = chord.slash and _name(chord.slash, key, new)
    fifths = (0, *(tone.fifths - root.fifths for tone in others))
    if fifths == chord.quality.fifths or not {root, *others} <= set(new.scale):
        if fifths[4:] != chord.quality.fifths[4:]:  # the new mode lacks its ninth or thirteenth
            chord = replace(chord, quality=_QUALITIES.get(chord.quality.fifths[:4], chord.quality))
        is_inversion = chord.slash in chord.tones
        return (
            chord.transposed(root.fifths - chord.root.fifths)
            if is_inversion
            else Chord(root, chord.quality, slash)
        )
    # Where the new degrees make no usual chord, its top notes go.
    for size in range(len(fifths), 2, -1):
        if quality := _QUALITIES.get(fifths[:size]):
            return Chord(root, quality, slash)
    step = new.scale.index(root)
    triad = tuple(new.scale[(step + up) % 7].fifths - root.fifths for up in (0, 2, 4))
    return Chord(root, _QUALITIES[triad], slash)


def note_in_mode(note: Note, key: Key, mode: Mode, changes: Sequence[ChordChange] = ()) -> Note:
    """Move a note to its degree of another mode. Over a chord from outside, it follows that."""
    old = note.pitch.name
    name = _name(old, key, Key(key.tonic, mode))
    chord = chord_at(changes, note.start + note.length // 2)
    if chord and old in chord.tones:
        tones = chord_in_mode(chord, key, mode).tones
        name = next((tone for tone in tones if tone.letter == old.letter), name)
    return note._replace(pitch=Pitch(note.pitch.midi + name.alter - old.alter, name))


def _name(name: NoteName, old: Key, new: Key) -> NoteName:
    return new.scale[old.scale.index(name)] if name in old.scale else name
