import pytest

from generators.music.errors import CompanionError
from generators.music.pitch import Key, Mode, NoteName, Pitch


def spelled(names):
    return " ".join(map(str, names))


@pytest.mark.parametrize(
    ("text", "midi", "written"),
    [("C4", 60, "C4"), ("a4", 69, "A4"), ("B♭3", 58, "Bb3"), ("Cb4", 59, "Cb4"),
     ("B#3", 60, "B#3"), ("F##2", 43, "F##2"), ("C-1", 0, "C-1"), ("bb5", 82, "Bb5")],
)  # fmt: skip
def test_a_pitch_keeps_its_spelling_and_its_written_octave(text, midi, written):
    pitch = Pitch.parse(text)
    assert (pitch.midi, str(pitch)) == (midi, written)


def test_intervals_are_spelled_from_their_root():
    thirds = [NoteName.parse(root).transposed(4) for root in ("Eb", "E", "G#")]
    assert spelled(thirds) == "G G# B#"
    assert spelled(NoteName.parse(n).simplified() for n in ("Cb", "E#", "Bbb", "Gb")) == "B F A Gb"


@pytest.mark.parametrize(
    ("text", "name", "signature", "scale"),
    [
        ("Bb", "Bb major", -2, "Bb C D Eb F G A"),
        ("F♯m", "F# minor", 3, "F# G# A B C# D E"),
        ("bm", "B minor", 2, "B C# D E F# G A"),
        ("A MAJ", "A major", 3, "A B C# D E F# G#"),
        ("E flat minor", "Eb minor", -6, "Eb F Gb Ab Bb Cb Db"),
        (" d  Dorian", "D dorian", 0, "D E F G A B C"),
        ("A mixolydian", "A mixolydian", 2, "A B C# D E F# G"),
        ("G#", "Ab major", -4, "Ab Bb C Db Eb F G"),
        ("Dbm", "C# minor", 4, "C# D# E F# G# A B"),
    ],
)
def test_keys(text, name, signature, scale):
    key = Key.parse(text)
    assert (str(key), key.signature, spelled(key.scale)) == (name, signature, scale)


def test_a_capital_m_is_not_guessed():
    with pytest.raises(CompanionError, match='"F# major" or "F# minor"'):
        Key.parse("F#M")


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("pitch_class", range(12))
def test_every_key_is_writable_and_counts_its_steps(pitch_class, mode):
    key = Key.of(pitch_class, mode)
    assert key.tonic.pitch_class == pitch_class
    assert abs(key.signature) <= 6
    assert Key.parse(str(key)) == key
    assert key.midi_at(35) == 60 + pitch_class
    assert [key.step_of(key.midi_at(step)) for step in range(28, 43)] == list(range(28, 43))
    assert tuple(key.spell(key.midi_at(step)).name for step in range(7)) == key.scale


def test_notes_outside_the_key():
    black_keys = (61, 63, 66, 68, 70)
    assert spelled(Key.parse("C").spell(midi).name for midi in black_keys) == "C# Eb F# Ab Bb"
    assert str(Key.parse("Am").spell(68)) == "G#4"
    assert Key.parse("C").step_of(61) == Key.parse("C").step_of(60)


@pytest.mark.parametrize(
    ("parse", "text"),
    [(Key.parse, "H"), (Key.parse, "C lydian"), (Key.parse, ""), (Pitch.parse, "C"),
     (NoteName.parse, "C#b")],
)  # fmt: skip
def test_an_error_shows_how_to_write_it(parse, text):
    with pytest.raises(CompanionError, match="Write it like"):
        parse(text)
