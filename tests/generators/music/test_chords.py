import pytest

from generators.music.chords import Chord, ChordChange, Quality, chord_at
from generators.music.errors import CompanionError
from generators.music.pitch import Key, NoteName


@pytest.mark.parametrize(
    ("symbol", "tones", "guide_tones"),
    [
        ("Bb7", "Bb D F Ab", "D Ab"),
        ("F#m7b5", "F# A C E", "A E"),
        ("Cdim7", "C Eb Gb Bbb", "Eb Bbb"),
        ("Eaug", "E G# B#", "G# B#"),
        ("C6/9", "C E G A D", "E A"),
        ("Dadd9", "D F# A E", "F# A"),
        ("G7sus4", "G C D F", "C F"),
        ("E7#9", "E G# B D F##", "G# D"),
        ("A5", "A E", "E"),
    ],
)
def test_the_notes_of_a_chord(symbol, tones, guide_tones):
    chord = Chord.parse(symbol)
    assert " ".join(map(str, chord.tones)) == tones
    assert " ".join(map(str, chord.guide_tones)) == guide_tones


@pytest.mark.parametrize(
    ("typed", "symbol"),
    [("B♭Δ7", "Bbmaj7"), ("CM7", "Cmaj7"), ("c-7", "Cm7"), ("Bø", "Bm7b5"), ("G7(b9)", "G7b9"),
     ("Dsus", "Dsus4"), ("Amin", "Am"), ("C+", "Caug"), ("F°7", "Fdim7"), ("C69", "C6/9"),
     ("Am(maj7)", "AmMaj7"), ("C/C", "C"), ("d/f#", "D/F#"), ("C6/9/E", "C6/9/E")],
)  # fmt: skip
def test_other_charts_spellings(typed, symbol):
    assert str(Chord.parse(typed)) == symbol


@pytest.mark.parametrize("quality", Quality)
def test_every_symbol_reads_back(quality):
    for fifths in range(-7, 12):
        chord = Chord(NoteName(fifths), quality, NoteName(fifths + 1))
        assert Chord.parse(str(chord)) == chord


def test_a_slash_bass_belongs_to_the_chord_and_moves_with_it():
    chord = Chord.parse("C/Bb")
    assert chord.pitch_classes == {0, 4, 7, 10}
    assert str(chord.transposed(3)) == "A/G"


def test_a_chord_spells_its_own_notes_before_the_key_does():
    assert str(Chord.parse("E7").spell(68, Key.parse("C"))) == "G#4"
    assert str(Chord.parse("C").spell(68, Key.parse("C"))) == "Ab4"


def test_the_chord_in_force():
    c = Chord.parse("C")
    changes = [ChordChange(10, c), ChordChange(20, None)]
    assert [chord_at(changes, tick) for tick in (9, 10, 19.5, 20)] == [None, c, c, None]
    assert changes[1].symbol == "N.C."


@pytest.mark.parametrize(("text", "way_out"), [("H7", "Write it like"), ("Cfoo", "kinds are: m")])
def test_what_is_no_chord(text, way_out):
    with pytest.raises(CompanionError, match=way_out):
        Chord.parse(text)


@pytest.mark.parametrize(
    ("chord", "scale"),
    [("Am", "C D E F G A B"), ("E7", "C D E F G# A B"), ("Fm", "C D E F G Ab Bb")],
)
def test_the_keys_scale_bends_to_a_chord(chord, scale):
    assert " ".join(map(str, Chord.parse(chord).scale(Key.parse("C")))) == scale
