"""A song moved by semitones while it plays: its notes, its key and its chords."""

from generators.music import messages
from generators.music.chords import Chord
from generators.music.pitch import Key, NoteName

_PITCHED = (messages.NOTE_ON, messages.NOTE_OFF, messages.KEY_PRESSURE)
_HIGHEST = 127
_UNSTATED = Key(NoteName(0))


def moved_message(message: bytes, semitones: int) -> bytes:
    """Transpose a note, but no drum. One beyond MIDI's range comes back by an octave."""
    if messages.kind_of(message) not in _PITCHED or message[0] & 0x0F == messages.DRUM_CHANNEL:
        return message
    pitch = message[1] + semitones
    while not 0 <= pitch <= _HIGHEST:
        pitch += 12 if pitch < 0 else -12
    return bytes((message[0], pitch, message[2]))


def moved_chord(chord: Chord | None, key: Key | None, semitones: int) -> Chord | None:
    """Transpose a chord, spelled for the key that the song has moved to."""
    if chord is None or not semitones % 12:
        return chord
    key = key or _UNSTATED
    return chord.transposed(key.moved(semitones).tonic.fifths - key.tonic.fifths).readable()
