import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.music.chords import Chord, ChordChange, chord_at
from generators.music.errors import CompanionError
from generators.music.pitch import Key, NoteName
from generators.music.qualities import COMMON_QUALITIES, Quality
from tests.sheets import QUALITIES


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


@pytest.mark.parametrize("quality", QUALITIES)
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


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("J7", "like Am"),
        ("Cfoo", "like m, 7"),
        ("C8", "like m, 7"),
        ("Cmm", "like m, 7"),
        ("C5no5", "like m, 7"),
    ],
)
def test_what_is_no_chord(text, way_out):
    with pytest.raises(CompanionError, match=way_out):
        Chord.parse(text)


@pytest.mark.parametrize(
    ("chord", "scale"),
    [("Am", "C D E F G A B"), ("E7", "C D E F G# A B"), ("Fm", "C D E F G Ab Bb")],
)
def test_the_keys_scale_bends_to_a_chord(chord, scale):
    assert " ".join(map(str, Chord.parse(chord).scale(Key.parse("C")))) == scale


@pytest.mark.parametrize(
    ("typed", "symbol", "tones"),
    [
        ("C7+", "C7#5", "C E G# Bb"),
        ("C7-5", "C7b5", "C E Gb Bb"),
        ("C7alt", "C7alt", "C E G# Bb Db D#"),
        ("C7#11", "C7#11", "C E G Bb F#"),
        ("C7b13", "C7b13", "C E G Bb Ab"),
        ("C7#9#5", "C7#5#9", "C E G# Bb D#"),
        ("C13b9", "C13b9", "C E G Bb Db A"),
        ("C9sus", "C9sus4", "C F G Bb D"),
        ("CM7#11", "Cmaj7#11", "C E G B F#"),
        ("CΔ13", "Cmaj13", "C E G B D A"),
        ("CM6", "C6", "C E G A"),
        ("Cm69", "Cm6/9", "C Eb G A D"),
        ("Cm13", "Cm13", "C Eb G Bb D F A"),
        ("Cm7(9)", "Cm9", "C Eb G Bb D"),
        ("C7(b9,#11)", "C7b9#11", "C E G Bb Db F#"),
        ("C7(9-)", "C7b9", "C E G Bb Db"),
        ("C7M", "Cmaj7", "C E G B"),
        ("Ch7", "Cm7b5", "C Eb Gb Bb"),
        ("Cadd4", "Cadd4", "C E G F"),
        ("C4", "Csus4", "C F G"),
        ("C2(no3)", "Csus2", "C D G"),
        ("C(9)", "Cadd9", "C E G D"),
        ("C(b5)", "C(b5)", "C E Gb"),
        ("CoM7", "CdimMaj7", "C Eb Gb B"),
        ("C⁷", "C7", "C E G Bb"),
        ("H7", "B7", "B D# F# A"),
        ("Fism/Cis", "F#m/C#", "F# A C#"),
        ("Es", "Eb", "Eb G Bb"),
        ("Esus", "Esus4", "E A B"),
    ],
)
def test_a_quality_and_its_alterations(typed, symbol, tones):
    chord = Chord.parse(typed)
    assert (str(chord), " ".join(map(str, chord.tones))) == (symbol, tones)


PIECES = (
    "m M maj dim o ø + - aug sus sus2 add alt no3 no5 b # 2 4 5 6 7 9 11 13 b5 #5 b9 #9 ( ) , /"
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=5).map("".join))
def test_whatever_is_read_is_printed_so_that_it_reads_the_same(symbol):
    try:
        chord = Chord.parse(f"D{symbol}")
    except CompanionError:
        return
    assert Chord.parse(str(chord)).tones == chord.tones
    assert len(chord.pitch_classes) == len(chord.tones) >= 2
    assert set(chord.guide_tones) <= set(chord.tones)
    assert pickle.loads(pickle.dumps(chord)).quality is chord.quality


@pytest.mark.parametrize("quality", COMMON_QUALITIES, ids=lambda quality: quality.symbol)
def test_a_common_quality_is_the_same_with_a_space_in_it(quality):
    assert Quality.parse(f" {quality.symbol}") is quality
